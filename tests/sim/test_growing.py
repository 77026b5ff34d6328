"""Buildings that grow by themselves and use their workers up, and production that saves up its idle time."""

import pytest
from worlds import check_invariants, match, run_until

import rts

PREFABS = """
[prefabs.seed]
extends = "walker"
cost = { credits = 10, supply = 1, time = 4 }
worker = { builds = ["shrub", "nest"] }

[prefabs.shrub]
body = { radius = 1 }
building = { grows = true }
health = { max = 200 }
cost = { credits = 100, time = 10 }

[prefabs.nest]
extends = "shrub"
building = { consumes = true }
supply = { provides = 50 }
production = { trains = ["seed"], reserve = 12 }
"""


def garden(seeds=1):
    game = match(PREFABS)
    game.add_credits("blue", 500)
    return game, game.view("blue"), game.spawn("seed", seeds, at=(10, 10), player="blue")


def test_a_building_grows_in_its_own_time_with_nobody_there_and_cannot_be_hastened():
    game, me, seeds = garden(3)
    assert me.build("shrub", near=(15, 10))
    run_until(game, lambda: me.buildings, 5)
    assert len(seeds.idle) == 3 and seeds.repair(me.buildings).reason == "It grows by itself"
    seeds.remove()
    assert run_until(game, lambda: me.buildings.finished, 11) == pytest.approx(10)
    assert me.buildings.health[0] == 200


def test_a_consumed_worker_is_no_loss_and_frees_its_supply():
    game, me, seed = garden()
    assert me.build("nest", near=(15, 10))
    assert me.build("shrub", near=(5, 10)).reason == "The worker is already on its way to become a building"
    run_until(game, lambda: me.buildings, 5)
    assert not seed and me.supply_used == 0 and me.credits == 400
    game.run(10)
    assert me.buildings.finished and not game.world.players.losses.any()


def test_cancelling_gives_one_worker_back_even_from_a_save(tmp_path):
    game, me, _ = garden()
    me.build("nest", near=(15, 10))
    game.run(4)
    game.save(tmp_path / "growing.save")
    for each in game, rts.load(tmp_path / "growing.save"):
        foundation = each.view("blue").buildings
        foundation.cancel()
        foundation.cancel()
        each.run(1)
        assert each.units.prefab.tolist() == ["seed"] and each.view("blue").credits == 500
        check_invariants(each)


def test_a_building_cannot_consume_its_worker_without_growing():
    with pytest.raises(rts.ContentError, match="add `grows = true`"):
        match(PREFABS, overrides={"prefabs.shrub.building.grows": False})


@pytest.mark.parametrize(
    ("idle", "times"), [(0, [4, 8, 12, 16]), (6, [0.5, 2, 6, 10]), (12, [0.5, 1, 1.5, 4]), (40, [0.5, 1, 1.5, 4])]
)
def test_idle_time_comes_off_the_next_items_as_far_as_the_reserve_goes(idle, times):
    game, me, _ = garden(0)
    game.run(20)
    nest = game.spawn("nest", at=(20, 20), player="blue")
    game.run(idle)
    assert nest.work_saved[0] == min(idle, 12)
    start = game.time
    for _ in times:
        assert me.train("seed")
    for count, due in enumerate(times, 1):
        run_until(game, lambda count=count: len(me.workers) == count, 20)
        assert game.time - start == pytest.approx(due)


def test_a_cancelled_item_spends_no_reserve_and_a_foundation_saves_none_up():
    game, me, _ = garden()
    me.build("nest", near=(15, 10))
    run_until(game, lambda: me.buildings.finished, 15)
    game.run(5)
    nest = me.buildings
    assert me.train("seed") and nest.work_saved[0] == pytest.approx(1, abs=0.06)
    nest.cancel()
    assert nest.work_saved[0] == pytest.approx(5, abs=0.06)
