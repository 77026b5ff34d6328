"""The shipped scenes play as they say."""

import numpy as np
import pytest

import rts


def test_classic_has_the_numbers_of_its_rules():
    game = rts.load("classic")
    drone, base = game.prefabs["drone"], game.prefabs["base"]
    assert (drone.health.max, drone.cost.credits) == (100, 25)
    assert (drone.attack.damage, drone.attack.cooldown, drone.attack.scan) == (1, 0.25, 1)
    assert (base.health.max, base.cost.credits, base.income.rate) == (500, 200, 1)
    for me in map(game.view, game.players):
        assert (me.credits, me.units.prefab.tolist()) == (500, ["drone"])
    mind = game.world.commanders["red"]
    assert [behaviour.confusion for behaviour in mind.behaviours] == [0.3] * 4
    assert game.world.scene.players[1].commander.think_every == 1


def test_the_classic_commander_weighs_by_its_rules_at_every_think():
    game = rts.load("classic", 1, autoplay=True)
    me, strikes = game.view("red"), 0
    while game.time < 400 and not game.outcome:
        drones, bases, credits = len(me.units.of_type("drone")), me.count("base"), me.credits
        game.run(1)
        assert game.weights("red") == {
            "DoNothing": 0.5,
            "BuildBase": credits >= 200 and drones >= 5 * bases,
            "TrainDrone": credits >= 25 and drones < 5 * bases,
            "Strike": drones >= 10 * (strikes + 1),
        }
        strikes = game.snapshot()["commanders"]["red"]["Strike"]["strikes"]
    assert strikes >= 1 and set(game.units.prefab) == {"drone", "base"}


def test_a_classic_strike_sends_half_at_most_every_five_seconds_as_its_threshold_rises():
    game = rts.load("classic", overrides={"opening.credits": 0, "opening.units.drone": 35})
    me, times = game.view("red"), []
    for second in range(25):
        me.units.stop()
        game.run(1)
        if sent := me.units.doing("attack_move"):
            times.append(second)
            assert len(sent) == 17 and np.allclose(sent.destination.mean(axis=0), game.view("blue").start, atol=3)
    assert times == [0, 5, 10]


def test_classic_beats_a_player_who_does_nothing():
    game = rts.load("classic")
    game.run(600)
    assert game.winner == "red"


@pytest.mark.slow
@pytest.mark.parametrize(
    "ground", [{"file": "crossing"}, {"file": "highlands"}, {"file": "quadrant"}, {"generate": {}}]
)
def test_a_skirmish_is_won_by_a_commander_that_spends_expands_and_mixes_its_army(ground):
    game = rts.load("skirmish", 1, {"map": ground}, autoplay=True)
    game.run(200)
    for me in map(game.view, game.players):
        assert me.credits < 600 and len(me.workers.idle) <= 2 and len(me.workers) >= 12 and len(me.army) >= 8
    fielded = {name: set() for name in game.players}
    while not game.outcome and game.time < 3600:
        game.run(20)
        for name, prefabs in fielded.items():
            prefabs.update(game.view(name).army.prefab)
    assert game.time > 300 and game.view(game.winner).count("base") >= 2 and len(fielded[game.winner]) >= 5


def test_eight_commanders_in_teams_all_build_up():
    seats = {f"p{seat}": {"commander": "normal", "team": f"t{seat // 2}"} for seat in range(8)}
    game = rts.load("skirmish", 0, {"map.generate": {}, "players": seats})
    game.run(150)
    for me in map(game.view, game.players):
        assert me.count("barracks") and me.army and me.allies and len(me.enemy_starts) == 6


def test_both_sides_of_the_battle_advance_and_one_wins():
    game = rts.load("battle", autoplay=True)
    armies = [game.view(player).army for player in game.players]
    before = [army.center[0] for army in armies]
    game.run(3)
    assert min(map(len, armies)) > 2000 and armies[0].center[0] > before[0] + 4 and armies[1].center[0] < before[1] - 4
    game.run(400)
    assert game.outcome == "victory"


def test_the_seed_decides_who_has_which_start():
    starts = [rts.load("skirmish", seed).view("blue").start for seed in range(40)]
    assert 12 <= starts.count(starts[0]) <= 28 and len(set(starts)) == 2
    assert len({rts.load("skirmish", seed, {"opening.shuffle": False}).view("blue").start for seed in range(6)}) == 1
