"""A plan's ground: its plateaus and ramps, and the obstacles that noise grows round it."""

import numpy as np
from scipy import ndimage

from rts.content.generator.board import Board, Floats, Mask, uniform
from rts.content.generator.landmarks import CLEARING, Landmarks
from rts.content.generator.plan import CLEARINGS, PLATEAU_RADIUS, Plan
from rts.content.tile_map import CLIFF_STEP, Tiles, find_cliffs

WAY_RADIUS = 3.8
ROCKS_SIDE = 4

_SQUARE = np.ones((3, 3), dtype=bool)
_DISC = np.array([[x * x + y * y <= 5 for x in range(-2, 3)] for y in range(-2, 3)])


def raise_ground(board: Board, plan: Plan, landmarks: Landmarks) -> Tiles:
    """A plateau under each start, with a wide ramp and a narrow one, and a low hill under each tower.

    The narrow ramp is just as large as the rocks that stand on it, so they shut it at any angle.
    """
    starts = plan.bases[0]
    heights = np.zeros((board.size, board.size), np.uint8)
    heights[board.discs(landmarks.towers, 4)] = 1
    heights[board.discs(starts, PLATEAU_RADIUS + 3)] = 0
    heights[board.discs(starts, PLATEAU_RADIUS)] = CLIFF_STEP
    edge = board.discs(starts, PLATEAU_RADIUS + 2) & ~board.discs(starts, PLATEAU_RADIUS - 3)
    heights[edge & board.discs(plan.main_roads, WAY_RADIUS)] = 1
    heights[board.squares(plan.back_doors, ROCKS_SIDE)] = 1
    return heights


def grow_tiles(
    board: Board, bits: np.random.PCG64, plan: Plan, landmarks: Landmarks, heights: Tiles, obstacles: float
) -> Tiles:
    """Rock, water and woods, on the ground that the plan leaves free."""
    kept = _cleared(board, plan, landmarks, 0)
    margin = board.size / 2 - board.extent(board.centres())
    height, growth, grain = (_noise(board, bits, cell) for cell in (20, 10, 5))

    # Obstacles shy away from what is kept, which hides its ruled outline, and gather along the rim.
    rough = np.maximum(np.abs(height), 0.7 * growth + 0.5) + 0.35 * grain
    rough += 0.25 * np.minimum(ndimage.distance_transform_edt(~kept), 4) + 0.3 * np.maximum(4 - margin, 0)
    ranked = np.append(np.sort(rough[~kept & (margin > 4)]), np.inf)
    quota = int(obstacles * min(len(ranked) - 1, int((margin > 4).sum()) // 2))
    blocked = ~kept & ((rough >= ranked[-1 - quota]) | (margin < 0))

    # A plateau counts as a mass here, so that no slit is left between its cliff and an obstacle.
    plateaus = board.discs(plan.bases[0], PLATEAU_RADIUS)
    walkable = _smooth(board.repeat(_passages(blocked | plateaus))) | plateaus
    walkable = walkable & (margin > 0) | _cleared(board, plan, landmarks, 0.9)
    walkable |= board.discs(plan.main_roads, WAY_RADIUS)
    cliffs = find_cliffs(heights)
    built_on = board.squares(np.concatenate((*plan.fields, landmarks.towers, landmarks.camps), axis=None), 2)
    built_on |= board.squares(plan.back_doors, ROCKS_SIDE)
    walkable = _reached(board, walkable & ~cliffs & ~built_on, plan) | built_on | (walkable & cliffs)

    # Ground that some seats lack lies past the rim, and turns to sea.
    height += 0.2 * grain - 0.35 * np.maximum(-margin, 0)
    water = ~walkable & _smooth(height < -0.6) & (heights == 0)
    shore = ndimage.binary_dilation(water, _DISC) & (growth + grain > 0)
    dirt = board.discs(plan.roads, 1.2) | board.discs(plan.bases, 3.6)
    rock = ~walkable & _smooth(height > 0.6)
    scree = ndimage.binary_dilation(rock) & (growth < 0)
    kinds = [water, rock, ~walkable, dirt | scree, shore]
    return np.select(kinds, list(b"W@TGS"), ord(".")).astype(np.uint8)


def _passages(blocked: Mask) -> Mask:
    """Open ground with no slit or thin wall, which copying might shut or breach for one seat alone."""
    blocked = ~ndimage.binary_opening(~blocked, _DISC)
    cores, count = ndimage.label(ndimage.binary_erosion(blocked, _SQUARE, border_value=1))
    # Where two masses nearly touch, a clear way is cut between them.
    lowest = ndimage.minimum_filter(np.where(cores, cores, count + 1), 7)
    cuts = ndimage.binary_dilation(lowest < ndimage.maximum_filter(cores, 7), _DISC)
    return cuts | ~ndimage.binary_dilation(cores, _SQUARE)


def _cleared(board: Board, plan: Plan, landmarks: Landmarks, inset: float) -> Mask:
    """The ground that the roads, the crossroads, the bases and the landmarks need, less `inset` tiles all round."""
    needs = [
        (plan.roads, WAY_RADIUS),
        (landmarks.trails, WAY_RADIUS),
        (np.zeros(1, dtype=complex), 7.0),
        (np.append(landmarks.towers, landmarks.camps), CLEARING),
        *zip(plan.bases, CLEARINGS, strict=True),
    ]
    return np.any([board.discs(points, radius - inset) for points, radius in needs], axis=0)


def _noise(board: Board, bits: np.random.PCG64, cell: int) -> Floats:
    """Smooth noise that every seat shares, with features about `cell` tiles across and a spread near 1."""
    side = board.size + 2 * (board.size // 4)  # Wide enough for the map at any angle.
    knot, t = np.divmod(np.arange(side), cell)
    blend = t * t * (3 * cell - 2 * t) / cell**3
    count = side // cell + 2
    values = uniform(bits, count * count, -1, 1).reshape(count, count)
    for _ in "xy":
        values = (values[:, knot] * (1 - blend) + values[:, knot + 1] * blend).T
    # Whole numbers sum to the same total in any order, and each seat adds them in its own.
    sheet = np.rint(values * 1024).astype(np.int32).ravel()
    wider = Board(side, board.turns)
    centres = board.centres()
    total = np.zeros(centres.shape, dtype=np.int64)
    for turn in board.turns:
        total += sheet[wider.index(centres * turn)]
    total -= total.sum() // total.size
    return total / (1.25 * max(np.abs(total).sum() / total.size, 1))


def _reached(board: Board, walkable: Mask, plan: Plan) -> Mask:
    """The part that is joined to the first start."""
    regions, _ = ndimage.label(walkable)
    return np.asarray(regions == regions.take(board.index(plan.bases[0, :1])))


def _smooth(mask: Mask) -> Mask:
    """Each tile sides with the majority of the nine round it."""
    return ndimage.correlate(mask.astype(np.uint8), _SQUARE, mode="nearest") >= 5
