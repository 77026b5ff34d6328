"""What a feature declares. Each folder has one, in its `feature.py`, and `rts.match.features` lists them."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from rts.engine.ecs.component import Component
from rts.engine.ecs.schema import Schema
from rts.sim.core.hooks import DamageHook, OwnerHook, RemovalHook, SpawnHook


@dataclass(frozen=True)
class Feature:
    components: tuple[type[Component], ...] = ()
    """The parts that prefabs can have."""
    effects: tuple[type[Schema], ...] = ()
    """The effects that abilities, buffs and weapons can name."""
    unit_state: Mapping[type[Schema], str] = field(default_factory=dict)
    """Columns that units have whatever their prefab, each group with the prefix of its names."""
    player_state: tuple[type[Schema], ...] = ()
    """Columns of `world.players`."""
    tables: Mapping[str, type[Schema]] = field(default_factory=dict)
    """Tables of its own, which are saved with the world, and found as `world.tables[name]`."""

    on_spawn: SpawnHook | None = None
    modify_damage: DamageHook | None = None
    on_remove: RemovalHook | None = None
    on_change_owner: OwnerHook | None = None
