"""Places, routes, the memory of enemies, and predictions."""

import itertools

import numpy as np
import pytest
from worlds import match, walled

import rts


def test_the_gaps_in_a_wall_are_the_chokes_nearest_first():
    rows = walled(60, 40, (28, 0, 32, 6), (28, 9, 32, 28), (28, 34, 32, 40))
    me = match("[players.blue]\nstart = [5, 35]", rows=rows).view("blue")
    assert [(round(choke[1] * 2) / 2, choke.width) for choke in me.chokes] == [(31, 6), (7.5, 3)]
    assert all(28 <= x <= 32 for x, _ in me.chokes)
    assert match().view("blue").chokes == []


def test_a_ramp_has_a_top_and_a_bottom():
    heights = ["2" * 18 + ("111" if 10 <= y < 16 else "222") + "0" * 19 for y in range(40)]
    (ramp,) = match(heights=heights).view("blue").ramps
    assert ramp.top[0] < 18 <= ramp[0] <= 21 < ramp.bottom[0] and 10 < ramp[1] < 16


@pytest.mark.parametrize("overrides", [{}, {"map.generate": {}}])
def test_a_base_fits_at_each_free_expansion_and_then_has_it(overrides):
    game = rts.load("skirmish", 3, overrides)
    me = game.view("blue")
    sites = me.expansions
    assert sum(site.fields for site in sites) == len(me.fields)
    assert [site.owner for site in sites] == ["blue", *[""] * (len(sites) - 1)]
    assert all(me.can_place("base", site) for site in sites[1:])
    refused = me.build("factory")
    assert not refused and refused.site is None and not refused.builder
    game.add_credits("blue", 1000)
    built = me.build("base", at=sites[1])
    assert built.site == sites[1].position and built.builder.order.tolist() == ["build"]
    assert me.expansions[1].owner == "blue"


def length(route):
    return np.linalg.norm(np.diff(route, axis=0), axis=1).sum()


@pytest.mark.parametrize("flying", [False, True])
def test_a_safe_route_keeps_out_of_range(flying):
    game = match(rows=walled(60, 50, (28, 8, 32, 42)))
    game.spawn("turret", at=(25, 13 if flying else 4), player="red")
    me = game.view("blue")
    ends = (5.5, 15.5), (55.5, 15.5)
    short, safe = (me.route(*ends, avoid_threat=avoids, flying=flying) for avoids in (False, True))
    assert length(short) == pytest.approx(50 if flying else me.path_length(*ends), rel=0.01)
    for route, is_safe in ((short, False), (safe, True)):
        points = np.concatenate([np.linspace(a, b, 50) for a, b in itertools.pairwise(route)])
        assert (route[[0, -1]] == ends).all()
        assert flying or me.terrain[points[:, 1].astype(int), points[:, 0].astype(int)].all()
        assert (me.enemies.attack_range[0] < np.linalg.norm(points - me.enemies.center, axis=1).min()) == is_safe


def test_there_is_no_route_through_a_wall():
    assert not len(match(rows=walled(20, 20, (9, 0, 11, 20))).view("blue").route((2, 2), (18, 2)))


def test_an_enemy_is_remembered_where_it_was_last_seen_until_it_is_seen_to_die():
    game = match(fog=True, size=(64, 20))
    me = game.view("blue")
    game.spawn("walker", at=(5, 10), player="blue")
    runner = game.spawn("walker", at=(10, 10), player="red")
    victim = game.spawn("walker", at=(5, 14), player="red")
    runner.move((60, 10))
    game.run(1)
    assert me.last_seen.in_sight.all() and me.enemies.velocity == pytest.approx(np.array([[3, 0], [0, 0]]), abs=0.1)
    victim.kill()
    game.run(9)
    handle = runner.handle
    runner.kill()
    seen = me.last_seen
    assert (seen.handle, seen.prefab, seen.owner, seen.in_sight) == (handle, "walker", "red", False)
    assert 13 < seen.position[0, 0] < 16 and seen.velocity[0] == pytest.approx((3, 0), abs=0.1)
    assert seen.age[0] == pytest.approx(10 - (seen.position[0, 0] - 10) / 3, abs=0.2)


def test_a_sighting_has_a_prefab_and_an_owner():
    game = match()
    game.spawn("rifle", at=(5, 5), player="blue")
    game.spawn("rifle", at=(35, 35), player="blue")
    game.spawn("dummy", at=(8, 5), player="red")
    game.run(0.5)
    seen = game.view("blue").units.nearest_enemy
    assert (seen.prefab.tolist(), seen.owner.tolist()) == (["dummy", ""], ["red", ""])


VARIANTS = """
[prefabs]
long = { extends = "rifle", attack.range = 8 }
armoured = { extends = "rifle", health.armour = 6 }
splashing = { extends = "rifle", attack.splash = 1 }
regrowing = { extends = "rifle", health.regen = 8 }
cloaked = { extends = "rifle", cloak = {} }
casting = { extends = "rifle", caster = { abilities = ["zap"] } }
shielded = { extends = "rifle", shield = { max = 40 } }
eye = { extends = "walker", detector = {} }
grounded = { extends = "rifle", attack.targets = "ground" }
[abilities.zap]
target = "unit"
range = 6
cooldown = 4
effects = [{ damage = 60 }]
"""


@pytest.fixture(scope="module")
def me():
    return match(VARIANTS).view("blue")


@pytest.mark.parametrize("better", ["long", "armoured", "splashing", "regrowing", "cloaked", "casting", "shielded"])
def test_each_advantage_tips_an_even_fight(me, better):
    chance = me.predict({better: 10}, {"rifle": 10}).win
    assert chance > 0.6 and me.predict({"rifle": 10}, {better: 10}).win == pytest.approx(1 - chance)


def test_even_empty_and_hopeless_fights(me):
    assert me.predict({"rifle": 9}, {"rifle": 9}).win == pytest.approx(0.5)
    assert [me.predict(a, b).win for a, b in (({"rifle": 1}, []), ([], {"rifle": 1}), ([], {}))] == [1, 0, 0.5]
    assert me.predict({"gunship": 3}, {"grounded": 5}).win > 0.9
    assert me.predict({"rifle": 10, "medic": 3}, {"rifle": 10}).win > 0.6
    assert me.predict({"rifle": 14, "eye": 1}, {"cloaked": 8}).win > 0.9
    with pytest.raises(ValueError, match="rifel"):
        me.predict({"rifel": 1}, {})


def test_a_force_is_the_same_however_it_is_named():
    game = match(VARIANTS)
    game.spawn("rifle", 5, at=(5, 5), player="blue")
    game.spawn("long", 4, at=(25, 5), player="red")
    me = game.view("blue")
    forms = me.enemies, me.last_seen, {"long": 4}, [me.enemies, me.last_seen], me.units.enemies_within(40)
    assert [me.predict(me.units, form).win for form in forms] == pytest.approx(
        [me.predict({"rifle": 5}, forms[2]).win] * 5
    )
