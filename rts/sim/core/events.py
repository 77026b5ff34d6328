"""Events: batches of things that happened, with what is needed to show them after the units are gone."""

from rts.engine.ecs.table import Array
from rts.sim.core.world import World

KINDS = (
    "spawned", "damaged", "died", "finished", "sighted", "shot", "exploded", "healed", "researched", "refused",
    "removed", "morphed", "teleported", "boarded", "unloaded", "switched_off", "sold",
    "cast", "interrupted", "burst", "swept", "hopped", "launched", "buffed", "levelled", "respawned",
    "telegraphed", "leapt", "blinked",
    "message", "ping", "objective", "wave_warned", "wave_started", "wave_cleared", "wave_skipped",
    "pressed", "asked", "chosen", "pinged", "gift", "mined_out",
    "leaked",
    "bought", "item_sold", "combined", "delivered", "dropped", "picked_up", "bought_back", "courier_returned",
)  # fmt: skip


def emit(world: World, kind: str, rows: Array, *, seen_by: Array | None = None, **details: object) -> None:
    """Note that something happened to these units. Each detail has a value a unit, or one for them all."""
    if len(rows):
        units = world.columns
        if seen_by is None:
            seen_by = units.seen_by[rows]
        position = units.position.take(rows, axis=0)
        record(world, kind, units.handle[rows], units.kind[rows], units.owner[rows], position, seen_by, **details)


def record(
    world: World,
    kind: str,
    handle: Array,
    prefab: Array,
    owner: Array,
    position: Array,
    seen_by: Array,
    **details: object,
) -> None:
    """`emit`, for something that is not where its unit is, or whose unit may be gone."""
    who = {"handle": handle, "prefab": prefab, "owner": owner}
    world.events.entries.append(
        {"kind": kind, "tick": world.tick, **who, "position": position, "seen_by": seen_by, **details}
    )


def close_tick(world: World) -> None:
    if world.events.entries or world.past_events.entries:
        world.past_events, world.events = world.events, world.past_events.refilled([])
