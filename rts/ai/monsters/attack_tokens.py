"""The unseen coordinator: it gives the monsters round each target their turns and their bearings.

A *ring* is the monsters of one team that have a `group` and the same target, whatever their brains. A turn goes to
whoever has waited longest, or else to the sides that are called. A bearing is kept, unless another has two
monsters fewer or the target walks off.
"""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from rts.ai.monsters import side_calls
from rts.ai.monsters.blackboard import NO_BEARING, hold_fire
from rts.engine.constants import EPSILON, POSITION_EPSILON, TICK_RATE
from rts.engine.ecs.table import Array
from rts.sim.abilities.states import CASTING
from rts.sim.combat import attack_slots
from rts.sim.combat.attack_slots import MOST_SIDES
from rts.sim.core import nearby
from rts.sim.core.nearby import rank_in_group
from rts.sim.core.vectors import lengths
from rts.sim.core.world import World
from rts.sim.movement import path_queries
from rts.sim.movement.modes import MOVING

if TYPE_CHECKING:
    from rts.ai.monsters.brain import MonsterBrain

_ALL = 2**31
_FAR = 4.0  # one that is this much further out than it should wait gets a turn only if nobody nearer wants it
_TO_GO_ROUND = 3 * TICK_RATE
_ABREAST, _ELBOW_ROOM = 3, 2.1  # of those that share a bearing: how many stand side by side, and how many radii apart


class Members(NamedTuple):
    """Each field has a value a monster."""

    rows: Array
    targets: Array
    bearings: Array
    attackers: Array
    turn: Array
    radius: Array
    """The gap at which it waits."""
    roams: Array
    period: Array


def coordinate(world: World, squads: list[tuple["MonsterBrain", Array, Array]]) -> None:
    """Each squad is a brain, the rows of its monsters that are free to take part, and their targets' rows."""
    counts = [len(rows) for _, rows, _ in squads]
    if not sum(counts):
        return
    settings = [
        (b.group.bearings, b.group.attackers or _ALL, b.group.turn, (b.roam or b.group).radius, bool(b.roam), b.period)
        for b, _, _ in squads
    ]
    who = (np.concatenate([squad[part] for squad in squads]) for part in (1, 2))
    members = Members(*who, *(np.array(values).repeat(counts) for values in zip(*settings, strict=True)))
    units = world.units
    keys = members.targets * len(world.team_of) + units.team[members.rows]
    numbers = (np.bincount(keys) > 0).cumsum()
    rings = numbers[keys] - 1
    count = int(numbers[-1])
    gaps = nearby.gaps(world, members.rows, members.targets)
    calls: dict[int, side_calls.Calls] = {}  # by ring: those of its first brain that has any
    for (brain, _, _), end, size in zip(squads, np.cumsum(counts).tolist(), counts, strict=True):
        if brain.group.calls:
            calls = dict.fromkeys(rings[end - size : end].tolist(), brain.group.calls) | calls
    has_turn, fresh = _take_turns(world, members, rings, count, gaps, calls)
    stands = has_turn | ~members.roams
    units.mind_bearing[members.rows[~stands]] = NO_BEARING
    if len(standing := stands.nonzero()[0]):
        _spread(world, Members(*(field[standing] for field in members)), rings[standing], count, gaps[standing])
    if not len(fresh):
        return
    rows = members.rows[fresh]
    places = units.position[members.targets[fresh]] + units.mind_place[members.rows[fresh]]
    walk = lengths(places - units.position[rows]) / np.maximum(units.navigation_speed[rows], 1.0)
    units.mind_turn_ends[rows] = world.tick + (walk + members.turn[fresh]) * TICK_RATE


def _least(rings: Array, values: Array, count: int) -> Array:
    least = np.full(count, _ALL)
    np.minimum.at(least, rings, values)
    return least


def _ranks(groups: Array, *keys: Array) -> Array:
    """Each one's place in its group, by the keys, of which the last counts most."""
    order = np.lexsort((*keys, groups))
    ranks = np.empty(len(groups), np.int64)
    ranks[order] = rank_in_group(groups[order])
    return ranks


def _take_turns(
    world: World, members: Members, rings: Array, count: int, gaps: Array, calls: dict[int, side_calls.Calls]
) -> tuple[Array, Array]:
    """Who has a turn, and the places of those whose turn begins now."""
    units = world.units
    rows = members.rows
    tick = world.tick
    had = units.mind_has_turn[rows]
    ends = units.mind_turn_ends[rows]
    keeps = had & ((ends > tick + EPSILON) | (units.states[rows] & CASTING != 0))
    claims = np.where(keeps, -np.inf, ends + 1e10 * (gaps > members.radius + _FAR))
    most = _least(rings, members.attackers, count)
    has_turn = keeps.copy()
    unsettled = (np.bincount(rings, keeps, count) != np.minimum(most, np.bincount(rings)))[rings].nonzero()[0]
    has_turn[unsettled] = _ranks(rings[unsettled], gaps[unsettled], claims[unsettled]) < most[rings[unsettled]]
    for ring, its_calls in calls.items():
        places = (rings == ring).nonzero()[0]
        has_turn[places] = keeps[places]
        if not keeps[places].any():
            is_near = gaps[places] <= members.radius[places] + _FAR
            limits = side_calls.Limits(int(most[ring]), int(members.bearings[places].min()))
            target = int(members.targets[places[0]])
            has_turn[places] = side_calls.call_next(world, rows[places], target, is_near, its_calls, limits)
            units.mind_placed_by[rows[places[has_turn[places]]]] = tick + _TO_GO_ROUND  # even if it had the last turn
    units.mind_placed_by[rows[has_turn & ~had]] = tick + _TO_GO_ROUND
    units.mind_has_turn[rows] = has_turn
    hold_fire(world, rows[had & ~has_turn], members.period[had & ~has_turn] + 1)  # its own think may be a while yet
    return has_turn, (has_turn & ~keeps).nonzero()[0]


def _spread(world: World, members: Members, rings: Array, count: int, gaps: Array) -> None:
    """Share out the bearings, and work out each one's place on its own."""
    units = world.units
    rows = members.rows
    targets = members.targets
    centres = units.position.take(targets, axis=0)
    offsets = units.position.take(rows, axis=0) - centres
    touching = units.radius[rows] + nearby.outer_radius(world, targets)
    striking = touching + attack_slots.stand_off(world, rows)
    counts = _least(rings, members.bearings, count)
    counts[counts == _ALL] = 0  # roamers that wait for a call have nobody who stands
    ways = attack_slots.BEARINGS[counts].reshape(-1, 2)
    is_open = np.arange(MOST_SIDES) < counts[:, None]
    ring, bearing = is_open.nonzero()
    one = _least(rings, np.arange(len(rings)), count)[ring]
    points = centres[one] + ways[ring * MOST_SIDES + bearing] * striking[one, None]
    is_open[is_open] = path_queries.can_reach(world, rows[one], points)

    is_fit = (units.navigation_move_state[targets] != MOVING) & (gaps <= np.maximum(members.radius, striking) + _FAR)
    before = units.mind_bearing[rows]
    held = np.where(is_fit & is_open.take(rings * MOST_SIDES + before), before, NO_BEARING)
    _balance(held, rings, is_open, is_fit, ways, offsets, gaps)
    units.mind_bearing[rows] = held
    units.mind_placed_by[rows[held != before]] = world.tick + _TO_GO_ROUND

    has_turn = units.mind_has_turn[rows]
    loose = (held < 0).nonzero()[0]
    spots = (rings * MOST_SIDES + held) * 2 + has_turn
    way = ways.take(spots >> 1, axis=0)
    way[loose] = offsets[loose]
    spots[loose] = 2 * is_open.size + loose
    depth, file = np.divmod(_ranks(spots), _ABREAST)
    abreast = np.minimum(np.bincount(spots)[spots], _ABREAST)
    pitch = _ELBOW_ROOM * units.radius[rows]
    out = np.where(has_turn, striking, touching + members.radius) + depth * pitch
    aside = (file - (abreast - 1) / 2) * pitch / out
    x, y = way[:, 0] - aside * way[:, 1], way[:, 1] + aside * way[:, 0]
    scale = out / np.maximum(np.sqrt(x * x + y * y), POSITION_EPSILON)
    units.mind_place[rows] = np.array((x * scale, y * scale)).T


def _balance(held: Array, rings: Array, is_open: Array, is_fit: Array, ways: Array, at: Array, gaps: Array) -> None:
    """Put another monster on each of a ring's emptiest bearings: a newcomer, or else one that stands too deep."""
    placed = (held >= 0).nonzero()[0]
    seeks = is_fit & (held < 0)
    spots = rings[placed] * MOST_SIDES + held[placed]
    loads = np.where(is_open, np.bincount(spots, minlength=is_open.size).reshape(is_open.shape), _ALL)
    least = loads.min(axis=1)
    deepest = np.where(np.bincount(rings[seeks], minlength=len(least)), _ALL, least)[rings[placed]]
    crowded = (loads.take(spots) > deepest + 1).nonzero()[0]
    seeks[placed[crowded[_ranks(spots[crowded]) > deepest[crowded]]]] = True
    if len(seekers := seeks.nonzero()[0]):
        seekers = seekers[_ranks(rings[seekers], gaps[seekers]) < MOST_SIDES]
        which, bearing = (is_open & (loads == least[:, None]))[rings[seekers]].nonzero()
        seekers = seekers[which]
        spots = rings[seekers] * MOST_SIDES + bearing
        here = at.take(seekers, axis=0)
        cosines = (ways.take(spots, axis=0) * here).sum(axis=1) / np.maximum(lengths(here), POSITION_EPSILON)
        order = (-cosines).argsort(kind="stable")
        met = order[attack_slots.first_come(seekers[order], spots[order])]
        held[seekers[met]] = bearing[met]
