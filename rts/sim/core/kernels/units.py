"""The units as kernels take them, and what follows from their columns alone.

Bodies are circles, or squares for buildings: `half_extent` is the half-side of a square body, and 0 for a round one.
"""

from rts.engine.constants import POSITION_EPSILON
from rts.engine.ecs.kernels import find
from rts.engine.jit.arrays import Bools, Bools2, Cells, Floats, Floats2, Floats3, Int8s, Ints, Ints2, Shorts
from rts.engine.jit.columns import Columns
from rts.engine.jit.compiler import inline
from rts.engine.pathing.geometry import length
from rts.sim.core.constants import CORNER, WORK_REACH


class UnitColumns(Columns):
    """Each column is described by its component in `rts.sim`. They run on past the last row."""

    position: Floats2
    radius: Floats
    flying: Bools
    team: Ints
    facing: Floats2
    owner_spawn_index: Ints
    half_extent: Floats
    hit_at: Floats
    hit_by: Ints
    hit_seen_by: Ints
    handle: Ints
    row_of: Ints
    seen_by: Ints
    kind: Ints
    unfinished: Bools
    owner: Ints
    states: Ints
    kills: Ints

    has_attack: Bools
    has_worker: Bools
    has_building: Bools
    has_navigation: Bools
    has_vision: Bools

    order_kind: Ints2
    order_target: Ints2
    order_point: Floats3
    order_group_goal: Floats3
    order_arrive_radius: Floats2
    order_lost: Bools2
    order_pace: Floats
    order_queued: Shorts
    order_at_work: Bools

    attack_range: Floats
    attack_min_range: Floats
    attack_damage: Floats
    attack_damage_code: Int8s
    attack_cooldown: Floats
    attack_scan: Floats
    attack_windup: Floats
    attack_projectile_speed: Floats
    attack_on_the_move: Bools
    attack_cooldown_left: Floats
    attack_target: Ints
    attack_chase_target: Ints
    attack_chases_from: Ints
    attack_splash: Floats
    attack_lobs: Bools
    attack_exposed_to: Cells
    attack_exposed_ticks: Int8s
    attack_footing: Int8s

    navigation_speed: Floats
    navigation_move_state: Int8s
    navigation_pace: Floats
    navigation_ignores_allies: Bools
    navigation_aim: Floats2
    navigation_turn: Int8s
    navigation_side: Shorts
    navigation_blocked_ticks: Shorts
    navigation_choke_ticks: Shorts
    navigation_detours: Bools
    navigation_jostled: Ints
    navigation_spot: Floats2
    navigation_path_mode: Int8s
    navigation_subtile_remainder: Floats2
    navigation_bumped: Bools
    navigation_settles: Bools
    navigation_end: Floats2
    navigation_home: Floats2
    navigation_best: Floats
    navigation_stall: Cells
    navigation_arrived: Bools
    navigation_posture: Int8s
    navigation_leash: Floats
    navigation_strayed: Bools
    navigation_returns: Ints
    navigation_goal: Floats2
    navigation_goal_half_extent: Floats
    navigation_via: Floats2
    navigation_planned: Floats2
    navigation_remaining: Floats
    navigation_path_budget_spent: Ints

    health_armour: Floats
    health_magic_resistance: Floats
    health_current: Floats
    health_max: Floats
    health_regen: Floats
    worker_capacity: Floats
    worker_gather_time: Floats
    worker_load: Floats
    worker_load_kind: Int8s
    worker_dug: Floats
    worker_returning: Bools
    worker_depot: Ints
    resource_left: Floats
    resource_seats: Ints
    vision_enemy: Ints
    vision_range: Floats
    vision_watchtower: Bools
    healer_range: Floats
    healer_patient: Ints


@inline
def row_of(u: UnitColumns, handle: int) -> int:
    """The row of a handle, or -1 where the unit is gone."""
    return find(u.handle, u.row_of, handle)


@inline
def sees(u: UnitColumns, i: int, j: int) -> bool:
    return (u.seen_by[j] >> u.team[i]) & 1 == 1


@inline
def gap_to(u: UnitColumns, i: int, x: float, y: float, radius: float, square: float) -> float:
    """The distance from body i to a body of the given shape at (x, y)."""
    corner = u.half_extent[i] + square
    dx = max(abs(x - u.position[i, 0]) - corner, 0.0)
    dy = max(abs(y - u.position[i, 1]) - corner, 0.0)
    return length(dx, dy) - (u.radius[i] + radius - corner)


@inline
def gap(u: UnitColumns, i: int, j: int) -> float:
    return gap_to(u, i, u.position[j, 0], u.position[j, 1], u.radius[j], u.half_extent[j])


@inline
def outer_radius(u: UnitColumns, i: int) -> float:
    """How far from its centre a body reaches."""
    return u.radius[i] + CORNER * u.half_extent[i]


@inline
def _reach(u: UnitColumns, i: int) -> float:
    """How far from its centre a unit's weapon, healing or work reaches."""
    return (
        max(u.attack_range[i], u.healer_range[i], WORK_REACH * u.has_worker[i])
        + outer_radius(u, i)
        + 2 * POSITION_EPSILON
    )


@inline
def sight_of(u: UnitColumns, i: int) -> float:
    return u.vision_range[i] if u.has_vision[i] else _reach(u, i)


@inline
def acquisition_range(u: UnitColumns, i: int) -> float:
    """How far a unit looks for something to do: its sight, or its reach if friends have to see for it."""
    return max(sight_of(u, i), _reach(u, i))
