"""Seeded maps that are the same from every seat.

Each seat has a start on a plateau with two ramps, one of them shut by rocks; a natural expansion below it; and a
contested site with rich fields, a watchtower and a guarded camp. These are planned for one seat, and turned about the
centre for the others. Noise then grows rock, lakes and woods on the ground that the plan leaves free.
"""

import numpy as np

from rts.content.generator.board import Board, turn_by
from rts.content.generator.landmarks import place_landmarks
from rts.content.generator.landscape import grow_tiles, raise_ground
from rts.content.generator.plan import draw_plan
from rts.content.tile_map import MAX_SIDE, TileMap

DEFAULT_SIZES = {2: 88, 3: 112, 4: 120, 5: 144, 6: 152, 7: 160, 8: 160}
SMALLEST_SIZES = {2: 76, 3: 104, 4: 104, 5: 132, 6: 136, 7: 148, 8: 156}


def generate(players: int, seed: int, size: int | None = None, obstacles: float = 0.7) -> TileMap:
    """A square map for 2 to 8 players, whose starts are listed clockwise round the ring.

    `obstacles`, from 0 to 1, is roughly the blocked share of the ground that no base or road needs.
    At most half of the map counts as such ground, so a large map keeps its open country.
    Two and four seats match tile for tile; other counts match as nearly as tiles allow.
    """
    if players not in DEFAULT_SIZES:
        raise ValueError(f"a generated map seats 2 to 8 players, not {players}")
    size = DEFAULT_SIZES[players] if size is None else size
    smallest = SMALLEST_SIZES[players]
    if not smallest <= size <= MAX_SIDE:
        fault = "small" if size < smallest else "large"
        raise ValueError(f"size {size} is too {fault} for {players} players; use {smallest} to {MAX_SIDE}")
    if not 0 <= obstacles <= 1:
        raise ValueError(f"obstacles is a share of the free ground, from 0 to 1, not {obstacles}")

    bits = np.random.PCG64(int(seed) % 2**64)
    board = Board(size, turn_by(np.arange(players) / players))
    landmarks = None
    while landmarks is None:
        plan = draw_plan(board, bits)
        landmarks = place_landmarks(board, bits, plan)
    heights = raise_ground(board, plan, landmarks)
    tiles = grow_tiles(board, bits, plan, landmarks, heights, obstacles)
    things = {
        "rich_field": plan.fields[2],
        "rocks": plan.back_doors,
        "watchtower": landmarks.towers,
        "camp": landmarks.camps,
        "camp_guard": landmarks.guards,
    }
    objects = tuple((prefab, at) for prefab, points in things.items() for at in board.places(points.ravel()))
    fields = board.places(np.concatenate(plan.fields[:2], axis=None))
    return TileMap(tiles, board.places(plan.bases[0]), fields, heights=heights, objects=objects)
