"""A unit that has deployed or dug in packs up when its player sends it somewhere. The order waits until it has."""

import numpy as np

from rts.engine.ecs.cache import cached
from rts.engine.ecs.handles import NOBODY
from rts.engine.ecs.table import Array
from rts.sim.abilities.effect import groups
from rts.sim.core.commands import rows_with
from rts.sim.core.status_bits import MORPHING
from rts.sim.core.world import World
from rts.sim.morphing import under_way, upgrades
from rts.sim.morphing.components import Morph


@cached()
def packed_kinds(world: World) -> Array:
    """By kind, the walker or flyer that it packs up into, or -1."""
    catalog = world.catalog
    moves = [bool(prefab.navigation and prefab.navigation.speed) for prefab in catalog.prefabs]
    packed = np.full(len(moves), -1)
    for kind, prefab in enumerate(catalog.prefabs):
        morph = prefab.get(Morph)
        if isinstance(morph, Morph) and morph.packs_to_move and not moves[kind] and not prefab.building:
            packed[kind] = next((other for other in map(catalog.kind, morph.free) if moves[other]), -1)
    return packed


def may_apply(world: World, some_cannot_move: bool) -> bool:
    return some_cannot_move or under_way.table_of(world).size > 0


def set_off(world: World, handles: Array, *, unless_firing: bool) -> tuple[Array, Array]:
    """Have the deployed pack up, and those that are deploying call that off.

    Return the rows of the units that can move or soon will, and their places among the handles.
    """
    units = world.units
    rows, places = rows_with(world, handles, "handle")
    packed = packed_kinds(world)
    table = under_way.table_of(world)
    if table.size:
        entries = under_way.entries_of(world, rows)
        theirs = units.rows_of(table.unit[entries])
        under_way.cancel(world, theirs[packed[table.into[entries]] == units.kind[theirs]])
    is_deployed = packed[units.kind[rows]] >= 0
    is_staying = (units.attack_target[rows] != NOBODY) & unless_firing
    leaving = rows[is_deployed & ~is_staying]
    for kind, alike in groups(packed[units.kind[leaving]]):
        upgrades.upgrade(world, leaving[alike], kind, only_free=True)
    goes = (units.navigation_speed[rows] > 0) | (is_deployed & (units.states[rows] & MORPHING != 0))
    return rows[goes], places[goes]
