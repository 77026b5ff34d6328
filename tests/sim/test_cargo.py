"""Transports and garrisons."""

import numpy as np
import pytest
from worlds import check_invariants, match, run_until, walled

import rts

UNITS = """
[prefabs.trooper]
extends = "rifle"
cost = { supply = 1 }

[prefabs.heavy]
extends = "rifle"
cost = { supply = 3 }

[prefabs.truck]
extends = "walker"
cargo = { room = 4 }

[prefabs.ferry]
extends = "truck"
body = { flying = true }

[prefabs.post]
body = { radius = 1 }
building = {}
health = { max = 300 }
vision = { range = 12 }
cargo = { room = 4, takes = ["trooper"], fires = true, extra_range = 2 }
cost = { credits = 10, sell = 1 }

[prefabs.wall]
extends = "dummy"
health = { max = 10000 }

[prefabs.gun]
extends = "rifle"
morph = { free = ["dug_in"], time = 1 }

[prefabs.dug_in]
extends = "gun"
navigation = false
morph = { free = ["gun"], time = 1 }
"""


def loaded(carrier="ferry", count=3, **scene):
    game = match(UNITS, **scene)
    hold = game.spawn(carrier, at=(10, 10), player="blue")
    troops = game.spawn("trooper", count, at=(6, 10), player="blue")
    assert troops.board(hold)
    run_until(game, lambda: not troops, 4)
    return game, hold, troops


def test_passengers_cross_a_wall_and_come_out_as_they_went_in():
    game = match(UNITS, rows=walled(40, 20, (18, 0, 22, 20)), fog=True)
    me = game.view("blue")
    game.spawn("ferry", at=(10, 10), player="blue")
    game.spawn("trooper", 3, at=(5, 10), player="blue")[:1].damage(30)
    ferry, troops = me.units.of_type("ferry"), me.units.of_type("trooper")
    handles = troops.handle.tolist()
    assert troops.board(ferry) and (troops.order == "board").all()
    run_until(game, lambda: not troops, 4)
    assert len(ferry.passengers) == len(handles)
    assert sorted(ferry.passengers.handle) == sorted(handles) and ferry.cargo_used[0] == 3
    assert me.supply_used == 3 and me.count("trooper") == 3
    assert ferry.unload((30, 10))
    run_until(game, lambda: len(troops) == 3, 10)
    assert troops.handle.tolist() == handles and troops.health.tolist() == [70, 100, 100]
    assert (troops.distance_to((30, 10)) < 3).all() and me.supply_used == 3
    check_invariants(game)


def test_refusals_say_why():
    game, ferry, _ = loaded()
    post = game.spawn("post", at=(20, 20), player="blue")
    heavy = game.spawn("heavy", at=(8, 8), player="blue")
    stranger = game.spawn("trooper", at=(30, 30), player="red")
    assert heavy.board(ferry).reason == "Ferry is full"
    assert heavy.board(post).reason == ferry.board(post).reason == "It cannot board Post"
    assert stranger.board(ferry).reason == "Units can board only their own player's carriers"
    assert heavy.board(stranger).reason == "That cannot carry anything"
    assert post.unload().reason == "Nobody is aboard"
    assert heavy.unload().reason == "None of those units can carry anything"
    assert ferry.unload(only=int(heavy.handle[0])).reason == "That passenger is not aboard"
    with pytest.raises(PermissionError):
        _ = game.view("red").enemies.passengers


def test_carriers_fill_in_turn_and_those_on_their_way_keep_their_seats():
    game = match(UNITS)
    trucks = game.spawn("truck", 2, at=(20, 10), player="blue")
    troops = game.spawn("trooper", 9, at=(6, 10), player="blue")
    assert troops.board(trucks)
    assert troops.idle.board(trucks).reason == "Truck is full"
    run_until(game, lambda: len(troops) == 1, 10)
    assert trucks.cargo_used.tolist() == [4, 4]
    first = trucks.passengers.handle[0]
    assert trucks.unload(only=first)
    game.run(0.5)
    assert len(troops) == 2 and first in troops.handle


def test_a_flyer_fetches_those_who_cannot_reach_it_and_does_not_unload_over_rock():
    game = match(UNITS, rows=walled(40, 20, (14, 0, 30, 20)))
    ferry = game.spawn("ferry", at=(22, 10), player="blue")
    trooper = game.spawn("trooper", at=(6, 10), player="blue")
    trooper.board(ferry)
    run_until(game, lambda: not trooper, 12)
    ferry.unload((22, 10))
    run_until(game, lambda: any(game.events.of_kind("refused")), 8)
    assert next(game.events.of_kind("refused")).reason == "There is no ground to unload on"
    assert ferry.cargo_used[0] == 1 and ferry.order[0] == "idle"


@pytest.mark.parametrize("waits_at", [(10, 3), (22, 10)], ids=["on open ground", "over rock"])
def test_a_queued_drop_waits_for_those_who_are_boarding(waits_at):
    game = match(UNITS, rows=walled(40, 20, (14, 0, 30, 20)))
    ferry = game.spawn("ferry", at=waits_at, player="blue")
    troops = game.spawn("trooper", 3, at=(6, 10), player="blue")
    assert troops.board(ferry) and ferry.unload((35, 10), queue=True)
    assert ferry.order[0] == "load"
    run_until(game, lambda: len(troops.within((35, 10), 3)) == 3, 30)
    assert ferry.order[0] == "idle"


def test_passengers_die_with_a_flyer_and_its_killer_has_the_credit():
    game, ferry, _ = loaded()
    ferry.damage(95)
    rifle = game.spawn("rifle", at=(14, 10), player="red")
    run_until(game, lambda: not ferry, 2)
    assert len(game.units) == 1 and rifle.kills[0] == 4 and not game.world.off_map.size
    assert game.view("blue").supply_used == 0


@pytest.mark.parametrize(
    ("carrier", "end"),
    [("truck", "kill"), ("post", "kill"), ("post", "sell"), ("ferry", "remove")],
)
def test_otherwise_they_get_out(carrier, end):
    game, hold, troops = loaded(carrier)
    getattr(hold, end)()
    assert len(troops) == 3 and (troops.health == 100).all()
    check_invariants(game)


def test_they_change_hands_with_their_carrier_and_leave_one_that_has_lost_its_room():
    game, truck, troops = loaded("truck")
    truck.give_to("red")
    assert (game.view("blue").supply_used, game.view("red").supply_used) == (0, 3)
    truck.morph("walker")
    game.run(0.5)
    assert troops.owner.tolist() == ["red"] * 3


def test_a_garrison_fires_its_passengers_weapons_at_their_rate_and_further():
    game, post, troops = loaded("post", 2)
    too_far = game.spawn("wall", at=(10, 11 + 7 + 0.4 + 0.1), player="red")
    target = game.spawn("wall", at=(11 + 7 + 0.4, 10), player="red")
    game.run(10)
    assert 10000 - target.health[0] == 2 * 10 * 10 / 0.5 and too_far.health[0] == 10000
    assert post.unload((4, 4))
    game.run(4)
    assert (troops.distance_to((4, 4)) < 2.5).all()


def test_a_move_packs_a_deployed_gun_and_calls_off_a_deployment():
    game = match(UNITS)
    gun = game.spawn("dug_in", at=(5, 5), player="blue")
    gun.move((15, 5))
    game.run(0.9)
    assert gun.prefab[0] == "dug_in" and gun.position.tolist() == [[5, 5]]
    game.run(1)
    assert gun.prefab[0] == "gun" and gun.position[0, 0] > 7
    gun.upgrade("dug_in")
    gun.move((5, 5))
    game.run(2)
    assert gun.prefab[0] == "gun" and gun.distance_to((5, 5))[0] < 0.5


def test_an_attack_move_leaves_a_deployed_gun_that_is_firing():
    game = match(UNITS)
    guns = game.spawn("dug_in", at=(5, 5), player="blue") | game.spawn("dug_in", at=(5, 30), player="blue")
    game.spawn("wall", at=(9, 5), player="red")
    game.run(0.5)
    guns.attack_move((30, 20))
    assert guns.morphing.tolist() == [False, True]


def test_a_save_at_any_moment_of_a_drop_and_a_morph_plays_on_exactly(tmp_path):
    game = match(UNITS, fog=True)
    ferry = game.spawn("ferry", at=(10, 10), player="blue")
    game.spawn("trooper", 2, at=(7, 10), player="blue").board(ferry)
    game.spawn("trooper", 2, at=(20, 16), player="red").board(game.spawn("post", at=(22, 16), player="red"))
    game.spawn("gun", at=(5, 30), player="blue").upgrade("dug_in")
    twins = []
    for step in range(8):
        if step == 3:
            for each in (game, *twins):
                each.view("blue").units.unload((16, 12))
        game.save(tmp_path / "a.save")
        twins += [rts.load(tmp_path / "a.save") if step % 2 else game.fork()]
        for each in (game, *twins):
            each.run(ticks=13)
    assert len(game.units.of_type("trooper")) and np.any(game.units.health < game.units.max_health)
    assert {twin.digest() for twin in twins} == {game.digest()}
