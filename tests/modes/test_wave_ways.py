"""No wave stalls: it breaks what blocks it, takes a target that it can reach, or withdraws."""

import numpy as np
import pytest
from worlds import check_invariants, match, run_until, walled

import rts

PREFABS = """
[prefabs.wall]
body = { radius = 0.5 }
building = {}
health = { max = 40 }

[prefabs.ore]
extends = "wall"
resource = { amount = 100 }

[prefabs.keep]
extends = "wall"
body = { radius = 1.5 }
health = { max = 100 }

[prefabs.ogre]
extends = "sword"
body = { radius = 0.9 }

[prefabs.giant]
extends = "sword"
body = { radius = 1.4 }

[prefabs.bat]
extends = "sword"
body = { flying = true }

[buffs.proof]
states = ["invulnerable"]
"""
GOALS = ['"keep"', '{ tag = "keep" }', '"nearest"']
CORRIDOR = walled(40, 20, (18, 0, 24, 8), (18, 12, 24, 20))  # four tiles wide


def siege(to, *prefabs, wave="", count=3, rows=CORRIDOR, **scene):
    groups = ", ".join(f'{{ prefab = "{prefab}", count = {count} }}' for prefab in prefabs)
    tables = f"""
[places]
keep = [35.5, 3.5]

[[units]]
prefab = "keep"
player = "blue"
at = "keep"
tag = "keep"

[[waves]]
player = "red"
from = [4, 4]
to = {to}
reward = 100
groups = [{groups}]
{wave}
"""
    game = match(PREFABS + tables, rows=rows, **scene)
    return game, game.units.tagged("keep")


def build(game, tiles, player="blue"):
    walls = game.units[:0]
    for x, y in tiles:
        if player == "neutral":  # nobody attacks these of their own accord
            walls |= game.spawn("ore", at=(x + 0.5, y + 0.5))
        else:
            walls |= game.spawn("wall", at=(x + 0.5, y + 0.5), player=player)
    return walls


def across(*columns, gap=()):
    return [(x, y) for x in columns for y in range(8, 12) if y not in gap]


def told(game, seconds):
    events = []
    for _ in range(seconds * 20):
        game.step()
        events += [(event.kind, event.text) for event in game.events.of_kind("wave_cleared", "wave_skipped")]
    return events


@pytest.mark.parametrize("to", GOALS)
@pytest.mark.parametrize("owner", ["blue", "neutral"])
def test_a_wave_breaks_through_three_layers_under_fog(to, owner):
    game, keep = siege(to, "sword", fog=True)
    build(game, across(18, 20, 23), owner)
    run_until(game, lambda: not keep, 60)


def test_a_wave_breaks_no_more_than_it_needs():
    game, keep = siege('"keep"', "sword")
    walls = build(game, across(20), "neutral")
    run_until(game, lambda: not keep, 40)
    assert len(walls) == 3


def test_a_wave_goes_round_a_wall_that_leaves_it_a_way():
    game, keep = siege('"keep"', "sword")
    walls = build(game, across(20, gap=[11]), "neutral")
    run_until(game, lambda: not keep, 40)
    assert walls.health.tolist() == [40] * 3


@pytest.mark.parametrize("to", GOALS)
def test_large_bodies_widen_a_gap_that_small_ones_pass(to):
    game, keep = siege(to, "walker", "giant", count=1)
    build(game, across(20, gap=[9]), "neutral")
    run_until(game, lambda: not keep, 60)


def test_a_wall_that_rises_after_the_wave_set_out_is_broken_and_its_waypoints_are_kept():
    game, keep = siege('"keep"', "sword", wave="via = [[26, 17], [36, 17]]")
    game.run(2)
    build(game, across(20), "neutral")
    wave = game.waves.units()
    run_until(game, lambda: wave.distance_to((36, 17)).min() < 2, 40)
    assert keep.health[0] == 100
    run_until(game, lambda: not keep, 20)


def test_a_wave_that_is_walled_in_at_its_spawn_point_breaks_out():
    game, keep = siege('"keep"', "sword")
    build(game, [(x, 7) for x in range(8)] + [(7, y) for y in range(7)], "neutral")
    run_until(game, lambda: not keep, 40)


def test_a_wave_turns_to_another_wall_when_the_one_that_it_breaks_becomes_proof():
    game, keep = siege('"keep"', "sword", count=1)
    walls = build(game, across(20), "neutral")
    run_until(game, lambda: walls.health.min() < 40, 20)
    walls[walls.health < 40].add_buff("proof")
    run_until(game, lambda: not keep, 40)


@pytest.mark.parametrize("to", GOALS)
@pytest.mark.parametrize("owner", ["red", "blue"])
def test_behind_what_it_cannot_break_a_wave_takes_another_target_and_then_goes_on(to, owner):
    game, keep = siege(to, "sword", wave="start = 1")
    walls = build(game, across(20), owner)
    if owner == "blue":
        walls.add_buff("proof")
    outpost = game.spawn("dummy", at=(1, 19), player="blue")
    run_until(game, lambda: not outpost, 40)
    walls.kill()
    run_until(game, lambda: not keep, 40)


def test_a_wave_passes_over_an_enemy_on_an_island_and_a_nearer_one_behind_rock():
    rows = walled(40, 20, (8, 0, 9, 7), (8, 6, 14, 7), (13, 0, 14, 7), (0, 8, 16, 9))
    game, keep = siege('"nearest"', "sword", rows=rows)
    marooned = game.spawn("dummy", at=(11, 3), player="blue")
    run_until(game, lambda: not keep, 40)
    assert marooned.health[0] == 100


def test_a_wave_goes_for_the_enemy_that_is_nearest_by_the_walk():
    game, _ = siege('"nearest"', "sword", rows=walled(40, 20, (0, 8, 36, 9)))
    behind = game.spawn("dummy", at=(4, 18), player="blue")
    ahead = game.spawn("dummy", at=(24, 4), player="blue")
    game.step()
    assert game.waves.units().destination[0] == pytest.approx(ahead.position[0], abs=1.5)
    run_until(game, lambda: not behind, 60)


def test_unarmed_units_follow_the_armed_through_the_breach():
    game, keep = siege('"keep"', "walker", "sword")
    build(game, across(20), "neutral")
    run_until(game, lambda: not keep and game.waves.units().distance_to("keep").max() < 5, 60)


def test_a_wave_with_no_way_to_anything_withdraws_unpaid_and_the_next_comes():
    game, _ = siege('"keep"', "walker", wave="repeat = 2")
    build(game, across(20))
    assert told(game, 60) == []
    assert told(game, 15) == [("wave_skipped", "Wave 1 withdraws: it has no way to its goal")]
    assert (game.waves.open, len(game.units.owned_by("red")), game.view("blue").credits) == ([2], 3, 0)


def test_a_wave_does_not_stand_at_a_wall_for_an_enemy_just_behind_it():
    game, keep = siege('"keep"', "sword", rows=walled(40, 20, (10, 0, 11, 4), (10, 3, 14, 4), (13, 0, 14, 4)))
    marooned = game.spawn("dummy", at=(11.5, 2.5), player="blue")
    run_until(game, lambda: not keep, 30)
    assert marooned.health[0] == 100


def test_a_wave_that_is_held_up_by_bodies_that_it_cannot_hurt_withdraws():
    game, _ = siege('"keep"', "sword", rows=walled(40, 20, (18, 0, 24, 9), (18, 10, 24, 20)))
    plug = game.spawn("walker", at=(20.5, 9.5), player="blue")
    plug.add_buff("proof")
    plug.hold()
    assert [kind for kind, _ in told(game, 90)] == ["wave_skipped"]


def test_a_wave_that_has_arrived_stays():
    game, _ = siege('"keep"', "walker", "bat")
    assert told(game, 90) == []
    assert len(game.waves.units()) == 6


def test_a_scripts_wave_breaks_through_too():
    script = """
        import rts

        class Raid(rts.Script):
            def start(self, game):
                game.spawn("sword", 3, at=(4, 4), player="red").attack_move("keep")
    """
    game, keep = siege('"keep"', "sword", wave="start = 999", script=script)
    build(game, across(19, 22), "neutral")
    run_until(game, lambda: not keep, 50)


def test_a_save_in_mid_breach_goes_on_like_the_unbroken_match(tmp_path):
    game, _ = siege('{ tag = "keep" }', "sword", "ogre", fog=True)
    walls = build(game, across(19, 22), "neutral")
    run_until(game, lambda: walls.health.min() < 40, 20)
    game.save(tmp_path / "breach.save")
    loaded = rts.load(tmp_path / "breach.save")
    game.run(15)
    loaded.run(15)
    assert loaded.digest() == game.digest()


@pytest.mark.parametrize("seed", range(12))
def test_no_wave_stalls_among_random_walls(seed):
    """Some walls cannot be broken, but never those on one winding lane, which is wide enough for anyone."""
    random = np.random.default_rng(seed)
    prefabs = random.choice(["sword", "rifle", "ogre", "giant"], random.integers(1, 3), replace=False).tolist()
    prefabs += ["walker"] * random.integers(2)
    game, keep = siege(random.choice(GOALS), *prefabs, count=2, rows=walled(40, 20), fog=bool(random.integers(2)))
    game.run(random.integers(2))
    for x in random.choice(range(12, 32, 4), 3, replace=False):
        lane = random.integers(17)
        for y in range(20):
            owners = ["blue", "neutral", None] if lane <= y < lane + 4 else ["blue", "neutral", "red", "red"]
            if owner := owners[random.integers(len(owners))]:
                wall = build(game, [(x, y)], owner)
                if not lane <= y < lane + 4 and random.random() < 0.3:
                    wall.add_buff("proof")
    run_until(game, lambda: not keep, 240)
    check_invariants(game)
