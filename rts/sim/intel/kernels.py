"""Keeping the table of last-seen units up to date, and finding where open ground narrows."""

from typing import Annotated, Any

import numba
import numpy as np
from numpy.typing import NDArray

from rts.engine.ecs.handles import SLOT_MASK
from rts.engine.jit.arrays import AnyInts, Bools, Floats, Floats2, Ints
from rts.engine.jit.columns import Columns
from rts.engine.jit.compiler import inline, kernel, unchecked_kernel
from rts.sim.core.kernels.units import UnitColumns, row_of
from rts.sim.movement.modes import MOVING

_WIDEST_CHOKE = 8.0  # from its middle to its side, in tiles
_NARROWING = 0.75  # a choke is less than this share as wide as the ground on both sides
_LEAST_NARROWING = 1.5  # and narrower by this many tiles on each side


SEEN_UNIT = np.dtype(
    [
        *((name, np.int64) for name in ("handle", "kind", "owner", "age")),  # the age is in ticks
        *((name, float, 2) for name in ("position", "velocity")),
        *((name, float) for name in ("health", "attack_damage", "armour")),
        ("in_sight", bool),
    ],
    align=True,
)
SeenUnits = Annotated[NDArray[np.void], numba.from_dtype(SEEN_UNIT)[::1]]


class Traces(Columns):
    """The table of `rts.sim.intel.last_seen`."""

    team: Ints
    unit: Ints
    tick: Ints
    kind: Ints
    owner: Ints
    position: Floats2
    velocity: Floats2
    health: Floats
    attack_damage: Floats
    armour: Floats


@unchecked_kernel
def refresh(u: UnitColumns, t: Traces, count: int, tick: int, memory: int, noted: Ints, stale: Ints) -> int:
    """Rewrite the traces of the units that are in sight, and set their teams' bits in `noted`, which is by unit.

    List the traces that are older than `memory` ticks, or of what is no enemy on the move any more. Return how many.
    """
    stale_count = 0
    for trace in range(count):
        i = row_of(u, t.unit[trace])
        team = t.team[trace]
        is_seen = i >= 0 and (u.seen_by[i] >> team) & 1 == 1
        if is_seen and u.team[i] != team and u.navigation_speed[i] > 0:
            noted[i] |= 1 << team
            _write_trace(u, i, t, trace, tick)
        elif is_seen or tick - t.tick[trace] > memory:
            stale[stale_count] = trace
            stale_count += 1
    return stale_count


@inline
def _write_trace(u: UnitColumns, i: int, t: Traces, trace: int, tick: int) -> None:
    t.unit[trace] = u.handle[i]
    t.tick[trace] = tick
    t.kind[trace] = u.kind[i]
    t.owner[trace] = u.owner[i]
    t.health[trace] = u.health_current[i]
    t.attack_damage[trace] = u.attack_damage[i]
    t.armour[trace] = u.health_armour[i]
    speed = min(u.navigation_speed[i], u.navigation_pace[i]) if u.navigation_move_state[i] == MOVING else 0.0
    for axis in range(2):
        t.position[trace, axis] = u.position[i, axis]
        t.velocity[trace, axis] = speed * u.facing[i, axis]


@unchecked_kernel
def list_known(
    u: UnitColumns, foes: Ints, t: Traces, traces: Ints, team: int, tick: int, spare: Traces, known: SeenUnits
) -> int:
    """Write those of a team's foes in sight that move, and then its traces of those that are out of sight.

    Return their number. `spare` is scratch for one trace.
    """
    count = 0
    for i in foes:
        if u.navigation_speed[i] > 0:
            _write_trace(u, i, spare, 0, tick)
            _read_trace(spare, 0, tick, True, known[count])
            count += 1
    for trace in traces:
        i = row_of(u, t.unit[trace])
        if i < 0 or not (u.seen_by[i] >> team) & 1:
            _read_trace(t, trace, tick, False, known[count])
            count += 1
    return count


@inline
def _read_trace(t: Traces, trace: int, tick: int, in_sight: bool, seen: Any) -> None:
    seen["handle"] = t.unit[trace]
    seen["kind"] = t.kind[trace]
    seen["owner"] = t.owner[trace]
    seen["age"] = tick - t.tick[trace]
    seen["health"] = t.health[trace]
    seen["attack_damage"] = t.attack_damage[trace]
    seen["armour"] = t.armour[trace]
    seen["in_sight"] = in_sight
    for axis in range(2):
        seen["position"][axis] = t.position[trace, axis]
        seen["velocity"][axis] = t.velocity[trace, axis]


@unchecked_kernel
def find_unnoted(u: UnitColumns, teams: int, noted: Ints) -> bool:
    """Leave in `noted` the enemy teams that see each mobile unit and have no trace of it. Return whether any do."""
    found = 0
    for i in range(len(noted)):
        is_wanted = u.navigation_speed[i] > 0 and u.team[i] < teams
        noted[i] = u.seen_by[i] & ~noted[i] & ~(1 << u.team[i]) & ((1 << teams) - 1) if is_wanted else 0
        found |= noted[i]
    return found != 0


@unchecked_kernel
def list_seen_to_go(u: UnitColumns, t: Traces, rows: AnyInts, is_going: Bools, ended: Ints) -> int:
    """List the traces of these units that belong to teams that see them.

    `is_going` is by slot, and all false. `ended` has a place for each trace.
    """
    for i in rows:
        is_going[u.handle[i] & SLOT_MASK] = True
    count = 0
    for trace in range(len(ended)):
        if is_going[min(t.unit[trace] & SLOT_MASK, len(is_going) - 1)]:
            i = row_of(u, t.unit[trace])
            ended[count] = trace
            count += i >= 0 and (u.seen_by[i] >> t.team[trace]) & 1 == 1
    return count


@kernel
def mark_necks(clearance: Floats, width: int, order: Ints, parent: Ints, is_neck: Bools) -> None:
    """Grow areas outward from the most open tiles, and mark the tiles at which two areas meet through a narrow place.

    The map is flat, and has a blocked border. `order` has the open tiles by falling clearance, and `parent` is all -1.
    An area goes by its most open tile.
    """
    for tile in order:
        parent[tile] = tile
        here = clearance[tile]
        for neighbour in (tile - 1, tile + 1, tile - width, tile + width):
            if parent[neighbour] < 0:
                continue
            ours = _area(parent, tile)
            theirs = _area(parent, neighbour)
            if ours == theirs:
                continue
            lesser = min(clearance[ours], clearance[theirs])
            if here <= min(_WIDEST_CHOKE, _NARROWING * lesser, lesser - _LEAST_NARROWING):
                is_neck[tile] = True
            elif clearance[ours] > clearance[theirs]:
                parent[theirs] = ours
            else:
                parent[ours] = theirs


@inline
def _area(parent: Ints, tile: int) -> int:
    while parent[tile] != tile:
        parent[tile] = parent[parent[tile]]
        tile = parent[tile]
    return tile
