"""Checks on state that came from a file, before any of it reaches an allocation or a kernel.

Kernels do not check bounds, so every number that one uses as an index, or as the length of a loop, is checked here.
A column's own range is declared with its field. The rest of this file is about how columns fit together.
Each function raises a `ValueError` that names the field.
"""

import sys
from collections.abc import Mapping
from typing import Any, get_args

import numpy as np

from rts.content.placements import MOST_UNITS
from rts.engine.ecs.handles import NOBODY, SLOT_BITS, SLOT_MASK
from rts.engine.ecs.schema import Field, is_built_in
from rts.engine.ecs.snapshot import SavedAsList
from rts.engine.ecs.table import Array, Table
from rts.engine.pathing.geometry import node_shift
from rts.match.setup import declared_fields
from rts.sim.abilities import displacement, states
from rts.sim.core import command_queue, off_map, ranges, stats
from rts.sim.core.mission_state import Purpose
from rts.sim.core.status_bits import RUNS_MAZE
from rts.sim.core.world import World
from rts.sim.hud import validation as hud
from rts.sim.movement.modes import BY_FIELD
from rts.sim.orders.kinds import CAST, UPGRADE

_HUGE = 1e18
_FASTEST = 1e5
_POWERS = ("skills", "buffs", "pending", "shoves", "brushes", "stowed_buffs")
_FIXED = ("radius", "half_extent", "flying")


def check_shapes(world: World, state: Mapping[str, Any]) -> None:
    """Whether a snapshot fits this world. A field that it lacks is fine: it may be from an earlier release."""
    for name in world.saved_fields().keys() & state.keys():
        mine = getattr(world, name)
        stored = state[name]
        if isinstance(mine, Table):
            _check_table(name, mine, stored, MOST_UNITS if name == "units" else SLOT_MASK)
        elif name == "public_handles":
            count = state["units"]["births"] + 1
            _require(name, stored is None or (stored.shape == (count,) and stored.dtype == np.int64))
        elif isinstance(mine, np.ndarray):
            _require(name, stored.shape == mine.shape and stored.dtype == mine.dtype)
        elif isinstance(mine, int):
            _require(name, type(stored) is type(mine) and 0 <= stored < 2**48)
        else:
            _require(name, isinstance(stored, list if isinstance(mine, list | SavedAsList) else str | None))
    _require("players", np.array_equal(state["players"]["columns"]["handle"], world.players.handle))


def check_values(world: World) -> None:
    """Whether the world's state is one that the rules could have reached, as far as safety needs."""
    units = world.units
    kinds = len(world.catalog.prefabs)
    _check_declared(world)
    _within("units.mind_brain", units.mind_brain, 0, len(world.catalog.brains))
    _within("units.mind_running", units.mind_running, -1, units.mind_weights.shape[1] - 1)
    _within("units.navigation_speed", units.navigation_speed, 0, _FASTEST)
    _within("units.attack_scan", units.attack_scan, 0, _HUGE)
    _require("units.attack_scan", len(np.unique(units.attack_scan)) <= kinds)  # each one costs a scan
    _require("units.team", np.array_equal(units.team, world.team_of[units.owner]))
    _require("units.navigation_speed", not units.navigation_speed[~units.has_navigation].any())
    _require("units.attack_cooldown", bool((units.attack_cooldown[units.has_attack] > 0).all()))
    counts = np.array([0, *(len(mind.plan.states) if mind.plan else 0 for mind in world.catalog.brains)])
    _require("units.mind_state", ((units.mind_state >= -1) & (units.mind_state < counts[units.mind_brain])).all())
    _check_bodies(world)
    _check_links(world)
    _check_off_map(world)
    _check_powers(world)
    _check_hud(world)
    _check_team_play(world)


def _check_table(name: str, table: Table, stored: Mapping[str, Any], most: int) -> None:
    columns = stored["columns"]
    births = stored["births"]
    handles = columns["handle"]
    _require(f"{name}.births", type(births) is int and 0 <= births < 2**38)
    for column in table.defaults.keys() & columns.keys():
        blank = table.defaults[column]
        values = columns[column]
        _require(f"{name}.{column}", values.dtype == blank.dtype and values.shape == (len(handles), *blank.shape))
    slots = handles & SLOT_MASK
    _within(f"{name}.handle", slots, 1, min(births, most))
    _within(f"{name}.handle", handles >> SLOT_BITS, 0, births - 1)
    _require(f"{name}.handle", np.bincount(slots).max(initial=0) <= 1)


def _check_declared(world: World) -> None:
    """Hold every column to its declaration. A script's column can hold anything, unless it declares a range."""
    registry = world.scene.registry
    from_scripts = {
        column for cls in registry.components.values() if not is_built_in(cls) for column in cls.column_defaults()
    }
    for name, fields in declared_fields(registry).items():
        table = getattr(world, name)
        for column, blank in table.defaults.items() if len(table) else ():
            field = fields.get(column)
            if field and (limits := ranges.limits(world, field)):
                _within(f"{name}.{column}", table[column], *limits)
            if column not in from_scripts and "." not in column:
                _within(f"{name}.{column}", table[column], *_safe_range(column, blank, field))
    for stat in registry.stats.values():
        _within(f"stat_factors.{stat.column}", world.stat_factors[stat.column], *stats.FACTOR_LIMITS)


def _safe_range(column: str, blank: Array, field: Field | None) -> tuple[float, float]:
    """What the rules can work with in one of their own columns, whatever else it declares."""
    if field and not field.is_saved:  # a setting's column is 0 for a unit that lacks the component
        least = -sys.float_info.max if field.least is None and field.above is None else 0
        if field.most is None:
            return least, sys.float_info.max
        return least, _HUGE if field.stat else field.most  # in format 1, research could take a stat past its limit
    may_be_endless = (field and field.most == np.inf) or not np.isfinite(blank).all() or column == "mind_weights"
    if may_be_endless:
        return -np.inf, np.inf
    largest = _HUGE if blank.shape and blank.dtype.kind == "f" else sys.float_info.max  # points get squared
    return -largest, largest


def _check_bodies(world: World) -> None:
    units = world.units
    size = np.array(world.terrain.static_walkable.shape[::-1])
    for column in (*_FIXED, *(name for name in units.defaults if name.startswith("has_"))):
        expected = np.array([values.get(column, False) for values in world.catalog.base_values])
        _require(f"units.{column}", np.array_equal(units[column], expected[units.kind]))
    walks = units.has_navigation & ~units.flying
    inset = ((1 - node_shift(np.ceil(2 * units.radius))) * walks)[:, None]
    is_inside = ((units.position >= inset) & (units.position < size + (units.half_extent > 0)[:, None] * 64)).all(
        axis=1
    )
    _require("units.position", bool(is_inside.all()))
    routed = units.navigation_path_mode >= BY_FIELD
    is_inside = ((units.navigation_end >= 0) & (units.navigation_end < size)).all(axis=1)
    _require("units.navigation_end", bool((is_inside & walks)[routed].all()))


def _check_links(world: World) -> None:
    units = world.units
    queued = world.queued
    waiting = units.rows_of(queued.unit)
    _require("queued.unit", bool((waiting >= 0).all()))
    _require("units.order_queued", np.array_equal(np.bincount(waiting, minlength=len(units)), units.order_queued))
    for handles in world.removals:
        _require("removals", handles.ndim == 1 and handles.dtype == np.int64)
    command_queue.validate(world)
    _require("tags", all(isinstance(tag, str) for tag in world.tags) and world.tags[:1] == [""])
    _require("winner", world.winner is None or world.winner in world.teams)
    unheard = [event for state in world.commander_states.values() for event in state.events]
    for event in (*world.events, *world.past_events, *unheard):
        check_event(event, len(world.catalog.prefabs), len(world.team_of))


def _check_off_map(world: World) -> None:
    units = world.units
    table = world.off_map
    slots = np.concatenate((units.handle, table.unit)) & SLOT_MASK
    _within("off_map.unit", slots, 1, min(units.births, 2 * MOST_UNITS))
    _require("off_map.unit", np.bincount(slots).max(initial=0) <= 1)
    aboard = table.carrier[table.carrier != NOBODY]
    _require("off_map.carrier", np.isin(aboard, np.concatenate((units.handle, table.unit))).all())
    _within("off_map.mind_brain", table.mind_brain, 0, len(world.catalog.brains))
    _require("stowed_buffs.target", np.isin(world.tables["stowed_buffs"].target, table.unit).all())
    for handles, at in world.map_changes:
        _require("map_changes", handles.ndim == 1 and handles.dtype == np.int64)
        _require("map_changes", len(np.unique(handles)) == len(handles))
        _require("map_changes", at is None or (at.shape == (2,) and at.dtype == float and (np.abs(at) <= _HUGE).all()))


def _check_powers(world: World) -> None:
    units = world.units
    catalog = world.ability_catalog
    has_states = (units.states & ~RUNS_MAZE).any()
    is_used = any(getattr(world, name).size for name in _POWERS) or has_states or len(off_map.fallen(world))
    _require("uses_abilities", world.uses_abilities or not is_used)
    cast = np.concatenate([kinds.ravel() == CAST for kinds in (units.order_kind, world.queued.kind)])
    told = np.concatenate((units.order_ability.ravel(), world.queued.ability))[cast]
    _require("units.order_kind", world.skills.size or not len(told))
    _within("units.order_ability", told, 0, len(catalog.abilities) - 1)
    _within(
        "units.caster_ability", units.caster_ability[units.states & states.CASTING != 0], 0, len(catalog.abilities) - 1
    )
    _require("buffs.target", (units.rows_of(world.buffs.target) >= 0).all())
    displaced = (units.states & states.DISPLACED).nonzero()[0]
    _require("shoves.unit", np.array_equal(np.sort(units.rows_of(world.shoves.unit)), displaced))
    upgrade = np.concatenate([kinds.ravel() == UPGRADE for kinds in (units.order_kind, world.queued.kind)])
    into = np.concatenate((units.order_ability.ravel(), world.queued.ability))[upgrade]
    _within("units.order_ability", into, 0, len(world.catalog.prefabs) - 1)
    morphs = world.tables["morphs"]
    morphing = (units.states & states.MORPHING).nonzero()[0]
    _require("morphs.unit", np.array_equal(np.sort(units.rows_of(morphs.unit)), morphing))
    _require("morphs.into", (units.kind[units.rows_of(morphs.unit)] != morphs.into).all())
    for number in set(world.shoves.effect.tolist()) - {displacement.PLAIN}:
        _require(
            "shoves.effect",
            0 <= number < len(catalog.parts) and isinstance(catalog.parts[number], displacement.Displacing),
        )
    for number in set(world.pending.effect.tolist()):
        _require("pending.effect", 0 <= number < len(catalog.parts) and hasattr(catalog.parts[number], "resume"))
    for tick, victims, sources in world.damage_log:
        is_sound = victims.ndim == 1 and victims.shape == sources.shape and victims.dtype == sources.dtype == np.int64
        _require("damage_log", type(tick) is int and is_sound)
    for hits in world.deferred_hits:
        victims, amounts, _, _, owners = hits
        _require("deferred_hits", [column.dtype for column in hits] == [np.int64, float, np.int64, np.int64, np.int64])
        _require("deferred_hits", all(column.shape == (len(victims),) for column in hits))
        _require("deferred_hits", np.isfinite(amounts).all() and ((owners >= 0) & (owners <= world.neutral)).all())
    for handles in world.deferred_kills:
        _require("deferred_kills", handles.ndim == 1 and handles.dtype == np.int64)
    for buff, holders, ticks in world.brief_stacks:
        is_sound = holders.ndim == 1 and holders.shape == ticks.shape and holders.dtype == np.int64
        _require("brief_stacks", isinstance(buff, str) and is_sound and len(holders) and ticks.dtype == float)


def _check_hud(world: World) -> None:
    mission = world.mission
    hud.check_counters(mission.counters, len(world.teams))
    hud.check_buttons(mission.buttons, len(world.teams))
    hud.check_choices(mission.choices, len(world.teams))
    hud.check_replies(mission.replies, world.neutral)
    _require("player_titles", all(isinstance(title, str) for title in mission.player_titles.values()))
    _require("replying", mission.replying is None)


def _check_team_play(world: World) -> None:
    players = range(world.neutral)
    for ping in world.mission.pings:
        _require("pings", type(ping["tick"]) is type(ping["player"]) is int and ping["player"] in players)
        _require("pings", ping["purpose"] in get_args(Purpose) and np.shape(ping["at"]) == (2,))
        _within("pings", np.array(ping["at"], float), -_HUGE, _HUGE)
    for gift in world.mission.gifts:
        _require("gifts", type(gift["tick"]) is type(gift["player"]) is int and gift["player"] in players)
        _require("gifts", gift["recipient"] in players and isinstance(gift["resource"], str))
        _require("gifts", 0 <= gift["amount"] < np.inf)


def check_event(event: Mapping[str, Any], kinds: int, owners: int) -> None:
    count = len(event["handle"])
    _require("events", isinstance(event["kind"], str) and type(event["tick"]) is int)
    for name, value in event.items():
        if isinstance(value, np.ndarray):
            _require(f"events.{name}", value.shape == ((count, 2) if name in ("position", "aim") else (count,)))
            _within(f"events.{name}", value, -np.inf, np.inf)
    _require("events", all(event[name].dtype.kind == "i" for name in ("handle", "prefab", "owner", "seen_by")))
    _within("events.position", event["position"], -_HUGE, _HUGE)
    _within("events.prefab", event["prefab"], 0, kinds - 1)
    _within("events.owner", event["owner"], 0, owners - 1)


def _within(name: str, values: Array, low: float, high: float) -> None:
    values = np.asarray(values)  # a sparse column would be copied for each of the three readings
    _require(name, not values.size or (low <= values.min() and values.max() <= high))


def _require(name: str, is_sound: object) -> None:
    if not is_sound:
        raise ValueError(f"{name} holds an impossible value")
