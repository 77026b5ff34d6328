"""Where two ways are equally good, opposite seats take opposite ones."""

import numpy as np
import pytest

from rts.match.loading import load_table

SIDE = 40


def track(blocked, start, goal):
    tiles = np.full((SIDE, SIDE), ".")
    tiles[blocked] = "@"
    units = [{"prefab": "ranger", "player": "a", "at": list(start)}]
    scene = {"map": {"rows": "\n".join(map("".join, tiles))}, "players": {"a": {}}, "units": units, "victory": "none"}
    game = load_table(scene, 0)
    game.units.move(goal)
    points = []
    for _ in range(12):
        game.run(1)
        points.append(game.units.position[0].copy())
    return np.array(points)


@pytest.mark.parametrize(
    ("rock", "start", "goal"),
    [
        (np.s_[17:23, 17:23], (8.5, 8.5), (31.5, 31.5)),
        (np.s_[17:23, 17:23], (20, 6), (20, 33)),
        (np.s_[28:32, 28:32], (8.5, 12.5), (30, 30)),
    ],
    ids=["round a rock", "along the line between tiles", "to the middle of a rock"],
)
def test_a_walk_is_the_same_when_the_map_is_turned_half_round(rock, start, goal):
    blocked = np.zeros((SIDE, SIDE), bool)
    blocked[rock] = True
    turned = track(blocked[::-1, ::-1], (SIDE - start[0], SIDE - start[1]), (SIDE - goal[0], SIDE - goal[1]))
    assert SIDE - turned == pytest.approx(track(blocked, start, goal), abs=0.05)
