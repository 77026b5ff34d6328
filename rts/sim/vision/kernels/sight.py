"""Fog of war. A team's fog is one bit a tile: tile (x, y) is bit `x % 64` of `lit[team, y, x // 64]`.

With no fog, `lit` has no teams.
"""

import math

from rts.engine.jit.arrays import Floats, Floats2, Floats3, Ints, Ints2, Ints3, Shorts3
from rts.engine.jit.columns import Columns
from rts.engine.jit.compiler import inline, kernel, unchecked_kernel
from rts.sim.core.constants import EVERYONE, NO_ONE
from rts.sim.core.kernels.units import UnitColumns, gap, row_of, sight_of
from rts.sim.vision.kernels.known_structures import Memories
from rts.sim.vision.kernels.lighting import bits_between, light_circle, light_from_ground

WATCHTOWER_REACH = 2.0  # the widest gap across which a unit holds a watchtower


class Changes(Columns):
    """Two lists of rows, each with a bit for every team that it concerns."""

    sighted: Ints
    gained: Ints
    vanished: Ints  # only things that cannot move
    lost: Ints


@unchecked_kernel
def stamp_vision(
    u: UnitColumns,
    count: int,
    width: int,
    obstacles: Shorts3,
    beams: Floats3,
    keys: Ints,
    viewsheds: Ints2,
    canvas: Ints2,
    lit: Ints3,
    sky: Ints3,
    explored: Ints3,
) -> int:
    """Light the tiles that each team sees, and explore them. The neutral light nothing.

    Where there are obstacles, `sky` gets the tiles over which a team would see a flyer. Return a bit for each team
    that sees every unit: that is the neutral, if any of them is armed.
    """
    for word in range(lit.size):
        lit.flat[word] = 0
    for word in range(sky.size):
        sky.flat[word] = 0
    has_flyers = False
    if len(obstacles):
        for i in range(count):
            has_flyers |= u.flying[i]
    all_seeing = NO_ONE
    for i in range(count):
        x, y = u.position[i, 0], u.position[i, 1]
        team = u.team[i]
        if u.vision_watchtower[i]:
            holders = _teams_at_tower(u, count, i) | 1 << team
            for holder in range(len(lit)):
                if holders >> holder & 1:
                    light_circle(lit[holder], width, x, y, sight_of(u, i))
        if team == len(lit):
            all_seeing |= int(u.has_attack[i]) << team
        elif u.flying[i] or not len(obstacles):
            light_circle(lit[team], width, x, y, sight_of(u, i))
        else:
            light_from_ground(lit[team], obstacles, beams, keys, viewsheds, canvas, x, y, sight_of(u, i))
            if has_flyers:
                light_circle(sky[team], width, x, y, sight_of(u, i))
    for word in range(lit.size):
        explored.flat[word] |= lit.flat[word]
    return all_seeing


@inline
def _teams_at_tower(u: UnitColumns, count: int, tower: int) -> int:
    """A bit for each team that has a walker beside a watchtower."""
    teams = NO_ONE
    for i in range(count):
        if u.has_navigation[i] and not u.flying[i] and gap(u, tower, i) <= WATCHTOWER_REACH:
            teams |= 1 << u.team[i]
    return teams


@unchecked_kernel
def update_seen_by(
    u: UnitColumns, rows: Ints, lit: Ints3, sky: Ints3, all_seeing: int, hidden: int, changes: Changes
) -> tuple[int, int]:
    """Bring `seen_by` up to date, and return how long the two lists of changes are. `hidden` is a mask of states."""
    sighted = vanished = 0
    for i in rows:
        x, y = u.position[i, 0], u.position[i, 1]
        before = u.seen_by[i]
        now = _watching(lit, x, y, u.radius[i]) | 1 << u.team[i] | all_seeing | u.attack_exposed_to[i]
        if u.flying[i] and len(sky):
            now |= _watching(sky, x, y, u.radius[i])
        now = u.seen_by[i] = NO_ONE if u.states[i] & hidden else now
        u.hit_seen_by[i] &= now
        if now & ~before:
            changes.sighted[sighted] = i
            changes.gained[sighted] = now & ~before
            sighted += 1
        if before & ~now and u.navigation_speed[i] == 0:
            changes.vanished[vanished] = i
            changes.lost[vanished] = before & ~now
            vanished += 1
    return sighted, vanished


@unchecked_kernel
def conceal(u: UnitColumns, concealed: Ints, changes: Changes, sighted: int) -> int:
    """Take the concealed out of sight, and off the list of the newly sighted. Return that list's new length."""
    for i in range(len(concealed)):
        u.seen_by[i] &= ~concealed[i]
        u.hit_seen_by[i] &= ~concealed[i]
    kept = 0
    for place in range(sighted):
        i = changes.sighted[kept] = changes.sighted[place]
        changes.gained[kept] = changes.gained[place] & ~concealed[i]
        kept += changes.gained[kept] != 0
    return kept


@kernel
def teams_seeing(position: Floats2, radius: Floats, lit: Ints3, seen_by: Ints) -> None:
    for i in range(len(radius)):
        seen_by[i] = _watching(lit, position[i, 0], position[i, 1], radius[i])


@unchecked_kernel
def list_forgotten(u: UnitColumns, m: Memories, size: int, lit: Ints3, has_sighted: bool, forgotten: Ints) -> int:
    count = 0
    for memory in range(size):
        in_sight = _watching(lit, m.position[memory, 0], m.position[memory, 1], m.radius[memory])
        i = row_of(u, m.unit[memory]) if has_sighted else -1
        if i >= 0:
            in_sight |= u.seen_by[i]
        if in_sight >> m.team[memory] & 1:
            forgotten[count] = memory
            count += 1
    return count


@inline
def _watching(lit: Ints3, x: float, y: float, radius: float) -> int:
    """A bit for every team that has a lit tile under a body."""
    if not len(lit):
        return EVERYONE
    left = int(max(x - radius, 0.0))
    right = min(math.ceil(x + radius) - 1, lit.shape[2] * 64 - 1)
    teams = NO_ONE
    for row in range(int(max(y - radius, 0.0)), min(math.ceil(y + radius), lit.shape[1])):
        for word in range(left >> 6, (right >> 6) + 1):
            for team in range(len(lit)):
                teams |= (lit[team, row, word] & bits_between(word, left, right) != 0) << team
    return teams
