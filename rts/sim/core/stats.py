"""Stats: the settings that are declared with `stat=`. A unit's are always worked out from its prefab's.

Research adds and then multiplies; a hero's levels add; a unit's own factors multiply; buffs add and then multiply.
A stat goes by its full name, such as `attack.damage`.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Annotated, TypeVar

import numpy as np
from pydantic import BeforeValidator, ValidationInfo

from rts.content.diagnostics import Diagnostics, unknown
from rts.content.resources import OtherResources
from rts.content.validation import LARGEST_NUMBER, AbilityName, Amount, ClassName, Prerequisite, mark_on, table_of
from rts.engine.ecs.cache import cached
from rts.engine.ecs.component import ColumnDefaults, StatColumn
from rts.engine.ecs.handles import NOBODY
from rts.engine.ecs.schema import Definition, Field, is_built_in, setting
from rts.engine.ecs.table import Array, Template
from rts.engine.sets import is_among
from rts.sim.core.kernels import stat_limits
from rts.sim.core.kernels.stat_limits import LEAST_SHARE, Limits
from rts.sim.core.world import World
from rts.sim.economy.accounts import Cost

FACTOR_LIMITS = (1e-6, 1e9)  # the least and the most that a unit's own factors come to
_COST_KEYS = ("credits", "resources", "time", "requires")  # those that research has too

A = TypeVar("A")
D = TypeVar("D", bound=Definition)


class _StatNames(BeforeValidator):
    """Marks a table of stats, each of which is named with its component."""


def _check_names(table: object, info: ValidationInfo) -> object:
    report = info.context
    assert isinstance(report, Diagnostics)
    if not isinstance(table, dict) or not table:
        return table
    known = [stat for component in report.components.values() for stat in component.stats()]
    faults = []
    for key, amounts in table.items():
        if key in known:
            faults.append(f"write {key} without the quotes")
        elif not isinstance(amounts, dict):
            faults.append(unknown("stat", key, [stat for stat in known if key in stat.split(".")] or known))
        elif key in report.components or not report.excuses(key, report.components):
            faults += [_not_a_stat(report, key, name, known) for name in amounts if f"{key}.{name}" not in known]
    if faults:
        raise ValueError("; also, ".join(faults))
    return table


def _not_a_stat(report: Diagnostics, key: str, name: str, known: list[str]) -> str:
    component = report.components.get(key)
    if component is None or is_built_in(component) or name not in component.declared:
        return unknown("stat", f"{key}.{name}", known)
    if component.declared[name].is_saved:
        return f"{key}.{name} is saved state, and only a setting can be a stat"
    return f"{key}.{name} is not a stat; declare it with `setting(..., stat=True)`"


DOTTED = _StatNames(_check_names)
Amounts = Annotated[dict[str, dict[str, Amount]], DOTTED]


class Research(Definition):
    """`[research.NAME]`: an upgrade that a player buys once, at a building whose `production` lists it."""

    credits: float = setting(0.0, "its price")
    resources: OtherResources = setting({}, "its price in other resources, which can also be written as `gas = 10`")
    cost: Annotated[Cost | None, table_of(Cost)] = setting(None, "its price and time in one table, as for a prefab")
    time: float = setting(0.0, "seconds")
    requires: list[Prerequisite] = setting([], "finished buildings or research that the player must have")
    applies_to: list[ClassName] = setting([], "classes or prefabs; default: all")
    add: Amounts = setting({}, "such as `{ attack.damage = 2 }`")
    multiply: Amounts = setting({}, "such as `{ navigation.speed = 1.25 }`")
    grants: list[AbilityName] = setting([], "abilities that the units it applies to gain")
    title: str = setting("", "default: its name")
    description: str = setting("", "for its tooltip")
    hotkey: str = setting("", "the letter that starts it")

    @property
    def full_cost(self) -> Cost:
        """What it takes, whether that was written in `cost` or beside it."""
        cost = self.cost or Cost()
        return Cost(**{key: getattr(self, key) or getattr(cost, key) for key in _COST_KEYS})

    def validate(self) -> Iterator[tuple[str, str]]:
        yield from wrong_factors("multiply", self.multiply)
        for key, field in Cost.settings().items():
            if self.cost is None or getattr(self.cost, key) == field.default:
                continue
            if key not in _COST_KEYS:
                yield "cost", f"research has no `{key}`; remove it"
            elif getattr(self, key):
                yield "cost", f"`{key}` is given both here and beside `cost`; remove one of the two"


def changes(table: Mapping[str, Mapping[str, A]]) -> Iterator[tuple[str, A]]:
    """Each stat in a table such as `{ attack.damage = 2 }`, with its amount."""
    return ((f"{component}.{name}", amount) for component, stats in table.items() for name, amount in stats.items())


def wrong_factors(key: str, table: Mapping[str, Mapping[str, float | list[float]]]) -> Iterator[tuple[str, str]]:
    for stat, factor in changes(table):
        if np.min(factor) < LEAST_SHARE:
            yield key, f"the factor for {stat} should be at least {LEAST_SHARE}"


def keeping_only(definition: D, known: Collection[str]) -> D:
    """A definition without its changes to stats that are not among these."""
    pruned: dict[str, dict[str, dict[str, object]]] = {}
    for key, field in definition.declared.items():
        if mark_on(field.hint, _StatNames):
            pruned[key] = {
                component: {name: amount for name, amount in amounts.items() if f"{component}.{name}" in known}
                for component, amounts in getattr(definition, key).items()
            }
    if all(table == getattr(definition, key) for key, table in pruned.items()):
        return definition
    return type(definition)(**{key: getattr(definition, key) for key in definition.declared} | pruned)


def factor_columns(stats: Mapping[str, StatColumn]) -> ColumnDefaults:
    """The columns of `world.stat_factors`. Each stat has its own, so a save stays right when stats come or go."""
    return {"unit": np.array(NOBODY)} | {stat.column: np.array(1.0) for stat in stats.values()}


def multiply_for_good(world: World, rows: Array, stat: str, factors: Array) -> None:
    """Multiply these units' own factors for a stat. The caller then has the stat worked out again."""
    table = world.stat_factors
    handles = world.units.handle[rows]
    places = _factor_rows(world)[rows]
    if (is_new := places < 0).any():
        is_gone = world.units.rows_of(table.unit) < 0
        if is_gone.any():
            table.remove(np.flatnonzero(is_gone & ~is_among(table.unit, world.off_map.unit)))
        table.add(int(is_new.sum()), unit=handles[is_new])
        places = _factor_rows(world)[rows]
    column = table[world.scene.registry.stats[stat].column]
    column[places] = (column[places] * factors).clip(*FACTOR_LIMITS)


def _factor_rows(world: World) -> Array:
    """By unit's row, its row in `world.stat_factors`, or -1."""
    places = np.full(len(world.units) + 1, -1)  # the last one is for units that are gone
    places[world.units.rows_of(world.stat_factors.unit)] = np.arange(len(world.stat_factors))
    return places


def values_of(world: World, kind: int, researched: bytes) -> dict[str, float]:
    """The columns of a new unit of this kind. `researched` has a byte for each research, which is 1 if it is done."""
    catalog = world.catalog
    stats = world.scene.registry.stats
    values = dict(catalog.base_values[kind])
    studies = [study for study, is_done in zip(catalog.research, researched, strict=True) if is_done]
    studies = [s for s in studies if not s.applies_to or catalog.classes[kind].intersection(s.applies_to)]
    changed = set()
    for key in ("add", "multiply"):
        for study in studies:
            for stat, amount in changes(getattr(study, key)):
                if (column := stats[stat].column) in values:
                    values[column] = values[column] + amount if key == "add" else values[column] * amount
                    changed.add(stat)
    for stat in changed:
        column = stats[stat].column
        value = np.array([[values[column]]], float)
        stat_limits.keep_within(_limits(world), np.array([_numbers(world)[stat]]), value, value)
        values[column] = value.item()
    return values


@cached()
def _numbers(world: World) -> dict[str, int]:
    return {name: number for number, name in enumerate(world.scene.registry.stats)}


@cached()
def _limits(world: World) -> Limits:
    lines = (_limits_of(stat.field) for stat in world.scene.registry.stats.values())
    return Limits(*map(np.array, zip(*lines, strict=True)))


def _limits_of(field: Field) -> tuple[float, bool, bool, float, bool, bool]:
    """In the order of `Limits`."""
    assert field.stat is not None
    is_above = field.above is not None
    if field.above is not None:
        least = field.above
    elif field.stat.never_zero:
        least = 0.0
    else:
        least = -LARGEST_NUMBER if field.least is None else field.least
    most = LARGEST_NUMBER if field.most is None else field.most
    return float(least), is_above or field.stat.never_zero, is_above, float(most), field.most is None, field.hint is int


def template_of(world: World, player: int, kind: int) -> Template:
    return _template(world, kind, world.players.researched[player].tobytes())


@cached()
def _template(world: World, kind: int, researched: bytes) -> Template:
    values = values_of(world, kind, researched)
    full_pools = {
        field.stat.pool: values.get(column, 0)
        for column, field in world.scene.registry.stats.values()
        if field.stat and field.stat.pool
    }
    return world.units.template(values | full_pools)


def refresh(world: World, rows: Array, changed: Iterable[str] | None = None) -> None:
    """Work out some stats afresh, or all. Pools, such as health and mana, keep their share."""
    if not len(rows):
        return
    units = world.units
    kinds = len(world.catalog.prefabs)
    pairs = units.owner[rows] * kinds + units.kind[rows]
    distinct = np.bincount(pairs).nonzero()[0]
    researched = np.array([_researched(world, *divmod(pair, kinds)) for pair in distinct.tolist()])
    is_had = np.logical_or.reduce(~np.isnan(researched[:, 0])).tolist()  # by any of these units
    number_of = _numbers(world)
    names = [name for name in (number_of if changed is None else changed) if is_had[number_of[name]]]
    if not names:
        return
    numbers = np.array([number_of[name] for name in names])
    declared = world.scene.registry.stats
    stats = [declared[name] for name in names]
    # From here on, a table has a line for each stat, with a value for each unit.
    bases, growths = researched.transpose(1, 2, 0).take(numbers, 1).take(distinct.searchsorted(pairs), 2)
    values = bases + growths * (units.hero_level[rows] - 1)
    if world.stat_factors.size:
        places = _factor_rows(world)[rows]
        values *= np.where(places < 0, 1.0, [world.stat_factors[stat.column][places] for stat in stats])
    for modify in world.hooks.modify_stats:
        modify(world, rows, numbers, values)
    stat_limits.keep_within(_limits(world), numbers, bases, values)
    differs = (values != [units[stat.column][rows] for stat in stats]) & ~np.isnan(bases)
    for line in np.logical_or.reduce(differs, axis=1).nonzero()[0].tolist():
        _write(world, stats[line], rows[differs[line]], values[line][differs[line]])


def _write(world: World, stat: StatColumn, rows: Array, values: Array) -> None:
    units = world.units
    column = units[stat.column]
    declared = stat.field.stat
    assert declared is not None
    if declared.pool:
        pool = units[declared.pool]
        before = column[rows]
        pool[rows] = np.divide(pool[rows], before, out=np.ones(len(rows)), where=before > 0) * values
    column[rows] = values
    if declared.is_cached:
        units.invalidate()


def _researched(world: World, player: int, kind: int) -> Array:
    return _base_stats(world, kind, world.players.researched[player].tobytes())


@cached()
def _base_stats(world: World, kind: int, researched: bytes) -> Array:
    """(2, stats): each stat after research, or NaN where the prefab lacks it; and a hero's growth in it."""
    values = values_of(world, kind, researched)
    hero = world.catalog.prefabs[kind].hero
    stats = world.scene.registry.stats
    growth = dict(changes(hero.growth if hero else {}))
    bases = [values.get(stat.column, np.nan) for stat in stats.values()]
    return np.array([bases, [growth.get(name, 0.0) for name in stats]])
