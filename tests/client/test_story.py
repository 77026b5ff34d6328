"""Waves, scripts and edits, in the window."""

import numpy as np
from client.scenes import camp

from rts.match.replay.replay import Replay

WAVES = """
[[waves]]
player = "red"
name = "Raid"
start = 3
every = 60
repeat = 3
from = [30, 10]
warning = 2
groups = [{ prefab = "dummy", count = 2 }, { prefab = "walker", boss = true }]
"""
STORY = """
from rts import Script, after

class Story(Script):
    def start(self, game):
        game.objective("hold", "Hold the camp")
        game.say("Not for blue", to="red")
        game.say("")
        game.ping((50, 12), look=True)
        return after(1, then=self.end)

    def end(self, game):
        game.objective("hold", state="failed")
        game.lose("blue")
"""


def spots(player):
    return {spot.name for spot in player.app.screen.paint.spots}


def edit(game, old, new, name="scene.toml"):
    path = game.world.scene.path.with_name(name)
    path.write_text(path.read_text().replace(old, new))


def test_a_wave_is_previewed_and_announced_and_its_boss_has_a_bar_only_while_seen(sit):
    player = sit(game := camp(extra=WAVES.replace("30, 10", "45, 10")))
    player.wait(1.2)
    assert {"coming dummy", "coming walker"} <= spots(player) and player.notices == ["Wave 1: Raid comes in 2 s"]
    player.wait(2)
    assert "Wave 1: Raid" in player.notices and game.units.tagged("boss") and "boss 0" not in spots(player)
    game.spawn("walker", at=(42, 10), player="blue")
    player.wait(0.1)
    assert "boss 0" in spots(player)


def test_a_script_speaks_to_its_audience_turns_the_camera_and_ends_in_a_defeat(sit):
    from rts.client.hud.match_dialogs import verdict

    player = sit(camp(script=STORY, red="[players.green]"))
    player.wait(0.1)
    assert player.notices == ["New objective: Hold the camp"] and player.session.camera.centre[0] == 48
    player.wait(2, until=lambda: player.session.dialog == "end")
    assert verdict(player.session)[0] == "DEFEAT"
    player.click("Watch the replay")
    player.wait(0.2)
    assert player.notices == ["Not for blue", "New objective: Hold the camp"][::-1]


def test_an_edit_applies_while_paused_and_a_faulty_one_loses_nothing(sit):
    player = sit(game := camp())
    player.click(game.view("blue").workers[0])
    player.press("1", hold="ctrl")
    player.press("F3", "F4", "F5")
    selected, inspection = player.selected, player.app.screen.inspection

    edit(game, "speed = 8 }\nworker", "sped = 5 }\nworker")
    player.wait(1, until=lambda: player.session.dialog == "error")
    assert "sped" in player.session.error and player.session.game is game
    edit(game, "sped", "speed")
    player.wait(1, until=lambda: not player.session.dialog)
    assert player.session.game.view("blue").workers.speed.tolist() == [5, 5]
    assert (
        player.selected == selected == set(player.session.selection.members("1")) and player.session.game_clock.paused
    )
    assert inspection.inspector and player.session.game.recorder

    player.click((12, 14), "right")
    assert player.session.game.view("blue").workers.doing("move")
    player.press("F9")  # the save is older than the edit
    player.wait(1, until=lambda: player.session.game.view("blue").workers.speed[0] == 5)


def test_a_wave_added_while_paused_can_be_mended_saved_and_loaded_before_the_next_tick(sit):
    player = sit(game := camp(extra=WAVES))
    player.wait(0.1)
    player.press("F3")
    edit(game, WAVES, WAVES + WAVES.replace("Raid", "More"))
    player.wait(1, until=lambda: player.session.game is not game)
    edit(game, "repeat", "repaet")
    player.wait(1, until=lambda: player.session.dialog == "error")
    assert "Your edit is applied" not in player.notices
    player.press("ESCAPE", "F5", "F9", "F3")
    player.wait(0.1)
    assert not player.session.dialog and player.session.game.tick > game.tick


def test_the_viewer_skips_the_gap_of_a_jump_and_shows_each_segments_map(sit):
    rows = ["." * 64] * 24
    player = sit(game := camp(extra=WAVES, rows=rows))
    player.wait(0.5)
    edit(game, f'"""\n{rows[0]}', f'"""\n{"W" * 64}')
    player.wait(1, until=lambda: player.session.game is not game)
    player.press("ESCAPE")
    player.click("Jump to a wave")
    player.press("ESCAPE")
    assert player.session.dialog == "menu"
    player.click("Jump to a wave")
    player.press("1", "2")
    assert player.session.wanted_wave == 12
    player.press("BACKSPACE")
    for name in "wave >", "Jump":
        player.click(name)
    assert player.session.game.waves.number == 2 and player.session.game.time > 60
    player.wait(0.5)
    path = player.session.save_manager.replay
    assert player.session.save_manager.score_history.curves()[0][-1] <= 4

    player.app.app.save_manager.end()
    player = sit(replay := Replay(path))
    ((before, after),), timeline = replay.gaps, player.app.screen.timeline
    assert timeline.x_of(after) - timeline.x_of(before) < timeline.rect.width / 20
    assert timeline.tick_at(timeline.x_of(after + 5)) == after + 5
    assert (player.session.field.match_info.tiles == ord(".")).all()
    player.wait(2, until=lambda: player.session.tick > before)
    assert player.session.tick == after and np.all(player.session.field.match_info.tiles[0] == ord("W"))
    player.press("COMMA")
    assert player.session.tick == before and replay.verify()


def test_the_viewer_has_the_wave_and_the_objectives_of_any_moment(sit, tmp_path):
    game = camp(extra=WAVES, script=STORY.replace('game.lose("blue")', ""))
    with game.record(tmp_path / "a.replay"):
        game.run(4)
        game.waves.units().kill()
        game.run(8)
    player = sit(Replay(tmp_path / "a.replay"))
    mission = player.app.screen.mission
    for tick, wave, is_cleared, state in (230, 1, True, "failed"), (10, 0, False, "open"), (70, 1, False, "failed"):
        player.session.seek(tick)
        player.wait(0.1)
        assert (mission.wave, mission.is_cleared, mission.objectives) == (
            wave,
            is_cleared,
            {"hold": ("Hold the camp", state)},
        )
