"""A prefab, which is a kind of unit, and the other definitions that a scene has by name."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn, TypeVar, cast

from rts.content.ai_config import AgentConfig
from rts.content.diagnostics import unknown
from rts.content.factions import Faction
from rts.engine.ecs.component import Component
from rts.engine.ecs.frozen import fix_attributes

if TYPE_CHECKING:
    from rts.sim.abilities.definitions import Ability, Bounty, Buff, Caster, Hero
    from rts.sim.combat.attack import Attack
    from rts.sim.combat.healing import Healer
    from rts.sim.combat.health import Health
    from rts.sim.core.body import Body, Look
    from rts.sim.core.stats import Research
    from rts.sim.economy.accounts import Cost, Income, Supply
    from rts.sim.economy.construction import Building
    from rts.sim.economy.gathering import Dropoff, Resource, Worker
    from rts.sim.economy.production import Production
    from rts.sim.items.definitions import Item
    from rts.sim.morphing.components import Morph
    from rts.sim.movement.navigation import Navigation
    from rts.sim.vision.fog import Vision

ComponentT = TypeVar("ComponentT", bound=Component)


@dataclass(frozen=True)
class Prefab:
    """A kind of unit. Its components are attributes, and None where it lacks them: `prefab.attack.range`.

    A script's component is an attribute too. A type checker knows it only as `prefab.get(HeatSink)`.
    """

    name: str
    parts: Mapping[str, Component]
    brain: AgentConfig | None
    component_keys: tuple[str, ...] = field(compare=False, repr=False)
    """Of every component that the scene knows."""

    if TYPE_CHECKING:
        body: Body = field(init=False)
        health: Health | None = field(init=False)
        navigation: Navigation | None = field(init=False)
        vision: Vision | None = field(init=False)
        attack: Attack | None = field(init=False)
        healer: Healer | None = field(init=False)
        cost: Cost | None = field(init=False)
        worker: Worker | None = field(init=False)
        building: Building | None = field(init=False)
        production: Production | None = field(init=False)
        supply: Supply | None = field(init=False)
        income: Income | None = field(init=False)
        dropoff: Dropoff | None = field(init=False)
        resource: Resource | None = field(init=False)
        caster: Caster | None = field(init=False)
        hero: Hero | None = field(init=False)
        bounty: Bounty | None = field(init=False)
        morph: Morph | None = field(init=False)
        look: Look | None = field(init=False)
    else:

        def __getattr__(self, key: str) -> NoReturn:
            raise AttributeError(unknown("component", key, vars(self)))

    def __post_init__(self) -> None:
        fix_attributes(self)
        for key in (*self.component_keys, *self.parts):
            vars(self).setdefault(key, self.parts.get(key))

    @property
    def may_be_neutral(self) -> bool:
        """Whether it can be placed with no owner."""
        return bool(self.resource) or "neutral" in self.body.classes

    def get(self, component: type[ComponentT]) -> ComponentT | None:
        """Its settings of a component, or None if it lacks that."""
        return cast(ComponentT | None, self.parts.get(component.key))

    def among(self, components: Iterable[str]) -> "Prefab":
        """The same prefab, for a scene that knows these components."""
        keys = tuple(components)
        return self if keys == self.component_keys else replace(self, component_keys=keys)

    def as_data(self) -> dict[str, Any]:
        data = {key: {name: getattr(part, name) for name in part.settings()} for key, part in self.parts.items()}
        return data | ({"brain": self.brain.as_data()} if self.brain else {})


class Definitions(NamedTuple):
    """The valid definitions of each section, by name."""

    prefabs: dict[str, Prefab]
    research: dict[str, "Research"]
    abilities: dict[str, "Ability"]
    buffs: dict[str, "Buff"]
    factions: dict[str, Faction]
    items: dict[str, "Item"]
