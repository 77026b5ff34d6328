"""The orders to board and to unload. See `rts.sim.core.commands`."""

import numpy as np

from rts.engine.ecs.handles import NOBODY
from rts.engine.ecs.table import Array
from rts.engine.sets import is_among
from rts.sim.cargo import holds
from rts.sim.core import events, nearby
from rts.sim.core.authority import Authority
from rts.sim.core.commands import command
from rts.sim.core.result import YES, CommandResult
from rts.sim.core.world import NO_ROWS, World
from rts.sim.orders import orders
from rts.sim.orders.kinds import BOARD, LOAD, MOVE, UNLOAD
from rts.sim.orders.orders import Order

_NEAR_ENOUGH = 0.5  # tiles from the point at which a carrier is to unload


def _assign_seats(world: World, handles: Array, targets: Array, queue: bool) -> tuple[Array, Array, Array, str]:
    """The rows that get a seat and their carriers' rows; and the rows that get none, with the reason.

    Carriers fill in the order given, each with the nearest that fit. Those already on their way keep their seats,
    unless the order is queued: by its turn, the carrier may be empty.
    """
    units = world.units
    carriers = units.live_rows(targets)
    waiting = units.live_rows(handles)
    waiting = waiting[~is_among(waiting, carriers)]
    seated = [NO_ROWS]
    chosen = [NO_ROWS]
    reason = "That cannot carry anything"
    was_full = False
    for carrier in carriers[holds.room(world, carriers) > 0].tolist():
        title = world.catalog.title(units.kind[carrier])
        is_own = units.owner[waiting] == units.owner[carrier]
        able = waiting[is_own & holds.admits(world, int(units.kind[carrier]))[units.kind[waiting]]]
        if units.unfinished[carrier] or not len(able):
            if not was_full:
                reason = _why_none_can(world, carrier, title, has_own=bool(is_own.any() or not len(waiting)))
            continue
        able = able[nearby.gaps(world, able, np.full(len(able), carrier)).argsort(kind="stable")]
        space = float(units.cargo_room[carrier]) if queue else _room_on_offer(world, carrier, handles)
        fits = holds.fitting(holds.sizes(world)[units.kind[able]], space)
        was_full = was_full or not fits.all()
        reason = f"{title} is full" if was_full else f"It cannot board {title}"
        seated.append(able[fits])
        chosen.append(np.full(np.count_nonzero(fits), carrier))
        waiting = waiting[~is_among(waiting, able[fits])]
    return np.concatenate(seated), np.concatenate(chosen), waiting, reason


def _why_none_can(world: World, carrier: int, title: str, *, has_own: bool) -> str:
    if not has_own:
        return "Units can board only their own player's carriers"
    return f"{title} is still under construction" if world.units.unfinished[carrier] else f"It cannot board {title}"


def _room_on_offer(world: World, carrier: int, handles: Array) -> float:
    coming = holds.on_their_way(world, carrier)
    others = coming[~is_among(world.units.handle[coming], handles)]
    return holds.room_left(world, carrier) - float(holds.sizes(world)[world.units.kind[others]].sum())


def _can_board(world: World, handles: Array, targets: Array, queue: bool) -> CommandResult:
    seated, _, _, reason = _assign_seats(world, handles, targets, queue)
    return YES if len(seated) else CommandResult(reason)


@command(predicate=_can_board, for_brains=False)
def board(world: World, issuer: Authority, handles: Array, targets: Array, queue: bool) -> CommandResult:
    """As many as there is room for go to these carriers. The rest keep their orders."""
    seated, carriers, left_out, reason = _assign_seats(world, handles, targets, queue)
    if not len(seated):
        return CommandResult(reason)
    points = world.units.position[carriers]
    orders.give(world, seated, Order(BOARD, points, points, world.units.handle[carriers]), queue=queue)
    events.emit(world, "refused", left_out, reason=reason)
    return YES


def _unloaders(world: World, handles: Array, only: Array | None, queue: bool) -> Array:
    """The carriers that have someone to let out, or may have by the order's turn."""
    rows = world.units.live_rows(handles)
    rows = rows[holds.room(world, rows) > 0]
    if queue and only is None:
        return rows
    table = world.off_map
    places = holds.passengers(world, rows)
    if only is not None:
        places = places[is_among(table.unit[places], only[:1])]
    return rows[is_among(world.units.handle[rows], table.carrier[places])]


def _can_unload(world: World, handles: Array, only: Array | None, queue: bool) -> CommandResult:
    """Whether there is ground is found out on arrival, since a building under the fog may be standing on it."""
    if len(_unloaders(world, handles, only, queue)):
        return YES
    if not holds.room(world, world.units.live_rows(handles)).any():
        return CommandResult("None of those units can carry anything")
    return CommandResult("Nobody is aboard" if only is None else "That passenger is not aboard")


@command(predicate=_can_unload, for_brains=False)
def unload(
    world: World, issuer: Authority, handles: Array, point: Array | None, only: Array | None, queue: bool
) -> CommandResult:
    """Go to a point and unload there; or, with none, on the spot. A carrier that cannot move sends its passengers.

    `only` has the handle of the one passenger that is to get out, if the rest are not. A queued trip waits for those
    who have been told to board.
    """
    if not (answer := _can_unload(world, handles, only, queue)):
        return answer
    rows = _unloaders(world, handles, only, queue)
    passenger = NOBODY if only is None else int(only[0])
    if point is None:
        here = world.units.position[rows]
        orders.give(world, rows, Order(UNLOAD, here, here, passenger), queue=queue)
        return YES
    if queue:
        awaiting = rows[[len(holds.on_their_way(world, row)) > 0 for row in rows.tolist()]]
        here = world.units.position[awaiting]
        orders.give(world, awaiting, Order(LOAD, here, here), queue=True)
    moves = world.units.navigation_speed[rows] > 0
    orders.give(world, rows[moves], Order(MOVE, point, point, arrive_radius=_NEAR_ENOUGH), queue=queue)
    orders.give(world, rows[moves], Order(UNLOAD, point, point, passenger), queue=True)
    orders.give(world, rows[~moves], Order(UNLOAD, point, point, passenger), queue=queue)
    return YES
