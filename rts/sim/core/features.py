"""What a feature declares. Each folder has one, in its `feature.py`, and `rts.match.features` lists them."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields
from functools import cache
from typing import Any

from rts.content.scene import Scene
from rts.engine.ecs.component import Component
from rts.engine.ecs.schema import Schema
from rts.sim.core.hooks import (
    ConcealHook,
    DamageHook,
    Hooks,
    OwnerHook,
    PlacementRule,
    RemovalHook,
    SpawnHook,
    StatsHook,
    WorldHook,
)


@dataclass(frozen=True, eq=False)
class Feature:
    components: tuple[type[Component], ...] = ()
    """The parts that prefabs can have."""
    effects: tuple[type[Schema], ...] = ()
    """The effects that abilities, buffs and weapons can name."""
    unit_state: Mapping[type[Schema], str] = field(default_factory=dict)
    """Columns that units have whatever their prefab, each group with the prefix of its names."""
    left_behind: tuple[str, ...] = ()
    """Its units' columns that start afresh when a unit comes back from off the map. `*` stands for any text."""
    player_state: tuple[type[Schema], ...] = ()
    """Columns of `world.players`."""
    tables: Mapping[str, type[Schema]] = field(default_factory=dict)
    """Tables of its own, which are saved with the world, and found as `world.tables[name]`."""
    is_optional: bool = False
    """Nothing else reads its columns. So a scene in which no prefab has one of its components goes without its hooks
    and systems, and a script's component may take the name of one."""
    is_turned_on: Callable[[Scene], bool] | None = None
    """For an optional feature that one of the scene's keys asks for, and not its prefabs."""

    on_spawn: SpawnHook | None = None
    modify_damage: DamageHook | None = None
    on_remove: RemovalHook | None = None
    on_change_owner: OwnerHook | None = None
    placement_rule: PlacementRule | None = None
    modify_stats: StatsHook | None = None
    conceal: ConcealHook | None = None
    after_command: WorldHook | None = None
    after_units_change: WorldHook | None = None

    def is_used_by(self, scene: Scene) -> bool:
        if self.is_turned_on:
            return self.is_turned_on(scene)
        parts = (part for prefab in scene.prefabs.values() for part in prefab.parts.values())
        return not self.is_optional or any(type(part) in self.components for part in parts)


def hooks_of(features: Iterable[Feature]) -> Hooks:
    return Hooks(*map(list, _hooks_by_point(tuple(features))))


@cache
def _hooks_by_point(features: tuple[Feature, ...]) -> list[list[Any]]:
    return [[hook for feature in features if (hook := getattr(feature, point.name))] for point in fields(Hooks)]
