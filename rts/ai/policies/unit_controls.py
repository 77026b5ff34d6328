"""Observations, masks and orders for some units. An environment and a trained policy both go through this."""

from typing import NamedTuple

import numpy as np

from rts.ai.policies.kernels import actions as kernels
from rts.ai.policies.kernels import senses
from rts.ai.policies.layout import FEATURES, FIRST_ATTACK
from rts.engine.ecs.cache import cached
from rts.engine.ecs.table import Array
from rts.sim.core import nearby
from rts.sim.core.authority import OWN_BRAIN
from rts.sim.core.world import NO_ROWS, World
from rts.sim.orders import commands

_MOST_PAIRS = 100_000  # of an agent and a unit; beyond this, the spatial index says who is near
_ORIGIN = np.zeros(2)


class Arena(NamedTuple):
    """The part of a world that units take for their map."""

    corner: Array
    ground: Array
    """By tile from that corner, whether it is open."""
    turned: Array
    """By player, whether it is shown the map turned half round."""


def whole_map(world: World) -> Arena:
    return Arena(_ORIGIN, world.terrain.static_walkable, _turned_seats(world))


class UnitControls:
    """`observe` fills the arrays, and `act` gives the orders that its masks allow."""

    def __init__(self, count: int, allies: int, enemies: int) -> None:
        """There are `count` units, and each is shown at most so many allies and enemies."""
        self.observations = np.zeros((count, (1 + allies + enemies) * len(FEATURES)), np.float32)
        self.masks = np.zeros((count, FIRST_ATTACK + enemies), np.int8)
        self._enemies = np.zeros((count, enemies), np.int64)
        self._nearest = senses.Nearest.zeros(allies + enemies)
        self._orders = np.zeros(count, np.int64), np.zeros(count, np.int64), np.zeros((count, 2))

    def observe(self, world: World, handles: Array, arena: Arena, candidates: Array) -> int:
        """The candidates are the rows in the arena, oldest first. Return how many of the units are alive."""
        offsets = NO_ROWS
        if len(handles) * len(candidates) > _MOST_PAIRS:
            offsets, candidates = _within_sight(world, handles)
        return senses.observe(
            world.columns,
            handles,
            offsets,
            candidates,
            arena.turned,
            len(world.teams),
            arena.corner,
            arena.ground,
            world.catalog.bonus,
            world.obstacles,
            self._nearest,
            self.observations.reshape(len(handles), -1, len(FEATURES)),
            self.masks,
            self._enemies,
        )

    def act(self, world: World, handles: Array, arena: Arena, actions: Array, seconds: float) -> None:
        """Give the orders, as the units' brains would. The actions are 64-bit integers that the masks allow."""
        orders = self._orders
        kernels.make_orders(world.columns, handles, actions, self._enemies, *arena, seconds, *orders)
        commands.set_wishes(world, OWN_BRAIN, handles, *orders)


@cached()
def _turned_seats(world: World) -> Array:
    """By player, whether it starts in the half of the map that has the greater x, or failing that the greater y."""
    middle = (world.terrain.width / 2, world.terrain.height / 2)
    return np.array([*(tuple(seat.start) > middle for seat in world.scene.players), False])


def _within_sight(world: World, handles: Array) -> tuple[Array, Array]:
    """For each unit, the rows that may be in its sight, oldest first. For a dead one they are of no account."""
    units = world.units
    rows = units.rows_of(handles)
    outer_radii, _, sights = nearby.extents(world)
    reach = np.where(rows >= 0, sights[rows] + outer_radii.max(), 0.0)
    return nearby.Nearby(world, units.spawn_order).within(units.position[rows], reach, in_order=True)
