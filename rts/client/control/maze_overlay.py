"""Draws the waves' routes through a maze, the ghosts of a row of buildings, and the routes that those would make."""

from collections.abc import Iterable

import numpy as np

from rts.client.battlefield.prefab_visuals import PrefabVisuals
from rts.client.render.overlay import YELLOW, Overlay
from rts.engine.ecs.table import Array
from rts.modes.tower_defence import mazing
from rts.sim.core import spawning
from rts.sim.core.placement_grid import PlacementGrid
from rts.sim.core.world import World
from rts.sim.economy import building_placement
from rts.sim.movement import ways

_ROUTE = (255, 140, 110)
_FLIGHT = (150, 215, 255)


def draw_row(
    overlay: Overlay, world: World, plan: PlacementGrid, visuals: PrefabVisuals, name: str, centres: Iterable[Array]
) -> Array:
    """Each ghost is judged as if those before it stood. Return the tiles that the allowed ones leave open."""
    kind = world.catalog.kind(name)
    half = world.catalog.prefabs[kind].body.radius
    for centre in centres:
        is_allowed = bool(building_placement.can_place(world, plan, kind, centre))
        overlay.ghost(centre, half, visuals.shape[kind], allowed=is_allowed)
        if is_allowed:
            plan = plan._replace(is_open=ways.with_building(plan.is_open, centre, half))
    return plan.is_open


def open_with_ghost(world: World, plan: PlacementGrid, name: str, point: Array) -> Array | None:
    """The tiles that one more building would leave open, or None if it may not stand there."""
    kind = world.catalog.kind(name)
    half = world.catalog.prefabs[kind].body.radius
    centre = spawning.aligned(world, point, half)
    if not building_placement.can_place(world, plan, kind, centre):
        return None
    return ways.with_building(plan.is_open, centre, half)


def draw_routes(overlay: Overlay, world: World, plan: PlacementGrid, with_ghosts: Array | None) -> None:
    """The routes as they are and, where the ghosts would change one, the new route. `with_ghosts` is the open tiles."""
    for corners in mazing.drawn_flights(world, plan.known_to):
        overlay.route(corners, _FLIGHT, dashed=True)
    present = mazing.drawn_routes(world, plan, plan.is_open)
    coming = present if with_ghosts is None else mazing.drawn_routes(world, plan, with_ghosts)
    for corners in present:
        overlay.route(corners, _ROUTE, dashed=not _is_among(corners, coming))
    for corners in coming:
        if not _is_among(corners, present):
            overlay.route(corners, YELLOW)


def _is_among(corners: Array, routes: list[Array]) -> bool:
    return any(np.array_equal(corners, other) for other in routes)
