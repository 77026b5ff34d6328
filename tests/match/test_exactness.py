"""A fork, and a save that is loaded, are the same match as the original at any tick, and go on as it does.

By default a few ticks of each shipped scene are tried. For a longer run, set any of these:

    RTS_EXACT_SEEDS=5 RTS_EXACT_TICKS=12000 RTS_EXACT_EVERY=1 pytest tests/match/test_exactness.py
"""

import os
import random

import numpy as np
import pytest
from worlds import write_scene

import rts
from rts.content.files import shipped_scenes
from rts.engine.ecs import snapshot
from rts.match.state import fingerprints

SEEDS = int(os.environ.get("RTS_EXACT_SEEDS", "2"))
TICKS = int(os.environ.get("RTS_EXACT_TICKS", "800"))
EVERY = int(os.environ.get("RTS_EXACT_EVERY", "240"))
"""The mean number of ticks from one copy to the next."""
PLAYED_ON = 30
"""Each copy is played on to the first comparison that is at least this many ticks later."""


def assert_same(game, copies):
    digest = game.digest()
    for how, made_at, copy in copies:
        if copy.digest() != digest:
            ours, theirs = fingerprints(game.snapshot()), fingerprints(copy.snapshot())
            fields = [name for name in ours if ours[name] != theirs.get(name)]
            pytest.fail(f"a {how} made at tick {made_at} differs at tick {game.tick}, in {', '.join(fields)}")


def check_copies(game, ticks, every, path, **named):
    chance, copies = random.Random(game.seed), []
    while game.tick < ticks and not game.outcome:
        game.save(path)
        copies += [("fork", game.tick, game.fork()), ("load", game.tick, rts.load(path, **named))]
        assert_same(game, copies[-2:])
        gap = chance.randint(1, 2 * every - 1)
        for each in (game, *(copy for _, _, copy in copies)):
            each.run(ticks=gap)
        assert_same(game, copies)
        copies = [(how, made_at, copy) for how, made_at, copy in copies if game.tick - made_at < PLAYED_ON]


@pytest.mark.parametrize("seed", range(91, 91 + SEEDS))
@pytest.mark.parametrize("scene", shipped_scenes())
def test_copies_of_a_shipped_scene_are_exact(scene, seed, tmp_path):
    game = rts.load(scene, seed, autoplay=True)
    scale = 20 if len(game.units) > 1000 else 1  # a large battle is short, and its ticks are slow
    check_copies(game, TICKS // scale, max(EVERY // scale, 1), tmp_path / "a.save")


def digest_of(value):
    return snapshot.digest(snapshot.facts({"field": snapshot.Freezer(keeps_numpy_types=True).freeze(value)}, []))


def test_the_digest_ignores_which_objects_are_shared_and_whose_numbers_they_are():
    for size in (1, 5000):
        shared = {"items": list(range(size))}
        apart = [{"items": list(range(size))} for _ in range(2)]
        assert digest_of([shared, shared]) == digest_of(apart)
        apart[1]["items"][-1] += 1
        assert digest_of([shared, shared]) != digest_of(apart)
    assert digest_of([np.float64(1.5), np.int64(2)]) == digest_of([1.5, 2])


def test_a_graph_full_of_cycles_has_a_digest():
    def graph():
        nodes = [{"number": number} for number in range(40)]
        for node in nodes:
            node["links"] = nodes[:]
        return nodes

    changed = graph()
    changed[-1]["number"] = 0
    assert digest_of(graph()) == digest_of(graph()) != digest_of(changed)


KEEPER = """
import numpy as np
from rts import Script, after, saved

class Keeper(Script):
    values = saved(None)
    counts = saved([])
    def start(self, game):
        self.values = [np.True_, np.int8(-3), np.uint64(2**63), np.float32(0.1), np.str_("é"), {np.int64(1): (1, 1.0)}]
        return after(0.05, self.count, self.counts)
    def count(self, game, counts):
        counts.append(game.tick)
        return after(0.05, self.count, counts)
"""


def test_numpy_values_come_back_with_their_types(tmp_path):
    scene = write_scene(script=KEEPER)
    game = rts.load(scene)
    game.step()
    game.save(tmp_path / "a.save")
    original, *copies = (
        each.world.script_host.runners[0].script.values
        for each in (game, game.fork(), rts.load(tmp_path / "a.save", scene=scene))
    )
    for values in copies:
        assert values == original
        assert list(map(type, values)) == list(map(type, original))
        assert type(next(iter(values[-1]))) is np.int64


def test_a_list_that_a_script_passes_to_a_wait_is_still_its_own_in_a_copy(tmp_path):
    scene = write_scene(script=KEEPER)
    check_copies(rts.load(scene), 4, 1, tmp_path / "a.save", scene=scene)
