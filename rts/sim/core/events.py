"""Events: batches of things that happened, with what is needed to show them after the units are gone."""

from typing import Any

from rts.engine.ecs.table import Array
from rts.sim.core.world import World

KINDS = (
    "spawned", "damaged", "died", "finished", "sighted", "shot", "exploded", "healed", "researched", "refused",
    "removed", "morphed", "teleported", "sold",
    "cast", "interrupted", "burst", "swept", "hopped", "launched", "buffed", "levelled", "respawned",
    "message", "ping", "objective", "wave_warned", "wave_started", "wave_cleared", "wave_skipped",
    "leaked",
)  # fmt: skip


def emit(world: World, kind: str, rows: Array, **details: Any) -> None:
    """Note that something happened to these units. Each detail has a value a unit, or one for them all."""
    if len(rows):
        units = world.columns
        who = units.handle[rows], units.kind[rows], units.owner[rows]
        seen_by = details.pop("seen_by") if "seen_by" in details else units.seen_by[rows]
        record(world, kind, *who, units.position.take(rows, axis=0), seen_by, **details)


def record(
    world: World, kind: str, handle: Array, prefab: Array, owner: Array, position: Array, seen_by: Array, **details: Any
) -> None:
    """`emit`, for something that is not where its unit is, or whose unit may be gone."""
    who = {"handle": handle, "prefab": prefab, "owner": owner}
    world.events.entries.append(
        {"kind": kind, "tick": world.tick, **who, "position": position, "seen_by": seen_by, **details}
    )


def close_tick(world: World) -> None:
    world.past_events, world.events = world.events, world.past_events.refilled([])
