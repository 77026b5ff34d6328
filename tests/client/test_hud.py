"""What the HUD says, what it offers, and where it puts it."""

from itertools import combinations

import numpy as np
import pytest
from client.scenes import camp
from worlds import match

import rts
from rts.client.hud.space import Space, overlap
from rts.client.hud.theme import Rect
from rts.client.jumping import has_series_of_waves
from rts.content.files import SCENES

NOTICES = (
    "Your base is under attack",
    "Wave 12: The rearguard comes in 10 s",
    "When the captain roars, they all charge. Stun them as they gather, and then step out of the hexer's rings.",
    "Not enough credits",
)


def offered(player):
    return {spot.name for spot in player.app.screen.paint.spots}


def texts(player):
    """Each line of text in the next frame, with the rectangle that its capitals fill."""
    from rts.client.hud import text_layout

    paint, found = player.app.screen.paint, []
    draw = paint.text

    def note(text, x, y, ink=(255, 255, 255), size=14, **more):
        right = draw(text, x, y, ink, size, **more)
        bold = more.get("bold", False)
        width = text_layout.width_of(text_layout.fitted(text, more.get("room", 900), size, bold), size, bold)
        if text.strip():
            found.append((text, Rect(right - 1 - width, y - 0.35 * size, width - 1, 0.7 * size)))
        return right

    paint.text = note
    try:
        player.settle()
    finally:
        del paint.text
    return found


def crowd_the_screen(player):
    """Ten groups, an order that waits for its point, a pause and as many notices as there can be."""
    session = player.session
    player.wait(0.2)
    own = session.controller.view.units
    session.selection.select(own[own.speed > 0].handle[:1])
    player.press(*"1234567890", hold="ctrl")
    player.press("A")
    session.game_clock.paused = True
    for text in NOTICES:
        session.notices.post(text)
    player.settle()


@pytest.fixture(params=[(1024, 640), (1366, 768), (1920, 1200)])
def size(request, sit):
    yield request.param
    sit(None).resize(1024, 640)


@pytest.mark.parametrize("scene", ["skirmish", "survival", "dungeon", "sandbox"])
def test_no_text_covers_other_text_and_none_is_in_the_middle(sit, size, scene):
    game = rts.load(scene, 1, autoplay=False)
    if not game.view(game.world.humans[0]).units:
        game.spawn("ranger", at=(10, 10), player=game.world.humans[0])
    if scene == "dungeon":
        game.units.tagged("hero").add_experience(2000)
        game.spawn("ash_tyrant", at=(12, 55), player="monsters")
    player = sit(game)
    player.resize(*size)
    crowd_the_screen(player)
    field = player.app.screen.layout.battlefield
    action = Rect(0.34 * field.width, field.bottom + 0.25 * field.height, 0.32 * field.width, 0.5 * field.height)
    assert [text for text, rect in texts(player) if overlap(rect, action) and not text.isdigit()] == []
    for _ in "closed", "open":
        shown = [(text, rect) for text, rect in texts(player) if not (text.isdigit() and overlap(rect, action))]
        assert [(a[0], b[0]) for a, b in combinations(shown, 2) if overlap(a[1], b[1])] == []
        words = [text for text, _ in shown]
        assert NOTICES[-1] in words and any("Shift queues" in text for text in words)
        player.press("F4")


def test_panels_leave_most_of_the_bottom_to_the_battlefield_and_clicks_go_between_them(sit):
    game = camp(("ranger", "blue", 20, 12), ("ranger", "blue", 21, 12))
    player = sit(game)
    layout = player.app.screen.layout

    def panels():
        return [spot.rect for spot in player.app.screen.paint.spots if spot.name == "panel" and spot.rect.bottom <= 0]

    assert panels() == [layout.minimap.inset(-6)]
    player.press("F2")
    # The minimap of a wide map, a row of two cells, and a card of two rows of six buttons. Gaps are 4, and edges 6.
    sizes = [(213 + 12, 164 + 12), (2 * 40 + 4 + 12, 40 + 12), (6 * 50 + 5 * 4 + 12, 2 * 50 + 4 + 12)]
    assert [(rect.width, rect.height) for rect in panels()] == sizes
    between = layout.window.middle[0], 20
    player.drag_pixels(between, button="right")
    assert len(player.session.controller.markers) == 1
    player.drag_pixels((layout.window.right - 3, 3), button="right")
    assert len(player.session.controller.markers) == 1


def test_a_lone_hero_has_no_buttons_for_groups(sit):
    player = sit(rts.load("lanes", 1, autoplay=False))
    player.wait(0.1)
    player.press("QUOTELEFT")
    assert "Attack" in offered(player) and not {"Formation: loose", "March together"} & offered(player)


def test_whatever_is_placed_lies_on_the_battlefield_and_clear_of_the_rest():
    random = np.random.default_rng(1)
    for _ in range(20):
        field = Rect(0, 184, *random.integers((1024, 420), (2000, 1000)).tolist())
        space, placed = Space(field), []
        for width, height in random.integers((20, 10), (500, 150), (6, 2)).tolist():
            placed += [space.along_top(width, height), space.along_bottom(width, height)]
            placed += [space.highest(6, width, height), space.lowest(field.right - 6 - width, width, height)]
        placed = [rect for rect in placed if rect]
        assert len(placed) >= 4 and not any(overlap(*pair) for pair in combinations(placed, 2))
        assert all(field.contains(rect[:2]) and field.contains((rect.right, rect.top)) for rect in placed)


@pytest.mark.parametrize(
    ("scene", "has_jump", "has_surrender"),
    [
        ("survival", True, True),
        ("classic", False, True),
        ("dungeon", False, True),
        ("rescue", False, True),
        ("skirmish", False, True),
        ("lanes", False, True),
        ("sandbox", False, False),
    ],
)
def test_the_menu_offers_only_what_applies(sit, scene, has_jump, has_surrender):
    player = sit(rts.load(scene, 1, autoplay=False))
    player.wait(0.1)
    player.press("ESCAPE")
    assert ("Jump to a wave" in offered(player), "Surrender" in offered(player)) == (has_jump, has_surrender)


@pytest.mark.parametrize(("wait", "has_jump"), [("rts.after(30", True), ("rts.when_entered((50, 5), 3", False)])
def test_a_scripts_waves_can_be_jumped_to_unless_they_wait_for_the_player(wait, has_jump):
    script = f"""
        import rts

        class Raids(rts.Script):
            def start(self, game):
                game.waves.expect(30, {{"ranger": 2}})
                return {wait}, then=self.raid)

            def raid(self, game):
                game.spawn("ranger", 2, at=(50, 20), player="red")
                return self.start(game)
    """
    game = camp(script=script)
    game.step()
    assert has_series_of_waves(game) == has_jump


def test_an_error_names_no_folder_of_the_installation(sit):
    player = sit(camp(extra='[[waves]]\nplayer = "red"\nfrom = [50, 5]\nstart = 60\ngroups = [{ prefab = "ranger" }]'))
    player.press("ESCAPE")
    player.click("Jump to a wave")
    player.press("9", "ENTER")
    assert player.session.error == "Cannot jump: there is no wave 9; this scene has 1"
    player.app.screen.show_error(f"{SCENES / 'dungeon.py'}, line 3")
    assert "dungeon.py, line 3" in dict(texts(player))


def test_a_boss_has_a_bar_whatever_its_tag(sit):
    groups = '[{ prefab = "tank", boss = true, tag = "chief" }, { prefab = "ranger", tag = "chief" }]'
    game = camp(extra=f'[[waves]]\nplayer = "red"\nfrom = [50, 5]\nstart = 0\ngroups = {groups}', fog=False)
    player = sit(game)
    player.wait(0.2)
    assert {name for name in offered(player) if name.startswith("boss")} == {"boss 0"}
    game.spawn("ash_tyrant", at=(50, 20), player="red", tag="throne")
    player.wait(0.1)
    assert "boss 1" in offered(player) and "Ash tyrant" in dict(texts(player))


@pytest.mark.parametrize(
    ("most", "damage", "caption"),
    [(482.4, 0, "483 / 483"), (482.6, 0, "483 / 483"), (482, 0.5, "482 / 482"), (100, 99.9999, "1 / 100")],
)
def test_health_reads_from_one_to_its_maximum(sit, most, damage, caption):
    game = match(f'[players.blue]\ncommander = "human"\n[prefabs.odd]\nextends = "dummy"\nhealth.max = {most}')
    unit = game.spawn("odd", at=(20, 20), player="blue")
    unit.damage(damage)
    player = sit(game)
    player.session.selection.select(unit.handle)
    assert caption in dict(texts(player))


def test_an_allys_queue_is_in_the_allys_colour(sit):
    game = camp(
        ("barracks", "green", 20, 10), ("depot", "green", 20, 20), extra='[players.green]\nteam = "blue"\ncredits = 100'
    )
    assert game.view("green").train("ranger")
    player = sit(game)
    player.click(game.units.of_type("barracks"))
    paint, colours = player.app.screen.paint, []
    paint.icon = lambda rect, shape, colour, *more: colours.append((shape, colour))
    player.settle()
    green = player.session.field.visuals.colour[game.players.index("green")]
    assert colours == [("barracks", green), ("ranger", green)]


def test_a_cast_whose_target_dies_first_is_told_as_a_miss(sit):
    slow = '[abilities.bolt]\ntarget = "unit"\nrange = 9\ncast_time = 1\neffects = [{ damage = 5 }]'
    game = match(f'[players.blue]\ncommander = "human"\n{slow}')
    caster, foe = game.spawn("pyromancer", at=(20, 20), player="blue"), game.spawn("dummy", at=(24, 20), player="red")
    caster.add_ability("bolt")
    player = sit(game)
    assert game.view("blue").units.cast("bolt", foe)
    player.wait(0.3)
    foe.kill()
    player.wait(1)
    assert player.notices == ["Bolt missed: it lost its target"]
