"""Research, and the stats that it leaves a player's units with: (base + additions) x factors."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from rts.content.checking import Amount, ClassName, Prerequisite
from rts.content.report import unknown
from rts.ecs.schema import Definition, setting
from rts.ecs.table import Template
from rts.sim.economy import Cost
from rts.sim.world import World

STATS = (
    "attack.cooldown", "attack.damage", "attack.range", "attack.splash", "healer.range", "healer.rate",
    "health.armour", "health.max", "health.regen", "income.rate", "navigation.speed", "vision.range",
    "worker.capacity",
)  # fmt: skip


class Research(Definition):
    """`[research.NAME]`: an upgrade that a player buys once, at a building whose `production` lists it."""

    credits: float = setting(0.0, "its price")
    time: float = setting(0.0, "seconds")
    requires: list[Prerequisite] = setting([], "finished buildings or research that the player must have")
    applies_to: list[ClassName] = setting([], "classes or prefabs; default: all")
    add: dict[str, dict[str, Amount]] = setting({}, "such as `{ attack.damage = 2 }`")
    multiply: dict[str, dict[str, Amount]] = setting({}, "such as `{ navigation.speed = 1.25 }`")
    title: str = setting("", "default: its name")
    description: str = setting("", "for its tooltip")
    hotkey: str = setting("", "the letter that starts it")

    @property
    def cost(self) -> Cost:
        return Cost(credits=self.credits, time=self.time, requires=self.requires)

    def faults(self) -> Iterator[tuple[str, str]]:
        for key in ("add", "multiply"):
            for component, name, amount in _changes(getattr(self, key)):
                if f"{component}.{name}" not in STATS:
                    yield key, unknown("stat", f"{component}.{name}", STATS)
                elif key == "multiply" and amount < 0.01:
                    yield key, f"the factor for {component}.{name} should be at least 0.01"


def _changes(table: dict[str, dict[str, float]]) -> Iterator[tuple[str, str, float]]:
    return ((component, name, amount) for component, stats in table.items() for name, amount in stats.items())


def values_of(world: World, player: int, kind: int) -> dict[str, Any]:
    """The columns of a new unit of this kind, after its owner's research."""
    catalog = world.catalog
    values = dict(catalog.base_values[kind])
    studies = [catalog.research[index] for index in np.flatnonzero(world.players.researched[player])]
    studies = [s for s in studies if not s.applies_to or catalog.classes[kind].intersection(s.applies_to)]
    for key in ("add", "multiply"):
        for study in studies:
            for component, name, amount in _changes(getattr(study, key)):
                if (column := f"{component}_{name}") in values:
                    values[column] = values[column] + amount if key == "add" else values[column] * amount
    return values


def template_of(world: World, player: int, kind: int) -> Template:
    key = (kind, world.players.researched[player].tobytes())
    if key not in world.catalog.templates:
        values = values_of(world, player, kind)
        world.catalog.templates[key] = world.units.template({**values, "health_current": values.get("health_max", 0)})
    return world.catalog.templates[key]


def refresh(world: World, rows: np.ndarray[Any, Any]) -> None:
    """Recompute these units' stats from their prefabs."""
    units = world.units
    for player, kind in np.unique(np.stack((units.owner[rows], units.kind[rows]), axis=1), axis=0).tolist():
        alike = rows[(units.owner[rows] == player) & (units.kind[rows] == kind)]
        values = values_of(world, player, kind)
        for column in filter(values.__contains__, (stat.replace(".", "_") for stat in STATS)):
            units[column][alike] = values[column]
    units.touch()
