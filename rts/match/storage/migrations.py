"""Snapshots that an earlier release stored, brought up to today's format.

Every snapshot that comes from a file passes through `upgraded` before anything else reads it.
"""

from collections.abc import Mapping
from typing import Any

_WORLD_FIELDS = {"is_calm": "movement_asleep", "wounds": "damage_log"}
_UNIT_COLUMNS = {
    "square": "half_extent",
    "serial": "owner_spawn_index",
    "strength": "stat_multipliers",
    "navigation_gait": "navigation_move_state",
    "navigation_course": "navigation_path_mode",
    "navigation_slips": "navigation_ignores_allies",
    "navigation_jam": "navigation_blocked_ticks",
    "navigation_linger": "navigation_choke_ticks",
    "navigation_paid": "navigation_path_budget_spent",
    "navigation_carry": "navigation_subtile_remainder",
    "navigation_goal_square": "navigation_goal_half_extent",
    "attack_prey": "attack_chase_target",
    "attack_reload": "attack_cooldown_left",
}


def upgraded(snapshot: Mapping[str, Any]) -> dict[str, Any]:
    """The snapshot in today's names and layout. The one given is not changed."""
    if "format" in snapshot:
        return dict(snapshot)
    return {**snapshot, "world": _world_from_format_1(snapshot["world"])}


def _world_from_format_1(stored: Mapping[str, Any]) -> dict[str, Any]:
    world = _renamed(stored, _WORLD_FIELDS)
    for name in world.keys() & {"units", "fallen", "memories"}:
        world[name] = {**world[name], "columns": _renamed(world[name]["columns"], _UNIT_COLUMNS)}
    return world


def _renamed(values: Mapping[str, Any], names: Mapping[str, str]) -> dict[str, Any]:
    return {names.get(name, name): value for name, value in values.items()}
