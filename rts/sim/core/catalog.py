"""A scene's prefabs and research, numbered, with the tables that systems look them up in."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any, Protocol

import numpy as np

from rts.content.ai_config import AgentConfig
from rts.content.diagnostics import unknown
from rts.content.scene import Scene
from rts.engine.ecs.component import Component
from rts.engine.ecs.table import Array
from rts.sim.movement.terrain import size_of


class HasAmounts(Protocol):
    """A cost, a bounty, or anything else that names an amount of each resource."""

    @property
    def credits(self) -> float: ...

    @property
    def resources(self) -> Mapping[str, float]: ...


class Catalog:
    """A *kind* is a prefab's number. An *item* is anything with a price: a kind, or research, numbered on from them."""

    def __init__(self, scene: Scene) -> None:
        self.prefabs = list(scene.prefabs.values())
        self.research = list(scene.research.values())
        self.names = [*scene.prefabs, *scene.research]
        self.name_of = np.array(self.names)  # to look many up at once
        self._items = {name: item for item, name in enumerate(self.names)}
        self.costs: list[Any] = [prefab.cost or scene.registry.components["cost"]() for prefab in self.prefabs]
        self.costs += [study.full_cost for study in self.research]
        self.resources = scene.resources
        self.prices = np.array([self.amounts_of(cost) for cost in self.costs])  # by item, and then by resource
        self.prices.flags.writeable = False
        # By kind: the resource in a field, and whether it takes loads of each resource.
        self.yields = np.array([self.resource(p.resource.kind) if p.resource else 0 for p in self.prefabs])
        self.takes = np.array(
            [[bool(p.dropoff and p.dropoff.accepts(name)) for name in self.resources] for p in self.prefabs]
        )
        self._having: dict[type[Component], Array] = {}
        self._of_class: dict[str, Array] = {}
        self._flags: dict[type[Component], str] = {}
        self.classes = [{prefab.name, *prefab.body.classes} for prefab in self.prefabs]

        self.brains: list[AgentConfig] = []  # prefabs with equal brains share one, and are scored in one batch
        for brain in scene.brains:
            if brain not in self.brains:
                self.brains.append(brain)
        self.longest_think = max((brain.think_every for brain in self.brains), default=0.0)
        self.base_values = [self._base_values(kind) for kind in range(len(self.prefabs))]
        self.bonus = self._bonuses()
        self.best_bonus = self.bonus.max(axis=1)
        self.makers = self._by_item(
            [p.production.trains + p.production.researches if p.production else [] for p in self.prefabs]
        )
        makers = [kinds.tobytes() for kinds in self.makers]
        self.made_like = list(map(makers.index, makers))  # by item, the first that the same buildings offer
        self.builders = self._by_item([p.worker.builds if p.worker else [] for p in self.prefabs])
        widths = [1 if prefab.body.flying else size_of(prefab.body.radius) for prefab in self.prefabs]
        # By kind: how many tiles wide its way out has to be, for the widest walker that it trains.
        trained = [prefab.production.trains if prefab.production else [] for prefab in self.prefabs]
        self.exits = np.array([max([1, *(widths[self._items[name]] for name in names)]) for names in trained])
        self.uses_abilities = [
            bool(p.caster or p.hero or p.bounty or (p.attack and p.attack.effects)) for p in self.prefabs
        ]
        self.weapon_effects = {k: p.attack.effects for k, p in enumerate(self.prefabs) if p.attack and p.attack.effects}
        self.has_effects = np.array([kind in self.weapon_effects for kind in range(len(self.prefabs))])
        self.takes_supply = [cost.supply for cost in self.costs]
        self.gives_supply = [values.get("supply_provides", 0.0) for values in self.base_values]

    def kind(self, name: str) -> int:
        if not isinstance(name, str):
            raise TypeError(f"a prefab's name should be text, not {name!r}; give several as separate arguments")
        if self._items.get(name, len(self.prefabs)) >= len(self.prefabs):
            raise ValueError(unknown("prefab", name, self.names[: len(self.prefabs)]))
        return self._items[name]

    def among(self, prefabs: Iterable[str]) -> Array:
        """By kind, whether it is one of these."""
        chosen = np.zeros(len(self.prefabs), bool)
        for name in prefabs:
            chosen[self.kind(name)] = True
        return chosen

    def of_class(self, name: str) -> Array:
        """By kind, whether it is of a class or a prefab."""
        if name not in self._of_class:
            if not any(is_member := [name in own for own in self.classes]):
                raise ValueError(unknown("class", name, set().union(*self.classes)))
            self._of_class[name] = np.array(is_member)
        return self._of_class[name]

    def having(self, component: type[Component]) -> Array:
        """By kind, whether it has a component. A script's component of the same name does not count."""
        if component not in self._having:
            self._having[component] = np.array([type(p.parts.get(component.key)) is component for p in self.prefabs])
        return self._having[component]

    def flag_of(self, component: type[Component]) -> str:
        """The column that says which units have a component, or "" if no prefab has it."""
        if component not in self._flags:
            self._flags[component] = f"has_{component.key}" if self.having(component).any() else ""
        return self._flags[component]

    def item(self, name: str) -> int:
        if name not in self._items:
            raise ValueError(unknown("prefab or research", name, self.names))
        return self._items[name]

    def resource(self, name: str) -> int:
        """A resource's number. That of credits is 0."""
        if not isinstance(name, str) or name not in self.resources:
            raise ValueError(unknown("resource", name, self.resources))
        return self.resources.index(name)

    def amounts_of(self, definition: HasAmounts) -> Array:
        """A definition's amounts as an array, with a place for each resource."""
        return np.array([definition.credits, *(definition.resources.get(name, 0.0) for name in self.resources[1:])])

    def is_research(self, item: int) -> bool:
        return item >= len(self.prefabs)

    def title(self, item: int) -> str:
        shown = self.research[item - len(self.prefabs)] if self.is_research(item) else self.prefabs[item].look
        return (shown and shown.title) or self.names[item].replace("_", " ").capitalize()

    def _by_item(self, offers: list[list[str]]) -> Array:
        """(items, kinds): whether each kind offers each item."""
        table = np.zeros((len(self.names), len(self.prefabs)), bool)
        for kind, names in enumerate(offers):
            for name in names:
                table[self._items[name], kind] = True
        return table

    def _base_values(self, kind: int) -> dict[str, Any]:
        prefab = self.prefabs[kind]
        values = {name: value for part in prefab.parts.values() for name, value in part.starting_values().items()}
        values["half_extent"] = prefab.body.radius if prefab.building else 0.0
        values["mind_brain"] = self.brains.index(prefab.brain) + 1 if prefab.brain else 0
        return {**values, "kind": kind}

    def _bonuses(self) -> Array:
        """(kinds, kinds): `Attack.factor_against` for each pair, worked out a row at a time."""
        table = np.zeros((len(self.prefabs), len(self.prefabs)))
        members = defaultdict(list)
        for kind, classes in enumerate(self.classes):
            for name in classes:
                members[name].append(kind)
        kinds_in = {name: np.array(kinds) for name, kinds in members.items()}
        without_bonus: dict[str, Array] = {}  # by the weapons' `targets`
        for row, prefab in zip(table, self.prefabs, strict=True):
            attack = prefab.attack
            if not attack:
                continue
            if attack.targets not in without_bonus:
                without_bonus[attack.targets] = np.array([attack.factor_against(victim, ()) for victim in self.prefabs])
            row[:] = without_bonus[attack.targets]
            for name, bonus in attack.bonus.items():
                if name in kinds_in:
                    row[kinds_in[name]] *= bonus
        return table
