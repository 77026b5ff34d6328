"""Saves and recordings, as a person in the window makes them."""

import os

import pytest
from client.scenes import camp
from worlds import match

import rts
from rts.client.control.workers import send_to_gather
from rts.client.saves.save_folder import SaveFolder, all_replays
from rts.client.saves.save_manager import SaveManager
from rts.client.saves.summaries import summary_of

RAIDERS = [("tank", "red", 24, 8), ("ranger", "blue", 18, 8), ("artillery", "red", 28, 12)]
SCRIPT = """
    import rts

    @rts.system(after="health")
    def interest(game):
        game.add_credits("blue", 1)
"""


def digests(player, count):
    return [player.wait(0.25) or player.session.game.digest() for _ in range(count)]


def test_a_quick_load_goes_on_digest_for_digest_and_keeps_the_match_that_was_left(sit):
    game = camp(*RAIDERS, red='commander = "normal"', script=SCRIPT)
    player, me = sit(game), game.view("blue")
    player.drag((8, 7), (11, 13))
    player.click(me.fields, "right")
    player.wait(1)
    player.press("F5")
    assert player.notices[-1].startswith("Saved in ")
    unbroken = digests(player, 6)
    player.press("F9")
    assert player.session.game is not game and player.session.controller
    assert digests(player, 3) == unbroken[:3]

    player.press("ESCAPE")
    player.click("Load")
    player.click("save 0")
    assert player.session.game.digest() == unbroken[-1]


def test_quick_load_takes_no_other_scenes_save_and_asks_about_an_earlier_runs(sit):
    sit(camp()).press("F5")
    other = sit(game := camp(extra="[players.green]"))
    other.press("F9")
    assert other.session.game is game and other.notices == ["This scene has no save yet. F5 makes one."]
    later = sit(game := camp())
    later.press("F9")
    assert later.session.game is game and later.session.dialog == "load"
    later.click("save 0")
    assert later.session.game is not game


def test_a_damaged_quick_save_is_an_error_and_the_match_goes_on(sit, data):
    player = sit(game := camp())
    player.press("F5")
    (path,) = data.glob("saves/*/*.save")
    path.write_bytes(path.read_bytes()[:200])
    player.press("F9")
    assert "truncated" in player.session.error
    player.click("Continue")
    player.wait(1)
    assert player.session.game is game and game.tick == 20 and game.recorder


def test_autosaves_rotate_and_leave_other_saves_alone(data):
    game, keeper = match(), SaveManager()
    keeper.begin(game, lambda text, tone: None)
    keeper.save("saved")
    for minute in 3, 6, 9, 12:
        game.world.tick = minute * 1200 - 2
        keeper.end()  # a recording has no gaps
        for _ in range(3):
            game.step()
            keeper.after_tick()
    assert sorted(rts.load(path).time for path in data.glob("saves/*/*.save")) == [0, 360, 540, 720]


def test_the_window_autosaves_every_three_minutes(sit, data):
    game = camp()
    game.run(179.5)
    player = sit(game)
    player.wait(1)
    assert [rts.load(path).time for path in data.glob("saves/*/auto-*.save")] == [180]
    assert player.notices[-1].startswith("Autosaved in ")


def test_each_match_has_its_own_replay_which_verifies_with_the_persons_orders(sit, data):
    game = camp(*RAIDERS, top='title = "../CON: a/b\\\\c\\u0000"')
    player, me = sit(game, again=camp), game.view("blue")
    player.click(me.workers[0])
    player.wait(0.5)
    player.click((6, 5), "right")
    player.wait(10)
    player.press("F5", "F9", "ESCAPE")
    player.click("New match")
    player.leave()
    replays = [rts.Replay(path) for path in data.glob("replays/*")]
    assert len(replays) == 2 and all(replay.fault is None and replay.verify() for replay in replays)
    (first,) = (replay for replay in replays if replay.seconds > 1)
    assert first.path.name.startswith("con-a-b-c-")
    assert [first.game_at(tick).view("blue").workers.order[0] for tick in (9, 11)] == ["idle", "move"]


def test_an_exception_closes_the_recording(display, data):
    from rts.client.gl_context import open_window
    from rts.client.window import GameWindow

    game = camp()
    game.systems = [*game.systems, ("faulty", lambda world: 1 / (world.tick - 3))]
    with pytest.raises(ZeroDivisionError):
        GameWindow(open_window((1024, 640)), game).run()
    assert game.recorder is None and len(list(data.glob("replays/*"))) == 1
    rts.Replay(next(data.glob("replays/*")))


def test_two_requests_to_quit_in_one_frame_make_one_save(display, data):
    from rts.client.gl_context import open_window
    from rts.client.window import GameWindow

    window = GameWindow(open_window((1024, 640)), camp())
    window.frame = lambda seconds: (window.on_close(), window.on_close())
    window.run()
    assert len(list(data.glob("saves/*/left-*.save"))) == 1


def test_with_nowhere_to_write_it_says_so_and_plays_on(sit, data):
    data.parent.mkdir()
    data.touch()
    player = sit(game := camp())
    player.press("F5")
    player.wait(1)
    told = [notice.partition(":")[0] for notice in player.notices]
    assert told == ["This match is not being recorded", "The match was not saved"] and game.tick == 20
    assert len(player.app.app.save_manager.report()) == 2


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="it needs a device that is always full")
def test_a_disk_that_fills_in_mid_match_is_a_notice(sit):
    player = sit(game := camp())
    with open("/dev/full", "wb") as full:
        os.dup2(full.fileno(), game.recorder._file.fileno())
    player.wait(11)
    assert player.notices[0].startswith("The recording has stopped early: No space") and game.tick == 220


def test_a_match_that_cannot_be_kept_is_left_only_when_asked_twice(sit, data, tmp_path):
    player = sit(game := camp())
    game.save(tmp_path / "elsewhere.save")
    (data / "saves").touch()
    player.app.app._load(tmp_path / "elsewhere.save")
    assert player.session.game is game and "could not be saved" in player.notices[-1]
    player.app.app._load(tmp_path / "elsewhere.save")
    assert player.session.game is not game


def test_a_scene_keeps_its_folder_under_any_seed_and_through_a_save(tmp_path):
    rts.load("skirmish", 1).save(tmp_path / "a.save")
    games = rts.load("skirmish", 2), rts.load(tmp_path / "a.save"), rts.load("classic")
    same, saved, other = (SaveFolder(game.world.scene).folder for game in games)
    assert same == saved != other


def test_opening_workers_beside_a_field_gather_and_those_far_away_do_not():
    game = camp(("worker", "blue", 40, 20), ("worker", "red", 6, 14))
    send_to_gather(game)
    assert list(game.view("blue").workers.order) == ["gather", "gather", "idle"]
    assert list(game.view("red").workers.order) == ["idle"]


@pytest.mark.parametrize(("damage", "start"), [(None, 0), ("[[0], [1]]", 4.5), ("[[0", 4.5)])
def test_a_save_brings_its_charts_to_another_window(damage, start, data):
    keeper, later = SaveManager(), SaveManager()
    keeper.begin(game := camp(), lambda *_: None)
    for _ in range(90):
        game.step()
        keeper.after_tick()
    for _ in range(4):
        keeper.save("quick")
    keeper.end()
    charts = list(data.glob("saves/*/*.charts"))
    assert len(charts) == 3
    for path in charts if damage else ():
        path.write_text(damage)
    later.begin(later.load(keeper.latest_quick_save()), lambda *_: None)
    later.end()
    assert later.score_history.span == (start, 4.5)


def test_a_new_match_keeps_the_one_that_was_left(sit, data):
    player = sit(game := camp(), again=camp)
    player.wait(0.2)
    player.press("ESCAPE")
    player.click("New match")
    (path,) = data.glob("saves/*/left-*.save")
    assert player.session.game is not game and rts.load(path).digest() == game.digest()


def group_and_look(player, game):
    workers = game.view("blue").workers
    player.drag((8, 7), (11, 13))
    player.press("3", hold="ctrl")
    player.session.camera.zoom_by(1.5)
    player.session.camera.look_at((40, 12))
    return set(workers.handle.tolist())


def test_a_save_keeps_the_groups_the_camera_and_the_pause_for_any_window(sit, data):
    player = sit(game := camp())
    workers = group_and_look(player, game)
    player.press("F3", "F5", "F3")
    player.session.camera.look_at((0, 0))
    player.session.selection.groups.clear()
    player.press("F9")
    (path,) = data.glob("saves/*/quick-*.save")
    for opening in (lambda: player), (lambda: sit(rts.load(path))):
        session = opening().session
        assert session.game is not game and set(session.selection.members("3").tolist()) == workers
        assert (session.game_clock.paused, session.camera.zoom, session.camera.centre.tolist()) == (True, 48, [40, 12])


@pytest.mark.parametrize("bookmark", [None, "{", '{"seat": "x"}'])
def test_a_save_with_no_sound_bookmark_opens_with_the_groups_and_the_pause_in_hand(sit, data, bookmark):
    player = sit(game := camp())
    player.press("F5")
    (path,) = data.glob("saves/*/*.bookmark")
    path.unlink()
    if bookmark:
        path.write_text(bookmark)
    workers = group_and_look(player, game)
    player.press("F3", "F9", "3")
    assert player.session.game is not game and player.selected == workers and player.session.game_clock.paused


def test_loading_and_inspecting_leave_no_replays_of_a_few_seconds(sit, data):
    player = sit(camp())
    player.wait(10)
    (played,) = data.glob("replays/*")
    for _ in range(3):
        player.press("F5", "F9")
        player.wait(1)
    player = sit(rts.Replay(played))
    player.press("F4")
    player.press("F3")
    player.wait(11)
    assert player.session.game.time > 10
    player.leave()
    assert list(data.glob("replays/*")) == [played]


def test_the_list_of_replays_has_the_map_the_length_and_the_result(data, tmp_path):
    (data / "replays").mkdir(parents=True)
    rts.load("skirmish", 1, {"map.file": "highlands"}).save(tmp_path / "a.save")
    game = rts.load(tmp_path / "a.save")
    with game.record(data / "replays" / "won.replay"):
        game.run(3)
        game.win("red")
    with (other := camp()).record(data / "replays" / "open.replay"):
        other.run(1)
    (data / "replays" / "torn.replay").write_bytes(b"torn")
    assert {entry.title: tuple(summary_of(entry)) for entry in all_replays()} == {
        "Won": ("highlands {}x{}".format(*game.map_size), "0:03", "red wins"),
        "Open": ("64x24", "0:01", "unfinished"),
        "Torn": ("", "", "cannot be read"),
    }


def test_a_new_match_never_rotates_an_earlier_ones_saves_away(data):
    keeper = SaveManager()
    for seed in 1, 11:
        keeper.begin(match(seed=seed), lambda *_: None)
        for _ in range(4):
            keeper.save("left")
    keeper.end()
    assert sorted(rts.load(path).seed for path in data.glob("saves/*/*.save")) == [1, 1, 1, 11, 11, 11]
