"""Abilities and buffs, as they are seen. A caster's have one colour, and nothing is drawn to a place under the fog."""

from collections.abc import Sequence

import numpy as np

from rts.client.battlefield import leaps
from rts.client.battlefield.prefab_visuals import PrefabVisuals
from rts.client.battlefield.visible_units import VisibleUnits, some
from rts.client.render import Effects, Overlay
from rts.client.render.overlay import GREEN, RED, WHITE, YELLOW
from rts.client.render.rows import Spell
from rts.engine.constants import TICK_RATE
from rts.engine.ecs.table import Array
from rts.match.frame import StatusFlag
from rts.sim.vision.fog_filter import Record

WIDEST = 30.0  # tiles; a larger area has no ring, and is seen as a bolt on each of its victims

_SKY = (0.8, -7.0)  # where such a bolt comes from
_MOST_MARKED = 300
_SIGNS = (  # each with its look, its colour, its size in radii, and how many radii above the body it is
    (StatusFlag.ROOTED, Spell.THORNS, (90, 170, 60), 2.0, 0.0),
    (StatusFlag.SHIELDED, Spell.BUBBLE, (150, 230, 255), 2.0, 0.0),
    (StatusFlag.IMMUNE, Spell.BUBBLE, YELLOW, 1.8, 0.0),
    (StatusFlag.CASTING, Spell.GATHER, WHITE, 2.6, 0.0),
    (StatusFlag.STUNNED, Spell.STARS, YELLOW, 1.8, 0.7),
    (StatusFlag.SILENCED, Spell.HUSH, (230, 120, 255), 0.8, 0.3),
)


def add_effects(effects: Effects, records: Sequence[Record], team: int | None, visuals: PrefabVisuals) -> None:
    for record in records:
        kind = record["kind"]
        start = record["tick"] / TICK_RATE
        at = record["position"]
        if kind in ("cast", "burst", "swept", "hopped", "launched", "telegraphed", "leapt", "blinked"):
            _reaching(effects, record, team, visuals, start)
            if kind == "burst" and (record["radius"] > WIDEST).any():
                _from_the_sky(effects, record, records, visuals)
        elif kind in ("buffed", "levelled", "respawned"):
            rows = some(np.arange(len(at)), _MOST_MARKED)
            radii = visuals.radius[record["prefab"][rows]]
            if kind == "buffed" and record["name"] in visuals.is_harmful:
                colour = RED if visuals.is_harmful[record["name"]] else GREEN
                effects.spells(Spell.HALO, at[rows], at[rows], 2.2 * radii, colour, start, 0.4)
            elif kind != "buffed":
                for lag in 0.0, 0.2, 0.4:
                    colour = YELLOW if kind == "levelled" else WHITE
                    effects.spells(Spell.HALO, at[rows], at[rows], 4.5 * radii, colour, start + lag, 0.7)


def mark(overlay: Overlay, visible_units: VisibleUnits, positions: Array, visuals: PrefabVisuals, now: float) -> None:
    """Stuns, shields and the like, on the bodies that have them."""
    marked = some(np.flatnonzero(visible_units.signs & (StatusFlag.HAS_MANA - 1)), _MOST_MARKED)
    for sign, look, colour, size, height in _SIGNS if len(marked) else ():
        if len(rows := marked[visible_units.signs[marked] & sign.value != 0]):
            radii = visuals.radius[visible_units.kind[rows]]
            sizes = size * np.minimum(radii, 0.5) + (radii - 0.5).clip(min=0)
            overlay.sign(look, positions[rows] - np.outer(radii, (0, height)), sizes, colour, 1.4 * now % 1)


def _reaching(effects: Effects, record: Record, team: int | None, visuals: PrefabVisuals, start: float) -> None:
    kind = record["kind"]
    at = record["position"]
    aim = record["aim"]
    colours = visuals.magic[record["prefab"]]
    seen = record["is_seen"]
    aim_seen = record["is_aim_seen"]

    def add(look: Spell, where: Array, a: Array, b: Array, size: Array | float, seconds: Array | float) -> None:
        sizes, times = (np.broadcast_to(each, len(where))[where] for each in (size, seconds))
        effects.spells(look, a[where], b[where], sizes, colours[where], start, times)

    radii = visuals.radius[record["prefab"]]
    if kind in ("cast", "leapt"):
        add(Spell.HALO, seen, at, at, 3 * radii, 0.3)
    if kind in ("cast", "telegraphed") and team is not None:
        colours = np.where((visuals.team[record["owner"]] == team)[:, None], colours, RED)
    if kind == "telegraphed":
        add(Spell.WARNING, seen, at, aim, record["radius"].clip(0.1, WIDEST), record["delay"])
    elif kind == "leapt":
        add(Spell.GATHER, seen & aim_seen, aim, aim, 3 * radii, leaps.durations(record))
    elif kind == "blinked":
        add(Spell.GATHER, seen, at, at, 3 * radii, 0.4)
        add(Spell.BOLT, seen & aim_seen, at, aim, 0.2, 0.2)
        add(Spell.NOVA, aim_seen, aim, aim, 2.5 * radii, 0.4)
    elif kind == "cast":
        warns = aim_seen & (record["delay"] > 0) & (record["radius"] > 0) & (record["radius"] <= WIDEST)
        add(Spell.WARNING, warns, aim, aim, record["radius"], record["delay"])
    elif kind == "burst":
        add(Spell.NOVA, seen & (record["radius"] > 0) & (record["radius"] <= WIDEST), at, at, record["radius"], 0.5)
    else:
        add(Spell.NOVA, aim_seen & ~seen, aim, aim, 0.6, 0.4)
        if kind == "swept":
            add(Spell.WAVE, seen & aim_seen, at, aim, np.maximum(record["radius"], 0.1), 0.55)
        elif kind == "hopped":
            add(Spell.BOLT, seen & aim_seen, at, aim, 0.5, 0.4)
        else:
            add(Spell.ORB, seen & aim_seen, at, aim, 0.3, np.maximum(np.hypot(*(aim - at).T) / record["speed"], 0.1))


def _from_the_sky(effects: Effects, burst: Record, records: Sequence[Record], visuals: PrefabVisuals) -> None:
    is_wide = burst["radius"] > WIDEST
    for hurt in (other for other in records if other["kind"] == "damaged" and other["tick"] == burst["tick"]):
        is_struck = np.isin(hurt["source"], burst["handle"][is_wide])
        at = hurt["position"][is_struck]
        colour = visuals.magic[burst["prefab"][is_wide.argmax()]]
        effects.spells(Spell.BOLT, at + _SKY, at, 0.8, colour, burst["tick"] / TICK_RATE, 0.6)
