"""Transports, deploying, toggles, autocast, shields and cloaks, in the window and in a replay."""

from worlds import match

import rts

HUMAN = '[players.blue]\ncommander = "human"'


def test_a_right_click_boards_and_the_panel_and_the_card_unload(sit):
    game = match(HUMAN)
    rangers = game.spawn("ranger", 3, at=(16, 20), player="blue")
    lifter = game.spawn("airlifter", at=(21, 20), player="blue")
    player = sit(game)
    player.press("F2")
    player.click(lifter, "right")
    player.wait(3, until=lambda: not rangers)
    player.click(lifter)
    player.click("passenger 1")
    player.wait(0.5, until=lambda: len(rangers) == 1)
    player.click("Unload")
    player.click((24, 18))
    player.wait(3, until=lambda: len(rangers) == 3)
    player.click("Unload")
    assert "Nobody is aboard" in player.notices


def test_a_gun_deploys_by_its_key_and_packs_up_at_a_right_click(sit):
    game = match(HUMAN)
    gun = game.spawn("artillery", at=(20, 20), player="blue")
    player = sit(game)
    player.click(gun)
    player.press("D")
    player.wait(3, until=lambda: gun.prefab[0] == "deployed_artillery")
    player.click((23, 20), "right")
    player.wait(5, until=lambda: gun.position[0, 0] > 22)


def test_a_button_switches_a_toggle_and_a_right_click_on_one_its_autocast(sit):
    game = match(HUMAN)
    tank = game.spawn("tank", at=(20, 20), player="blue")
    tank.add_ability("hull_down")
    tank.add_ability("surge")
    player = sit(game)
    player.click(tank)
    player.click("Surge", "right")
    assert tank.autocasts("surge")[0]
    player.press("U", hold="shift")
    assert not tank.autocasts("surge")[0]
    player.click("Hull down")
    player.wait(0.2)
    assert tank.rooted[0]
    player.click((23, 20), "right")
    player.wait(2, until=lambda: tank.position[0, 0] > 22)


def test_a_replay_has_shields_and_cloaks_and_plays_a_drop_again(tmp_path):
    game = match(HUMAN, fog=True)
    sniper = game.spawn("infiltrator", at=(10, 10), player="blue")
    lifter = game.spawn("airlifter", at=(12, 10), player="blue")
    with game.record(tmp_path / "a.replay"):
        sniper.damage(20)
        sniper.board(lifter)
        game.run(1)
        lifter.unload((15, 10), only=lifter.passengers.handle[0])
        game.run(2)
    replay = rts.Replay(tmp_path / "a.replay")
    track = replay.track()
    is_sniper = track["prefab"] == "infiltrator"
    assert track["shield"][is_sniper][-1] == 15 and (track["cloaked"] == is_sniper).all()
    assert replay.verify()
