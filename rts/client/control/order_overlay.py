"""Draws what the player has in mind: waypoints, rally lines, ranges, building sites, the ghost and an aim."""

import numpy as np

from rts.client.battlefield.event_vfx import unit_vectors
from rts.client.battlefield.prefab_visuals import PrefabVisuals
from rts.client.battlefield.spells import WIDEST
from rts.client.battlefield.visible_units import some
from rts.client.battlefield.world_view import Battlefield
from rts.client.control.player_controller import MARKER_SECONDS, PlayerController
from rts.client.render.overlay import BLUE, GREEN, RED, YELLOW, Overlay
from rts.client.render.rows import Spell
from rts.engine.ecs.table import Array
from rts.sim.abilities.ability_summary import Facts
from rts.sim.cloaking import cloaks
from rts.sim.core import public_handles, spawning
from rts.sim.core.result import CommandResult
from rts.sim.core.world import World
from rts.sim.morphing import packing
from rts.sim.orders.kinds import (
    ATTACK,
    ATTACK_MOVE,
    BUILD,
    GATHER,
    HOLD,
    NO_ORDER,
    PATROL,
    PLAYER_LAYER,
    REPAIR,
    UPGRADE,
)

_MOST_ROUTES = 6  # of a larger selection, only so many units' routes are drawn
_MOST_RANGES = 24
_MOST_TARGETS = 12  # those nearest to the pointer are ringed
_COLOURS = {ATTACK: RED, ATTACK_MOVE: RED, PATROL: BLUE, GATHER: BLUE, BUILD: YELLOW, REPAIR: YELLOW}


def draw_plans(overlay: Overlay, world: World, controller: PlayerController, visuals: PrefabVisuals, team: int) -> None:
    sites = world.sites
    if units := controller.units:
        _orders(overlay, world, public_handles.rows_of(world, units.handle))
    for site in sites.spawn_order[world.team_of[sites.owner[sites.spawn_order]] == team]:
        overlay.site(sites.position[site], sites.half[site], visuals.shape[sites.kind[site]])
    for marker in controller.markers:
        overlay.marker(marker.point, min(marker.age / MARKER_SECONDS, 1.0), attack=marker.is_attack)


def draw_ghost(
    overlay: Overlay, world: World, controller: PlayerController, visuals: PrefabVisuals, name: str, point: Array
) -> CommandResult:
    """Show the building where it would stand, and return whether it may."""
    kind = world.catalog.kind(name)
    prefab = world.catalog.prefabs[kind]
    answer = controller.view.can_build(name, at=point)
    centre = spawning.aligned(world, point, prefab.body.radius)
    overlay.ghost(centre, prefab.body.radius, visuals.shape[kind], allowed=bool(answer))
    if prefab.attack:
        overlay.circles(centre, prefab.attack.range + prefab.body.radius)
    return answer


def draw_aim(overlay: Overlay, controller: PlayerController, field: Battlefield, name: str, point: Array) -> None:
    """An ability's range, its area or its line, and the units that it can be cast at."""
    units = controller.units
    if not (caster := units[units.can_cast(name)].closest_to(point)):
        return
    ability = units.abilities[name]
    at = caster.position[0]
    facts = Facts._make(column[0] for column in caster.facts(name))
    reach = facts.range + caster.get("body", "radius")[0]
    colour = field.visuals.magic[caster.get("body", "kind")[0]]
    overlay.circles(at, reach, colour, bold=True)
    way = unit_vectors((point - at)[None])[0]
    if facts.length:
        side = way[::-1] * (1, -1) * facts.width / 2
        corners = np.array([at + side, at + way * facts.length + side, at + way * facts.length - side, at - side])
        overlay.outline(corners, colour)
    elif facts.moves_caster:
        overlay.arrows(at, point, colour)
    elif 0 < facts.radius <= WIDEST:
        overlay.sign(Spell.WARNING, point, facts.radius, colour)
    if ability.target == "unit":
        view = controller.view
        others = {"enemies": view.enemies, "allies": view.allies | view.units}.get(ability.affects)
        for target in (view.enemies | view.allies | view.units if others is None else others).closest_to(
            point, _MOST_TARGETS
        ):
            if caster.can_cast(name, target)[0]:
                is_near = np.hypot(*(target.position[0] - at)) <= reach + (radius := target.get("body", "radius")[0])
                overlay.circles(target.position, radius + 0.35, GREEN if is_near else YELLOW, bold=True)


def _orders(overlay: Overlay, world: World, rows: Array) -> None:
    units = world.units
    _routes(overlay, world, some(rows, _MOST_ROUTES))
    if len(rallying := rows[units.production_has_rally[rows]]):
        overlay.lines(units.position[rallying], units.production_rally[rallying], YELLOW)
        overlay.circles(units.production_rally[rallying], np.full(len(rallying), 0.4), YELLOW)
    if len(turrets := rows[units.has_attack[rows] & (units.half_extent[rows] > 0)][:_MOST_RANGES]):
        overlay.circles(units.position[turrets], units.attack_range[turrets] + units.radius[turrets])
    is_deployed = packing.packed_kinds(world)[units.kind[rows]] >= 0
    if len(guns := rows[units.has_attack[rows] & is_deployed][:_MOST_RANGES]):
        overlay.circles(units.position[guns], units.attack_range[guns] + units.radius[guns])
    reach = cloaks.detection_range(world, rows)
    if len(detectors := reach.nonzero()[0][:_MOST_RANGES]):
        overlay.circles(units.position[rows[detectors]], reach[detectors], BLUE)


def _routes(overlay: Overlay, world: World, rows: Array) -> None:
    """A line through each unit's orders. A gatherer's own round trip would only be clutter."""
    units = world.units
    queued = world.queued
    waiting = queued.spawn_order[np.isin(queued.unit[queued.spawn_order], units.handle[rows])]
    who = np.concatenate((rows, units.rows_of(queued.unit[waiting])))
    kinds = np.concatenate((units.order_kind[rows, PLAYER_LAYER], queued.kind[waiting]))
    ends = np.concatenate((units.order_point[rows, PLAYER_LAYER], queued.point[waiting]))
    is_leg = ~np.isin(kinds, (NO_ORDER, HOLD, UPGRADE)) & ((kinds != GATHER) | (np.arange(len(who)) >= len(rows)))
    legs = np.flatnonzero(is_leg)
    if len(legs := legs[units.handle[who[legs]].argsort(kind="stable")]):
        who = who[legs]
        ends = ends[legs]
        is_first = np.append(True, who[1:] != who[:-1])
        starts = np.where(is_first[:, None], units.position[who], np.roll(ends, 1, axis=0))
        overlay.lines(starts, ends, [_COLOURS.get(kind, GREEN) for kind in kinds[legs].tolist()])
