"""What happens when a queue's item is ready: a unit walks out to its rally point, or research takes effect."""

import numpy as np

from rts.engine.ecs.table import Array
from rts.sim.abilities import unlocking
from rts.sim.core import events, spawn_placement, spawning, stats
from rts.sim.core.dormancy import DORMANT, Dormancy
from rts.sim.core.world import World
from rts.sim.economy import accounts, gathering, production
from rts.sim.movement import nearest
from rts.sim.orders import orders
from rts.sim.orders.kinds import MOVE
from rts.sim.orders.orders import Order
from rts.sim.vision import fog_memory


def deliver(world: World) -> Dormancy | None:
    if not len(world.units.having("has_production")):
        return DORMANT
    for row, item, paid in production.take_ready(world):
        if world.catalog.is_research(item):
            _apply_research(world, row, item)
        else:
            _release(world, row, item, paid)
    return None


def _apply_research(world: World, row: int, item: int) -> None:
    player = world.units.owner[row]
    world.players.researched[player, item - len(world.catalog.prefabs)] = True
    stats.refresh(world, accounts.owned(world, player))
    unlocking.grant(world, accounts.owned(world, player))
    accounts.invalidate_economy(world)
    events.emit(world, "researched", np.array([row]), item=world.catalog.names[item])


def _exit(world: World, row: int, kind: int) -> Array:
    """Where a unit appears: on the side that leads to the rally point, or else on the one toward the map's middle."""
    units = world.units
    body = world.catalog.prefabs[kind].body
    centre = units.position[row]
    half = units.radius[row]
    if body.flying:
        return centre
    if units.production_has_rally[row]:
        return nearest.exit_toward(world, centre, half, body.radius, units.production_rally[row])
    return spawn_placement.beside(
        world, centre, half, body.radius, np.array(world.terrain.static_walkable.shape[::-1]) / 2
    )


def _release(world: World, row: int, kind: int, paid: accounts.Price) -> None:
    units = world.units
    player = int(units.owner[row])
    has_rally = units.production_has_rally[row]
    toward = units.production_rally[row].copy()
    try:
        door = _exit(world, row, kind)
    except spawn_placement.NoRoomError:
        accounts.refund(world, player, paid)
        events.emit(world, "refused", np.array([row]), reason=f"There is no room for {world.catalog.title(kind)}")
        return
    new = spawning.create(world, kind, player, spawn_placement.on_map(world, door)[None])
    events.emit(world, "finished", new)
    if has_rally and units.has_navigation[new[0]]:
        chore = None
        if units.worker_capacity[new[0]]:
            fields = fog_memory.fields(world, int(units.team[row]))
            if (np.abs(fields["position"] - toward).max(axis=1, initial=0) <= fields["radius"]).any():
                chore = gathering.assignment(world, new, toward)
        orders.give(world, new, chore or Order(MOVE, toward, toward))
    elif units.worker_capacity[new[0]] and (work := gathering.find_work(world, new)):
        orders.give(world, new, work)
