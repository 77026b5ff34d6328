"""Stats, which are always worked out from the prefab.

Research adds and then multiplies; a hero's levels add; a unit's own strength multiplies; buffs add and then multiply.
"""

from collections.abc import Iterator, Sequence
from typing import Annotated, Any

import numpy as np
from pydantic import BeforeValidator

from rts.content.diagnostics import unknown
from rts.content.validation import LARGEST_NUMBER, Amount, ClassName, Prerequisite
from rts.engine.ecs.schema import Definition, Schema, saved, setting
from rts.engine.ecs.table import Array, Template
from rts.sim.abilities import tables
from rts.sim.abilities.effect import at_level
from rts.sim.core.world import World
from rts.sim.economy.accounts import Cost

STATS = (
    "attack.cooldown", "attack.damage", "attack.range", "attack.splash", "healer.range", "healer.rate",
    "health.armour", "health.max", "health.regen", "income.rate", "navigation.speed", "vision.range",
    "worker.capacity", "health.magic_resistance", "caster.mana", "caster.regen", "caster.power", "caster.haste",
    "caster.reach",
)  # fmt: skip
ALL = range(len(STATS))
STRENGTHS = (1e-6, 1e9)  # the least and the most that a unit's own factors come to

_COLUMNS = [stat.replace(".", "_") for stat in STATS]
_LEAST_SHARE = 0.01
_NEVER_NOTHING = ("attack.cooldown", "health.max", "navigation.speed", "worker.capacity")
_MOST = {"navigation.speed": 200, "health.magic_resistance": 1} | {
    s: 4096 for s in STATS if s.endswith(("range", "splash"))
}
_DERIVED_FROM = (
    "attack.range",
    "healer.range",
    "vision.range",
    "health.max",
    "health.regen",
    "income.rate",
    "worker.capacity",
)


def _dotted(table: Any) -> Any:
    for name, value in table.items() if isinstance(table, dict) else ():
        if name in STATS:
            raise ValueError(f"write {name} without the quotes")
        if not isinstance(value, dict):
            raise ValueError(unknown("stat", name, [stat for stat in STATS if name in stat.split(".")] or STATS))
    return table


DOTTED = BeforeValidator(_dotted)
"""Marks a table of stats, each of which is named with its component."""
Amounts = Annotated[dict[str, dict[str, Amount]], DOTTED]


class Strength(Schema):
    """Every unit's column."""

    stat_multipliers: Any = saved((1.0,) * len(STATS), "its own lasting factor for each stat")


class Research(Definition):
    """`[research.NAME]`: an upgrade that a player buys once, at a building whose `production` lists it."""

    credits: float = setting(0.0, "its price")
    time: float = setting(0.0, "seconds")
    requires: list[Prerequisite] = setting([], "finished buildings or research that the player must have")
    applies_to: list[ClassName] = setting([], "classes or prefabs; default: all")
    add: Amounts = setting({}, "such as `{ attack.damage = 2 }`")
    multiply: Amounts = setting({}, "such as `{ navigation.speed = 1.25 }`")
    title: str = setting("", "default: its name")
    description: str = setting("", "for its tooltip")
    hotkey: str = setting("", "the letter that starts it")

    @property
    def cost(self) -> Cost:
        return Cost(credits=self.credits, time=self.time, requires=self.requires)

    def validate(self) -> Iterator[tuple[str, str]]:
        for key in ("add", "multiply"):
            yield from wrong_changes(key, getattr(self, key))


def changes(table: dict[str, dict[str, Any]]) -> Iterator[tuple[str, Any]]:
    """Each stat in a table such as `{ attack.damage = 2 }`, with its amount."""
    return ((f"{component}.{name}", amount) for component, stats in table.items() for name, amount in stats.items())


def wrong_changes(key: str, table: dict[str, dict[str, Any]]) -> Iterator[tuple[str, str]]:
    for stat, amount in changes(table):
        if stat not in STATS:
            yield key, unknown("stat", stat, STATS)
        elif key == "multiply" and np.min(amount) < _LEAST_SHARE:
            yield key, f"the factor for {stat} should be at least {_LEAST_SHARE}"


def values_of(world: World, player: int, kind: int) -> dict[str, Any]:
    """The columns of a new unit of this kind, after its owner's research."""
    catalog = world.catalog
    values = dict(catalog.base_values[kind])
    studies = [catalog.research[index] for index in np.flatnonzero(world.players.researched[player])]
    studies = [s for s in studies if not s.applies_to or catalog.classes[kind].intersection(s.applies_to)]
    for key in ("add", "multiply"):
        for study in studies:
            for stat, amount in changes(getattr(study, key)):
                if (column := stat.replace(".", "_")) in values:
                    values[column] = values[column] + amount if key == "add" else values[column] * amount
    if "health_magic_resistance" in values:
        values["health_magic_resistance"] = min(values["health_magic_resistance"], 1.0)
    return values


def template_of(world: World, player: int, kind: int) -> Template:
    key = (kind, world.players.researched[player].tobytes())
    if key not in world.catalog.templates:
        values = values_of(world, player, kind)
        full = {"health_current": values.get("health_max", 0), "caster_current": values.get("caster_mana", 0)}
        world.catalog.templates[key] = world.units.template(values | full)
    return world.catalog.templates[key]


def refresh(world: World, rows: Array, changed: Sequence[int] = ALL) -> None:
    """Work out these of the units' stats afresh. Mana keeps its share; health is for the caller to rescale."""
    units, kinds = world.units, len(world.catalog.prefabs)
    pairs = units.owner[rows] * kinds + units.kind[rows]
    distinct = np.bincount(pairs).nonzero()[0]
    researched = np.array([_researched(world, *divmod(pair, kinds)) for pair in distinct.tolist()])
    places, modifiers, is_stale = distinct.searchsorted(pairs), _Modifiers(world, rows), False
    for stat in changed if len(rows) else ():
        column, name = units[_COLUMNS[stat]], STATS[stat]
        bases, growths = researched[places, 0, stat], researched[places, 1, stat]
        values = modifiers.over(
            stat, (bases + growths * (units.hero_level[rows] - 1)) * units.stat_multipliers[rows, stat]
        )
        least = bases * _LEAST_SHARE if name in _NEVER_NOTHING else 0.0
        values = np.minimum(np.maximum(values, least), np.maximum(bases, _MOST.get(name, LARGEST_NUMBER)))
        if len(differ := ((values != column[rows]) & ~np.isnan(bases)).nonzero()[0]):
            theirs, values = rows[differ], values[differ]
            if name == "caster.mana":
                shares = np.divide(
                    units.caster_current[theirs], column[theirs], out=np.ones(len(theirs)), where=column[theirs] > 0
                )
                units.caster_current[theirs] = shares * values
            column[theirs] = values
            is_stale |= name in _DERIVED_FROM
    if is_stale:
        units.invalidate()


def _researched(world: World, player: int, kind: int) -> Array:
    """(2, stats): each stat after research, or NaN where the prefab lacks it; and a hero's growth in it."""
    key, kept = ("stats", kind, world.players.researched[player].tobytes()), world.catalog.templates
    if key not in kept:
        values, hero = values_of(world, player, kind), world.catalog.prefabs[kind].hero
        growth = dict(changes(hero.growth if hero else {}))
        kept[key] = np.array([[values.get(name, np.nan) for name in _COLUMNS], [growth.get(s, 0.0) for s in STATS]])
    return kept[key]


class _Modifiers:
    """The buffs on some units. Each stack in force counts, oldest first."""

    def __init__(self, world: World, rows: Array) -> None:
        stacks = tables.in_force(world, tables.stacks_on(world, rows))
        places = np.empty(len(world.units), np.int64)
        places[rows] = np.arange(len(rows))
        self._book, self._whose = world.book, places[tables.holders(world, stacks)]
        self._buffs, self._levels = world.buffs.buff[stacks], world.buffs.level[stacks]

    def over(self, stat: int, values: Array) -> Array:
        for key, operation in (("add", np.add), ("multiply", np.multiply)):
            if len(self._whose) and (table := self._table(key, stat, operation.identity)) is not None:
                operation.at(values, self._whose, table[self._buffs, np.minimum(self._levels, table.shape[1]) - 1])
        return values

    def _table(self, key: str, stat: int, nothing: Any) -> Array | None:
        """By buff and level; or None, if no buff changes the stat in this way."""
        book = self._book
        if (key, stat) not in book.tables:
            amounts = [dict(changes(getattr(buff, key))).get(STATS[stat], nothing) for buff in book.buffs]
            levels = np.arange(max(buff.levels for buff in book.buffs)) + 1
            table = np.array([at_level(amount, levels) for amount in amounts])
            book.tables[key, stat] = table if (table != nothing).any() else None
        return book.tables[key, stat]
