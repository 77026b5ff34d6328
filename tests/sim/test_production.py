import numpy as np
import pytest
from economies import economy
from worlds import run_until, walled


def with_hall(credits, **scene):
    game, me = economy(credits, **scene)
    return game, me, game.spawn("hall", at=(10, 10), player="blue")


def test_of_two_orders_for_75_credits_with_100_one_is_refused():
    _, me, _ = with_hall(100)
    first, second = me.train("peon"), me.train("peon")
    assert first and not second
    assert "Not enough credits" in second.reason
    assert me.credits == 25


def test_a_queue_trains_one_at_a_time_and_carries_the_remainder():
    game, me, _ = with_hall(1000)
    game.spawn("farm", at=(30, 30), player="blue")
    answers = [me.train("knight") for _ in range(9)]
    assert [answer.reason for answer in answers] == [""] * 8 + ["The queue is full"]
    done = []
    for _ in range(60):
        game.step()
        done += [game.tick for _ in game.events.of_kind("finished")]
    assert done == [-(-66 * number // 10) for number in range(1, 9)]  # 6.6 ticks each
    assert me.credits == 920


def test_cancelling_gives_back_the_price_and_the_supply_and_starts_the_next_item():
    game, me, hall = with_hall(200)
    assert me.research("steel") and me.train("peon") and me.train("peon")
    game.run(seconds=2.5)
    assert hall.cancel() and hall.cancel(0) and not hall.cancel(1)
    assert (me.credits, me.supply_used, me.count("steel")) == (125, 1, 0)
    assert run_until(game, lambda: me.workers, 5) == 2


@pytest.mark.parametrize("lose", [lambda hall: hall.kill(), lambda hall: hall.give_to("red")])
def test_a_lost_building_refunds_its_queue(lose):
    game, me, hall = with_hall(200)
    assert me.train("peon") and me.research("steel")
    lose(hall)
    game.run(seconds=6)
    assert (me.credits, game.view("red").credits) == (200, 200)
    assert not game.units.of_type("peon")


def test_supply_is_taken_from_the_order_until_death():
    game, me, _ = with_hall(1000, top="supply_limit = 21")
    peons = game.spawn("peon", 19, at=(20, 20), player="blue")
    assert me.train("peon")
    assert me.train("peon").reason == "Not enough supply"
    game.spawn("farm", at=(30, 30), player="blue")
    assert me.train("peon")
    assert me.train("peon").reason == "Supply is at its limit"
    peons[0].kill()
    assert (me.supply_used, me.supply_cap) == (20, 21)


def test_a_prerequisite_has_to_be_finished_standing_and_one_s_own():
    game, me, _ = with_hall(1000)
    game.spawn("farm", at=(30, 30), player="red")
    game.spawn("peon", at=(20, 20), player="blue")
    assert me.build("farm", at=(22, 20))
    game.run(seconds=9)
    assert me.train("knight").reason == "Knight requires Farm"
    assert me.build("mill").reason == "Mill requires Steel"
    game.run(seconds=2)
    assert me.train("knight")
    game.units.owned_by("blue").of_type("farm").kill()
    assert not me.train("knight")


def test_research_changes_its_owner_s_units_of_that_class_both_old_and_new():
    game, me, _ = with_hall(1000)
    old, common = (game.spawn(prefab, at=(20, 5), player="blue") for prefab in ("knight", "sword"))
    foreign = game.spawn("knight", at=(35, 35), player="red")
    old.damage(40)
    assert me.research("steel")
    assert "under way" in me.research("steel").reason
    assert run_until(game, lambda: old.attack_damage[0] != 10, 5) == 3
    everyone = old | common | foreign | game.spawn("knight", at=(5, 20), player="blue")
    assert everyone.attack_damage.tolist() == [18, 10, 10, 18]
    assert everyone.health.tolist() == [120, 100, 100, 200]
    assert "already researched" in me.research("steel").reason
    old.give_to("red")
    assert (old.attack_damage[0], old.health[0]) == (10, 60)


@pytest.mark.parametrize("parked", ["stop", "hold"])
@pytest.mark.parametrize("rally", [(20, 10), (13, 10), (10, 10)])
def test_units_leave_the_exit_and_gather_near_a_rally_point_that_one_is_parked_on(parked, rally):
    game, me, hall = with_hall(1000)
    game.spawn("farm", at=(30, 30), player="blue")
    getattr(game.spawn("walker", at=rally, player="blue"), parked)()
    hall.rally(rally)
    for _ in range(10):
        assert me.train("knight")
        game.run(seconds=0.4)
    game.run(seconds=10)
    knights = me.units.of_type("knight")
    assert len(knights.idle) == 10
    assert knights.distance_to(rally).max() < (3.5 + 2 * (rally == (10, 10)))  # the hall is 2 from its middle


def test_a_worker_rallied_to_a_field_gathers():
    game, me, hall = with_hall(75)
    hall.rally(game.spawn("ore", at=(17, 10)))
    me.train("peon")
    run_until(game, lambda: me.credits == 10, 15)


def test_a_unit_too_wide_for_the_exit_appears_on_the_nearest_ground_and_not_at_the_rally_point():
    den = "[prefabs.den]\nextends = 'farm'\nproduction = { trains = ['ogre'] }"
    game, me = economy(extra=den, rows=walled(40, 20, (0, 0, 8, 20)))
    game.spawn("den", at=(5, 10), player="blue").rally((35, 10))
    me.train("ogre")
    game.step()
    assert np.abs(me.army.position[0] - (9, 10)).max() <= 1


def test_earned_counts_rewards_and_neither_fines_nor_refunds():
    game, me = economy(100)
    hall = game.spawn("hall", at=(10, 10), player="blue")
    assert me.train("peon") and hall.cancel()
    game.add_credits("blue", -30)
    game.add_credits("blue", 12)
    assert (me.credits, game.world.players.earned[0]) == (82, 112)
