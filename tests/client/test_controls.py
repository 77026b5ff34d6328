"""What each click and key does."""

import numpy as np
import pytest
from client.scenes import camp

SQUAD = [("ranger", "blue", 20, 8), ("ranger", "blue", 22, 8), ("tank", "blue", 21, 12)]


def start(sit, *more, looks=False, **scene):
    game = camp(*more, **scene)
    return game, game.view("blue"), sit(game, looks=looks)


def test_shift_click_takes_a_selected_unit_out_and_gives_no_order(sit):
    game, me, player = start(sit, *SQUAD)
    player.drag((12, 6), (24, 14))
    assert player.selected == set(me.army.handle), "a box prefers units to buildings"
    digest = game.digest()
    player.click(me.army[0], hold="shift")
    assert player.selected == set(me.army[1:].handle) and game.digest() == digest
    player.click(me.army[0], hold="shift")
    assert player.selected == set(me.army.handle)
    player.click("selected 0", hold="shift")
    assert len(player.selected) == 2 and game.digest() == digest


def test_a_double_click_selects_that_kind_in_view(sit, monkeypatch):
    monkeypatch.setattr("time.monotonic", lambda: 0.0)
    _, me, player = start(sit, *SQUAD, ("ranger", "blue", 40, 8))
    player.click(me.army[0])
    player.click(me.army[0])
    assert player.selected == set(me.army[:2].handle)


def test_a_group_is_recalled_without_its_dead_and_twice_goes_to_it(sit, monkeypatch):
    monkeypatch.setattr("time.monotonic", lambda: 0.0)
    game, me, player = start(sit, *SQUAD)
    player.press("F2")
    player.press("3", hold="ctrl")
    player.click(me.buildings)
    game.units.of_type("tank").kill()
    player.drag_pixels(player.on_minimap((44, 12)))
    player.press("3")
    assert player.selected == set(me.army.handle) and player.session.camera.centre[0] == pytest.approx(44)
    player.press("3")
    assert player.session.camera.centre[0] in (20, 22)


def test_a_right_click_does_the_natural_thing(sit):
    game, me, player = start(sit, ("dummy", "red", 22, 6), ("walker", "blue", 22, 13))
    worker = me.workers[0]
    game.units.of_type("base").damage(100)
    player.click(worker)
    for where, order in [
        ((18, 5), "move"),
        (me.enemies, "attack"),
        (me.fields, "gather"),
        (me.buildings, "repair"),
        (me.army, "follow"),
    ]:
        player.click(where, "right")
        assert list(worker.order) == [order]
    player.drag_pixels(player.on_minimap((40, 20)), button="right")
    assert worker.destination[0] == pytest.approx((40, 20), abs=0.01)
    player.drag_pixels(player.on_minimap(me.fields), button="right")
    assert list(worker.order) == ["gather"]


def test_a_remembered_building_can_be_attacked(sit):
    game, me, player = start(sit, ("ranger", "blue", 12, 5), ("depot", "red", 30, 14))
    game.spawn("walker", at=(28, 12), player="blue").kill()
    player.wait(0.5)
    assert not me.enemies and me.enemy_buildings
    player.press("F2")
    player.click((30, 14), "right")
    assert list(me.army.order) == ["attack"]
    player.wait(15, until=lambda: not me.enemy_buildings)


def test_shift_queues_waypoints_and_buildings(sit):
    _, me, player = start(sit)
    worker = me.workers[0]
    player.click(worker)
    player.click((10, 5), "right")
    player.click((20, 5), "right", "shift")
    player.press("B", "D")
    player.click((24, 8), hold="shift")
    player.click((24, 12), hold="shift")
    player.press("LSHIFT")
    assert not player.session.controller.placing, "letting go of shift ends the mode"
    assert worker.destination.tolist() == [[10, 5]] and me.credits == 800
    player.wait(40, until=lambda: len(me.buildings.of_type("depot")) == 2)


def test_each_hotkey_gives_its_order(sit):
    _, me, player = start(sit, *SQUAD)
    player.press("F2")
    for key, order in ("M", "move"), ("A", "attack_move"), ("P", "patrol"), ("H", "hold"), ("S", "idle"):
        player.press(key)
        if key in "MAP":
            player.click((28, 6))
        assert set(me.army.order) == {order}
    player.press("V")
    assert "Stance: aggressive" in [spot.name for spot in player.app.screen.paint.spots]
    player.press("F", "T")
    player.click(me.army.center + np.array((8, 0)), "right")
    assert np.ptp(me.army.destination[:, 0]) < 0.01, "a line lies across the way that it came"
    before = me.army.position
    player.wait(1)
    assert np.hypot(*(me.army.position - before).T).max() <= 2.7 + 0.05, "the tank's pace"


def test_a_queue_and_a_foundation_are_cancelled_for_their_price(sit):
    _, me, player = start(sit)
    player.click(me.buildings)
    player.press("W", hold="shift")
    assert me.credits == 750
    player.click("queued 2")
    assert (me.credits, me.pending("worker")) == (800, 4)
    player.click(me.workers[0])
    player.press("B", "D")
    player.click((9, 6))
    player.wait(3, until=lambda: me.buildings.unfinished)
    player.click((9, 6))
    player.click("Cancel construction")
    assert me.credits == 800 and len(me.buildings) == 1 and not player.selected


def test_every_refusal_says_why(sit):
    more = ("gunship", "red", 24, 5), ("depot", "red", 31, 13)
    game, me, player = start(sit, *more, credits=120, extra="[prefabs.gunship]\nbody = { flying = true }\n")
    player.click(me.enemies)
    player.click((20, 10), "right")
    assert player.notices[-1] == "That is not yours to command"
    player.click(me.workers[0])
    player.click(me.enemies, "right")
    assert player.notices[-1] == "Nothing selected can hit aircraft"
    player.press("B", "K")
    assert player.notices[-1] == "Not enough credits: Barracks costs 150"
    player.click("Factory")
    assert player.notices[-1] == "Factory requires Barracks"
    player.press("D")
    player.click(me.buildings)
    assert player.notices[-1] == "Something is in the way" and me.credits == 120
    player.click((25, 13))
    game.spawn("dummy", at=(25, 13), player="red")
    player.wait(10, until=lambda: player.notices[-1:] == ["An enemy is in the way"])


def test_the_ghost_is_green_where_it_may_stand_and_red_where_not(sit):
    _, me, player = start(sit, looks=True)
    player.click(me.workers[0])
    player.press("B", "D")

    def tint(point):
        player.hover(point)
        x, y = map(int, player.pixel(point))
        red, green, _ = player.screenshot()[::-1][y - 20 : y + 20, x - 20 : x + 20].mean(axis=(0, 1))
        return "red" if red > green else "green"

    assert (tint((20, 10)), tint((14, 10))) == ("green", "red")


def test_every_offer_gets_a_key_of_its_own_and_long_lists_have_pages(sit):
    names = [f"kind_{index}" for index in range(30)]
    prefabs = "".join(f'[prefabs.{name}]\nextends = "walker"\nlook = {{ hotkey = "q" }}\n' for name in names)
    game, me, player = start(
        sit, extra=f'{prefabs}[prefabs.base]\nextends = "base"\nproduction = {{ trains = {names} }}\n'
    )
    player.click(me.buildings)
    from rts.client.control.card import actions

    first = actions(player.session.controller, game.world.catalog, player.app.settings.keymap)
    player.click("More")
    second = actions(player.session.controller, game.world.catalog, player.app.settings.keymap)
    assert first[0].key == "Q" and len({action.title for action in first[:-1] + second[:-1]}) == 31
    for page in first, second:
        assert len({action.key for action in page} - {""}) == len(page)
    player.press(second[-3].key)
    assert me.pending("kind_29") == 1


def test_one_fight_raises_one_alert_and_space_goes_there(sit):
    _, _, player = start(sit, ("depot", "blue", 40, 12), ("rifle", "red", 44, 12))
    player.wait(1)
    assert player.notices == ["Your base is under attack"]
    player.wait(6)
    assert player.notices == []
    player.press("SPACE")
    assert player.session.camera.centre.tolist() == [40, 12]


def test_the_idle_worker_key_takes_them_in_turn(sit):
    _, me, player = start(sit)
    for index in 0, 1, 0:
        player.press("PERIOD")
        assert player.selected == set(me.workers[index].handle)
    me.workers.gather(me.fields)
    player.press("PERIOD")
    assert player.notices == ["No worker is idle"]


def test_the_camera_moves_by_keys_edge_drag_and_wheel(sit):
    from pyglet.window import key

    _, _, player = start(sit)
    camera = player.session.camera
    places = [camera.centre[0]]
    player.send("on_key_press", key.RIGHT, 0)
    player.wait(0.1)
    player.send("on_key_release", key.RIGHT, 0)
    places.append(camera.centre[0])
    player.send("on_mouse_motion", 1023, 400, 0, 0)
    player.wait(0.1)
    places.append(camera.centre[0])
    player.drag_pixels((600, 400), (536, 400), "middle")
    places.append(camera.centre[0])
    assert np.diff(places) == pytest.approx([110 / 32, 110 / 32, 2])
    player.send("on_mouse_scroll", 500, 400, 0, 1)
    assert camera.zoom > 32


def test_pause_and_speed(sit):
    game, me, player = start(sit)
    player.press("F3")
    player.click(me.workers[0])
    player.press("H")
    player.wait(1)
    assert game.tick == 0 and me.workers.order[0] == "hold"
    player.click("Pause")
    player.press("MINUS")
    player.wait(1)
    assert game.tick == 10


def test_attacking_a_base_on_the_minimap_is_an_attack_move(sit):
    game, me, player = start(sit, *SQUAD)
    base = game.spawn("base", at=(29, 12), player="red")
    player.wait(0.3)
    player.press("F2", "A")
    player.drag_pixels(player.on_minimap(base))
    assert set(me.army.order) == {"attack_move"}
    player.press("A")
    player.click(base)
    assert set(me.army.order) == {"attack"}
