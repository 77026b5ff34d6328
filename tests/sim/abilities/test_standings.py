"""Kills, deaths, assists and gold."""

import pytest
from worlds import match

import rts

SEATS = """
[players.green]
team = "blue"
[players.yellow]
team = "blue"
[players.purple]
team = "blue"
"""


def lines(game):
    return {line.player: line for line in game.standings}


def hero(game, player, at, prefab="thornbow"):
    made = game.spawn(prefab, at=at, player=player)
    made.set_brain(None)
    made.set_stance("passive")
    return made


@pytest.mark.parametrize(("wait", "assists"), [(1, ("green", "yellow")), (7, ("yellow",))])
def test_an_assist_is_for_a_recent_hit_or_for_being_near(wait, assists, tmp_path):
    game = match(SEATS, size=(60, 20))
    victim, killer = hero(game, "red", (10, 10)), hero(game, "blue", (14, 10))
    early = hero(game, "green", (10, 14))
    hero(game, "yellow", (21, 10))  # within the 12 tiles of its experience
    hero(game, "purple", (23, 10))
    early.attack(victim)
    game.run(seconds=1)
    early.stop()
    early.teleport((50, 10))
    game.run(seconds=wait)
    victim.damage(victim.health[0] - 1, "pure")
    killer.attack(victim)
    game.run(seconds=2)

    (death,) = game.hero_deaths
    assert death[1:] == ("thornbow", "red", "blue", assists)
    assert {name: line[5:9] for name, line in lines(game).items()} == {
        "blue": (1, 0, 0, 0),
        "red": (0, 1, 0, 0),
        **{name: (0, 0, int(name in assists), 0) for name in ("green", "yellow", "purple")},
    }
    assert lines(game)["red"].back_in == pytest.approx(10 - (game.time - death.time))
    game.save(tmp_path / "a.save")
    assert rts.load(tmp_path / "a.save").standings == game.standings


def test_buying_keeps_gold_and_a_hero_that_is_gone_for_good_keeps_its_line():
    game = match('[prefabs.mortal]\nextends = "thornbow"\nhero = { respawn = 0 }')
    mine = hero(game, "blue", (10, 10), "mortal")
    before = lines(game)["blue"].gold
    game.add_credits("blue", 500)
    assert game.view("blue").heroes.buy("boots")
    line = lines(game)["blue"]
    assert (line.gold, line.items, line.handle) == (before + 500, ("boots",), mine.handle[0])
    mine.kill()
    game.run(ticks=2)
    line = lines(game)["blue"]
    assert (line.hero, line.handle, line.deaths, game.hero_deaths[0].killer) == ("mortal", -1, 1, "")
