"""A person plays a hero."""

import numpy as np
import pytest
from worlds import match

from rts.match.frame import StatusFlag, frame_of
from rts.match.replay.replay import Replay


def duel(hero, fog=False):
    seats = '[players.blue]\ncommander = "human"\nstart = [14, 10]\n'
    game = match(seats, size=(40, 24), fog=fog)
    mine, foe = game.spawn(hero, at=(12, 9), player="blue"), game.spawn("dummy", at=(17, 9), player="red")
    mine.set_stance("passive")
    return game, mine, foe


def test_a_person_learns_aims_and_casts_and_is_told_why_not(sit):
    game, hero, foe = duel("pyromancer")
    player = sit(game)
    player.wait(0.05)
    assert player.selected == {hero.handle[0]}
    player.press("R")
    assert player.notices[-1] == "Sunlance needs level 6"
    player.click("learn eruption")
    player.press("W")
    player.hover(foe)
    player.click(foe)
    player.wait(1, until=lambda: foe.stunned[0])
    assert foe.health[0] == 100 - 45 and hero.mana[0] == pytest.approx(270 - 60, abs=2)
    player.press("W")
    assert player.notices[-1] == "Eruption is not ready"

    hero.add_experience(900)
    player.press("R", hold="ctrl")
    player.click("Clarity")
    assert "talent_clarity" in hero.buffs and player.pixel("buff talent_clarity")
    player.press("R")
    player.click((20, 12))
    assert player.notices[-1] == "Sunlance was not cast: click on an enemy"
    player.click(foe)
    player.wait(1, until=lambda: not foe)


def test_a_fallen_hero_is_selected_when_it_is_back_and_a_hidden_unit_cannot_be(sit):
    game, hero, foe = duel("oathkeeper")
    foe.add_buff("hidden")
    player = sit(game)
    player.click((17, 9))
    assert not player.selected
    player.press("Q", "Q", "Q")  # a lone hero need not be selected to learn it, choose it, and cast it on himself
    player.press("GRAVE")
    assert player.selected == {hero.handle[0]}
    player.wait(1, until=lambda: hero.shield[0] == 60)
    hero.kill()
    player.wait(0.1)
    player.click("hero 0")
    assert player.notices[-1] == "No hero of yours is on the field"
    player.wait(10, until=lambda: hero)
    assert player.selected == {hero.handle[0]}


def test_a_spell_is_drawn_only_if_it_is_seen(sit):
    pictures = []
    for place, casts in ((30, 9), False), ((30, 9), True), ((15, 12), False), ((15, 12), True):
        game, _, foe = duel("dummy", fog=True)
        foe.kill()
        game.spawn("walker", at=(10, 9), player="blue")
        enemy = game.spawn("pyromancer", at=place, player="red")
        enemy.add_ability("eruption")
        enemy.set_stance("passive")
        game.step()
        player = sit(game, looks=True)
        if casts:
            assert enemy.cast("eruption", place)
        player.wait(0.5)
        pictures.append(player.screenshot().copy())
    assert np.array_equal(*pictures[:2]) and not np.array_equal(*pictures[2:])


def test_a_replay_has_mana_levels_and_signs(tmp_path):
    game, hero, foe = duel("stormcaller")
    with game.record(tmp_path / "a.replay"):
        hero.add_experience(100)
        hero.add_mana(-hero.max_mana / 2)
        foe.add_buff("stunned")
        game.run(ticks=1)
    replay = Replay(tmp_path / "a.replay")
    for units in frame_of(game.world).units, replay.frame(1).units:
        assert (units.level.tolist(), units.signs.tolist()) == ([2, 0], [StatusFlag.HAS_MANA, StatusFlag.STUNNED])
        assert units.mana.tolist() == pytest.approx([0.5, 0])
    assert replay.verify()


def test_the_menu_starts_lanes_with_the_chosen_hero_and_one_colour_a_team(sit):
    player = sit(None)
    for name in "Lanes", "thornbow", "Start (Enter)":
        player.click(name)
    player.wait(0.1)
    assert player.session.controller.units.prefab.tolist() == ["thornbow"]
    assert len(set(player.session.field.visuals.colour[:-1].tolist())) == 2
    player.press("F4")
    player.click("commander blue3")
    assert player.app.screen.inspection.unit == player.session.game.view("blue3").units.handle[0]


def test_the_camera_follows_a_hero_until_it_is_moved_by_hand(sit):
    game, hero, _ = duel("pyromancer")
    player = sit(game)
    player.wait(0.05)
    player.press("GRAVE")
    hero.move((21, 13))
    player.wait(5)
    assert player.session.camera.centre == pytest.approx(hero.position[0], abs=0.1)
    player.session.camera.look_at((17, 10))
    player.wait(0.2)
    assert player.session.camera.centre.tolist() == [17, 10]


def test_a_hero_with_summoned_units_is_still_a_lone_hero(sit):
    game, hero, foe = duel("stormcaller")
    cloud = game.spawn("storm_cloud", at=(8, 14), player="blue")
    player = sit(game)
    player.click(foe)
    player.click((12, 4), "right")
    player.wait(0.1)
    assert hero.doing("move")
    player.click(cloud)
    assert player.session.controller.units.handle.tolist() == cloud.handle.tolist()
    hero.kill()
    player.wait(10, until=lambda: hero)
    player.wait(0.1)
    assert player.selected == {hero.handle[0]}
