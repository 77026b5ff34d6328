"""Whole matches in a real window."""

import numpy as np
import pytest
from client.player import RealPlayer
from client.scenes import camp
from worlds import match

import rts


def verdict(player):
    from rts.client.hud.match_dialogs import verdict

    assert player.session.dialog == "end"
    return verdict(player.session)[0]


def test_a_match_is_won_with_a_real_mouse_and_keyboard(sit, xdotool):
    game = camp(credits=100)
    me, player = game.view("blue"), sit(game, RealPlayer)

    player.drag((8, 7), (11, 13))
    assert player.selected == set(me.workers.handle)
    player.click(me.fields, "right")
    player.wait(20, until=lambda: me.credits >= 200)

    player.press("B", "K")
    player.click((21.5, 9.5))
    player.wait(10, until=lambda: me.buildings.of_type("barracks").finished)
    barracks = me.buildings.of_type("barracks")
    assert barracks.position.tolist() == [[21.5, 9.5]]

    player.click(barracks)
    player.click((26, 12), "right")
    player.press("R", "R")
    player.click("Ranger")
    player.wait(10, until=lambda: len(me.army.within((26, 12), 2)) == 3)

    player.press("F2")
    player.press("1", hold="ctrl")
    player.click(barracks)
    player.press("1", "A")
    player.drag_pixels(player.on_minimap((54, 10)))
    assert set(me.army.order) == {"attack_move"}
    player.wait(20, until=lambda: game.outcome)
    assert (game.winner, verdict(player)) == ("blue", "VICTORY")
    player.click("Quit")
    assert player.app.is_over


def test_real_keys_mean_the_same_with_shift_down(sit, xdotool):
    game = camp(("tank", "blue", 20, 8))
    me, player = game.view("blue"), sit(game, RealPlayer)
    player.press("F2")
    player.press("2", hold="ctrl")
    player.press("PERIOD", hold="shift")
    assert player.selected == set(me.workers.handle)
    player.press("2", hold="shift")
    player.press("2")
    assert player.selected == set((me.workers | me.army).handle)
    for _ in range(3):
        player.press("PLUS")
    assert player.session.game_clock.speed == 4


def test_what_is_under_the_fog_changes_no_pixel(sit):
    def film(is_busy):
        # Born first and dying, the hidden units also shuffle the rows and handles of those in plain sight.
        game = camp(("depot", "red", 29, 15), ("depot", "red", 29, 19), extra="[players.green]")
        game.spawn("dummy", at=(60, 20), player="green")
        doomed = game.spawn("rifle", 9, at=(45, 18), player="red") if is_busy else None
        game.spawn("walker", at=(28, 17), player="blue").kill()
        game.spawn("rifle", 6, at=(19, 8), player="blue")
        game.spawn("tank", 2, at=(23, 8), player="red")
        player, me = sit(game, looks=True), game.view("blue")
        player.wait(0.5)
        hidden = game.units.of_type("depot").within((29, 17), 3)
        assert len(me.enemy_buildings.of_type("depot")) == 2 and not me.enemies.of_type("depot")
        player.click((29, 15))
        assert len(player.selected) == 1
        if is_busy:
            doomed.kill()
            hidden[0].kill()
            hidden.damage(100)
            game.add_credits("red", 500)
            game.spawn("artillery", 2, at=(52, 20), player="red")
            game.spawn("tank", 4, at=(45, 20), player="green")
            game.spawn("turret", at=(31, 5), player="red")
        pictures = []
        for _ in range(4):
            player.wait(0.35)
            pictures.append(player.screenshot())
            player.session.camera.pan(300, -60)
        player.session.camera.look_at((20, 10))
        player.click(me.workers[0])
        player.press("B", "D")
        player.hover((31, 5))
        return [*pictures, player.screenshot()]

    calm, busy = film(False), film(True)
    assert not np.array_equal(calm[0], calm[1])
    for one, other in zip(calm, busy, strict=True):
        assert np.array_equal(one, other)


def test_drawing_and_looking_leave_the_digest_alone(sit):
    more = [("tank", "red", 22, 8), ("ranger", "blue", 18, 8), ("medic", "blue", 17, 7), ("artillery", "red", 26, 12)]
    watched, unwatched = camp(*more, red='commander = "normal"'), camp(*more, red='commander = "normal"')
    player, me = sit(watched), watched.view("blue")
    for looked_at in me.buildings, me.fields, me.enemies[0], me.workers[0]:
        player.click(looked_at)
        player.wait(1)
    player.press("B", "K")
    player.hover((20, 12))
    player.wait(1)
    unwatched.run(ticks=watched.tick)
    assert watched.tick == 100 and watched.digest() == unwatched.digest()


def test_a_body_is_drawn_between_its_two_latest_places(sit):
    game = camp(("dummy", "blue", 20, 5), ("walker", "blue", 20, 8))
    player, walker = sit(game), game.units.of_type("walker")
    walker.move((30, 8))
    player.wait(1)
    before = walker.center
    game.units.of_type("dummy").kill()  # which moves the walker to another row
    player.app.frame(0.0125)
    field = player.session.field
    drawn = field._bodies.position[field.visible_units.rows_of(walker.handle)[0]]
    assert walker.center[0] > before[0]
    assert drawn == pytest.approx(0.75 * before + 0.25 * walker.center)


def test_a_failing_script_pauses_once_and_the_match_goes_on(sit):
    script = """
        import rts

        @rts.system(after="health")
        def faulty(game):
            if game.tick >= 3:
                raise ValueError("{bold True} <b>\\x1b[31m\\n" + "long " * 900)
    """
    game = camp(script=script)
    player = sit(game)
    player.wait(1)
    assert (player.session.dialog, game.tick) == ("error", 4)
    assert "script.py, line 7, in faulty at tick 3: ValueError" in player.session.error
    player.click("Continue")
    player.wait(1)
    assert (player.session.dialog, game.tick) == (None, 24)
    assert player.notices == ["A script is still failing: faulty"]


def test_a_beaten_player_may_watch_the_others_fight_on(sit):
    game = camp(("depot", "green", 56, 20), extra="[players.green]")
    player = sit(game)
    game.units.of_type("base").kill()
    player.wait(1)
    assert verdict(player) == "YOU ARE OUT" and not game.outcome
    player.click("Keep watching")
    player.wait(1)
    assert game.tick > 20 and player.session.controller is None
    assert len(player.session.field.visible_units.handle) == len(game.units)
    game.units.owned_by("red").kill()
    player.wait(1)
    assert (game.winner, verdict(player)) == ("green", "DEFEAT")


def test_with_no_human_seat_it_shows_everything_and_takes_no_orders(sit):
    game = camp(overrides={"players.blue.commander": {"behaviours": ["strike"]}})
    player = sit(game)
    assert len(player.session.field.visible_units.handle) == len(game.units)
    digest = game.digest()
    player.drag((8, 7), (11, 13))
    player.click((20, 10), "right")
    player.press("H", "F2", "PERIOD", "TAB")
    assert len(player.selected) == 2 and game.digest() == digest


def test_tab_goes_to_the_next_human_seat_and_its_fog(sit):
    game = camp(("walker", "red", 52, 10), red='commander = "human"')
    player, blue, red = sit(game), game.view("blue"), game.view("red")
    player.click(blue.buildings)
    player.press("TAB")
    assert set(player.session.field.visible_units.handle) == {*red.units.handle, *red.fields.handle}
    player.click(red.army)
    player.press("H", "TAB")
    assert list(red.army.order) == ["hold"] and player.selected == set(blue.buildings.handle)


def test_escape_cancels_a_mode_then_opens_the_menu_and_never_quits(sit):
    game = camp()
    player = sit(game, again=camp)
    player.click(game.view("blue").workers[0])
    player.press("A", "ESCAPE")
    assert not player.session.controller.aiming and not player.session.dialog
    player.press("ESCAPE")
    player.wait(1)
    assert (player.session.dialog, game.tick) == ("menu", 0)
    player.press("ESCAPE", "F1")
    assert player.session.dialog == "help"
    player.press("ESCAPE", "ESCAPE")
    player.click("New match")
    assert player.session.game is not game and not player.app.is_over and not player.window.has_exit


@pytest.mark.parametrize("scene", ["skirmish", "classic"])
def test_a_shipped_scene_opens_over_the_base_and_fits_any_size(sit, scene):
    game = rts.load(scene)
    player = sit(game)
    assert player.app.screen.layout.battlefield.contains(player.pixel(game.view("blue").start))
    player.drag_pixels((20, 200), (1000, 590))
    for size in (1500, 900), (1024, 640):
        player.resize(*size)
        buttons = [spot.rect for spot in player.app.screen.paint.spots if spot.click]
        assert size[0] - 30 < max(rect.right for rect in buttons) <= size[0]
        assert size[1] - 30 < max(rect.top for rect in buttons) <= size[1]


def test_a_scene_with_nothing_in_it_opens(sit):
    player = sit(match('[players.blue]\ncommander = "human"', fog=True))
    player.drag_pixels((20, 200), (1000, 590))
    player.press("F2")
    player.wait(1)
    assert player.notices == ["You have no army"]


def test_random_input_breaks_nothing_and_commands_only_the_own_side(sit):
    more = [(name, "blue", 18 + 2 * index, 6) for index, name in enumerate(("tank", "medic", "gunship", "ranger"))]
    more += [
        ("lab", "blue", 19.5, 13.5),
        ("turret", "blue", 24, 13),
        ("tank", "red", 30, 8),
        ("gunship", "red", 31, 12),
    ]
    game, random = camp(*more, credits=5000), np.random.default_rng(0)
    player = sit(game)
    keys = [*"AMSHPBDKWRGVFTXZ12", "F2", "PERIOD", "SPACE", "BACKSPACE", "TAB"]
    for _ in range(70):
        shown, hold = player.session.field.visible_units, random.choice(["", "", "", "shift", "ctrl"])
        anywhere, body = random.uniform((0, 0), (1024, 600)).tolist(), player.pixel(random.choice(shown.position))
        start = body if random.random() < 0.6 and 0 < body[1] < 600 else anywhere
        end = anywhere if random.random() < 0.2 else None
        player.drag_pixels(start, end, random.choice(["left", "left", "right"]), hold)
        player.press(*random.choice(keys, 2), hold=hold)
        player.app.screen.update(0.1)
    assert game.tick > 100 and set(game.view("red").units.order) == {"idle"}
