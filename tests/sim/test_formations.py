import itertools

import numpy as np
import pytest
from worlds import match, run_until, walled

SLOW = '[prefabs.slow]\nextends = "walker"\nnavigation = { speed = 1.5 }'


def arrive(game, units, seconds=30):
    run_until(game, lambda: len(units.idle) == len(units), seconds)


def scattered(game, count, seed=0):
    for place in np.random.default_rng(seed).permutation(np.mgrid[3:20:2, 10:30:2].reshape(2, -1).T)[:count]:
        game.spawn("walker", at=place, player="blue")
    return game.units


@pytest.mark.parametrize("walls", [(), ((18, 14, 21, 26),)])
def test_a_close_group_keeps_its_shape(walls):
    game = match(rows=walled(40, 40, *walls))
    for place in itertools.product((4, 6, 8), (18, 20, 22)):
        game.spawn("walker", at=place, player="blue")
    squad = game.units
    shape = squad.position - squad.center
    squad.move((32, 20))
    arrive(game, squad)
    assert np.abs(squad.position - (32, 20) - shape).max() < (0.8 if walls else 0.02)


def test_a_group_sent_to_a_point_inside_itself_closes_up():
    game = match()
    for place in itertools.product((18, 22), (18, 22)):
        game.spawn("walker", at=place, player="blue")
    game.units.move((20.5, 20))
    arrive(game, game.units)
    assert game.units.distance_to((20.5, 20)).max() < 1.2


@pytest.mark.parametrize(("formation", "ranks"), [("line", [10]), ("box", [4, 4, 2]), ("wedge", [1, 2, 3, 4])])
@pytest.mark.parametrize("facing", [None, (0, -1), (3, 4)])
def test_a_formation_has_its_ranks_across_its_facing(formation, ranks, facing):
    game = match(SLOW, size=(60, 40))
    squad = scattered(game, 10)
    ahead = np.subtract((45, 20), squad.center) if facing is None else np.array(facing)
    squad.move((45, 20), formation=formation, facing=facing)
    arrive(game, squad)
    game.run(3)
    depth = np.sort(-(squad.position - (45, 20)) @ ahead / np.hypot(*ahead))
    assert [len(rank) for rank in np.split(depth, np.flatnonzero(np.diff(depth) > 0.6) + 1)] == ranks
    assert np.abs(squad.center - (45, 20)).max() < 0.2


@pytest.mark.parametrize("formation", ["line", "box", "wedge"])
@pytest.mark.parametrize("seed", range(5))
def test_no_two_paths_to_a_formation_cross(formation, seed):
    game = match(size=(60, 40))
    squad = scattered(game, 20, seed)
    squad.move((45, 20), formation=formation)

    def side(a, b, c):
        return np.sign(round((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]), 6))

    for (a, b), (c, d) in itertools.combinations(zip(squad.position, squad.destination, strict=True), 2):
        assert not (side(a, b, c) * side(a, b, d) < 0 and side(c, d, a) * side(c, d, b) < 0)


def test_a_large_formation_gives_every_unit_its_own_slot():
    game = match(size=(200, 100))
    army = game.spawn("walker", 1500, at=(30, 50), player="blue")
    army.move((150, 50), formation="box")
    assert len(np.unique(army.destination, axis=0)) == 1500


@pytest.mark.parametrize(("together", "lead"), [(True, 0), (False, 6)])
def test_a_group_can_march_at_its_slowest_pace(together, lead):
    game = match(SLOW)
    squad = game.spawn("walker", at=(5, 19), player="blue") | game.spawn("slow", at=(5, 21), player="blue")
    squad.move((35, 20), together=together)
    game.run(4)
    assert squad.position[:, 0] == pytest.approx([11 + lead, 11], abs=0.05)
