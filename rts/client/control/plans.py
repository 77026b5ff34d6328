"""Draws what the player has in mind: waypoints, rally lines, ranges, building sites and the ghost."""

import numpy as np

from rts.client.battlefield.looks import Looks
from rts.client.battlefield.shown import some
from rts.client.control.command import MARKER_SECONDS, Command
from rts.client.render.overlay import BLUE, GREEN, RED, YELLOW, Overlay
from rts.ecs.table import Array
from rts.kernels.codes import ATTACK, ATTACK_MOVE, BUILD, GATHER, GIVEN, HOLD, NO_ORDER, PATROL, REPAIR
from rts.sim import spawning
from rts.sim.answers import Answer
from rts.sim.world import World

_MOST_ROUTES = 24  # of a larger selection, only so many units' routes are drawn
_COLOURS = {ATTACK: RED, ATTACK_MOVE: RED, PATROL: BLUE, GATHER: BLUE, BUILD: YELLOW, REPAIR: YELLOW}


def draw_plans(overlay: Overlay, world: World, command: Command, looks: Looks, team: int) -> None:
    sites = world.sites
    if units := command.units:
        _orders(overlay, world, world.units.living(units.handle))
    for site in sites.by_age[world.team_of[sites.owner[sites.by_age]] == team]:
        overlay.site(sites.position[site], sites.half[site], looks.shape[sites.kind[site]])
    for marker in command.markers:
        overlay.marker(marker.point, min(marker.age / MARKER_SECONDS, 1.0), attack=marker.is_attack)


def draw_ghost(overlay: Overlay, world: World, command: Command, looks: Looks, name: str, point: Array) -> Answer:
    """Show the building where it would stand, and return whether it may."""
    kind = world.catalog.kind(name)
    prefab, answer = world.catalog.prefabs[kind], command.view.can_build(name, at=point)
    centre = spawning.aligned(world, point, prefab.body.radius)
    overlay.ghost(centre, prefab.body.radius, looks.shape[kind], allowed=bool(answer))
    if prefab.attack:
        overlay.circles(centre, prefab.attack.range + prefab.body.radius)
    return answer


def _orders(overlay: Overlay, world: World, rows: Array) -> None:
    units = world.units
    _routes(overlay, world, some(rows, _MOST_ROUTES))
    if len(rallying := rows[units.production_has_rally[rows]]):
        overlay.lines(units.position[rallying], units.production_rally[rallying], YELLOW)
        overlay.circles(units.production_rally[rallying], np.full(len(rallying), 0.4), YELLOW)
    if len(turrets := rows[units.has_attack[rows] & (units.square[rows] > 0)][:_MOST_ROUTES]):
        overlay.circles(units.position[turrets], units.attack_range[turrets] + units.radius[turrets])


def _routes(overlay: Overlay, world: World, rows: Array) -> None:
    """A line through each unit's orders. A gatherer's own round trip would only be clutter."""
    units, queued = world.units, world.queued
    waiting = queued.by_age[np.isin(queued.unit[queued.by_age], units.handle[rows])]
    who = np.concatenate((rows, units.rows_of(queued.unit[waiting])))
    kinds = np.concatenate((units.order_kind[rows, GIVEN], queued.kind[waiting]))
    ends = np.concatenate((units.order_point[rows, GIVEN], queued.point[waiting]))
    is_leg = (kinds != NO_ORDER) & (kinds != HOLD) & ((kinds != GATHER) | (np.arange(len(who)) >= len(rows)))
    legs = np.flatnonzero(is_leg)
    if len(legs := legs[units.handle[who[legs]].argsort(kind="stable")]):
        who, ends = who[legs], ends[legs]
        is_first = np.append(True, who[1:] != who[:-1])
        starts = np.where(is_first[:, None], units.position[who], np.roll(ends, 1, axis=0))
        overlay.lines(starts, ends, [_COLOURS.get(kind, GREEN) for kind in kinds[legs].tolist()])
