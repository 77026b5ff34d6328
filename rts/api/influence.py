"""Influence maps: where a team believes that danger, its own force and the enemy's wealth lie.

Each is made of what the team sees or remembers, on demand. The sums are of whole numbers, so they are exact.
"""

from dataclasses import dataclass, field
from functools import cache
from typing import Any, Literal, get_args

import numpy as np

from rts.api import arguments
from rts.api.arguments import Where, read_only
from rts.engine.ecs.cache import cached
from rts.engine.ecs.table import Array
from rts.sim.core import nearby
from rts.sim.core.world import World
from rts.sim.vision import fog

Kind = Literal["threat", "strength", "value"]

FADE = 6.0  # tiles beyond a thing's reach over which its influence falls to nothing
LONGEST_REACH = 30.0
_MOST_CELLS = 128  # along a side
_STEPS = 64  # amounts and fading are counted in parts of this size


@dataclass(frozen=True, eq=False)
class InfluenceMap:
    """`grid[row, column]` covers a square of `cell` tiles a side. A whole team shares one."""

    _world: World = field(repr=False)
    grid: Array
    cell: int

    def at(self, where: Where) -> Any:
        """The influence at a point, or at each of (n, 2) points."""
        count = len(where) if isinstance(where, np.ndarray | list) and np.ndim(where) == 2 else None
        x, y = (arguments.destination(self._world, where, count) // self.cell).astype(np.int64).T
        return self.grid[y, x] if x.ndim else float(self.grid[y, x])

    @property
    def peak(self) -> tuple[float, float] | None:
        """The middle of the strongest cell, or None where there is no influence at all."""
        row, column = divmod(int(self.grid.argmax()), self.grid.shape[1])
        return ((column + 0.5) * self.cell, (row + 0.5) * self.cell) if self.grid[row, column] else None


def influence(world: World, team: int, kind: Kind) -> InfluenceMap:
    """In a tick, whoever asks first has it made for all. Between ticks nothing is kept, so looking changes nothing."""
    arguments.one_of(kind, get_args(Kind), "influence map")
    if not world.in_tick:
        return _make(world, team, kind)
    return _of_this_tick(world, team, kind)


@cached("units.version", "tick")
def _of_this_tick(world: World, team: int, kind: Kind) -> InfluenceMap:
    return _make(world, team, kind)


def for_units(world: World, rows: Array, kind: Kind, points: Array) -> Array:
    """Each unit's own team's map, at that unit's point."""
    values = np.zeros(len(rows))
    teams = world.units.team[rows]
    for team in range(len(world.teams)):
        if len(mates := (teams == team).nonzero()[0]):
            values[mates] = influence(world, team, kind).at(points[mates])
    return read_only(values)


def _make(world: World, team: int, kind: Kind) -> InfluenceMap:
    points, amounts, reaches = _sources(world, team, kind)
    cell = max(2, -(-max(world.terrain.static_walkable.shape) // _MOST_CELLS))
    height, width = (-(-side // cell) for side in world.terrain.static_walkable.shape)
    margin = int((LONGEST_REACH + FADE) / cell) + 2
    pitch = width + 2 * margin
    cells = ((points // cell).astype(np.int64) + margin) @ (1, pitch)
    amounts = np.rint(amounts * _STEPS)
    reaches = np.ceil(np.minimum(reaches, LONGEST_REACH) / cell)
    grid = np.zeros((height + 2 * margin) * pitch)
    for reach in np.unique(reaches[amounts > 0]).tolist():
        sums = np.bincount(cells, amounts * (reaches == reach))
        held, (offsets, shares) = sums.nonzero()[0], _stamp(reach, cell, pitch)
        grid += np.bincount((held[:, None] + offsets).ravel(), (sums[held, None] * shares).ravel(), len(grid))
    return InfluenceMap(world, read_only(grid.reshape(-1, pitch)[margin:-margin, margin:-margin] / _STEPS**2), cell)


def _sources(world: World, team: int, kind: Kind) -> tuple[Array, Array, Array]:
    """Where each thing is, how much it counts, and how far it reaches at full strength."""
    units = world.units
    memories = world.memories
    is_own = kind == "strength"
    rows = nearby.team_rows(world, team) if is_own else nearby.foes(world, team, seen=True)[0].rows
    recalled = fog.memories_of(world, team)
    recalled = recalled[(memories.owner[recalled] != world.neutral) & (not is_own)]
    kinds = memories.kind[recalled].tolist()

    def column(name: str) -> Array:
        remembered = [world.catalog.base_values[kind].get(name, 0.0) for kind in kinds]
        return np.concatenate((units[name][rows], remembered))

    points = np.concatenate((units.position.take(rows, axis=0), memories.position[recalled]))
    if kind == "value":
        return points, np.maximum(column("cost_credits"), 1.0), np.zeros(len(points))
    is_built = np.concatenate((units.building_progress[rows], memories.building_progress[recalled])) >= 1
    rates = is_built * column("attack_damage") / np.maximum(column("attack_cooldown"), 0.001)
    return points, rates, column("attack_range") + column("radius")


@cache
def _stamp(reach: float, cell: int, pitch: int) -> tuple[Array, Array]:
    """The cells round a source, as offsets in a flat grid, and the share of its influence that each gets."""
    most = int(reach + FADE / cell)
    dy, dx = np.mgrid[-most : most + 1, -most : most + 1].reshape(2, -1)
    shares = np.rint(_STEPS * np.minimum(1 - (np.sqrt(dx * dx + dy * dy) - reach) * cell / FADE, 1.0))
    return (dy * pitch + dx)[shares > 0], shares[shares > 0]
