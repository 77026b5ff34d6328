"""Orders: what each unit has been told, what waits in its queue, and what its brain wants meanwhile.

A direct order (move, attack, follow, hold, a chore) silences the brain. Attack-move and patrol are standing
goals: the brain may interrupt them, and they resume. Holding, patrolling and following have no end of their own, so
they give way to an order that is queued behind them.
"""

from typing import NamedTuple

import numpy as np

from rts.engine.ecs.handles import NOBODY
from rts.engine.ecs.schema import Schema, saved
from rts.engine.ecs.table import Array
from rts.engine.sets import is_among
from rts.engine.threads import close_gaps, in_chunks
from rts.sim.abilities import states
from rts.sim.combat import minimum_range
from rts.sim.core import events
from rts.sim.core.world import World
from rts.sim.orders.kernels import casts, giving
from rts.sim.orders.kernels import orders as kernels
from rts.sim.orders.kinds import (
    AI_LAYER,
    ATTACK,
    BUILD,
    ENGAGE,
    ESCORT,
    FOLLOW,
    HOLD,
    IS_WALK,
    KINDS,
    NO_ORDER,
    PATROL,
    PLAYER_LAYER,
)

NAMES = {code: kind.name for code, kind in enumerate(KINDS)}
LONGEST_QUEUE = 256
FULL_SPEED = 1e9
_IN_CAST = states.CASTING | states.CHANNELLING

Point = tuple[float, float]


class Orders(Schema):
    """Every unit's columns. Those in pairs have a value for each layer: the given order, and the brain's."""

    kind: tuple[int, int] = saved((NO_ORDER, NO_ORDER), indexes="orders")
    target: tuple[int, int] = saved((NOBODY, NOBODY))
    point: tuple[Point, Point] = saved(((0.0, 0.0), (0.0, 0.0)), "where to go, or where the target was last seen")
    group_goal: tuple[Point, Point] = saved(
        ((0.0, 0.0), (0.0, 0.0)), "the point that its whole group was given; for a chore, where the work is"
    )
    arrive_radius: tuple[float, float] = saved(
        (0.0, 0.0), "how near to its point is near enough; for a chore, half the square's side"
    )
    ability: tuple[int, int] = saved((0, 0), "the one that a cast is of; for an upgrade, the new prefab", bits=32)
    lost: tuple[bool, bool] = saved((False, False), "the target is out of sight")
    pace: float = saved(FULL_SPEED, least=0, most=1e18)
    queued: int = saved(0, "how many orders wait behind this one", least=0, most=LONGEST_QUEUE + 1, bits=16)
    at_work: bool = saved(False, "it is within reach of its chore")


class Queued(Schema):
    unit: int = saved(NOBODY)
    kind: int = saved(NO_ORDER, indexes="orders")
    target: int = saved(NOBODY)
    point: tuple[float, float] = saved((0.0, 0.0))
    group_goal: tuple[float, float] = saved((0.0, 0.0))
    arrive_radius: float = saved(0.0)
    pace: float = saved(FULL_SPEED, least=0, most=1e18)
    returns: int = saved(0)
    ability: int = saved(0, bits=32)


class Order(NamedTuple):
    """One order for several units. Each field has a value a unit, or one for them all."""

    kind: int | Array
    point: float | Array = 0.0
    group_goal: float | Array = 0.0
    target: int | Array = NOBODY
    arrive_radius: float | Array = 0.0
    pace: float | Array = FULL_SPEED
    returns: int | Array = 0
    ability: int | Array = 0

    def only(self, picked: Array) -> "Order":
        """The order of some of its units."""
        shared_axes = (1 if name in ("point", "group_goal") else 0 for name in self._fields)
        return Order._make(
            value[picked] if isinstance(value, np.ndarray) and value.ndim > axes else value
            for value, axes in zip(self, shared_axes, strict=True)
        )


def give(world: World, rows: Array, order: Order, *, queue: bool = False) -> None:
    """Replace the units' orders, or add one behind those that they have."""
    units = world.units
    if queue:
        busy = units.order_kind[rows, PLAYER_LAYER] != NO_ORDER
        has_room = busy & (units.order_queued[rows] < LONGEST_QUEUE)
        if np.isscalar(order.kind) and order.kind in (NO_ORDER, HOLD):
            _walk_right_up(world, rows[has_room])
        _enqueue(world, rows[has_room], order.only(has_room))
        rows = rows[~busy]
        order = order.only(~busy)
    else:
        clear_queues(world, rows)
    giving.set_out(world.columns, rows, 0 if queue else _IN_CAST)
    _begin(world, rows, order)


def put_first(world: World, rows: Array, first: Order, *then: Order) -> None:
    """Give the units some orders, after which they go on with those that they had. A full queue leaves no room."""
    units = world.units
    queued = world.queued
    has_room = units.order_queued[rows] + len(then) < LONGEST_QUEUE
    rows = rows[has_room]
    waiting = _queued_for(world, rows)
    counts = units.order_queued[rows]
    later = {name: queued[name][waiting] for name in Queued.declared}
    layered = ("kind", "point", "group_goal", "target", "arrive_radius", "ability")
    present = Order(
        **{name: units[f"order_{name}"][rows, PLAYER_LAYER] for name in layered},
        pace=units.order_pace[rows],
        returns=units.navigation_returns[rows],
    )
    give(world, rows, first.only(has_room))
    for order in then:
        _enqueue(world, rows, order.only(has_room))
    is_busy = np.not_equal(present.kind, NO_ORDER)
    _enqueue(world, rows[is_busy], present.only(is_busy))
    queued.add(len(waiting), **later)
    units.order_queued[rows] += counts


def set_ai_order(world: World, rows: Array, order: Order) -> None:
    """Set what the units' brains want."""
    _write(world, rows, AI_LAYER, order)


def stop(world: World, rows: Array) -> None:
    give(world, rows, Order(NO_ORDER))


def finish(world: World, rows: Array) -> None:
    """End the units' given orders, and start their next ones."""
    units = world.units
    kinds = units.order_kind[rows, PLAYER_LAYER]
    walked = units.navigation_speed[rows] > 0
    if len(patrols := rows[(kinds == PATROL) & walked]):
        _loop(world, patrols)
    walked &= IS_WALK[kinds] | (kinds == NO_ORDER)
    units.navigation_home[rows] = np.where(walked[:, None], units.navigation_end[rows], units.position[rows])
    units.order_kind[rows, PLAYER_LAYER] = NO_ORDER
    units.navigation_strayed[rows] = False
    while len(rows := rows[units.order_queued[rows] > 0]):
        queued = world.queued
        waiting = _queued_for(world, rows)
        waiting = waiting[np.unique(queued.unit[waiting], return_index=True)[1]]
        rows = units.rows_of(queued.unit[waiting])
        _begin(world, rows, Order(*(queued[name][waiting] for name in Order._fields)))
        unqueue(world, waiting)
        rows = rows[units.order_kind[rows, PLAYER_LAYER] == NO_ORDER]  # a stop is over at once


def keep_pace(world: World, rows: Array) -> None:
    """Those of these units that march together do so at the pace of the slowest that is left."""
    units = world.units
    if len(rows := rows[units.order_pace[rows] < FULL_SPEED]):
        units.order_pace[rows] = world.queued.pace[_queued_for(world, rows)] = units.navigation_speed[rows].min()


def last_queued(world: World, rows: Array) -> Array:
    """The rows of `world.queued` that end these units' queues."""
    waiting = _queued_for(world, rows)[::-1]
    return waiting[np.unique(world.queued.unit[waiting], return_index=True)[1]]


def unqueue(world: World, waiting: Array) -> None:
    """Drop these rows of `world.queued`."""
    np.subtract.at(world.units.order_queued, world.units.rows_of(world.queued.unit[waiting]), 1)
    world.queued.remove(waiting)


def forget_targets(world: World, dying: Array) -> None:
    """Drop queued orders to attack or follow these units, for the teams that see them die."""
    units = world.units
    queued = world.queued
    if len(queued) and len(hunts := ((queued.kind == ATTACK) | (queued.kind == FOLLOW)).nonzero()[0]):
        witnesses = np.zeros(len(units) + 1, np.int64)  # the last is for targets that are gone already
        witnesses[dying] = units.seen_by[dying]
        teams = units.team[units.rows_of(queued.unit[hunts])]
        unqueue(world, hunts[(witnesses[units.rows_of(queued.target[hunts])] >> teams) & 1 == 1])


def clear_queues(world: World, rows: Array) -> None:
    if len(world.queued):
        world.queued.remove(_queued_for(world, rows))
        world.units.order_queued[rows] = 0


def end_casts(world: World, rows: Array) -> None:
    """These units' casts are over, and so are the orders for them."""
    units = world.units
    units.states[rows] &= ~_IN_CAST
    if len(told := rows[units.caster_told[rows]]):
        finish(world, told)


def break_casts(world: World, rows: Array) -> None:
    """A broken channel is lost. A cast that had not yet taken effect has cost nothing, and its order stands."""
    units = world.units
    if len(rows := rows[units.states[rows] & states.CASTING != 0]):
        events.emit(world, "interrupted", rows)
        end_casts(world, rows[units.states[rows] & states.CHANNELLING != 0])
        units.states[rows] &= ~_IN_CAST


def execute_orders(world: World) -> None:
    units = world.units
    rows = units.spawn_order
    finished = world.row_scratch.rows
    if world.uses_abilities:
        rows = _unhindered(world, rows)
    catalog = world.catalog
    too_near = world.row_scratch.others
    if units.size < world.fewest_for_threads or _depend_on_each_other(world):
        count, backing, stirring = kernels.execute_orders(
            world.columns, rows, catalog.bonus, catalog.has_effects, world.obstacles, world.tick, finished, too_near
        )
    else:
        count, backing, stirring = _execute_on_threads(world, rows, finished, too_near)
    if backing:
        minimum_range.set_off(world, too_near[:backing])
    if world.buffs.size:
        stirring |= casts.plant_rooted(world.columns, units.size)
    if stirring:
        world.movement_asleep = False
    if count:
        rows = finished[:count]
        if len(world.sites):
            thwarted = rows[units.order_kind[rows, PLAYER_LAYER] == BUILD]
            events.emit(world, "refused", thwarted, reason="The worker cannot get there")
        finish(world, rows)


def _depend_on_each_other(world: World) -> bool:
    """An escort, and a gun that backs off, read what another unit has just chosen. So they need one thread's order."""
    units = world.units
    return bool(np.count_nonzero(units.attack_min_range) or np.count_nonzero(units.order_kind == ESCORT))


def _execute_on_threads(world: World, rows: Array, finished: Array, too_near: Array) -> tuple[int, int, bool]:
    """No unit has a minimum range, so none is `too_near`."""
    rules = world.catalog.bonus, world.catalog.has_effects, world.obstacles

    def execute(part: slice) -> tuple[int, int, bool]:
        return kernels.execute_orders(world.columns, rows[part], *rules, world.tick, finished[part], too_near[part])

    results = in_chunks(execute, len(rows), world.threads_for(len(rows)))
    count = close_gaps([finished], [(start, count) for start, (count, _, _) in results])
    return count, 0, any(stirring for _, (_, _, stirring) in results)


def _unhindered(world: World, rows: Array) -> Array:
    """Those that can obey. A stun, a shove or a cast outranks every order, which goes on afterwards."""
    found = world.scratch("unhindered", len(rows))
    count, has_planted = casts.list_unhindered(world.columns, rows, states.HALTED, world.skills.size > 0, found)
    if has_planted:
        world.movement_asleep = False
    return found[:count]


def _loop(world: World, rows: Array) -> None:
    """Put the start of a patrol's leg at the back of its queue, unless another kind of order waits there."""
    units = world.units
    queued = world.queued
    if len(queued):
        rows = rows[~is_among(units.handle[rows], queued.unit[queued.kind != PATROL])]
    start = units.navigation_home[rows]
    radius = units.order_arrive_radius[rows, PLAYER_LAYER]
    _enqueue(world, rows, Order(PATROL, start, start, arrive_radius=radius, pace=units.order_pace[rows]))


def _walk_right_up(world: World, rows: Array) -> None:
    """Make these units' last walk end exactly on its point. A walk with an order behind it would stop short."""
    units = world.units
    queued = world.queued
    last = last_queued(world, rows)
    queued.arrive_radius[last[IS_WALK[queued.kind[last]]]] = 0.0
    is_on_last_walk = (units.order_queued[rows] == 0) & IS_WALK[units.order_kind[rows, PLAYER_LAYER]]
    units.order_arrive_radius[rows[is_on_last_walk], PLAYER_LAYER] = 0.0


def _queued_for(world: World, rows: Array) -> Array:
    """The rows of `world.queued` that belong to these units, oldest first."""
    chosen = np.zeros(len(world.units), bool)
    chosen[rows] = True
    waiting = world.queued.spawn_order
    return waiting[chosen[world.units.rows_of(world.queued.unit[waiting])]]


def _enqueue(world: World, rows: Array, order: Order) -> None:
    world.queued.add(len(rows), unit=world.units.handle[rows], **order._asdict())
    world.units.order_queued[rows] += 1


def _begin(world: World, rows: Array, order: Order) -> None:
    _write(world, rows, PLAYER_LAYER, order)
    giving.start_afresh(world.columns, rows, _floats(order.pace), _whole(order.returns))


def _write(world: World, rows: Array, layer: int, order: Order) -> None:
    if not isinstance(order.kind, np.ndarray) and order.kind in (NO_ORDER, ENGAGE):
        world.columns.order_kind[:, layer][rows] = order.kind
        return
    places = _points(order.point), _points(order.group_goal)
    giving.write(
        world.columns, rows, layer, _whole(order.kind), _whole(order.target), _floats(order.arrive_radius), *places
    )
    if world.uses_abilities:
        world.units.order_ability[:, layer][rows] = order.ability


def _whole(values: int | Array) -> Array:
    return np.asarray(values, np.int64).ravel()


def _floats(values: float | Array) -> Array:
    return np.asarray(values, float).ravel()


def _points(values: float | Array) -> Array:
    """One number stands for both x and y."""
    return (
        np.asarray(values, float).reshape(-1, 2) if isinstance(values, np.ndarray) else np.full((1, 2), values, float)
    )
