"""The main menu, the settings and the keys, the hints and the end screen."""

import tomllib

import numpy as np
import pytest
from client.scenes import camp
from worlds import write_files

import rts
from rts.client.hud.theme import scale_for
from rts.client.keymap import BINDABLE, IN_MATCH, IN_REPLAY, USUAL, Keymap
from rts.client.menu.skirmish import Skirmish
from rts.client.saves.save_folder import SaveFolder, all_saves
from rts.client.saves.score_history import ScoreHistory
from rts.client.settings import Settings
from rts.content.files import shipped_scenes
from rts.content.packs import mods_folder


@pytest.fixture
def file():
    path = Settings().path
    path.parent.mkdir(parents=True)
    return path


def test_from_the_menu_through_a_skirmish_a_save_a_load_and_the_replay(sit):
    player = sit(None)
    player.press("4", "2", "9", "BACKSPACE", "ENTER")
    game = player.session.game
    assert (game.title, game.seed, game.world.humans) == ("Skirmish", 42, ["blue"])
    player.wait(2)
    player.press("ESCAPE")
    player.click("Main menu")
    player.click("Load")
    player.click("file 0")
    loaded = player.session.game
    assert loaded is not game and loaded.digest() == game.digest()
    loaded.units.owned_by("red").kill()
    player.wait(1, until=lambda: player.session.dialog == "end")
    player.click("Main menu")
    player.click("Replays")
    player.press("ENTER")
    assert (player.session.replay.first_tick, player.session.replay.winner) == (40, "blue")


def test_the_first_page_starts_a_game_and_continues_it(sit):
    player = sit(None)
    player.click("play survival")
    player.press("ENTER")
    game = player.session.game
    player.wait(1)
    player.press("ESCAPE")
    player.click("Main menu")
    player.click("Play")
    player.click("Continue")
    assert (game.title, player.session.game.digest()) == ("Survival", game.digest())


def test_a_mod_is_listed_without_being_run_and_its_save_opens_after_another_mod_is_played(sit, capsys):
    for name in "ab":
        scene = f'extends = "sandbox"\nsandbox = false\ntitle = "{name}"\nscripts = ["main.py"]'
        write_files(mods_folder() / name, {"scene.toml": scene, "main.py": f"print('ran {name}')"})
    game = rts.load(mods_folder() / "a")
    with SaveFolder(game.world.scene).new_save("saved", 0, 0) as save:
        game.save(save)
    capsys.readouterr()
    player = sit(None)
    player.click("Mods")
    player.click("file 1")
    assert (player.session.game.title, capsys.readouterr().out) == ("b", "ran b\n")
    player.press("ESCAPE")
    player.click("Main menu")
    player.click("Load")
    player.click(f"file {[entry.path for entry in all_saves()].index(save)}")
    assert player.session.game.title == "a" and "ran b" not in capsys.readouterr().out


def test_the_menu_sets_up_teams_of_ais_offers_every_scene_and_survives_a_bad_file(sit, data):
    (data / "replays").mkdir(parents=True)
    (data / "replays" / "torn.replay").write_bytes(b"torn")
    player = sit(None)
    player.click("Replays")
    player.click("file 0")
    assert "torn.replay" in player.app.screen.error
    player.click("Close")
    player.click("Scenes")
    assert next(iter(shipped_scenes())) in {spot.name for spot in player.app.screen.paint.spots}
    for name in "Watch AI against AI", "map <", "red team <", "Start (Enter)", "players >", "Start (Enter)":
        player.click(name)  # the first start is refused, as everyone is on one team
    game = player.session.game
    assert {name: game.view(name).team for name in game.players} == {
        "blue": "team 1",
        "red": "team 1",
        "yellow": "yellow",
    }
    assert player.session.seat is None and set(game.world.commanders) == set(game.players)


def test_a_match_with_a_script_can_be_left_and_loaded_and_so_can_one_without(sit):
    player = sit(camp())
    player.press("F5")
    player = sit(camp(script="import rts", top='title = "Scripted"'))
    for file, title in ("file 0", "Scripted"), ("file 2", "scene"):
        player.press("ESCAPE")
        for name in "Main menu", "Load", file:
            player.click(name)
        assert player.session.game.title == title


def test_a_smaller_map_takes_fewer_seats():
    plan = Skirmish(is_watched=False)
    plan.choose_map("quadrant")
    plan.count = plan.most
    assert len(plan.overrides()["players"]) == 4
    plan.choose_map("crossing")
    assert list(plan.overrides()["players"]) == ["blue", "red"]


def test_a_rebound_key_works_at_once_is_kept_and_takes_a_buttons_letter(sit, file):
    game = camp()
    player, me = sit(game), game.view("blue")
    player.press("ESCAPE")
    player.click("Settings")
    for action, key in ("attack", "S"), ("army", "W"), ("hold", "7"):
        player.click(f"key {action}")
        player.press(key)
    assert tomllib.loads(file.read_text())["keys"] == {"attack": "S", "stop": "A", "army": "W"}
    player.click("Close")
    player.click("Resume")
    player.click(me.workers[0])
    player.press("S")
    assert player.session.controller.aiming == "attack"
    player.press("ESCAPE")
    player.click(me.buildings)
    player.press("W", "O")  # the worker's button has the next letter of its name
    assert "You have no army" in player.notices and me.buildings.queue_length.tolist() == [1]
    assert Settings().keymap.keys == player.app.settings.keymap.keys


def test_no_rebinding_leaves_two_actions_on_one_key_and_the_file_gives_the_same_keys():
    random, keymap = np.random.default_rng(0), Keymap({})
    for _ in range(300):
        action, key = str(random.choice(list(USUAL))), str(random.choice(BINDABLE))
        keymap.bind(action, key)
        assert keymap.keys[action] == key and Keymap(keymap.keys).keys == keymap.keys
        assert all(len({keymap.keys[action] for action in among}) == len(among) for among in (IN_MATCH, IN_REPLAY))


def test_settings_that_cannot_be_read_are_named_and_stay_in_the_file(file):
    file.write_bytes(
        b'\xef\xbb\xbf# mine\r\nvolume = "loud"\r\nhints = false\r\n[keys]\r\natack = "Q"\r\nhold = "y"\r\n'
    )
    settings = Settings()
    assert (settings.volume, settings.hints, settings.keymap.keys["hold"]) == (60, False, "Y")
    assert "volume" in settings.problems[0] and "did you mean 'attack'" in settings.problems[1]
    settings.change("scale", 150)
    assert all(words in file.read_text() for words in ("# mine", '"loud"', "atack")) and Settings().scale == 150


@pytest.mark.parametrize("damage", [b"volume = = 3", b"\xff\xfe\0", b"keys = 3"])
def test_a_damaged_settings_file_is_kept_aside_and_says_so(file, damage):
    file.write_bytes(damage)
    settings = Settings()
    assert str(file) in settings.news[0] and file.read_bytes() == damage
    settings.change("volume", 10)
    (aside,) = file.parent.glob("*damaged*")
    assert aside.read_bytes() == damage and str(aside) in settings.news[-1] and Settings().volume == 10


def test_a_setting_that_cannot_be_written_lasts_and_says_so(tmp_path):
    Settings().path.parents[1].touch()
    settings = Settings()
    settings.change("volume", 10)
    assert settings.volume == 10 and "lasts only until you quit" in settings.news[0]


def test_the_hud_grows_with_the_window_and_always_fits():
    sizes = (1024, 640), (1920, 1080), (2560, 1440), (3840, 2160)
    assert [scale_for(size, 0) for size in sizes] == [1, 1, 1.25, 2]
    assert [scale_for(size, 300) for size in sizes] == [1, 1080 / 640, 2.25, 3]


def test_at_a_larger_scale_clicks_land_where_things_are_drawn(sit, file):
    file.write_text("scale = 125")
    game = camp()
    player = sit(game, looks=True)
    player.resize(1280, 800)
    try:
        player.drag_pixels(tuple(1.25 * side for side in player.pixel(game.view("blue").workers[0])))
        assert player.app.screen.layout.window[2:] == (1024, 640)
        assert player.selected == set(game.view("blue").workers[0].handle)
        picture = player.screenshot()[::-1]
        red, _, blue = picture[round(1.25 * (640 - 18)), round(1.25 * 15)]  # the player's swatch, in the top bar
        assert blue > 200 > 100 > red
    finally:
        player.resize(1024, 640)


def test_hints_follow_what_is_left_to_do_and_can_be_ended(sit):
    game = camp()
    player, me = sit(game), game.view("blue")

    def hint():
        player.wait(1)
        return player.app.screen._hint[1]

    assert hint().startswith("Click something")
    player.drag((8, 7), (11, 13))
    assert hint().startswith("Workers are idle")
    player.click(me.fields, "right")
    assert "Select your base" in hint()
    me.train("worker")
    assert "press B, choose the barracks" in hint()
    player.click("no hints")
    assert not Settings().hints and "no hints" not in {spot.name for spot in player.app.screen.paint.spots}


def test_the_charts_have_army_income_and_losses():
    mint = '[prefabs.mint]\nextends = "depot"\nincome = { rate = 2 }\n'
    game = camp(("ranger", "blue", 20, 5), ("ranger", "blue", 20, 7), ("mint", "red", 56, 20), extra=mint)
    chronicle = ScoreHistory(game)
    for tick in range(200):
        if tick == 100:
            game.units.of_type("ranger")[0].kill()
        game.step()
        chronicle.after_tick()
    times, (army, income, losses) = (found := chronicle.curves())[0], found[1].values()
    assert times.tolist() == [0, 2, 4, 6, 8, 10]
    assert army[:, 0].tolist() == [20, 20, 20, 10, 10, 10] and losses[:, 0].tolist() == [0, 0, 0, 1, 1, 1]
    assert income[-1] == pytest.approx([0, 120])


def test_a_key_with_no_name_types_nothing_into_the_seed():
    plan = Skirmish(is_watched=False)
    for key in "7", "233", "1":
        plan.type(key)
    assert plan.seed == "71"
