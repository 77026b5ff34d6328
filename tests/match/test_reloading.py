"""Editing a scene as it runs, and jumping to a wave."""

import pytest
from economies import PREFABS
from worlds import walled, write_scene

import rts
from rts.match.reloading import Watcher
from rts.modes.victory import standing_teams

SCRIPT = """
from rts import Script, after, saved

class Clock(Script):
    beats: int = saved(0)
    def start(self, game):
        self.beats += 1
        game.add_credits("blue", 1)
        return after(1, then=self.start)
"""
SCENE = """
[[units]]
prefab = "rifle"
player = "blue"
at = [30.5, 30.5]
[[waves]]
player = "red"
start = 5
every = 10
repeat = 4
reward = 100
from = [5, 5]
to = [5, 30]
groups = [{ prefab = "walker", count = 2, grow = 1 }]
"""


@pytest.fixture
def scene():
    return write_scene(SCENE, script=SCRIPT, rows=walled(40, 40))


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def test_a_reload_that_changes_nothing_goes_on_as_the_match_would_have():
    game = rts.load("survival", autoplay=True)
    game.run(70)
    twin = rts.reload(game)
    game.run(10), twin.run(10)
    assert (twin.units.health.tolist(), twin.waves.upcoming) == (game.units.health.tolist(), game.waves.upcoming)


def test_edited_toml_applies_to_the_units_and_waves_in_play(scene):
    game = rts.load(scene)
    game.run(6), game.units.of_type("rifle").damage(50), game.units.of_type("rifle").move((30.5, 38))
    edit(scene, "health = { max = 100 }", "health = { max = 300 }")
    edit(scene, "[prefabs.dummy]", '[prefabs.first]\nextends = "rifle"\n[prefabs.dummy]')
    edit(scene, "attack = { range = 5,", 'brain = { behaviours = ["engage", "kite"] }\nattack = { range = 7,')
    edit(scene, "every = 10", "every = 2")
    game = rts.reload(game)
    rifle = game.units.of_type("rifle")
    assert (game.time, rifle.health[0], rifle.attack_range[0], rifle.order[0]) == (6, 150, 7, "move")
    game.run(1.1)
    assert list(game.weights(rifle)) == ["engage", "kite"] and len(game.waves.units(2)) == 3


def test_an_edited_script_keeps_its_saved_fields_and_its_place(scene):
    game = rts.load(scene)
    game.run(2.5)
    edit(scene.with_name("script.py"), '"blue", 1)', '"blue", 100 * self.beats)')
    game = rts.reload(game)
    game.run(1)
    assert game.view("blue").credits == 3 + 400


def test_a_step_that_failed_is_tried_again_once_it_is_mended(scene):
    edit(scene.with_name("script.py"), '"blue"', '"bleu"')
    game = rts.load(scene)
    with pytest.raises(rts.ScriptError):
        game.run(1)
    edit(scene.with_name("script.py"), '"bleu"', '"blue"')
    (game := rts.reload(game)).run(1.5)
    assert game.view("blue").credits == 2


def test_a_unit_steps_out_of_a_wall_that_is_drawn_over_it(scene):
    game = rts.load(scene)
    edit(scene, "\n".join(walled(40, 40)), "\n".join(walled(40, 40, (29, 29, 33, 33))))
    edit(scene, "at = [30.5, 30.5]", "at = [20, 20]")
    game = rts.reload(game)
    assert game.path_length(game.units, (1, 1)) < 99


@pytest.mark.parametrize(
    ("file", "old", "new", "words"),
    [
        ("scene.toml", "repeat = 4", "repeat = ", "not valid TOML"),
        ("scene.toml", 'prefab = "walker"', 'prefab = "walkre"', "did you mean 'walker'"),
        ("scene.toml", "[players.red]", "[players.green]\n[players.red]", "players and their teams cannot change"),
        ("script.py", "self.beats += 1", "self.beats +=", "line 7: SyntaxError"),
        ("script.py", "class Clock(Script):", "class Clock(Script):\n    start = None\nclass Other:", "no longer has"),
    ],
)
def test_a_faulty_edit_is_refused_and_the_match_goes_on_as_it_was(scene, file, old, new, words):
    game = rts.load(scene)
    game.run(1.5)
    twin = game.fork()
    edit(scene.with_name(file), old, new)
    with pytest.raises(rts.ContentError, match=words):
        rts.reload(game)
    game.run(5), twin.run(5)
    assert game.digest() == twin.digest()


def test_the_watcher_tells_once_of_each_save_when_it_has_settled(scene):
    watcher = Watcher(rts.load(scene).world.scene)
    assert not watcher.has_changed()
    edit(scene.with_name("script.py"), "after(1,", "after(10,")
    assert [watcher.has_changed() for _ in range(3)] == [False, True, False]


def test_a_jump_forward_keeps_the_base_and_pays_and_a_jump_back_starts_again(scene):
    game = rts.load(scene)
    game.units.damage(10)
    game = rts.jump_to_wave(game, 3)
    assert (game.waves.open, len(game.waves.units()), game.units.health[0]) == ([3], 4, 90)
    assert game.view("blue").credits == 200 + 26
    game = rts.jump_to_wave(game, 2)
    assert (game.waves.number, len(game.waves.units()), game.units.health[0]) == (2, 3, 100)
    assert game.waves.upcoming.seconds == pytest.approx(10 - 2 * game.dt)


def test_a_jump_arrives_when_the_preview_says_and_counts_no_losses():
    scene = write_scene(SCENE.replace("every = 10", "delay = 4"))
    game = rts.jump_to_wave(rts.load(scene), 3)
    assert game.time == pytest.approx(rts.waves(scene).rows[2].seconds, abs=0.11) and round(game.time) == 5 + 4 + 2 * (
        30 + 4
    )
    assert not game.world.players.losses.any()


def test_a_scene_is_read_again_from_where_it_was_found(scene, monkeypatch, tmp_path_factory):
    monkeypatch.chdir(scene.parent)
    game = rts.load(scene.name)
    edit(scene, "health = { max = 100 }", "health = { max = 300 }")
    monkeypatch.chdir(tmp_path_factory.mktemp("elsewhere"))
    assert rts.reload(rts.reload(game)).units.health[0] == 300


def test_a_jump_beyond_the_last_wave_is_refused():
    with pytest.raises(rts.ContentError, match="there is no wave 5; this scene has 4"):
        rts.jump_to_wave(rts.load(write_scene(SCENE)), 5)


def test_a_replay_starts_a_new_segment_and_its_earlier_part_stays_watchable(scene, tmp_path):
    game = rts.load(scene)
    with game.record(tmp_path / "a.replay"):
        game.run(6), game.units.of_type("rifle").damage(20)
        edit(scene, "health = { max = 100 }", "health = { max = 300 }")
        edit(scene, "." * 40, "@" * 40)
        (game := rts.reload(game)).units.of_type("rifle").damage(40)
        game.run(2)
        (game := rts.jump_to_wave(game, 3)).run(1)
    replay = rts.Replay(tmp_path / "a.replay", scene=scene)
    assert replay.segment_ticks == [0, 120, 502] and replay.verify() and not replay.fault
    assert [replay.frame(tick).units.health[0] for tick in (100, 140, 300, 510)] == [100, 200, 200, 200]
    assert [chr(replay.match_info_at(tick).tiles[0, 0]) for tick in (100, 140)] == [".", "@"]
    assert [replay.game_at(tick).units.max_health[0] for tick in (100, 140, 300)] == [100, 300, 300]


OTHER = '[[waves]]\nplayer = "red"\nstart = 1\nfrom = [9, 9]\nto = [9, 9]\ngroups = [{ prefab = "sword" }]\n'


@pytest.mark.parametrize(
    ("before", "after", "swords"),
    [("", "", 0), ("", OTHER, 1), (OTHER, "", 0), (OTHER, OTHER.replace("[9, 9]", "[8, 8]"), 0)],
)
def test_a_series_keeps_its_progress_when_tables_are_renamed_added_or_removed(before, after, swords):
    scene = write_scene(before + SCENE)
    game = rts.load(scene)
    game.run(16), game.waves.units().kill()
    edit(scene, before + SCENE, after + SCENE.replace("reward", 'name = "Named"\nreward'))
    (game := rts.reload(game)).run(10)
    assert [len(game.units.of_type(name)) for name in ("walker", "sword")] == [4, swords]


def test_a_side_with_only_waves_to_come_stands_before_the_first_tick_and_after_an_edit(scene):
    game = rts.load(scene)
    assert standing_teams(game.world) == [0, 1]
    game.run(1), edit(scene, SCENE, SCENE + OTHER)
    assert standing_teams(rts.reload(game).world) == [0, 1]


@pytest.mark.parametrize("from_release", [False, True])
def test_a_refund_is_of_what_was_paid_whatever_the_price_is_now(from_release):
    scene = write_scene(PREFABS + "[players.blue]\ncredits = 5000")
    game = rts.load(scene)
    game.spawn("hall", at=(10, 10), player="blue")
    for x in (4, 36):
        game.spawn("peon", at=(x, 20), player="blue")
    me = game.view("blue")
    assert me.build("farm", at=(6, 20)) and me.build("farm", at=(36, 2))
    game.run(1)
    assert me.train("peon") and me.research("steel") and len(me.buildings.unfinished) == 1
    if from_release:  # which kept no record of payments
        state = game.snapshot()
        del state["world"]["sites"]["columns"]["paid"]
        for name in ("production_paid", "building_paid"):
            del state["world"]["units"]["columns"][name]
        game.restore(state)
    for old, new in (("75,", "76,"), ("100,", "900,"), ("50\n", "7\n")):
        edit(scene, f"credits = {old}", f"credits = {new}")
    me = rts.reload(game).view("blue")
    assert me.train("peon") and me.credits == 5000 - 100 - 100 - 75 - 50 - 76
    hall, refunds = me.buildings.of_type("hall"), []
    for give_up in (hall.cancel, hall.cancel, hall.cancel, me.buildings.unfinished.cancel, me.workers.stop):
        before = me.credits
        give_up()
        refunds.append(me.credits - before)
    assert refunds == [76, 50, 75, 100, 100]
