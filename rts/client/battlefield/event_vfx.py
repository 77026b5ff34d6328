"""Turns the events that the fog filter lets through into effects. A hidden end of a shot is left out."""

import numpy as np

from rts.client.battlefield.prefab_visuals import PrefabVisuals
from rts.client.battlefield.visible_units import VisibleUnits, match
from rts.client.render import Effects
from rts.client.render.rows import Spell
from rts.engine.constants import TICK_RATE
from rts.engine.ecs.table import Array
from rts.sim.core.vectors import lengths
from rts.sim.vision.fog_filter import Record

_MUZZLE = 1.4  # in radii from a body's centre
_BEAM_SECONDS = 0.3
_FLOURISHES = {  # each with its look, its colour, and its size in radii
    "morphed": (Spell.GATHER, (150, 230, 255), 2.0),
    "sold": (Spell.STARS, (255, 214, 80), 1.6),
    "leaked": (Spell.NOVA, (255, 60, 50), 6.0),
}


def add_effects(effects: Effects, record: Record, visuals: PrefabVisuals, before: VisibleUnits) -> None:
    """`before` is what was shown before it happened, which knows how the dead were facing."""
    start = record["tick"] / TICK_RATE
    seen = record["is_seen"]
    at = record["position"]
    kinds = record["prefab"]
    if record["kind"] == "shot":
        _shots(effects, record, seen, record["is_aim_seen"], visuals, start)
    elif record["kind"] == "healed":
        seen = seen & record["is_aim_seen"]
        effects.heals(at[seen], record["aim"][seen], start, _BEAM_SECONDS)
    elif record["kind"] == "exploded":
        is_acid = visuals.is_organic[kinds]
        for burst, which in (effects.explosions, seen & ~is_acid), (effects.splashes, seen & is_acid):
            burst(at[which], record["radius"][which], start)
    elif record["kind"] == "died" and seen.any():
        rows, found = match(before.handle, record["handle"][seen])
        facing = np.zeros((len(rows), 2))
        facing[found] = before.facing[rows[found]]
        effects.deaths(at[seen], facing, visuals.radius[kinds[seen]], visuals.shape[kinds[seen]], start)
    elif record["kind"] in _FLOURISHES:
        look, colour, size = _FLOURISHES[record["kind"]]
        radii = visuals.radius[kinds[seen]]
        effects.spells(look, at[seen], at[seen], size * radii, colour, start, 0.7)
        effects.spells(Spell.HALO, at[seen], at[seen], 2.2 * radii, colour, start, 0.6)


def unit_vectors(vectors: Array) -> Array:
    scale = 1 / np.maximum(lengths(vectors), 1e-9)
    return vectors * scale.repeat(2).reshape(-1, 2)  # several times as fast as broadcasting it


def _shots(
    effects: Effects, record: Record, seen: Array, aim_seen: Array, visuals: PrefabVisuals, start: float
) -> None:
    at = record["position"]
    aim = record["aim"]
    style = visuals.shot[record["prefab"]]
    muzzle = at + unit_vectors(aim - at) * (_MUZZLE * visuals.radius[record["prefab"], None])
    both = seen & aim_seen
    is_acid = visuals.is_organic[record["prefab"]]
    if (spits := both & is_acid & (style == "tracer")).any():
        effects.spits(muzzle[spits], aim[spits], start)
    if (tracers := both & ~is_acid & (style == "tracer")).any():
        effects.tracers(muzzle[tracers], aim[tracers], start)
    if (slashes := both & (style == "slash")).any():
        effects.slashes(at[slashes], aim[slashes], start)
    if (launches := seen & ~tracers & ~is_acid & (style != "slash")).any():
        effects.flashes(muzzle[launches], start)
    if (impacts := aim_seen & ~seen & (style == "tracer")).any():
        effects.flashes(aim[impacts], start, 0.25)
