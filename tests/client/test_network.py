"""Two windows, from the menu through the lobby to the end of a match, over loopback."""

import time

import pytest
from client.player import Player

from rts.client.saves.save_folder import all_replays, all_saves


def type_in(player, field, text):
    from pyglet.window import key

    player.click(field)
    for _ in range(16):
        player.window.dispatch_event("on_text_motion", key.MOTION_BACKSPACE)
    player.send("on_text", text)


def until(players, done):
    deadline = time.monotonic() + 300
    while not done():
        assert time.monotonic() < deadline
        time.sleep(0.01)
        for player in players:
            player.window.switch_to()
            player.app.screen.update(0.01)
    for player in players:
        player.settle()


def peer(player):
    return getattr(player.app.screen, "peer", None)


@pytest.fixture
def two(sit):
    from rts.client.gl_context import open_window

    hal = sit(None)
    window = open_window((1024, 640))
    ann = Player(window, None)
    yield hal, ann
    ann.leave()
    window.close()
    hal.window.switch_to()


def meet(hal, ann):
    type_in(hal, "Port", "0")  # any that is free
    type_in(hal, "Code", "sesame")
    hal.press("ENTER")
    type_in(ann, "Address", str(hal.app.app._connection.endpoint.address))
    type_in(ann, "Code", "sesame")
    ann.press("ENTER")
    until((hal, ann), lambda: peer(ann).lobby)
    hal.click("Start")
    assert not peer(hal).game
    ann.click("Ready")
    until((hal, ann), lambda: not peer(hal).start_blocker)
    hal.click("Start")
    until((hal, ann), lambda: peer(ann).game and peer(ann).game.tick > 2)


def test_two_play_until_the_host_leaves_and_the_guest_hosts_the_rest(two):
    hal, ann = two
    hal.click("Host")
    ann.click("Join")
    type_in(ann, "Your name", "Änne")
    meet(hal, ann)

    ann.press("F3")
    until(two, lambda: peer(hal).stall_message == "Paused by Änne" and ann.session.game_clock.paused)
    ann.press("ENTER", "S")
    ann.send("on_text", "good luck")
    ann.press("ENTER")
    until(two, lambda: peer(hal).chat[-1][1].text == "good luck")
    worker = ann.session.controller.view.workers[:1]
    ann.session.selection.select(worker.handle)
    ann.click(worker.center + 2, "right")
    assert ann.session.controller.markers and peer(ann).pending  # shown at once, though the clock stands still

    hal.press("ESCAPE")
    hal.click("Main menu")
    until([ann], lambda: ann.session.dialog == "error")
    stopped_at = ann.session.game.tick
    assert len(all_saves()) == 2
    ann.click("Host it")
    hal.click("Join")
    meet(ann, hal)
    assert peer(hal).game.tick >= stopped_at and (peer(hal).seat, peer(ann).seat) == ("blue", "red")

    hal.press("ESCAPE")
    hal.click("Surrender")
    hal.click("Surrender")
    until(two, lambda: peer(hal).is_closed and peer(ann).is_closed)
    assert hal.session.dialog == ann.session.dialog == "end" and ann.session.game.winner == peer(ann).seat
    assert hal.session.game.digest() == ann.session.game.digest()
    assert {player.session.save_manager.replay for player in two} <= {entry.path for entry in all_replays()}
    hal.click("Watch the replay")
    assert hal.session.replay.winner == peer(ann).seat
