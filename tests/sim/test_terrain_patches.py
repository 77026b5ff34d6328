"""On a large map a change to the ground is patched in. The result has to be as if all had been worked out again."""

import numpy as np
import pytest

from rts.engine.jit.compiler import compile_kernels
from rts.sim.movement import terrain as terrain_module
from rts.sim.movement.terrain import Terrain


def worked_out(terrain):
    grounds = [terrain.ground(size) for size in (1, 2, 3)]
    return [terrain.room, *(each.regions for each in grounds), *(each.search_grid.jumps for each in grounds)]


@pytest.mark.parametrize("rock", [0.0, 0.03, 0.35])
def test_a_patched_terrain_equals_a_fresh_one_and_leaves_its_copies_alone(monkeypatch, rock):
    compile_kernels()
    monkeypatch.setattr(terrain_module, "_LARGE_MAP", 0)
    monkeypatch.setattr(terrain_module, "_DETOUR", 3)
    random = np.random.default_rng(5)
    terrain = Terrain(random.random((30, 44)) >= rock)
    standing = []
    copies = []
    for turn in range(120):
        if turn % 40 == 39:
            copies.append((terrain.copy(), [array.copy() for array in worked_out(terrain)]))
        if turn % 10 == 9:
            terrain.open_tiles(random.integers(0, 44, 2), random.integers(0, 30, 2))
        elif standing and random.random() < 0.3:
            terrain.stamp_footprints(*standing.pop(random.integers(len(standing))), -1)
        else:
            half = random.integers(1, 5, 1) / 2
            standing.append((random.integers(0, (44, 30), (1, 2)) + half % 1, half))
            terrain.stamp_footprints(*standing[-1], +1)
        fresh = Terrain(terrain.static_walkable)
        for building in standing:
            fresh.stamp_footprints(*building, +1)
        assert all(map(np.array_equal, worked_out(terrain), worked_out(fresh))), turn
    for copy, before in copies:
        assert all(map(np.array_equal, worked_out(copy), before))
