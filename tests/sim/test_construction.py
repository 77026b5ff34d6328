import numpy as np
import pytest
from economies import economy
from scipy import ndimage
from worlds import run_until, walled


def with_peon(credits=100, at=(10, 10), **scene):
    game, me = economy(credits, **scene)
    return game, me, game.spawn("peon", at=at, player="blue")


@pytest.mark.parametrize("hands", [1, 2])
def test_a_building_takes_its_time_shared_among_its_workers(hands):
    game, me, _ = with_peon()
    helper = game.spawn("peon", at=(13.5, 10), player="blue")
    assert me.build("farm", at=(12, 10))
    run_until(game, lambda: me.buildings, 1)
    assert (me.credits, me.supply_cap, me.buildings.health[0]) == (0, 0, 20)
    if hands == 2:
        assert (me.workers.idle | helper).repair(me.buildings)
    assert run_until(game, lambda: me.buildings.finished, 11) == 10 / hands
    assert [event.prefab[0] for event in game.events.of_kind("finished")] == ["farm"]
    assert (me.credits, me.supply_cap, me.buildings.health[0]) == (0, 2, 200)
    run_until(game, lambda: len(me.workers.idle) == 2, 1)


def test_a_foundation_waits_for_a_worker_and_keeps_its_damage():
    game, me, peon = with_peon()
    me.build("farm", at=(12, 10))
    game.run(seconds=5)
    peon.stop()
    game.units.of_type("farm").damage(30)
    game.run(seconds=20)
    assert me.buildings.unfinished
    peon.repair(me.buildings)
    run_until(game, lambda: me.buildings.finished, 7)
    assert me.buildings.health[0] == pytest.approx(200 - 2 * 30)


@pytest.mark.parametrize("mishap", ["stop", "kill", "give_to", "cancel"])
def test_the_price_comes_back_once_if_the_building_is_given_up(mishap):
    game, me, peon = with_peon()
    assert me.build("farm", at=(20, 10))
    if mishap == "cancel":
        game.run(seconds=6)
        foundation = me.buildings
        assert foundation.cancel() and not foundation.cancel()
    else:
        getattr(peon, mishap)(*["red"] * (mishap == "give_to"))
    assert me.credits == 100
    game.run(seconds=15)
    assert (me.credits, me.count("farm"), game.view("red").count("farm")) == (100, 0, 0)


@pytest.mark.parametrize(("credits", "health", "left"), [(100, 200, 100 - 12.5), (5, 140, 0)])
def test_repair_costs_a_quarter_of_the_price_of_what_it_mends(credits, health, left):
    game, me, peon = with_peon(credits)
    farm = game.spawn("farm", at=(12, 10), player="blue")
    farm.damage(100)
    game.run(seconds=3)  # until it is no longer under fire
    assert peon.repair(farm)
    game.run(seconds=8)
    assert (farm.health[0], me.credits) == pytest.approx((health, left))
    assert not peon.repair(game.spawn("farm", at=(20, 10), player="red"))


@pytest.mark.parametrize(
    ("prefab", "at", "reason"),
    [
        ("farm", (20, 5), "The ground is blocked there"),
        ("farm", (11, 21), "Something is in the way"),
        ("farm", (21, 11), "It would block the way"),
        ("farm", (5, 5), "Something is in the way"),
        ("hall", (10, 25), "That is too near a field"),
        ("knight", (5, 30), "Knight is not a building"),
        ("turret", (5, 30), "No worker can build Turret"),
    ],
)
def test_a_bad_placement_is_refused_with_its_reason_and_costs_nothing(prefab, at, reason):
    game, me, _ = with_peon(200, rows=walled(40, 40, (20, 0, 22, 10), (20, 12, 22, 40)))
    game.spawn("ore", at=(10, 20))
    assert me.build("farm", at=(5, 5))
    assert me.can_build(prefab, at=at).reason == me.build(prefab, at=at).reason == reason
    assert me.credits == 100


@pytest.mark.parametrize("obstacle", ["farm", "hall", "dummy"])
def test_a_hidden_obstruction_fails_on_arrival_with_a_refund(obstacle):
    game, me, peon = with_peon(fog=True)
    game.spawn(obstacle, at=(30, 10), player="red")
    assert me.build("farm", at=(30, 10))
    waited = run_until(game, lambda: list(me.events.of_kind("refused")), 10)
    game.run(seconds=0.5)
    assert waited > 17 / 3
    assert me.credits == 100 and peon.idle and not me.buildings


def test_two_players_who_reach_one_site_together_draw_lots():
    winners = []
    for seed in range(16):
        game, me, _ = with_peon(at=(15, 20), seed=seed)
        game.spawn("peon", at=(25, 20), player="red")
        assert me.build("farm", at=(20, 20)) and game.view("red").build("farm", at=(20, 20))
        game.run(seconds=3)
        (winner,) = game.units.of_type("farm").owner
        assert [game.view(player).credits for player in game.players] == [100 * (p != winner) for p in game.players]
        winners.append(winner)
    assert 3 <= winners.count("blue") <= 13


@pytest.mark.parametrize("by_script", [False, True])
def test_units_under_a_new_building_end_on_open_connected_ground(by_script):
    game, me, _ = with_peon(rows=walled(40, 40, (0, 22, 40, 23)))
    crowd = game.spawn("walker", 12, at=(20, 20), player="blue") | game.spawn("ogre", at=(20, 20), player="blue")
    crowd.hold()
    if by_script:
        crowd |= game.spawn("dummy", at=(20, 21), player="red")
        game.spawn("hall", at=(20, 20), player="blue")
    else:
        assert me.build("hall", at=(20, 20))
    run_until(game, lambda: me.buildings, 6)
    assert (np.abs(crowd.position - 20).max(axis=1) >= 2).all() and (crowd.position[:, 1] < 22).all()
    crowd.owned_by("blue").move((5, 5))
    game.run(seconds=15)
    assert crowd.owned_by("blue").distance_to((5, 5)).max() < 6


@pytest.mark.parametrize(("prefab", "mouth"), [("walker", 2), ("ogre", 2), ("ogre", 3)])
def test_a_building_across_the_mouth_of_a_unit_s_pocket_is_refused(prefab, mouth):
    game, me, _ = with_peon(rows=walled(40, 20, (20, 0, 22, 8), (20, 8 + mouth, 22, 20)))
    game.spawn(prefab, at=(30, 10), player="blue")
    assert me.build("farm", at=(21, 9)).reason == "It would block the way"


def test_a_unit_that_a_scripted_building_leaves_no_ground_for_is_crushed():
    game, _ = economy(size=(5, 5))
    ogre, walker = (game.spawn(prefab, at=(2, 2), player="blue") for prefab in ("ogre", "walker"))
    game.spawn("hall", at=(2, 2), player="blue")
    assert walker and not ogre


def test_a_building_larger_than_the_map_is_refused():
    game, _ = economy(size=(3, 9))
    with pytest.raises(ValueError, match="too small"):
        game.spawn("hall", at=(2, 2), player="blue")


@pytest.mark.parametrize(("recruit", "side"), [("walker", 19), ("ogre", 23)])
def test_every_one_of_twenty_factories_on_a_cramped_map_has_a_way_out(recruit, side):
    forge = f"""
        [prefabs.forge]
        extends = "works"
        production = {{ trains = ["{recruit}"] }}
        [prefabs.mason]
        extends = "peon"
        worker = {{ builds = ["forge"] }}
    """
    game, me = economy(10000, forge, rows=walled(side, side, (8, 0, 9, 5), (0, 12, 4, 13)))
    mason = game.spawn("mason", at=(9, 9), player="blue")
    for _ in range(60):
        if len(me.buildings) < 20 and me.build("forge", near=(9, 9)):
            run_until(game, lambda: mason.idle, 30)
    assert len(me.buildings.finished) == 20
    is_open = me.terrain.copy()
    for x, y in me.buildings.position.astype(int):
        is_open[y - 1 : y + 2, x - 1 : x + 2] = False
    assert ndimage.label(is_open)[1] == 1
    for factory in me.buildings:
        assert me.train(recruit, at=factory)
        game.step()
        assert np.abs(me.army.position - factory.position).max() <= 1.5 + me.army.radius[0] + 0.11
        me.army.move(me.buildings[0])
        run_until(game, lambda: me.army.idle, 30)
        assert me.army.distance_to(me.buildings[0])[0] < 4
        game.units.of_type(recruit).kill()
