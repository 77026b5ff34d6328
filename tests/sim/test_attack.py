import math

import numpy as np
import pytest
from worlds import match, run_until

TARGETS = """
[prefabs.post]
body = { radius = 0.5 }
health = { max = 10000 }

[prefabs.plate]
extends = "post"
body = { classes = ["armoured"] }

[prefabs.kite]
extends = "post"
body = { flying = true }

[prefabs.hut]
extends = "post"
body = { radius = 2 }
building = {}

[prefabs.threat]
extends = "post"
attack = { range = 0.1, damage = 1 }
"""


def armed(weapon="", extra="", *, body="body = { radius = 0.5 }", **scene):
    """A gun at (10, 10), which has range 5, damage 10 and cooldown 1 unless `weapon` says otherwise."""
    plain = f"[prefabs.plain]\n{body}\nhealth = {{ max = 100 }}\nattack = {{ range = 5, damage = 10, cooldown = 1 }}"
    game = match(f"{TARGETS}{plain}\n[prefabs.gun]\nextends = 'plain'\nattack = {{ {weapon} }}\n{extra}", **scene)
    return game, game.spawn("gun", at=(10, 10), player="blue")


def red(game, prefab, x, y=10):
    return game.spawn(prefab, at=(x, y), player="red")


def lost(units):
    return (units.max_health - units.health).tolist()


def ticks_of(game, kind, ticks):
    found = []
    for _ in range(ticks):
        game.step()
        found += [event.tick for event in game.events.of_kind(kind)]
    return found


@pytest.mark.parametrize("cooldown", [0.01, 0.05, 0.07, 0.25, 0.61, 1.33])
def test_a_cooldown_keeps_time_in_the_long_run(cooldown):
    game, _ = armed(f"cooldown = {cooldown}, damage = 1")
    post = red(game, "post", 13)
    game.run(ticks=401)
    assert lost(post) == [1 + 2000 // round(cooldown * 100)]


@pytest.mark.parametrize(("scan", "first"), [(0.05, 1), (0.25, 5), (1, 20), (0.33, 7)])
def test_a_ready_weapon_fires_on_the_tick_of_the_scan_that_finds_a_target(scan, first):
    game, _ = armed(f"scan = {scan}")
    game.step()
    red(game, "post", 13)
    assert ticks_of(game, "damaged", 45)[:2] == [first, first + 20]


@pytest.mark.parametrize("fog", [False, True])
@pytest.mark.parametrize("prefab", ["post", "threat"])
@pytest.mark.parametrize("way", [(1, 0), (0, -1), (0.6, 0.8), (-0.8, 0.6), (0.28, 0.96)])
@pytest.mark.parametrize(("gap", "damage"), [(5, 10), (5.01, 0)])
def test_range_is_the_gap_between_bodies_with_the_boundary_included(fog, prefab, way, gap, damage):
    game, _ = armed(fog=fog)
    target = red(game, prefab, *(10 + np.multiply(way, gap + 1)))
    game.step()
    assert lost(target) == [damage]


@pytest.mark.parametrize(("gap", "damage"), [(5, 10), (5.01, 0)])
@pytest.mark.parametrize("prefab", ["post", "threat"])
def test_a_building_shoots_from_its_corner(prefab, gap, damage):
    game, _ = armed(body="body = { radius = 2 }\nbuilding = {}", fog=True)
    target = red(game, prefab, *np.add((12, 12), np.multiply((0.6, 0.8), gap + 0.5)))
    game.step()
    assert lost(target) == [damage]


@pytest.mark.parametrize(("reach", "damage"), [(4.5, 10), (4.49, 0)])
def test_a_building_is_hit_at_its_corner(reach, damage):
    game, _ = armed(f"range = {reach}", fog=True)
    hut = red(game, "hut", 15, 16)  # its corner is at (13, 14)
    game.step()
    assert lost(hut) == [damage]


def test_the_damage_stops_when_the_target_walks_out_of_range():
    game, _ = armed("cooldown = 0.05, damage = 1, scan = 10")
    walker = red(game, "walker", 13)
    walker.move((30, 10))
    game.run(seconds=4)
    assert lost(walker) == [1 + (15.9 - 13) // 0.15]


def test_a_gun_cannot_shoot_what_its_team_does_not_see():
    game, _ = armed(extra="vision = { range = 2 }", fog=True)
    post = red(game, "post", 15)
    game.run(seconds=1)
    assert lost(post) == [0]
    game.spawn("walker", at=(15, 15), player="blue")
    game.step()
    assert lost(post) == [10]


def test_a_wind_up_delays_the_first_shot_and_is_part_of_the_cooldown():
    game, _ = armed("windup = 0.3")
    red(game, "post", 13)
    assert ticks_of(game, "damaged", 50) == [6, 26, 46]


def test_a_wind_up_starts_again_when_its_target_is_lost():
    game, _ = armed("windup = 0.4")
    first = red(game, "post", 13)
    game.run(ticks=7)
    first.kill()
    red(game, "post", 13)
    assert ticks_of(game, "damaged", 20) == [10 + 8]


def test_a_missile_takes_its_time_and_lands_after_its_shooter_has_died():
    game, gun = armed("projectile_speed = 5")
    red(game, "post", 14)
    game.step()
    gun.kill()
    assert ticks_of(game, "damaged", 40) == [4 / 5 * 20 - 1]


@pytest.mark.parametrize(("splash", "damage"), [(0, 10), (0.5, 0)])
def test_a_missile_follows_its_target_and_a_shell_can_be_dodged(splash, damage):
    game, _ = armed(f"projectile_speed = 5, cooldown = 9, splash = {splash}")
    walker = red(game, "walker", 14)
    walker.move((14, 16))
    game.run(seconds=3)
    assert lost(walker) == [damage]


def test_a_missile_spares_a_target_that_has_changed_sides():
    game, _ = armed("projectile_speed = 5")
    post = red(game, "post", 14)
    game.step()
    post.give_to("blue")
    game.run(seconds=3)
    assert lost(post) == [0]


@pytest.mark.parametrize("speed", [0, 10])
def test_splash_hits_every_enemy_body_within_its_radius_and_no_friend(speed):
    game, _ = armed(f"splash = 2, projectile_speed = {speed}, targets = 'ground'")
    foes = red(game, "post", 15) | red(game, "post", 17.5) | red(game, "post", 15, 12.51) | red(game, "kite", 16)
    friend = game.spawn("post", at=(15, 9), player="blue")
    game.run(ticks=15)
    assert lost(foes | friend) == [10, 10, 0, 0, 0]


def test_a_weapon_passes_over_what_is_inside_its_minimum_range():
    game, _ = armed("min_range = 2")
    foes = red(game, "threat", 12.99) | red(game, "post", 7)
    game.step()
    assert lost(foes) == [0, 10]


def test_a_unit_told_to_attack_backs_off_to_its_minimum_range():
    game, gun = armed("min_range = 3", "navigation = { speed = 3 }")
    post = red(game, "post", 12)
    gun.attack(post)
    run_until(game, lambda: lost(post) == [10], 2)
    assert gun.distance_to(post)[0] == pytest.approx(4, abs=0.16)


def test_bonuses_by_class_and_by_prefab_multiply():
    game, _ = armed("bonus = { armoured = 2, plate = 1.5 }")
    plate = red(game, "plate", 13)
    game.step()
    assert lost(plate) == [30]


@pytest.mark.parametrize("order", [1, -1])
def test_an_anti_infantry_turret_shoots_the_soldier_and_not_the_tank(order):
    game, _ = armed("bonus = { infantry = 2 }", body="body = { radius = 1 }\nbuilding = {}")
    foes = {prefab: red(game, prefab, x) for prefab, x in [("tank", 5), ("ranger", 15)][::order]}
    game.step()
    assert (lost(foes["tank"]), lost(foes["ranger"])) == ([0], [20])


@pytest.mark.parametrize(("targets", "near", "far"), [("air", "threat", "kite"), ("ground", "kite", "post")])
def test_a_weapon_passes_over_the_layer_that_it_cannot_hit(targets, near, far):
    game, _ = armed(f"targets = '{targets}'")
    foes = red(game, near, 12) | red(game, far, 15)
    game.step()
    assert lost(foes) == [0, 10]


@pytest.mark.parametrize("order", ["none", "attack_move", "attack"])
def test_attackers_turn_from_a_building_to_armed_enemies_unless_it_was_named(order):
    game = match(TARGETS)
    rifles, hut = game.spawn("rifle", 3, at=(10, 10), player="blue"), red(game, "hut", 15)
    if order != "none":
        getattr(rifles, order)(hut)
    game.run(ticks=21)
    assert (rifles.target.handle == hut.handle).all()
    threat = red(game, "threat", 6)
    game.run(ticks=5)
    assert (rifles.target.handle == (hut if order == "attack" else threat).handle).all()


@pytest.mark.parametrize("prey", ["dummy", "sword"])
@pytest.mark.parametrize("marching", [False, True])
@pytest.mark.parametrize("weapon", ["projectile_speed = 6", "projectile_speed = 6, splash = 0.1", "windup = 0.4"])
def test_slow_shots_are_not_wasted_on_the_doomed(prey, marching, weapon):
    game, gun = armed(f"range = 15, damage = 100, cooldown = 3.1, {weapon}", "navigation = { speed = 1 }")
    for y in range(9):
        gun |= game.spawn("gun", at=(9 - y % 3, 9 + y // 3), player="blue")
    foes = game.spawn(prey, 20, at=(18, 10), player="red")
    if marching:
        gun.attack_move((30, 10))
    game.run(seconds=3)
    assert len(foes) == 10
    game.run(seconds=3.2)  # the second volley falls between two scans
    assert not foes


@pytest.mark.parametrize("prefab", ["rifle", "sword", "ranger", "brawler", "tank", "gunship"])
def test_two_equal_units_kill_each_other(prefab):
    game = match()
    for player, x, goal in (("blue", 10, 30), ("red", 30, 10)):
        game.spawn(prefab, at=(x, 20), player=player).attack_move((goal, 20))
    run_until(game, lambda: not game.units, 30)


@pytest.mark.parametrize("prefab", ["rifle", "sword"])
def test_neither_seat_is_favoured_over_many_mirrored_fights(prefab):
    random, leads = np.random.default_rng(1), []
    for _ in range(40):
        game, points = match(), random.uniform((12, 16), (16, 24), (8, 2))
        for player, side in (("blue", points), ("red", 40 - points)):
            for point in side:
                game.spawn(prefab, at=point, player=player)
            game.view(player).units.attack_move((20, 20))
        game.run(seconds=20)
        leads.append(np.sign(game.view("blue").units.health.sum() - game.view("red").units.health.sum()))
    assert abs(sum(leads)) <= 2.5 * math.sqrt(np.count_nonzero(leads))


@pytest.mark.parametrize("speed", [0, 4])
def test_focused_fire_does_not_waste_a_volley_on_one_weak_target(speed):
    game = match(
        f"""
        [prefabs.gun]
        extends = "walker"
        attack = {{ range = 12, damage = 100, cooldown = 30, projectile_speed = {speed} }}
        brain = {{ behaviours = ["engage", "focus_fire"] }}
        [prefabs.pest]
        extends = "dummy"
        attack = {{ range = 1, damage = 1 }}
        """
    )
    game.spawn("gun", 10, at=(10, 20), player="blue")
    pests = game.spawn("pest", 10, at=(18, 20), player="red")
    game.run(5)
    assert len(pests) <= 2


@pytest.mark.parametrize("index", ["kdtree", "grid"])
@pytest.mark.parametrize(("prefab", "stance"), [("rifle", "aggressive"), ("rifle", "passive"), ("walker", "passive")])
def test_the_nearest_enemy_is_the_nearest_centre_of_those_whose_edges_are_in_sight(index, prefab, stance):
    """Among giants, the nearest centre of all is often that of a small body which is just out of sight."""
    giant = '[prefabs.giant]\nextends = "dummy"\nbody = { radius = 3 }'
    game, random = match(giant, size=(400, 400), top=f'index = "{index}"'), np.random.default_rng(0)
    foes = game.spawn("giant", 150, at=(200, 200), player="red") | game.spawn("dummy", 450, at=(99, 99), player="red")
    units = game.spawn(prefab, 900, at=(300, 300), player="blue")
    units.set_stance(stance)
    game.world.units.position[:] = random.integers(8, 792, (1500, 2)) / 2
    apart = np.sqrt(np.square(units.position[:, None] - foes.position).sum(axis=2))
    in_sight = apart - foes.radius <= 9 + 1 / 1024
    expected = np.where(in_sight.any(axis=1), foes.handle[np.where(in_sight, apart, np.inf).argmin(axis=1)], 0)
    assert (in_sight.any(axis=1) & ~in_sight[np.arange(900), apart.argmin(axis=1)]).sum() > 5
    game.step()
    assert np.array_equal(units.nearest_enemy.handle * units.nearest_enemy.exists, expected)
