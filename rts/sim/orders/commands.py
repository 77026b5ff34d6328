"""The commands that give units their orders. See `rts.sim.core.commands`."""

import numpy as np

from rts.engine.ecs.table import Array
from rts.sim.abilities import instants
from rts.sim.core import events, nearby
from rts.sim.core.authority import Authority
from rts.sim.core.commands import command, rows_with, scenario_power
from rts.sim.core.result import YES, CommandResult
from rts.sim.core.world import World
from rts.sim.morphing import packing
from rts.sim.movement import formations
from rts.sim.orders import orders
from rts.sim.orders.kernels import giving, wishes
from rts.sim.orders.kinds import (
    AI_LAYER,
    ATTACK,
    ATTACK_MOVE,
    ENGAGE,
    ESCORT,
    FOCUS,
    FOLLOW,
    HOLD,
    MOVE,
    NO_ORDER,
    PATROL,
    PLAYER_LAYER,
)
from rts.sim.orders.orders import Order

# The kinds of order that each command can give, by the issuer's layer
_WALKS = {PLAYER_LAYER: (MOVE, ATTACK_MOVE, PATROL), AI_LAYER: (MOVE, ATTACK_MOVE)}
_PURSUITS = {PLAYER_LAYER: (ATTACK, FOLLOW), AI_LAYER: (ATTACK, FOLLOW, FOCUS)}
_STOPS = {PLAYER_LAYER: (NO_ORDER, HOLD), AI_LAYER: (NO_ORDER, HOLD, ENGAGE)}
_WRONG_KIND = CommandResult("That kind of order cannot be given in this way")


def issue(world: World, rows: Array, order: Order, layer: int, queue: bool) -> None:
    if layer == AI_LAYER:
        orders.set_ai_order(world, rows, order)
    else:
        orders.give(world, rows, order, queue=queue)


def _can_move(issuer: Authority, kind: int) -> CommandResult:
    return YES if kind in _WALKS[issuer.layer] else _WRONG_KIND


@command(predicate=_can_move)
def move(
    world: World,
    issuer: Authority,
    handles: Array,
    kind: int,
    goal: Array,
    queue: bool,
    formation: str | None,
    facing: Array | None,
    together: bool,
) -> CommandResult:
    """Move, attack-move or patrol, to one goal for the group or to one for each unit."""
    if kind not in _WALKS[issuer.layer]:
        return _WRONG_KIND
    units = world.units
    layer = issuer.layer
    rows, places = rows_with(world, handles, "navigation_speed")
    pace = units.navigation_speed[rows].min(initial=orders.FULL_SPEED) if together else orders.FULL_SPEED
    if layer == PLAYER_LAYER and packing.may_apply(world, len(rows) < len(handles)):
        rows, places = packing.set_off(world, handles, unless_firing=kind == ATTACK_MOVE)
    if not len(rows):
        return YES
    if layer == PLAYER_LAYER and world.buffs.size and not queue:
        instants.uproot(world, rows)
    if goal.ndim == 2:
        goal = goal.take(places, axis=0)
        order = Order(kind, goal, goal, arrive_radius=units.radius[rows], pace=pace)
    else:
        keeps_shape = len(rows) > 1 and (formation or layer == PLAYER_LAYER)
        points = formations.slots(world, rows, goal, formation, facing) if keeps_shape else goal
        radius = np.where((points == goal).all(axis=-1), formations.packed_radius(world, rows), 2 * units.radius[rows])
        order = Order(
            kind, points, goal, arrive_radius=radius, pace=pace, returns=formations.RETURNS if formation else 0
        )
    if kind == ATTACK_MOVE and layer == PLAYER_LAYER and goal.ndim == 1:
        order = _with_escorts(world, rows, order, ~units.has_attack[rows])
    issue(world, rows, order, layer, queue)
    return YES


def _can_target(issuer: Authority, kind: int) -> CommandResult:
    return YES if kind in _PURSUITS[issuer.layer] else _WRONG_KIND


@command(predicate=_can_target)
def target_unit(
    world: World, issuer: Authority, handles: Array, kind: int, targets: Array, points: Array, queue: bool
) -> CommandResult:
    """Attack, focus or follow. Each unit has a target, and the place where that was last seen."""
    if kind not in _PURSUITS[issuer.layer]:
        return _WRONG_KIND
    units = world.units
    layer = issuer.layer
    if len(targets) != len(handles):
        raise ValueError("there should be a target for each unit")
    # The scratch has a row for each living unit, and the handles may name dead ones too.
    found = units.scratch(giving.Pursuers) if len(handles) <= units.size else giving.Pursuers.zeros(len(handles))
    count, useless = giving.list_pursuers(world.columns, handles, targets, kind == FOLLOW, world.catalog.bonus, found)
    rows = found.rows[:count]
    points = points.take(found.places[:count], axis=0)
    radius = formations.packed_radius(world, rows) if layer == PLAYER_LAYER and count > 1 else 0.0
    order = Order(kind, points, points, targets[found.places[:count]], radius)
    if kind == ATTACK and useless:
        order = _without_useless_attacks(world, rows, order, found.is_useless[:count], layer, queue)
    if queue and isinstance(order.kind, np.ndarray):
        rows = rows[order.kind != NO_ORDER]
        order = order.only(order.kind != NO_ORDER)
    issue(world, rows, order, layer, queue)
    if not queue:
        units.order_lost[:, layer][rows] = found.is_lost[:count]
    return YES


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
    escorts = is_useless & walks
    leaders = rows[~is_useless & walks]
    if not len(leaders) or not escorts.any():
        return order
    chosen = nearby.Nearby(world, leaders).nearest(units.position[rows[escorts]])[0]
    places = np.empty(len(units), np.int64)
    places[rows] = np.arange(len(rows))
    targets = np.full(len(rows), order.target)
    targets[escorts] = units.handle[chosen]
    goals = np.full((len(rows), 2), order.group_goal)
    goals[escorts] = goals[places[chosen]]  # a shared goal marks a shared order
    radii = np.where(escorts, 0.0, order.arrive_radius)
    return order._replace(
        kind=np.where(escorts, ESCORT, order.kind), group_goal=goals, target=targets, arrive_radius=radii
    )


def _can_stop(issuer: Authority, kind: int) -> CommandResult:
    return YES if kind in _STOPS[issuer.layer] else _WRONG_KIND


@command(predicate=_can_stop)
def stop_or_hold(world: World, issuer: Authority, handles: Array, kind: int, queue: bool) -> CommandResult:
    """Stop, hold or engage."""
    if kind not in _STOPS[issuer.layer]:
        return _WRONG_KIND
    issue(world, world.units.live_rows(handles), Order(kind), issuer.layer, queue)
    return YES


@scenario_power(for_brains=True)
def set_wishes(world: World, handles: Array, kinds: Array, targets: Array, points: Array) -> None:
    """Give each unit a brain's order of its own: to move to its point, to attack its target, or to hold."""
    if not len(handles) == len(kinds) == len(targets) or points.shape != (len(handles), 2):
        raise ValueError("there should be a kind of order, a target and a point for each unit")
    wishes.set_wishes(world.columns, handles, kinds, targets, points, world.terrain.width, world.terrain.height)


@command()
def set_stance(world: World, issuer: Authority, handles: Array, stance: int, leash: float | None) -> CommandResult:
    units = world.units
    rows = units.live_rows(handles)
    units.navigation_posture[rows] = stance
    idle = rows[(units.order_kind[rows, PLAYER_LAYER] == NO_ORDER) & ~units.navigation_strayed[rows]]
    units.navigation_home[idle] = units.position[idle]  # a chase with no leash may have left its post far behind
    if leash is not None:
        units.navigation_leash[rows] = leash
    return YES
