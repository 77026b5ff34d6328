"""Effects: what weapons, abilities and buffs do, to any number of units at once.

An effect is handed a batch of impacts. It acts on them, or hands others on to the effects under it: more of them, or
later. Whatever waits does so in a table, as an impact and the number of the effect that is to go on with it.
"""

import inspect
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, ClassVar, Literal, NamedTuple

import numpy as np

from rts.content.effects import parts_of
from rts.engine.constants import EPSILON, POSITION_EPSILON, TICK_RATE
from rts.engine.ecs.cache import cached
from rts.engine.ecs.handles import NOBODY
from rts.engine.ecs.schema import Definition, Schema, saved, setting, snake_case
from rts.engine.ecs.table import Array, Table
from rts.sim.abilities import target_kernels
from rts.sim.abilities.states import Side
from rts.sim.core import events
from rts.sim.core.kernels import flight
from rts.sim.core.world import World
from rts.sim.vision import fog

_MOST_SPREADS = 2
_WIDEST_GLIMPSE = 8.0  # a team that sees only the rim of a wider area does not learn where its centre is


class ImpactColumns(Schema):
    """The columns of a table that keeps impacts."""

    source: int = saved(NOBODY, "who gets the credit")
    kind: int = saved(0, "its source's prefab", indexes="prefabs")
    owner: int = saved(0, "whose side it is on", indexes="players")
    level: int = saved(1)
    power: float = saved(1.0, "a factor on damage and healing")
    pierces: bool = saved(False, "magic immunity does not stop it")
    target: int = saved(NOBODY)
    point: tuple[float, float] = saved((0.0, 0.0), "where it lands")
    origin: tuple[float, float] = saved((0.0, 0.0), "where it comes from")


class DelayedEffect(ImpactColumns):
    """An impact that waits for its tick, or flies from its origin to its point."""

    effect: int = saved(0)
    due: float = saved(float("inf"))
    speed: float = saved(0.0, most=float("inf"))
    position: tuple[float, float] = saved((0.0, 0.0))


class Impacts(NamedTuple):
    """The columns of `ImpactColumns`, with a value for each impact."""

    source: Array
    kind: Array
    owner: Array
    level: Array
    power: Array
    pierces: Array
    target: Array
    point: Array
    origin: Array

    @classmethod
    def by(cls, world: World, rows: Array, level: int | Array = 1, pierces: bool = False) -> "Impacts":
        """Impacts that have each of these units as both source and target."""
        units = world.units
        count = len(rows)
        handles = units.handle[rows]
        at = units.position.take(rows, axis=0)
        strength = np.full(count, level), 1 + units.caster_power[rows], np.full(count, pierces)
        return cls(handles, units.kind[rows], units.owner[rows], *strength, handles, at, at)

    @classmethod
    def kept_in(cls, table: Table, rows: Array, at: Array | None = None) -> "Impacts":
        """The impacts stored in some rows of a table. `at` replaces both their point and their origin."""
        places = [table.point.take(rows, axis=0), table.origin.take(rows, axis=0)] if at is None else [at, at]
        return cls._make([table[name].take(rows) for name in cls._fields[:-2]] + places)

    @property
    def size(self) -> int:
        return len(self.source)

    def only(self, places: Array) -> "Impacts":
        return Impacts._make([column.take(places, 0) for column in self])

    def onto(self, world: World, rows: Array) -> "Impacts":
        """These impacts, each redirected to a unit."""
        return self._replace(target=world.units.handle[rows], point=world.units.position.take(rows, axis=0))

    def value(self, by_level: float | list[float] | None) -> Array:
        return at_level(by_level, self.level)


class Strips(NamedTuple):
    """Ground that is within a radius of a segment. A circle starts where it ends."""

    start: Array
    end: Array
    radius: Array


def at_level(by_level: float | list[float] | None, levels: Array) -> Array:
    """A setting's value for each of these levels. Past its last level, it keeps its last value."""
    if isinstance(by_level, list):
        return np.array(by_level, float).take(levels - 1, mode="clip")
    values = np.empty(len(levels))
    values.fill(np.inf if by_level is None else by_level)
    return values


class Effect(Definition):
    """An effect is named by its first key. Most of its numbers may be a list, with one for each level."""

    key: ClassVar[str]
    needs_unit: ClassVar[bool] = True
    """It is given only the impacts whose target is there, and open to it."""
    spreads: ClassVar[bool] = False
    can_be_refused: ClassVar[bool] = False
    """It has a `refusal`, which is asked before an ability that lists it is paid for."""

    has_own_affects: ClassVar[bool] = False
    """Its class gives `affects` another meaning."""

    on: Literal["target", "caster"] = setting("target", "where it lands")
    affects: Side | None = setting(None, "it passes over units of the other side; default: over none")

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls.key = snake_case(cls.__name__)
        if hint := inspect.get_annotations(cls, eval_str=True).get("affects"):
            cls.has_own_affects = True
            cls._declare_fields({**cls.declared, "affects": replace(cls.declared["affects"], hint=hint)})

    @property
    def target_side(self) -> Side | None:
        """The side that its target has to be on, if it names one."""
        return None if self.has_own_affects else self.affects

    def __eq__(self, other: object) -> bool:
        return type(self) is type(other) and vars(self) == vars(other)

    __hash__ = None  # type: ignore[assignment]

    def validate(self) -> Iterator[tuple[str, str]]:
        if self.spreads and _spreads(self) > _MOST_SPREADS:
            yield self.key, f"areas, lines and chains can go only {_MOST_SPREADS} deep, as each multiplies the last"

    def land(self, world: World, impacts: Impacts) -> None:
        raise NotImplementedError

    def ground_covered(self, world: World, impacts: Impacts) -> list[Strips]:
        """Where it would reach units, for a telegraph to mark."""
        return []

    def refusal(self, world: World, impact: Impacts) -> str:
        """Why it could not land on this one impact, or "" if it could."""
        raise NotImplementedError

    def resume(self, world: World, impacts: Impacts) -> None:
        """Continue with impacts that this effect has scheduled."""
        raise NotImplementedError


class Afterwards:
    """A list of effects that can be scheduled, as a buff's `on_remove` is."""

    def __init__(self, effects: Sequence[Effect]) -> None:
        self._effects = effects

    def resume(self, world: World, impacts: Impacts) -> None:
        run(world, self._effects, impacts)


def _spreads(effect: Effect) -> int:
    keys = [key for key, part in parts_of(effect) if getattr(part, "spreads", False)]
    return max(sum(map(key.startswith, keys)) for key in keys)


def run(world: World, effects: Sequence[Effect], impacts: Impacts) -> None:
    for effect in effects if impacts.size else ():
        if (theirs := impacts_for(world, effect, impacts)).size:
            effect.land(world, theirs)


def side_sought(stated: Side | None, effects: Sequence[Effect]) -> Side:
    """Whom an area or the like looks for. Unless it says, that is enemies, and allies too if an effect is for them."""
    if stated:
        return stated
    is_for_allies = any(effect.target_side in ("allies", "all") and effect.on == "target" for effect in effects)
    return "all" if is_for_allies else "enemies"


def hand_on(world: World, effects: Sequence[Effect], impacts: Impacts, *, spares_allies: bool) -> None:
    """Run effects on the units that were found. With `spares_allies`, allies get only the effects that name them."""
    if not spares_allies:
        run(world, effects, impacts)
        return
    for effect in effects:
        is_for_enemies = effect.target_side is None or effect.on == "caster"
        run(world, [effect], _on_side(world, impacts, "enemies") if is_for_enemies else impacts)


def refusal(world: World, effects: Sequence[Effect], impact: Impacts) -> str:
    """Why one of these effects could not land on a single impact, or "" if all could."""
    for effect in effects:
        if not effect.can_be_refused:
            continue
        theirs = impacts_for(world, effect, impact)
        if theirs.size and (reason := effect.refusal(world, theirs)):
            return reason
    return ""


def impacts_for(world: World, effect: Effect, impacts: Impacts) -> Impacts:
    """The impacts that an effect lands with, once its `on` and its `affects` have had their say."""
    if effect.on == "caster":
        rows = world.units.rows_of(impacts.source)
        impacts = impacts.only((rows >= 0).nonzero()[0]).onto(world, rows[rows >= 0])
    if side := effect.target_side:
        impacts = _on_side(world, impacts, side)
    return _on_units(world, impacts) if effect.needs_unit else impacts


def _on_side(world: World, impacts: Impacts, side: Side) -> Impacts:
    """The impacts whose target is on a side, and those that have no target."""
    if side == "all" or not world.units.size:
        return impacts
    rows = world.units.rows_of(impacts.target)
    is_ally = world.units.team[rows] == world.team_of.take(impacts.owner)
    kept = ((rows < 0) | (is_ally == (side == "allies"))).nonzero()[0]
    return impacts if len(kept) == len(rows) else impacts.only(kept)


def _on_units(world: World, impacts: Impacts) -> Impacts:
    there = np.empty(impacts.size, np.int64)
    teams = world.team_of[impacts.owner]
    count = target_kernels.list_landing(world.columns, impacts.target, teams, impacts.pierces, there)
    return impacts if count == len(there) else impacts.only(there[:count])


def schedule(
    world: World, effect: object, impacts: Impacts, *, seconds: float | Array = np.inf, speed: float | Array = 0.0
) -> None:
    """Have an effect resume after some seconds, or when it has flown to its target."""
    when = {"due": world.tick + seconds * TICK_RATE, "speed": speed, "position": impacts.origin}
    world.pending.add(impacts.size, effect=world.ability_catalog.number_of(effect), **when, **impacts._asdict())


@cached("pending.version")
def _next_due(world: World) -> float:
    return world.pending.due.min()


def resume(world: World) -> None:
    pending = world.pending
    if not pending.size:
        return
    flying = pending.having("speed")
    now = world.tick + 1 + EPSILON
    if not len(flying) and _next_due(world) > now:
        return
    is_due = pending.due <= now
    if len(flying):
        flight.home_in(world.columns, flying, pending.target, pending.speed, pending.position, pending.point, is_due)
    if len(due := is_due.nonzero()[0]):
        due = oldest_first(pending, due)
        impacts = Impacts.kept_in(pending, due)
        numbers = pending.effect[due]
        pending.remove(due)
        for number, places in groups(numbers):
            world.ability_catalog.parts[number].resume(world, impacts.only(places))


def show(world: World, kind: str, effect: Effect, impacts: Impacts, start: Array, aim: Array, **details: Any) -> None:
    """Tell of an effect that reaches from one place to another. Its own side always learns of it."""
    own = 1 << world.team_of[impacts.owner]
    radii = details.get("radius", np.zeros(impacts.size))
    radii = np.where(radii > _WIDEST_GLIMPSE, 0.0, radii) + POSITION_EPSILON
    seen_by, aim_seen_by = (fog.teams_seeing(world, points, radii) | own for points in (start, aim))
    if kind == "telegraphed":  # a warning is of use only if all of it is shown
        seen_by = aim_seen_by = seen_by | aim_seen_by | fog.teams_seeing(world, impacts.point, radii)
    elif kind == "swept":  # where a line ends follows from where it starts, and the way that it goes
        aim_seen_by = aim_seen_by | seen_by
    who = (impacts.source, impacts.kind, impacts.owner)
    name = world.ability_catalog.home_of(effect)
    events.record(world, kind, *who, start, seen_by, name=name, aim=aim, aim_seen_by=aim_seen_by, **details)


def groups(numbers: Array) -> list[tuple[int, Array]]:
    """Each distinct number, lowest first, with the places that have it."""
    distinct = set(numbers.tolist())
    if len(distinct) == 1:
        return [(distinct.pop(), np.arange(len(numbers)))]
    return [(number, (numbers == number).nonzero()[0]) for number in sorted(distinct)]


def oldest_first(table: Table, rows: Array) -> Array:
    return rows[table.buffers["handle"][rows].argsort()] if len(rows) > 1 else rows.copy()
