"""What a monster remembers, and how it comes by its target.

It takes up the best enemy in its own sight, or else whoever has just hit it, or else its pack's. It keeps that until
another is less than half as far, or can be hurt where this cannot, or until it has had no sign of it for a while.
A pack is the monsters of a team that share a tag. Its news is that of the fighter who met an enemy last.
"""

from typing import TYPE_CHECKING, cast

import numpy as np
from numpy.typing import ArrayLike

from rts.ai.kernels import aggro
from rts.ai.kernels.aggro import NO_BEARING as NO_BEARING
from rts.api.sightings import Sightings
from rts.api.think_cache import once_per_think
from rts.api.units import Units
from rts.engine.constants import TICK_RATE
from rts.engine.ecs.handles import NOBODY
from rts.engine.ecs.schema import Schema, saved
from rts.engine.ecs.table import Array
from rts.sim.combat.attack_slots import MOST_SIDES
from rts.sim.core.clock import last_due
from rts.sim.core.world import World
from rts.sim.orders.kinds import NO_ORDER, PLAYER_LAYER

if TYPE_CHECKING:
    from rts.ai.monsters.brain import MonsterBrain
    from rts.ai.world import AiWorld

UNBORN = -1
LONG_AGO = -1e9
_SIDE_TABLE = "monster_blackboard"


class MonsterBlackboard(Schema, sparse=True):
    """Units' columns, each with `mind_` before its name. Times are ticks."""

    state: int = saved(UNBORN)
    since: float = saved(0.0, "when it entered its state")
    fights: bool = saved(False, "that state is not a peaceful one")
    target: int = saved(NOBODY)
    lead: tuple[float, float] = saved((0.0, 0.0), "where it last knew its target to be")
    met: float = saved(LONG_AGO, "when it, or one of its pack, last saw its target or was hit by it")
    alerted: bool = saved(False, "one of its pack is fighting within its leash")
    leg: int = saved(0, "the point of its patrol that it is bound for")
    calls: int = saved(0, "a bit for each skill that a rule has called for")
    skill: int = saved(0, "the place in its list of the skill that it last chose")
    next_skill: int = saved(0, "where its sequence goes on")
    casts: int = saved(0, "how many of its casts have landed")
    cast_at: float = saved(LONG_AGO, "when the last of them did")
    has_turn: bool = saved(False, "its group lets it attack")
    turn_ends: float = saved(LONG_AGO)
    side_call: int = saved(-1, "the place in its group's `calls` of the one that gave it its last turn")
    bearing: int = saved(NO_BEARING, least=NO_BEARING, most=MOST_SIDES - 1)
    place: tuple[float, float] = saved((0.0, 0.0), "where its group wants it, from its target's centre")
    placed_by: float = saved(0.0, "when it gives up on getting there, and attacks from where it is")
    roams_at: float = saved(0.0, "when it takes its next steps")
    roams_left: bool = saved(False, "which way round it goes")


def brain_of(units: Units) -> "MonsterBrain":
    """The brain that these units share."""
    world = cast("AiWorld", units._world)
    return cast("MonsterBrain", world.brains[world.units.mind_brain.item(units._rows[0]) - 1])


def last_think(units: Units) -> int:
    """The tick on which these units' brain thought before this one."""
    tick = units._world.tick
    return last_due(tick, brain_of(units).think_every) if units else tick


def recall(units: Units, name: str) -> Array:
    return getattr(units._world.units, f"mind_{name}")[units._rows]


def remember(units: Units, **values: ArrayLike) -> None:
    remember_at(units._world, units._rows, **values)


def remember_at(world: World, rows: Array, **values: ArrayLike) -> None:
    blackboard = world.units.side_tables[_SIDE_TABLE]
    places = blackboard.claim(rows)
    for name, value in values.items():
        blackboard.buffers[f"mind_{name}"][places] = value


def target_of(units: Units) -> Sightings:
    """Each one's target, while its team sees that. A brain with none of a monster's keys has its nearest enemy."""
    return _remembered_target(units) if _remembers(units) else units.nearest_enemy


@once_per_think
def _remembered_target(units: Units) -> Sightings:
    return Sightings.of_column(units._world, units._rows, "mind_target")


def has_target(units: Units) -> Array:
    """Seen or not."""
    return recall(units, "target") != NOBODY if _remembers(units) else units.nearest_enemy.exists


def _remembers(units: Units) -> bool:
    rows = units._rows
    return len(rows) > 0 and units._world.units.mind_state.item(rows.item(0)) != UNBORN


def lead_of(units: Units) -> Array:
    """Where each one's target is, or was last known to be."""
    target = target_of(units)
    is_lost = ~target.exists & (recall(units, "target") != NOBODY)
    return np.where(is_lost[:, None], recall(units, "lead"), target.position)


def is_marching(world: World, rows: Array) -> Array:
    return world.units.order_kind[:, PLAYER_LAYER].take(rows) != NO_ORDER


def homes(world: World, rows: Array) -> Array:
    """Each one's post. One that has a standing goal, as a wave has, is at home wherever it is."""
    posts = np.empty((len(rows), 2))
    aggro.find_homes(world.columns, rows, posts)
    return posts


def hold_fire(world: World, rows: Array, period: int | Array) -> None:
    """Keep their weapons from being ready before their next think, which is within `period` ticks."""
    world.units.attack_cooldown_left[rows] = np.maximum(world.units.attack_cooldown_left[rows], period)


def stand(units: Units) -> None:
    """Stay here. Only those that a standing goal would carry off stand firm, so that friends can push past the rest."""
    marching = is_marching(units._world, units._rows)
    if np.count_nonzero(marching):
        units[marching].hold()
    if np.count_nonzero(stops := ~marching & units.is_busy):
        units[stops].stop()


def notice(world: World, rows: Array, period: int, patience: float, leash: float) -> None:
    """Bring these monsters' targets up to date. They last did so at most `period` ticks ago."""
    units = world.units
    catalog = world.catalog
    blackboard = units.side_tables[_SIDE_TABLE]
    blackboard.claim(rows)
    seats = len(world.team_of)
    packs = aggro.Packs(units.spawn_order, units.tag, seats, np.empty(len(world.tags) * seats, np.int64))
    aggro.notice(
        world.columns,
        blackboard.view(aggro.Minds),
        blackboard.links(),
        rows,
        np.empty(len(rows), np.int64),
        packs,
        catalog.bonus,
        catalog.has_effects,
        world.tick,
        period,
        float(patience * TICK_RATE),
        float(leash),
    )
