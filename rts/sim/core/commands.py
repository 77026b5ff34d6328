"""The one door into the world. People, commanders and scripts all change it through these functions.

A command's arguments are plain data: numbers, text and arrays, with units as handles. One that comes from
between ticks is offered to `world.on_command` for the record, and has its full effect before it returns.
"""

import functools
from collections.abc import Callable
from typing import Any, Concatenate, ParamSpec, TypeVar

import numpy as np

from rts.engine.ecs import rng
from rts.engine.ecs.table import Array
from rts.sim.combat import health
from rts.sim.core import events, nearby, removal, spawning
from rts.sim.core.result import YES, CommandResult
from rts.sim.core.world import World
from rts.sim.economy import accounts, construction, gathering, production
from rts.sim.movement import formations
from rts.sim.orders import orders
from rts.sim.orders.kinds import AI_LAYER, ATTACK, ATTACK_MOVE, ENGAGE, ESCORT, FOLLOW, NO_ORDER, PLAYER_LAYER, REPAIR
from rts.sim.orders.orders import Order
from rts.sim.vision import fog

P = ParamSpec("P")
R = TypeVar("R")

COMMANDS: dict[str, Callable[..., Any]] = {}


def command(function: Callable[Concatenate[World, P], R]) -> Callable[Concatenate[World, P], R]:
    @functools.wraps(function)
    def through_the_door(world: World, /, *args: P.args, **kwargs: P.kwargs) -> R:
        if world.scoring:
            raise RuntimeError("get_weight only reads; give orders in execute")
        if world.replaced_at is not None and world.is_replaced:
            raise ValueError("a reload has replaced this game; use the one that it returned, and its views and units")
        result = function(world, *args, **kwargs)
        is_for_nobody = isinstance(args[0], np.ndarray) and not len(args[0])
        world.command_count += not is_for_nobody and (not isinstance(result, CommandResult) or bool(result))
        if not world.in_tick:
            health.resolve_damage(world)
            construction.drop_abandoned(world)
            world.last_activity = world.tick
            if world.on_command:
                world.on_command(function.__name__, args)
        return result

    COMMANDS[function.__name__] = through_the_door
    return through_the_door


def rows_with(world: World, handles: Array, column: str) -> tuple[Array, Array]:
    """The rows of the living units that have something, and their places among the handles."""
    rows = world.units.rows_of(handles)
    places = np.logical_and(rows >= 0, world.units[column].take(rows) if world.units.size else 0).nonzero()[0]
    return rows.take(places), places


def issue(world: World, rows: Array, order: Order, layer: int, queue: bool) -> None:
    if layer == AI_LAYER:
        orders.set_ai_order(world, rows, order)
    else:
        orders.give(world, rows, order, queue=queue)


@command
def walk(
    world: World,
    handles: Array,
    kind: int,
    goal: Array,
    layer: int,
    queue: bool,
    formation: str | None,
    facing: Array | None,
    together: bool,
) -> None:
    """Move, attack-move or patrol, to one goal for the group or to one for each unit."""
    units = world.units
    rows, places = rows_with(world, handles, "navigation_speed")
    if not len(rows):
        return
    pace = units.navigation_speed[rows].min() if together else orders.FULL_SPEED
    if goal.ndim == 2:
        goal = goal.take(places, axis=0)
        order = Order(kind, goal, goal, extent=units.radius[rows], pace=pace)
    else:
        keeps_shape = len(rows) > 1 and (formation or layer == PLAYER_LAYER)
        points = formations.slots(world, rows, goal, formation, facing) if keeps_shape else goal
        extent = np.where((points == goal).all(axis=-1), formations.packed_radius(world, rows), 2 * units.radius[rows])
        order = Order(kind, points, goal, extent=extent, pace=pace, returns=formations.RETURNS if formation else 0)
    if kind == ATTACK_MOVE and layer == PLAYER_LAYER and goal.ndim == 1:
        order = _with_escorts(world, rows, order, ~units.has_attack[rows])
    issue(world, rows, order, layer, queue)


@command
def pursue(world: World, handles: Array, kind: int, targets: Array, points: Array, layer: int, queue: bool) -> None:
    """Attack, focus or follow. Each unit has a target, and the place where that was last seen."""
    units = world.units
    rows = units.rows_of(handles)
    armed = units.has_attack[rows] & (kind != FOLLOW)
    valid = ((rows >= 0) & (handles != targets) & (armed | (units.navigation_speed[rows] > 0))).nonzero()[0]
    rows, armed, targets, points = rows[valid], armed[valid], targets[valid], points.take(valid, axis=0)
    victims = units.rows_of(targets)
    known = (victims >= 0) & ((units.seen_by[victims] >> units.team[rows]) & 1 == 1)
    extent = formations.packed_radius(world, rows) if layer == PLAYER_LAYER and len(rows) > 1 else 0.0
    order = Order(kind, points, points, targets, extent)
    if kind == ATTACK:
        is_useless = ~armed | (known & (world.catalog.bonus[units.kind[rows], units.kind[victims]] == 0))
        if np.count_nonzero(is_useless):
            order = _without_useless_attacks(world, rows, order, is_useless, layer, queue)
    if queue and isinstance(order.kind, np.ndarray):
        rows, order = rows[order.kind != NO_ORDER], order.only(order.kind != NO_ORDER)
    issue(world, rows, order, layer, queue)
    if not queue:
        units.order_lost[rows[known], layer] = False


def _without_useless_attacks(
    world: World, rows: Array, order: Order, is_useless: Array, layer: int, queue: bool
) -> Order:
    """Units do not walk up to what they cannot hit. They escort those that can, or else stay where they are."""
    if layer == AI_LAYER:
        return order._replace(kind=np.where(is_useless, ENGAGE, ATTACK))
    if is_useless.all() and not queue:
        events.emit(world, "refused", rows, reason="It cannot attack that")
    return _with_escorts(world, rows, order._replace(kind=np.where(is_useless, NO_ORDER, ATTACK)), is_useless)


def _with_escorts(world: World, rows: Array, order: Order, is_useless: Array) -> Order:
    """Of units that are sent to fight, each walker that is of no use in it keeps behind the nearest that is."""
    units = world.units
    walks = units.navigation_speed[rows] > 0
    escorts, leaders = is_useless & walks, rows[~is_useless & walks]
    if not len(leaders) or not escorts.any():
        return order
    chosen = nearby.Nearby(world, leaders).nearest(units.position[rows[escorts]])[0]
    places = np.empty(len(units), np.int64)
    places[rows] = np.arange(len(rows))
    targets, vias = np.full(len(rows), order.target), np.full((len(rows), 2), order.via)
    targets[escorts], vias[escorts] = units.handle[chosen], vias[places[chosen]]  # a shared `via` marks a shared order
    extents = np.where(escorts, 0.0, order.extent)
    return order._replace(kind=np.where(escorts, ESCORT, order.kind), via=vias, target=targets, extent=extents)


@command
def stay(world: World, handles: Array, kind: int, layer: int, queue: bool) -> None:
    """Stop, hold or engage."""
    issue(world, world.units.live_rows(handles), Order(kind), layer, queue)


@command
def set_stance(world: World, handles: Array, posture: int, leash: float | None) -> None:
    units, rows = world.units, world.units.live_rows(handles)
    units.navigation_posture[rows] = posture
    idle = rows[(units.order_kind[rows, PLAYER_LAYER] == NO_ORDER) & ~units.navigation_strayed[rows]]
    units.navigation_home[idle] = units.position[idle]  # a chase with no leash may have left its post far behind
    if leash is not None:
        units.navigation_leash[rows] = leash


@command
def gather(world: World, handles: Array, near: Array, queue: bool) -> CommandResult:
    rows, _ = rows_with(world, handles, "worker_capacity")
    answer = CommandResult("There is no field there" if len(rows) else "None of those units can gather")
    for team in sorted(set(world.units.team[rows].tolist())):
        mates = rows[world.units.team[rows] == team]
        if order := gathering.assignment(world, mates, near):
            orders.give(world, mates, order, queue=queue)
            answer = YES
    return answer


@command
def repair(world: World, handles: Array, target: Array, queue: bool) -> CommandResult:
    """Mend a friendly building, or help to put it up."""
    units = world.units
    rows, building = rows_with(world, handles, "has_worker")[0], rows_with(world, target, "has_building")[0]
    if not len(building) or not len(rows := rows[units.team[rows] == units.team[building[0]]]):
        return CommandResult("Only workers can repair, and only their own side's buildings")
    centre = units.position[building[0]]
    orders.give(world, rows, Order(REPAIR, centre, centre, target[0], units.half_extent[building[0]]), queue=queue)
    return YES


@command
def build(
    world: World, player: int, kind: int, point: Array, exact: bool, among: Array | None, queue: bool
) -> CommandResult:
    rows = None if among is None else world.units.live_rows(among)
    return construction.order(world, player, kind, point, exact, rows, queue)


@command
def produce(world: World, player: int, item: int, among: Array | None) -> CommandResult:
    return production.enqueue(world, player, item, None if among is None else world.units.live_rows(among))


@command
def cancel(world: World, handles: Array, place: int) -> CommandResult:
    """Cancel foundations, or else an item in the longest of these buildings' queues."""
    units, rows = world.units, world.units.live_rows(handles)
    if units.unfinished[rows].any():
        construction.cancel(world, rows)
        return YES
    if not len(rows):
        return CommandResult("There is nothing to cancel")
    return production.cancel(world, rows[production.queue_lengths(world, rows).argmax()], place)


@command
def rally(world: World, handles: Array, point: Array) -> None:
    rows, _ = rows_with(world, handles, "has_production")
    world.units.production_rally[rows], world.units.production_has_rally[rows] = point, True


# A scenario's powers, which no player has.


@command
def spawn(world: World, kind: int, player: int, count: int, at: Array, tag: str | None) -> Array:
    rows = spawning.spawn(world, kind, player, count, at, tag)
    if world.in_tick:
        world.units.is_from_script[rows] = True
    else:
        fog.update_fog(world)
    return world.units.handle[rows]


@command
def hit(world: World, handles: Array, amounts: Array, code: int) -> None:
    rows, places = rows_with(world, handles, "has_health")
    health.hit(world, rows, amounts[places], code)


@command
def kill(world: World, handles: Array) -> None:
    health.mark_for_death(world, world.units.live_rows(handles))


@command
def give(world: World, handles: Array, player: int) -> None:
    removal.transfer(world, world.units.live_rows(handles), player)
    if not world.in_tick:
        fog.update_fog(world)


@command
def set_brain(world: World, handles: Array, number: int) -> None:
    units, rows = world.units, world.units.live_rows(handles)
    rows = rows[units.mind_brain[rows] != number]
    for column in (name for name in units.defaults if name.startswith("mind_")):
        units[column][rows] = units.defaults[column]
    units.mind_brain[rows], units.order_kind[rows, AI_LAYER] = number, NO_ORDER
    units.invalidate()


@command
def write(world: World, handles: Array, column: str, values: Array) -> None:
    """Set a column of a script's own component."""
    rows = world.units.rows_of(handles)
    world.units[column][rows[rows >= 0]] = values[rows >= 0]


@command
def add_credits(world: World, player: int, amount: float) -> None:
    before = world.players.credits[player]
    accounts.grant(world, player, amount)
    if world.in_tick:
        world.players.credits_from_scripts[player] += world.players.credits[player] - before


@command
def draw(world: World, count: int) -> Array:
    """The next random numbers in [0, 1)."""
    world.draws += count
    return rng.uniform(world.seed, "script", np.arange(world.draws - count, world.draws))


@command
def end(world: World, outcome: str, winner: str | None) -> None:
    if world.outcome is None:
        world.outcome, world.winner = outcome, winner
