"""Targets, ranges and influence, added to an `Overlay`. The window and `game.render` both show them."""

import numpy as np

from rts.api.influence import InfluenceMap
from rts.client.battlefield.visible_units import VisibleUnits, match, some
from rts.client.render.overlay import BLUE, RED, WHITE, YELLOW, Overlay
from rts.engine.ecs.handles import NOBODY
from rts.engine.ecs.table import Array
from rts.sim.core import public_handles
from rts.sim.core.world import World
from rts.sim.orders.kinds import AI_LAYER, ATTACK_MOVE, MOVE, NO_ORDER, PLAYER_LAYER

HEAT = {"threat": (255, 40, 30), "strength": (40, 130, 255), "value": (255, 214, 40)}

_MOST_LINES = 500
_MOST_CIRCLES = 40


def draw_influence(overlay: Overlay, influence: InfluenceMap, kind: str) -> None:
    shares = np.sqrt(influence.grid / max(influence.grid.max(), 1e-9))
    overlay.heat(shares, influence.cell, HEAT[kind])


def draw_targets(overlay: Overlay, world: World, rows: Array, visible_units: VisibleUnits) -> None:
    """Red to whom it shoots, yellow to whom it chases, and blue to where its brain sends it."""
    units = world.units
    rows = some(rows, _MOST_LINES)
    layer = np.where(units.order_kind[rows, AI_LAYER] != NO_ORDER, AI_LAYER, PLAYER_LAYER)
    kind = units.order_kind[rows, layer]
    shot = units.attack_target[rows]
    sought = np.where(kind != NO_ORDER, units.order_target[rows, layer], NOBODY)
    for targets, colour in (np.where(sought != shot, sought, NOBODY), YELLOW), (shot, RED):
        places, found = match(visible_units.handle, public_handles.of(world, targets))
        overlay.arrows(units.position[rows[found]], visible_units.position[places[found]], colour)
    sent = rows[(layer == AI_LAYER) & ((kind == MOVE) | (kind == ATTACK_MOVE))]
    overlay.arrows(units.position[sent], units.order_point[sent, AI_LAYER], BLUE)


def draw_ranges(overlay: Overlay, world: World, rows: Array) -> None:
    """Weapons in red, and for one unit alone, its sight in white."""
    units = world.units
    rows = some(rows[units.has_attack[rows] | (len(rows) == 1)], _MOST_CIRCLES)
    if len(rows) == 1 and units.vision_range[rows[0]]:
        overlay.circles(units.position[rows], units.vision_range[rows], WHITE)
    for column in units.attack_range, units.attack_min_range:
        if len(armed := rows[column[rows] > 0]):
            overlay.circles(units.position[armed], column[armed] + units.radius[armed], RED, bold=True)
