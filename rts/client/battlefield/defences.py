"""How cloaks, shields and boarding look on the battlefield."""

import numpy as np

from rts.client.battlefield.prefab_visuals import PrefabVisuals
from rts.client.battlefield.visible_units import VisibleUnits, some
from rts.client.render import Effects
from rts.client.render.rows import Spell
from rts.engine.constants import TICK_RATE
from rts.engine.ecs.table import Array
from rts.sim.vision.fog_filter import Record

_SHIELD_COLOUR = (150, 230, 255)
_HATCH_COLOUR = (255, 240, 190)
_MOST_FLASHES = 200  # for one event
_CLOAKED_OPACITY = 0.45
_SHIMMER = 0.15  # by which that swings
_SHIMMER_RATE = 5.0  # radians a second


def opacities(visible_units: VisibleUnits, now: float) -> Array:
    """A cloaked body is half clear, with a ripple that runs across a group."""
    x, y = visible_units.position.T
    ripple = _CLOAKED_OPACITY + _SHIMMER * np.sin(_SHIMMER_RATE * now + 1.3 * (x + y))
    return np.where(visible_units.cloaked, ripple, 1.0)


def add_effects(effects: Effects, record: Record, visuals: PrefabVisuals) -> None:
    """A bubble flashes where a shield takes a whole hit, and a ring where a unit boards or gets out."""
    if record["kind"] == "damaged":
        look = Spell.BUBBLE
        colour = _SHIELD_COLOUR
        rows = np.flatnonzero(record["amount"] == 0)
    elif record["kind"] in ("boarded", "unloaded"):
        look = Spell.HALO
        colour = _HATCH_COLOUR
        rows = np.arange(len(record["position"]))
    else:
        return
    if len(rows := some(rows, _MOST_FLASHES)):
        at = record["position"][rows]
        radii = visuals.radius[record["prefab"][rows]]
        effects.spells(look, at, at, radii + np.minimum(radii, 0.5), colour, record["tick"] / TICK_RATE, 0.25)
