"""Finding the way: each walker's goal becomes a point to walk straight at.

Most walkers can see their goal, and need no path. Of the rest, those that share a goal share one flow field, and
a loner gets a search of its own. Each tick has a budget, counted in nodes and not in time, so an order causes
no hitch and every machine puts off the same walkers until the next tick.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from rts.engine import sets
from rts.engine.constants import POSITION_EPSILON
from rts.engine.ecs.component import Component
from rts.engine.ecs.schema import Stat, saved, setting
from rts.engine.ecs.table import Array
from rts.engine.threads import close_gaps, in_chunks
from rts.sim.core.constants import SLOW_TICK_PERIOD
from rts.sim.core.world import World
from rts.sim.movement import detours
from rts.sim.movement.kernels import steering
from rts.sim.movement.modes import ANCHORED, BY_FIELD, BY_SEARCH, IDLE, UNPLANNED
from rts.sim.movement.terrain import NavGrid, Terrain, size_of
from rts.sim.orders.kinds import AGGRESSIVE, AUTO, DEFENSIVE, PASSIVE, STAND

Stance = Literal["auto", "aggressive", "defensive", "hold", "passive"]
STANCES = {"auto": AUTO, "aggressive": AGGRESSIVE, "defensive": DEFENSIVE, "hold": STAND, "passive": PASSIVE}
SHORTEST_LEASH = 6.0

_TRAIL = 20  # how many nodes ahead a walker looks for one to aim at
_FIELD_BUDGET = 600_000
_SEARCH_BUDGET = 600_000
_NODES_A_WALKER = 20_000  # a field is worth making for a walker to this many of the map's nodes
_SMALLEST_GROUP = 4


class Navigation(Component):
    """Lets a unit move."""

    speed: float = setting(doc="tiles a second", most=200, stat=Stat(never_zero=True))
    stance: Stance = setting(
        "auto", "how far it goes for a fight when it has no order; `auto` leaves that to its brain"
    )
    leash: float = setting(0.0, "how far from its post it chases; default: its sight, and at least 6", visible="team")

    posture: int = saved(AUTO, "its stance now", least=0, most=len(STANCES) - 1, survives_death=True, bits=8)
    home: tuple[float, float] = saved((0.0, 0.0), "its post: where its last order ended")
    strayed: bool = saved(False, "it has left its post, and is to walk back")
    returns: int = saved(0, "how many more times it goes back to its place in a formation, if it is pushed out")
    move_state: int = saved(IDLE, least=IDLE, most=ANCHORED, bits=8)
    pace: float = saved(0.0, "a limit on its speed this tick", least=0, most=1e18)
    ignores_allies: bool = saved(False, "it passes through friends, as gatherers do")
    goal: tuple[float, float] = saved((0.0, 0.0))
    goal_half_extent: float = saved(0.0, "half the side of a goal that is a square to walk up to", least=0, most=64)
    via: tuple[float, float] = saved((0.0, 0.0), "its group's goal, which it heads for until its own is in view")
    settles: bool = saved(False, "the goal is a place to stop at, not something to catch")
    planned: tuple[float, float] = saved((-1e9, -1e9), "the goal as it was when the course was planned")
    path_mode: int = saved(UNPLANNED, least=UNPLANNED, most=BY_SEARCH, bits=8)
    detours: bool = saved(False, "its path goes round units that bar a passage")
    path_budget_spent: int = saved(
        0, "how many nodes of its field earlier ticks' budgets have paid for", least=0, most=2**40
    )
    end: tuple[float, float] = saved((0.0, 0.0), "the reachable place nearest to the goal")
    remaining: float = saved(0.0, "the length of the way to the end, when it last needed a path")
    aim: tuple[float, float] = saved((0.0, 0.0))
    bumped: bool = saved(False, "it has touched a wall, so it checks that the way is still clear")
    turn: int = saved(0, "how far it has turned aside to pass blockers", least=-10, most=10, bits=8)
    side: int = saved(0, "which way round them it is going, as the ticks for which it will remember that", bits=16)
    subtile_remainder: tuple[float, float] = saved(
        (0.0, 0.0),
        "the part of its last step that snapping rounded away",
        least=-POSITION_EPSILON,
        most=POSITION_EPSILON,
    )
    blocked_ticks: int = saved(0, "how long it has been held up", bits=16)
    choke_ticks: int = saved(0, "how long it has been at the mouth of a gap", bits=16)
    jostled: int = saved(0, "for how many ticks it has been pushed to and fro at rest, without leaving its spot")
    spot: tuple[float, float] = saved((0.0, 0.0), "where that count began")
    best: float = saved(0.0, "the nearest that it has been to the end")
    stall: int = saved(0, "ticks since it last came nearer", bits=32)
    arrived: bool = saved(False)

    def starting_values(self) -> dict[str, ArrayLike]:
        return {**super().starting_values(), "navigation_posture": STANCES[self.stance]}

    def conflicts(self, parts: Mapping[str, Component]) -> Iterator[str]:
        if "building" in parts:
            yield "a building cannot move; remove `navigation` or `building`"


def plan(world: World) -> None:
    if world.movement_asleep:
        return
    units = world.units
    lost = world.row_scratch.rows
    on_beat = world.tick % SLOW_TICK_PERIOD == 0
    if units.size < world.fewest_for_threads:
        count = steering.steer(world.columns, units.spawn_order, world.terrain.room, on_beat, lost)
    else:
        count = _steer_on_threads(world, on_beat, lost)
    if not count and not on_beat:
        return
    rows = lost[:count]
    if on_beat:
        rows = _take_detours(world, rows)
    if len(rows):
        radii = units.radius[rows]
        sizes = sorted(set(map(size_of, set(radii.tolist()))))
        for size in sizes:
            alike = rows if len(sizes) == 1 else rows[np.ceil(2 * radii) == size]
            _find_paths(world, world.terrain.ground(size), alike, len(sizes))


def _steer_on_threads(world: World, on_beat: bool, lost: Array) -> int:
    rows = world.units.spawn_order

    def steer(part: slice) -> int:
        return steering.steer(world.columns, rows[part], world.terrain.room, on_beat, lost[part])

    return close_gaps([lost], in_chunks(steer, len(rows), world.threads_for(len(rows))))


def notice_change(world: World, seen_by: int) -> None:
    """A building has risen or fallen. Teams that saw it think again at once, and the rest when they meet it."""
    units = world.units
    knowing = (seen_by >> units.team) & 1 == 1
    units.navigation_path_mode[knowing] = UNPLANNED
    units.navigation_path_budget_spent[knowing] = 0
    world.movement_asleep = False


def clear_ways(world: World, radii: Array, origins: Array, points: Array, terrain: Terrain | None = None) -> Array:
    """Whether each body could walk straight from its origin to its point, on the true terrain or on another."""
    clear = np.empty(len(radii), bool)
    steering.mark_clear((terrain or world.terrain).room, radii, origins, points, clear)
    return clear


def _take_detours(world: World, lost: Array) -> Array:
    """Aim those who are held up at a door, or are going round one. Return the rest of those who need a path."""
    units = world.units
    stuck = detours.held_up(world)
    if not len(stuck) and not len(lost):
        return lost
    is_going_round = units.navigation_detours[lost]
    if not len(stuck) and not np.count_nonzero(is_going_round):
        return lost
    rows = units.spawn_order[sets.is_among(units.spawn_order, np.concatenate((stuck, lost[is_going_round])))]
    units.navigation_detours[rows] = False
    sorts = sets.alike(units.team[rows], np.ceil(2 * units.radius[rows]).astype(np.int64))
    for (_, size), places in sorts.items():
        alike = rows[places]
        terrain, starts, ends, has_way = detours.routes(world, alike)
        if has_way.any():
            budget = _SEARCH_BUDGET // len(sorts)
            trails, distances = terrain.ground(size).paths(starts[has_way], ends[has_way], _TRAIL, budget)
            routed = alike[has_way][: len(distances)]
            steering.take_aim(world.columns, routed, terrain.room, trails, distances, BY_SEARCH)
            units.navigation_detours[alike[has_way]] = True
    return lost[~units.navigation_detours[lost]]


def _find_paths(world: World, ground: NavGrid, rows: Array, shares: int) -> None:
    """Aim walkers of one size along shortest paths, as far as their share of the budgets goes."""
    units = world.units
    starts, ends = np.empty((2, len(rows)), np.int64)
    steering.find_ends(world.columns, rows, world.terrain.room, ground.regions, starts, ends)
    least = max(_SMALLEST_GROUP, len(ground.passable) // _NODES_A_WALKER)
    if len(rows) >= least:
        alone = np.ones(len(rows), bool)
        budget = _FIELD_BUDGET // shares
        for members in _groups(ends * len(world.team_of) + units.team[rows], least, ground.most_fields):
            alone[members] = False
            budget -= _follow_field(world, ground, rows[members], starts[members], ends[members[0]], budget)
        # Those already under way go first: they would stop dead, and the others have not yet started.
        loners = alone.nonzero()[0]
        loners = loners[(units.navigation_path_mode[rows[loners]] == UNPLANNED).argsort(kind="stable")]
        rows = rows[loners]
        starts, ends = starts[loners], ends[loners]
    if len(rows):
        trails, distances = ground.paths(starts, ends, _TRAIL, _SEARCH_BUDGET // shares)
        steering.take_aim(world.columns, rows[: len(distances)], world.terrain.room, trails, distances, BY_SEARCH)


def _groups(keys: Array, least: int, most: int) -> list[Array]:
    """The places of each group of at least `least` equal keys: the `most` largest groups, largest first."""
    sizes = Counter(keys.tolist())
    shared = sorted(key for key, size in sizes.items() if size >= least)
    return [(keys == key).nonzero()[0] for key in sorted(shared, key=sizes.__getitem__, reverse=True)[:most]]


def _follow_field(world: World, ground: NavGrid, rows: Array, starts: Array, end: int, budget: int) -> int:
    """Aim a group by its field, if the budget covers that yet. Return how much of the budget it took.

    The price is what the field would cost to make, whether or not it is cached, so a loaded game pays the same.
    """
    paid = max(world.units.navigation_path_budget_spent[rows].tolist())
    if not budget and not paid:
        return 0
    field = ground.field(int(end))
    price = field.reach(starts, paid + budget)
    if price >= 0:
        trails = field.trails(starts, _TRAIL)
        steering.take_aim(world.columns, rows, world.terrain.room, trails, field.distances(starts), BY_FIELD)
    spent = budget if price < 0 else max(price - paid, 0)
    world.units.navigation_path_budget_spent[rows] = paid + spent
    return spent
