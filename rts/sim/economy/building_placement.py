"""Where a building may stand.

It needs open tiles, and may not cut any ground off from the rest or shut another building in, for a walker of
any width that the team has or that can be trained. So none of them is ever walled into a pocket, and every factory
keeps a way out. A player's checks use what its team knows; the check on a worker's arrival uses the truth.

A feature may have a `placement_rule` of its own, as mazing does, which then takes the place of the rule about ways.
"""

import numpy as np

from rts.engine.ecs.table import Array
from rts.sim.core import nearby, spawn_placement, spawning
from rts.sim.core.placement_grid import PlacementGrid
from rts.sim.core.result import YES, CommandResult
from rts.sim.core.world import World
from rts.sim.economy.kernels import placement as kernels
from rts.sim.movement.terrain import footprint, label_regions, size_of
from rts.sim.vision import fog_memory
from rts.sim.vision.known_terrain import known_map

FIELD_CLEARANCE = 3.0  # the least gap between a drop-off and a field
_SEARCH_REACH = (10, 24, 60)
_MOST_TRIES = 60


def known_grid(world: World, player: int) -> PlacementGrid:
    """What the player's team sees or remembers, and the sites that its workers are on their way to."""
    team = int(world.team_of[player])
    sites = world.sites
    known = fog_memory.known_structures(world, team)
    planned = world.team_of[sites.owner] == team
    centres = np.concatenate((known["position"], sites.position[planned]))
    halves = np.concatenate((np.ceil(2 * known["radius"]) / 2, sites.half[planned]))
    is_open = known_map(world, team).static_walkable.copy()
    corners = np.rint(centres - halves[:, None]).astype(np.int64, order="C")
    kernels.cover_squares(is_open, corners, np.ceil(2 * halves).astype(np.int64))
    kinds = np.concatenate((known["kind"], sites.kind[planned]))
    is_field = known["resource_left"] > 0
    fields = known["position"][is_field]
    field_radii = known["radius"][is_field]
    return PlacementGrid(is_open, centres, halves, kinds, fields, field_radii, _widths(world, team), team, team)


def true_grid(world: World, player: int) -> PlacementGrid:
    units = world.units
    buildings = units.having("half_extent")
    fields = units.having("has_resource")
    return PlacementGrid(
        world.terrain.open,
        units.position[buildings],
        units.half_extent[buildings],
        units.kind[buildings],
        units.position[fields],
        units.radius[fields],
        _widths(world, int(world.team_of[player])),
        None,
        int(world.team_of[player]),
    )


def can_place(world: World, plan: PlacementGrid, kind: int, centre: Array) -> CommandResult:
    prefab = world.catalog.prefabs[kind]
    half = prefab.body.radius
    size = size_of(prefab.body.radius)
    tiles = footprint(centre, half)
    if plan.is_open[tiles].shape != (size, size):
        return CommandResult("That is off the map")
    if not plan.is_open[tiles].all():
        is_bare = known_map(world, plan.known_to).static_walkable[tiles].all()
        return CommandResult("Something is in the way" if is_bare else "The ground is blocked there")
    if prefab.dropoff and (_gaps(plan.fields, plan.field_radii, centre, half) < FIELD_CLEARANCE).any():
        return CommandResult("That is too near a field")
    if not (answer := is_near_a_base(world, plan.team, kind, centre)):
        return answer
    if rules := world.hooks.placement_rule:
        for rule in rules:
            if not (answer := rule(world, plan, centre, half)):
                return answer
        return YES
    for width in plan.widths:
        has_lane = plan.is_open[footprint(centre, half + width)].sum() == (size + 2 * width) ** 2
        if not has_lane and not (answer := _leaves_a_way(world, plan, kind, centre, width)):
            return answer
    return YES


def is_near_a_base(world: World, team: int, kind: int, centre: Array) -> CommandResult:
    """The rule of a scene's `defence_range`, which keeps turrets from being walked into an enemy's base."""
    limit = world.scene.keys.defence_range
    if limit is None or not world.catalog.prefabs[kind].attack:
        return YES
    units = world.units
    rows = units.having("has_dropoff")
    bases = rows[(units.team[rows] == team) & units.has_building[rows] & ~units.unfinished[rows]]
    if (np.square(units.position[bases] - centre).sum(axis=1) <= limit**2).any():
        return YES
    return CommandResult(f"{world.catalog.title(kind)} must be within {limit:g} tiles of a base")


def _leaves_a_way(world: World, plan: PlacementGrid, kind: int, centre: Array, width: int) -> CommandResult:
    exits = world.catalog.exits
    half = world.catalog.prefabs[kind].body.radius
    built_on = plan.is_open.copy()
    built_on[footprint(centre, half)] = False
    before, after = _fits(plan.is_open, width), _fits(built_on, width)
    if exits[kind] == width and not _has_way_out(after, centre, half, width):
        return CommandResult("It would have no way out")
    if after.any() and label_regions(after).max() > np.count_nonzero(np.bincount(label_regions(before)[after])):
        return CommandResult("It would block the way")
    for other in np.flatnonzero(
        (_gaps(plan.centres, plan.halves, centre, half) < width) & (exits[plan.kinds] == width)
    ):
        neighbour = plan.centres[other], plan.halves[other], width
        if _has_way_out(before, *neighbour) and not _has_way_out(after, *neighbour):
            return CommandResult("It would shut another building in")
    return YES


def _widths(world: World, team: int) -> list[int]:
    units = world.units
    rows = nearby.team_rows(world, team)
    radii = set(units.radius[rows[units.has_navigation[rows] & ~units.flying[rows]]].tolist())
    return sorted({1, *world.catalog.exits.tolist(), *map(size_of, radii)})


def find_site(world: World, plan: PlacementGrid, kind: int, near: Array, worker: int) -> Array | None:
    """The best place for a building near a point, on ground that the worker can get to.

    It prefers a lane all round the building, and keeps out from between fields and their drop-off.
    """
    prefab = world.catalog.prefabs[kind]
    half = prefab.body.radius
    size = size_of(prefab.body.radius)
    start = spawning.aligned(world, near, half)
    regions = known_map(world, plan.known_to).static_grid.regions[1:-1, 1:-1]
    x, y = world.units.position[worker].astype(np.int64)
    for lane in (*reversed(plan.widths), 0):
        for reach in _SEARCH_REACH:
            rows, columns = footprint(start, half + reach)
            corners = np.argwhere(_fits(plan.is_open[rows, columns], size + 2 * lane))[:, ::-1]
            corners += (columns.start + lane, rows.start + lane)
            if not world.units.flying[worker]:
                corners = corners[regions[corners[:, 1], corners[:, 0]] == regions[y, x]]
            centres = corners + half
            if lane or prefab.dropoff:
                close = _gaps(plan.fields, plan.field_radii, start, half) <= reach + FIELD_CLEARANCE + 1
                gaps = _gaps(plan.fields[close], plan.field_radii[close], centres[:, None], half)
                centres = centres[(gaps >= FIELD_CLEARANCE + (not prefab.dropoff)).all(axis=1)]
            for centre in centres[spawn_placement.by_nearness(world, centres, near)[:_MOST_TRIES]]:
                if can_place(world, plan, kind, centre):
                    return centre
    return None


def _gaps(centres: Array, halves: Array, centre: Array, half: float) -> Array:
    """The gaps between squares, along the axis on which they are furthest apart."""
    return (
        np.maximum(np.abs(centres[..., 0] - centre[..., 0]), np.abs(centres[..., 1] - centre[..., 1])) - halves - half
    )


def _has_way_out(fits: Array, centre: Array, half: float, width: int) -> bool:
    """Whether a walker of this width can stand against one of a building's sides."""
    centre = centre - (width - 1) / 2
    half = half + (width - 1) / 2
    (rows, columns), (wider_rows, wider_columns) = footprint(centre, half), footprint(centre, half + 1)
    return bool(fits[wider_rows, columns].any() or fits[rows, wider_columns].any())


def _fits(is_open: Array, size: int) -> Array:
    """Which tiles are the top left of an open square of this side."""
    if size == 1:
        return is_open
    sums = np.zeros((is_open.shape[0] + 1, is_open.shape[1] + 1), np.int64)
    sums[1:, 1:] = is_open.cumsum(axis=0).cumsum(axis=1)
    areas = sums[size:, size:] - sums[:-size, size:] - sums[size:, :-size] + sums[:-size, :-size]
    return areas == size * size
