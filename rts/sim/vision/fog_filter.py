"""What a team may know of units and events. Players' views, the picture, the notices and the sounds all ask here.

A team of None is a spectator, who sees everything.
"""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from rts.engine.constants import EPSILON
from rts.engine.ecs.handles import NOBODY
from rts.engine.ecs.table import Array
from rts.engine.sets import is_among
from rts.sim.core import event_buffer
from rts.sim.core.vectors import lengths
from rts.sim.core.world import World

Record = Mapping[str, Any]
"""An event, as `rts.sim.core.events` makes it. Each array in it has a row for each unit."""

_OWNERS_ONLY = ("researched", "refused", "sold", "mined_out")
_FROM_AFAR = ("exploded", "burst", "swept", "hopped", "launched", "telegraphed")
"""Their units may be far from where they happen."""


def sees(team: int | Array | None, seen_by: Array) -> Array:
    """Whether a team, or each of several, is among those that see each thing."""
    if team is None:
        return np.ones(len(seen_by), bool)
    return (seen_by >> team) & 1 == 1


def last_hit_known(world: World, team: int | Array, rows: Array) -> Array:
    """The tick at which each unit was last damaged. It is -inf for an enemy that has been out of sight since."""
    units = world.columns
    is_known = (units.team[rows] == team) | sees(team, units.hit_seen_by[rows])
    return np.where(is_known, units.hit_at[rows], -np.inf)


def event_for_player(world: World, record: Record, player: int) -> event_buffer.Record:
    """The rows of an event that a player's team sees the whole of, with `NOBODY` for any unit that it does not see."""
    team = world.team_of.item(player)
    kind = record["kind"]
    if kind in _OWNERS_ONLY:
        return _rows(record, record["owner"] == player)
    is_seen, is_aim_seen = _ends_seen(record, team)
    known = _rows(record, is_seen & is_aim_seen)
    if kind in _FROM_AFAR:
        known["handle"] = _if_in_sight(world, known["handle"], team)
    if kind == "cast":
        known["target"] = _if_in_sight(world, known["target"], team)
    if "source" in known:
        known["source"] = _if_in_sight(world, known["source"], team)
    if "source_owner" in known:
        is_known = (known["source"] != NOBODY) | (world.team_of[known["source_owner"]] == team)
        known["source_owner"] = np.where(is_known, known["source_owner"], world.neutral)
    return known


def events_to_show(records: Iterable[Record], team: int | None) -> list[Record]:
    """The rows of these events that a team sees any part of. It needs no world, so it serves a replay too.

    Each record gains the masks `is_seen`, for its `position`, and `is_aim_seen`. An end that is under the fog does not
    keep its true place. A burst under the fog is kept where the team sees someone hurt by it.
    """
    records = list(records)
    shown: list[Record] = []
    for record in records:
        is_seen, is_aim_seen = _ends_seen(record, team)
        is_kept = is_seen | is_aim_seen
        if record["kind"] == "burst" and not is_kept.all():
            is_kept |= _has_hurt_in_sight(record, records, team)
        if is_kept.any():
            marked = {**record, "is_seen": is_seen, "is_aim_seen": is_aim_seen}
            shown.append(marked if (is_seen & is_aim_seen).all() else _without_hidden_ends(_rows(marked, is_kept)))
    return shown


def _ends_seen(record: Record, team: int | None) -> tuple[Array, Array]:
    """Whether the team sees where each row happens, and where it is aimed."""
    is_seen = sees(team, record["seen_by"])
    return is_seen, sees(team, record["aim_seen_by"]) if "aim_seen_by" in record else is_seen


def _rows(record: Record, is_kept: Array) -> event_buffer.Record:
    return {name: value[is_kept] if isinstance(value, np.ndarray) else value for name, value in record.items()}


def _if_in_sight(world: World, handles: Array, team: int) -> Array:
    rows = world.units.rows_of(handles)
    return np.where((rows >= 0) & sees(team, world.columns.seen_by[rows]), handles, NOBODY)


def _has_hurt_in_sight(burst: Record, records: list[Record], team: int | None) -> Array:
    has_hurt = np.zeros(len(burst["handle"]), bool)
    for record in records:
        if record["kind"] == "damaged" and record["tick"] == burst["tick"]:
            has_hurt |= is_among(burst["handle"], record["source"][sees(team, record["seen_by"])])
    return has_hurt


def _without_hidden_ends(record: event_buffer.Record) -> event_buffer.Record:
    """A hidden start moves to the aim. A hidden aim keeps only its direction, which whoever aims is seen to face."""
    if "aim" in record:
        start = record["position"]
        aim = record["aim"]
        is_seen = record["is_seen"][:, None]
        is_aim_seen = record["is_aim_seen"][:, None]
        ahead = start + (aim - start) / np.maximum(lengths(aim - start), EPSILON)[:, None]
        record["aim"] = np.where(is_aim_seen, aim, np.where(is_seen, ahead, 0.0))
        record["position"] = np.where(is_seen, start, record["aim"])
    return record
