"""Snapshots that an earlier release stored, brought up to today's format.

Every snapshot that comes from a file passes through `upgraded` before anything else reads it.
"""

from collections.abc import Mapping

import numpy as np

from rts.engine.ecs.handles import SLOT_BITS
from rts.engine.ecs.plain_data import Snapshot, Stored
from rts.sim.orders.kinds import CAST

_WORLD_FIELDS = {"is_calm": "movement_asleep", "wounds": "damage_log", "has_powers": "uses_abilities"}
_FORMAT_1_STATS = (
    "attack.cooldown", "attack.damage", "attack.range", "attack.splash", "healer.range", "healer.rate",
    "health.armour", "health.max", "health.regen", "income.rate", "navigation.speed", "vision.range",
    "worker.capacity", "health.magic_resistance", "caster.mana", "caster.regen", "caster.power", "caster.haste",
    "caster.reach",
)  # fmt: skip
"""Format 1 knew a stat by its place in this list."""
_UNIT_COLUMNS = {
    "square": "half_extent",
    "serial": "owner_spawn_index",
    "navigation_gait": "navigation_move_state",
    "navigation_course": "navigation_path_mode",
    "navigation_slips": "navigation_ignores_allies",
    "navigation_jam": "navigation_blocked_ticks",
    "navigation_linger": "navigation_choke_ticks",
    "navigation_paid": "navigation_path_budget_spent",
    "navigation_carry": "navigation_subtile_remainder",
    "navigation_goal_square": "navigation_goal_half_extent",
    "order_via": "order_group_goal",
    "order_extent": "order_arrive_radius",
    "attack_prey": "attack_chase_target",
    "attack_reload": "attack_cooldown_left",
}


_QUEUED_COLUMNS = {"via": "group_goal", "extent": "arrive_radius"}


def upgraded(snapshot: Stored) -> Snapshot:
    """The snapshot in today's names and layout. The one given is not changed."""
    if "format" in snapshot:
        return dict(snapshot)
    return {**snapshot, "world": _world_from_format_1(snapshot["world"])}


def drop_guesses(state: Snapshot) -> None:
    """Remove from an upgraded snapshot of format 1 what that format cannot tell, before it is compared with a match.

    That is what a finished cast left in two columns, which the rules never read, and the order in which units were
    strengthened. Their stats show the factors themselves.
    """
    world = state["world"]
    del world["stat_factors"]
    for name in ("order_arrive_radius", "order_ability"):
        del world["units"]["columns"][name]


def upgraded_scene(scene: Stored) -> Snapshot:
    """A stored scene with today's meanings. The one given is not changed."""
    sections = scene.keys() & {"prefabs", "abilities", "buffs"}
    return {**scene, **{name: _without_idle_affects(scene[name]) for name in sections}}


def _without_idle_affects(stored: object) -> object:
    """A released shove, which has no `each_step`, has an `affects` that meant nothing unless it met units."""
    if isinstance(stored, list):
        return [_without_idle_affects(part) for part in stored]
    if not isinstance(stored, dict):
        return stored
    table = {key: _without_idle_affects(part) for key, part in stored.items()}
    if "each_step" not in table and table.get("along") == [] and table.get("stop_at_first") is False:
        table.pop("affects", None)
    return table


def _world_from_format_1(stored: Mapping[str, object]) -> Snapshot:
    world = _renamed(stored, _WORLD_FIELDS)
    world["stat_factors"] = _stat_factors_from_format_1(world)
    for name in world.keys() & {"units", "fallen", "memories"}:
        world[name] = {**world[name], "columns": _renamed(world[name]["columns"], _UNIT_COLUMNS)}
    if "fallen" in world:
        world["off_map"] = world.pop("fallen")
    world["units"] = _with_abilities(world["units"], "order_")
    queued = _renamed(world["queued"]["columns"], _QUEUED_COLUMNS)
    world["queued"] = _with_abilities({**world["queued"], "columns": queued}, "")
    return world


def _with_abilities(table: Stored, prefix: str) -> Snapshot:
    """Format 1 kept the number of a cast's ability in place of the order's radius."""
    columns = dict(table["columns"])
    is_cast = columns[prefix + "kind"] == CAST
    radii = columns[prefix + "arrive_radius"]
    columns[prefix + "ability"] = np.where(is_cast, radii, 0).astype(np.int64)
    columns[prefix + "arrive_radius"] = np.where(is_cast, 0.0, radii)
    return {**table, "columns": columns}


def _stat_factors_from_format_1(world: Stored) -> Snapshot:
    """Every unit and fallen hero had a factor for each stat. Now only those that were strengthened have any."""
    handles = np.zeros(0, np.int64)
    factors = np.ones((0, len(_FORMAT_1_STATS)))
    for table, key in (("units", "handle"), ("fallen", "unit")):
        columns = world[table]["columns"] if table in world else {}
        if "strength" in columns:
            is_strengthened = (columns["strength"] != 1).any(axis=1)
            handles = np.concatenate((handles, columns[key][is_strengthened]))
            factors = np.concatenate((factors, columns["strength"][is_strengthened]))
    numbers = np.arange(len(handles))
    columns = {"handle": numbers << SLOT_BITS | (numbers + 1), "unit": handles}
    for place, stat in enumerate(_FORMAT_1_STATS):
        columns[stat.replace(".", "_")] = factors[:, place].copy()
    return {"births": len(handles), "columns": columns}


def stat_named(stat: str | int) -> str:
    """The stat of a recorded `strengthen` command, which format 1 gave as a number."""
    return _FORMAT_1_STATS[stat] if isinstance(stat, int) else stat


def _renamed(values: Mapping[str, object], names: Mapping[str, str]) -> Snapshot:
    return {names.get(name, name): value for name, value in values.items()}
