import pytest
from economies import economy
from worlds import run_until


def mine(workers, *fields, prefab="ore", worker="peon", extra="", **scene):
    game, me = economy(0, extra, **scene)
    game.spawn("hall", at=(10, 10), player="blue")
    for at in fields:
        game.spawn(prefab, at=at)
    assert game.spawn(worker, workers, at=(14, 10), player="blue").gather(fields[0])
    return game, me


BLIND = "[prefabs.mole]\nbody = {}\nnavigation = { speed = 3 }\nworker = { capacity = 5 }"


@pytest.mark.parametrize(("workers", "worker"), [(1, "peon"), (7, "peon"), (2, "mole")])
@pytest.mark.parametrize("fog", [False, True])
def test_workers_empty_field_after_field_and_no_credit_is_made_or_lost(workers, worker, fog):
    game, me = mine(workers, (17, 10), (17, 13), (10, 17), prefab="scrap", worker=worker, extra=BLIND, fog=fog)
    while len(me.workers.idle) < workers:
        left = game.units.get("resource", "left").sum()
        assert me.credits + left + me.workers.get("worker", "load").sum() == 3 * 23
        assert game.time < 120
        game.run(ticks=5)
    assert me.credits == 3 * 23
    assert not me.fields


@pytest.mark.parametrize(("workers", "fields"), [(1, 1), (2, 1), (12, 1), (4, 4), (8, 4), (30, 4)])
def test_income_grows_with_workers_until_every_field_is_always_dug(workers, fields):
    game, me = mine(workers, *[(17, 10), (10, 17), (3, 10), (10, 3)][:fields])
    if fields > 1:
        me.workers.gather((10, 10))
    game.run(seconds=15)
    before = me.credits
    game.run(seconds=60)
    trip = 2 + 2 * (4 - 2 * 0.3 - 2 * 0.35) / 3  # digging, and the 4 tiles each way less its body and its reach
    slowest, fastest = (5 * 60 * min(workers / seconds, fields / 2) for seconds in (trip + 0.75, trip))
    assert slowest - 5 * fields <= me.credits - before <= fastest + 5 * fields


def test_workers_who_lose_their_drop_off_keep_their_loads_until_there_is_another():
    game, me = mine(2, (17, 10))
    run_until(game, lambda: me.workers.get("worker", "load").any(), 5)
    game.units.of_type("hall").kill()
    game.run(seconds=10)
    assert (me.credits, me.workers.get("worker", "load").tolist()) == (0, [5, 5])
    game.spawn("hall", at=(26, 20), player="blue")
    run_until(game, lambda: me.credits == 20, 25)


def test_loads_do_not_go_to_a_drop_off_that_has_changed_hands():
    game, me = mine(1, (17, 10))
    run_until(game, lambda: me.workers.get("worker", "load").any(), 5)
    game.units.of_type("hall").give_to("red")
    game.run(seconds=5)
    assert me.credits == game.view("red").credits == 0


def test_an_order_queued_behind_gathering_starts_when_the_load_is_home():
    game, me = mine(1, (17, 10))
    me.workers.move((20, 20), queue=True)
    run_until(game, lambda: me.workers.idle, 12)
    assert me.credits == 5


def test_a_gatherer_puts_up_everything_that_is_queued_and_then_goes_back_to_work():
    game, me = mine(1, (17, 10))
    game.add_credits("blue", 300)
    for number, x in enumerate((6, 12, 18)):
        assert me.build("works", at=(x, 25), by=me.workers, queue=number > 0)
    run_until(game, lambda: len(me.buildings.finished) == 4, 14)
    assert me.credits == 0
    run_until(game, lambda: me.credits == 10, 20)


def test_a_building_earns_its_rate():
    game, me = economy()
    game.spawn("mill", 2, at=(10, 10), player="blue")
    game.run(seconds=10)
    assert (me.credits, game.view("red").credits) == (2 * 3 * 10, 0)
