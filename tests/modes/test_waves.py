"""Waves as data."""

import itertools

import numpy as np
import pytest
from worlds import match, run_until, walled, write_scene

import rts

PLACES = "[places]\ngate = [4, 20]\nnorth = [20, 3]\nkeep = [34, 20]\n"
KEEP = '[[units]]\nprefab = "dummy"\nplayer = "blue"\nat = [38, 38]\ntag = "flag"\n'


def scene_of(*waves, groups='[{ prefab = "walker" }]', extra=""):
    tables = [
        "\n".join(
            ["[[waves]]", 'player = "red"', wave]
            + [
                line
                for line in ('from = "gate"', 'to = "keep"', f"groups = {groups}")
                if f"\n{line.split()[0]} =" not in f"\n{wave}"
            ]
        )
        for wave in waves
    ]
    return "\n".join([PLACES, KEEP, extra, *tables])


def waved(*waves, groups='[{ prefab = "walker" }]', extra="", **scene):
    return match(scene_of(*waves, groups=groups, extra=extra), **scene)


def happenings(game, seconds, *kinds, each=lambda event: None):
    """(time, event) for each event of these kinds."""
    found = []
    for _ in range(round(seconds * 20)):
        game.step()
        for event in game.events.of_kind(*kinds):
            found.append((event.tick / 20, event))
            each(event)
    return found


def spawns(game, seconds):
    return [(time, len(event)) for time, event in happenings(game, seconds, "spawned") if event.owner[0] == "red"]


def test_a_series_keeps_time_and_grows():
    game = waved("start = 1\nevery = 0.625\nrepeat = 5", groups='[{ prefab = "walker", count = 4, grow = 2 }]')
    assert spawns(game, 6) == [(1, 4), (1.65, 6), (2.25, 8), (2.9, 10), (3.5, 12)]


def test_compound_growth_caps_and_groups_that_come_now_and_then():
    groups = """[{ prefab = "walker", count = 2, compound = 2, most = 10 }, { prefab = "sword", count = 3, first = 2, every = 2, last = 4, delay = 0.5 }]"""  # noqa: E501
    game = waved('every = 1\nrepeat = "forever"', groups=groups)
    assert spawns(game, 6) == [(0, 2), (1, 4), (1.5, 3), (2, 8), (3, 10), (3.5, 3), (4, 10), (5, 10)]


def test_stats_grow_to_their_cap_and_a_group_has_its_own_brain_buffs_and_tag():
    game = waved(
        "every = 1\nrepeat = 3\ngrowth = { health.max = 0.5 }\nmost_growth = 1.8",
        groups='[{ prefab = "rifle", stats = { attack.damage = 3 }, buffs = ["quick"], tag = "elite", brain.behaviours = ["flee"] }]',  # noqa: E501
        extra="[buffs.quick]\nmultiply = { navigation.speed = 2 }",
    )
    game.run(3)
    elite = game.units.tagged("elite")
    assert (elite.health.tolist(), {*elite.attack_damage}, {*elite.speed}) == ([100, 150, 180], {30}, {6})
    assert list(game.weights(elite)) == ["flee"]


@pytest.mark.parametrize(("difficulty", "count", "factor"), [('"easy"', 7, 0.7), ('"hard"', 14, 1.4), ("2", 20, 2)])
def test_difficulty_scales_counts_and_a_bosss_health(difficulty, count, factor):
    game = waved(
        "",
        groups='[{ prefab = "walker", count = 10 }, { prefab = "sword", boss = true }]',
        top=f"difficulty = {difficulty}",
    )
    game.step()
    assert len(game.units.of_type("walker")) == count
    assert game.units.tagged("boss").health.tolist() == pytest.approx([100 * factor])


def test_a_pool_spends_its_budget_by_weight():
    pool = '{ prefab = "walker", weight = 3, points = 2 }, { prefab = "sword", points = 5 }, '
    pool += '{ prefab = "rifle", first = 2 }'
    game = waved("", groups=f"[{{ budget = 2201, pool = [{pool}] }}]", size=(90, 90))
    game.step()
    walkers, swords, rifles = (len(game.units.of_type(name)) for name in ("walker", "sword", "rifle"))
    assert 2 * walkers + 5 * swords in (2200, 2201) and 2.5 < walkers / swords < 3.6 and not rifles


@pytest.mark.parametrize("fate", [lambda u: u.kill(), lambda u: u.damage(999), lambda u: u.give_to("blue")])
def test_a_wave_is_cleared_once_however_its_units_go_and_the_next_follows(fate):
    game = waved("reward = 50", "delay = 2", groups='[{ prefab = "walker", count = 3 }]')
    game.run(1)
    wave = game.waves.units(1)
    fate(wave[:2])
    assert not happenings(game, 1, "wave_cleared")
    fate(wave)
    seen = happenings(game, 1, "wave_cleared")
    wave.give_to("red"), wave.kill()
    seen += happenings(game, 3, "wave_cleared", "wave_started")
    assert [(time, event.kind, event.wave) for time, event in seen] == [(2, "wave_cleared", 1), (4, "wave_started", 2)]
    assert (game.view("blue").credits, game.view("red").credits) == (50, 0)


@pytest.mark.parametrize(
    ("trigger", "miss", "hit"),
    [
        (
            '{ enter = "north", radius = 2 }',
            lambda g: g.spawn("walker", at=(20, 5.1), player="blue"),
            lambda g: g.spawn("walker", at=(20, 5), player="blue"),
        ),
        ('{ dead = "flag" }', lambda g: g.units.damage(99), lambda g: g.units.kill()),
        ('{ hurt = "flag", below = 0.4 }', lambda g: g.units.damage(60), lambda g: g.units.damage(1)),
    ],
)
def test_a_trigger_starts_a_wave(trigger, miss, hit):
    game = waved(f"start = {trigger}")
    game.step(), miss(game), game.run(1)
    assert not game.waves.number
    hit(game), game.run(0.15)
    assert game.waves.number == 1


def test_stagger_and_several_spawn_points():
    game = waved('from = ["gate", "north"]\nstagger = 0.5', groups='[{ prefab = "walker", count = 4 }]')
    seen = [
        (time, event.position[0].tolist()) for time, event in happenings(game, 3, "spawned") if event.owner[0] == "red"
    ]
    assert seen == [(0, [4, 20]), (0.5, [20, 3]), (1, [4, 20]), (1.5, [20, 3])]


def test_the_cap_holds_units_back_until_there_is_room():
    game = waved("most_alive = 5", groups='[{ prefab = "walker", count = 8 }]')
    game.run(2)
    assert len(game.waves.units()) == 5
    game.waves.units().kill(), game.run(1.1)
    assert len(game.waves.units()) == 3 and game.waves.open == [1]


def test_a_wave_goes_by_its_waypoints_and_escorts_keep_their_bosss_pace():
    groups = '[{ prefab = "slow", boss = true }, { prefab = "sword", count = 4, escort = true }]'
    game = waved('via = ["north"]', groups=groups, extra='[prefabs.slow]\nextends = "sword"\nnavigation.speed = 1.5')
    game.step()
    wave = game.waves.units()
    run_until(game, lambda: wave.tagged("boss").distance_to("north")[0] < 3, 20)
    assert wave.distance_to(wave.tagged("boss")).max() < 3
    run_until(game, lambda: wave.distance_to("keep").max() < 3, 20)


@pytest.mark.parametrize("goal", ["flag", "nearest"])
def test_a_wave_hunts_a_tag_or_the_nearest_enemy_down_under_fog(goal):
    game = waved(f'to = "{goal}"', groups='[{ prefab = "rifle", count = 3 }]', fog=True, victory="units")
    game.spawn("dummy", at=(38, 2), player="blue")
    game.run(45)
    assert game.winner == "red"


def test_a_wave_that_kills_a_picket_marches_on_within_two_seconds():
    game = waved("", groups='[{ prefab = "sword", count = 5 }]')
    picket = game.spawn("dummy", at=(18, 21), player="blue")
    run_until(game, lambda: not picket, 15)
    before = game.waves.units().position[:, 0]
    game.run(2)
    assert (game.waves.units().position[:, 0] > before + 2).all()


def test_fifty_units_beside_a_wall_all_stand_on_ground_connected_to_their_goal():
    game = waved("", groups='[{ prefab = "walker", count = 50 }]', rows=walled(40, 40, (3, 0, 4, 40)))
    game.step()
    assert [game.path_length(at, "keep") < 99 for at in game.waves.units().position] == [True] * 50


def test_a_wave_comes_from_its_spawner_and_is_skipped_when_that_is_destroyed():
    nest = '[[units]]\nprefab = "depot"\nplayer = "red"\nat = [10, 10]\ntag = "nest"'
    game = waved('from = "nest"\nevery = 2\nrepeat = 2\nname = "Brood"', "delay = 1", extra=nest)
    game.step()
    assert 1 < game.waves.units().distance_to((10, 10))[0] < 2.5
    game.units.owned_by("red").kill()
    (time, skipped), (later, started) = happenings(game, 4, "wave_skipped", "wave_started")
    assert (time, skipped.text, later, started.wave) == (
        2,
        "Wave 2: Brood is skipped: it has nowhere left to come from",
        3,
        3,
    )


def test_the_warning_the_countdown_and_the_message_reach_a_player_under_fog():
    game = waved('start = 5\nwarning = 3\nmessage = "Here they come"', fog=True)
    game.run(1)
    assert game.waves.upcoming == (1, "", 4, {"walker": 1}, [(4, 20)], False)
    texts = []
    for _ in range(90):
        game.step()
        texts += [(event.tick, event.text) for event in game.view("blue").events.of_kind("wave_warned", "wave_started")]
    assert texts == [(40, "Wave 1 comes in 3 s"), (100, "Here they come")] and game.waves.upcoming is None


def test_a_side_with_waves_to_come_has_not_lost_and_no_stalemate_cuts_a_countdown_short():
    game = waved("start = 3", "start = 9", victory="units", top="stalemate = 2")
    for _ in range(12):
        game.run(1), game.waves.units().kill()
    assert (game.winner, round(game.time), game.waves.survived) == ("blue", 10, 2)


def test_a_save_in_mid_wave_goes_on_like_the_unbroken_match(tmp_path):
    groups = '[{ budget = 9, pool = [{ prefab = "sword" }, { prefab = "rifle" }], brain.behaviours = ["surround"] }]'
    waves = (
        'every = 2\nrepeat = 4\nstagger = 0.4\nfrom = ["gate", "north"]\npick = "random"\nto = "nearest"',
        'start = { hurt = "flag" }',
    )
    game = waved(*waves, groups=groups, top="director = true")
    game.run(2.5), game.save(tmp_path / "a.save")
    twin = rts.load(tmp_path / "a.save")
    for _ in range(8):
        game.run(2), twin.run(2)
        assert game.digest() == twin.digest()
    assert game.waves.number == 5


def test_a_spawn_beyond_the_unit_limit_is_refused_with_the_waves_name():
    game = waved('name = "Flood"\nevery = 1\nrepeat = 2', groups='[{ prefab = "walker", grow = 2e6 }]')
    with pytest.raises(
        rts.ScriptError, match=r"waves\[0\] at tick 20: Wave 2: Flood cannot spawn: .* limit of 1,000,000"
    ):
        game.run(2)
    game.run(1)
    assert len(game.waves.units()) == 1


def problems(*waves, **scene):
    with pytest.raises(rts.ContentError) as caught:
        waved(*waves, **scene)
    return {problem.key: problem.message for problem in caught.value.problems}


def test_a_three_tile_boss_with_a_one_tile_exit_is_refused_by_name():
    pen = walled(40, 40, (10, 0, 11, 20), (10, 21, 11, 40))
    giant = '[prefabs.giant]\nextends = "sword"\nbody.radius = 1.5'
    found = problems("", 'name = "Giant"\ngroups = [{ prefab = "giant" }]', extra=giant, rows=pen)
    assert list(found) == ["waves[1].to"] and "'Giant' cannot reach [34, 20]" in found["waves[1].to"]
    assert "3 tiles wide" in found["waves[1].to"]


@pytest.mark.parametrize(
    ("wave", "key", "words"),
    [
        ("from = [10.5, 5]", "from", "blocked tile"),
        ('to = "nearest"', "to", "there is no way"),
        ('to = [5, 5]\nvia = ["north"]', "via[0]", "there is no way"),
        ('groups = [{ prefab = "dummy" }]', "to", "cannot move"),
        (
            'to = [5, 5]\ngroups = [{ budget = 9, pool = [{ prefab = "tank" }] }]',
            "groups[0].budget",
            "pays for nothing",
        ),
        ('from = "flag"', "from", "its enemy's"),
    ],
)
def test_a_wave_that_cannot_spawn_or_arrive_is_refused(wave, key, words):
    assert words in problems(wave, rows=walled(40, 40, (10, 0, 11, 40)))[f"waves[0].{key}"]


def test_every_slip_in_the_waves_is_reported_in_one_run():
    found = problems(
        'form = "gate"\nrepeat = "for ever"\nstart = { daed = "flag" }\nto = "kepe"',
        'start = { dead = "flga" }\ngroups = [{ prefab = "walkr", cuont = 2 }, {}]\ngrowth = { health.mx = 1 }',
    )
    assert {key: message.rpartition("mean ")[2] if "mean" in message else "" for key, message in found.items()} == {
        "waves[0].form": "'from'?",
        "waves[0].repeat": "",
        "waves[0].start.daed": "'dead'?",
        "waves[0].to": "'keep'?",
        "waves[1].start.dead": "'flag'?",
        "waves[1].groups[0].prefab": "'walker'?",
        "waves[1].groups[0].cuont": "'count'?",
        "waves[1].groups[1]": "",
        "waves[1].growth": "'health.max'?",
    }


def test_the_preview_of_fifty_waves_equals_the_real_spawns():
    pool = '[{ budget = 3, grow = 0.5, pool = [{ prefab = "walker" }, { prefab = "brawler", points = 2 }] }, { prefab = "walker", boss = true, first = 7, every = 7 }]'  # noqa: E501
    scene = write_scene(
        scene_of(
            'every = 0.25\nrepeat = "forever"\ngrowth = { health.max = 0.03 }\nfrom = ["gate", "north"]', groups=pool
        )
    )
    game, real = rts.load(scene, 5), []
    for number in range(1, 51):
        game.run(0.25)
        wave = game.waves.units(number)
        real.append((number, len(wave), pytest.approx(wave.max_health.sum())))
        wave.kill()
    preview = rts.waves(scene, seed=5, clear=2)
    assert [(row.wave, row.units.total(), row.health) for row in preview.rows] == real and preview.goes_on


def directed(behaviours, waves, **scene):
    """A game with a director, and a function that gives its decisions so far."""
    game = waved(waves, top=f"director = {{ behaviours = {behaviours} }}", **scene)
    inspector, winners = game.inspect("director"), []
    game.world.director.listeners.append(lambda *_: winners.append(inspector.decision.winner))
    return game, winners


def test_the_director_builds_up_to_a_peak_and_then_relaxes():
    game, winners = directed(
        ["build_up", "peak", "relax"], "every = 1\nrepeat = 6", groups='[{ prefab = "walker", count = 10 }]'
    )
    game.spawn("rifle", at=(38, 2), player="blue")
    assert spawns(game, 6) == [(0, 10), (1, 11), (2, 12), (3, 16), (4, 6), (5.5, 10)]
    assert [name for name, _ in itertools.groupby(winners)] == ["build_up", "peak", "relax", "build_up"]


def test_the_director_relaxes_after_heavy_losses():
    game, winners = directed(["build_up", "relax"], "every = 1\nrepeat = 3")
    guard = game.spawn("rifle", 9, at=(38, 2), player="blue")
    game.run(0.5), guard[:4].kill(), game.run(3)
    assert winners == ["build_up", "relax", "build_up"]


def test_the_director_probes_the_weakest_side():
    game, winners = directed(
        ["build_up", "probe"], 'from = ["gate", "north"]', groups='[{ prefab = "walker", count = 6 }]'
    )
    game.spawn("rifle", 5, at=(8, 30), player="blue")
    game.step()
    assert winners == ["probe"] and game.waves.units().distance_to("north").max() < 3


@pytest.mark.parametrize(("built", "answer"), [("tank", "gunship"), ("ranger", "tank")])
def test_the_director_counters_what_the_player_built(built, answer):
    pool = '[{ budget = 100, pool = [{ prefab = "tank", points = 1 }, { prefab = "gunship", points = 1 }] }]'
    game, winners = directed(["build_up", "counter"], "", groups=pool)
    game.spawn(built, 10, at=(36, 5), player="blue")
    game.step()
    assert winners == ["counter"] and np.mean(game.waves.units().prefab == answer) > 0.65


@pytest.mark.parametrize("trigger", ['{ enter = "north" }', '{ dead = "flag" }', '{ hurt = "flag" }'])
def test_the_preview_takes_a_trigger_as_met(trigger):
    preview = rts.waves(write_scene(scene_of(f"start = {trigger}", "start = 500")), clear=20)
    assert [round(row.seconds) for row in preview.rows] == [20, 500]


def test_a_repeat_with_no_units_is_no_wave_and_pays_nothing():
    groups = '[{ prefab = "walker", every = 2, last = 3 }]'
    game = waved('repeat = "forever"\nreward = 10', groups=groups, victory="units")
    for _ in range(5):
        game.run(1), game.waves.units().kill()
    assert (game.waves.number, game.view("blue").credits, game.winner) == (2, 20, "blue")


@pytest.mark.parametrize("escort", ["sword", "walker"])
def test_escorts_hurry_on_when_their_boss_has_died(escort):
    groups = f'[{{ prefab = "slow", boss = true }}, {{ prefab = "{escort}", escort = true }}]'
    game = waved("", groups=groups, extra='[prefabs.slow]\nextends = "sword"\nnavigation.speed = 0.5')
    game.run(1.5), game.units.tagged("boss").kill(), game.run(1.6)
    before = game.waves.units().position[0, 0]
    game.run(1)
    assert game.waves.units().position[0, 0] - before == pytest.approx(3, abs=0.1)


def test_a_directors_slip_is_placed_in_its_own_file_and_the_waves_go_on():
    script = """
        from rts import DirectorBehaviour
        class Slip(DirectorBehaviour):
            def get_weight(self, now):
                return 1.0
            def execute(self, now):
                now.size, now.favour = 5, {"walkr": 2}
    """
    game, _ = directed(["Slip"], "", script=script)
    with pytest.raises(rts.ScriptError, match=r"script.py, line 6, in Slip.execute .* did you mean 'walker'"):
        game.step()
    assert len(game.waves.units()) == 1


def test_a_game_that_runs_out_of_time_is_not_counted_as_lost(tmp_path):
    scene = write_scene(
        scene_of("every = 9\nrepeat = 3", extra='[[units]]\nprefab = "turret"\nplayer = "blue"\nat = [9, 20]')
    )
    preview = rts.waves(scene, play=1, seconds=12, results=tmp_path / "a.jsonl")
    assert [row.survival and row.survival.value for row in preview.rows] == [1, None, None] and preview.unfinished == 1
