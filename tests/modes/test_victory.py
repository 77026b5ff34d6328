import pytest
from worlds import match

TEAMS = """
[players.blue]
team = "west"
[players.green]
team = "west"
[players.yellow]
"""


def test_a_team_wins_when_no_other_has_units():
    game = match(TEAMS, victory="units")
    units = {name: game.spawn("dummy", at=(5 + 3 * x, 5), player=name) for x, name in enumerate(game.players)}
    game.spawn("field", at=(20, 20))
    for name in ("blue", "red"):
        units[name].kill()
        game.run(seconds=1)
        assert game.outcome is None
    units["yellow"].kill()
    game.run(seconds=9)
    assert (game.outcome, game.winner, game.tick) == ("victory", "west", 41)


@pytest.mark.parametrize(("rule", "winner"), [("buildings", "blue"), ("units", None), ("none", None)])
def test_the_scene_says_what_has_to_be_destroyed(rule, winner):
    game = match(victory=rule)
    game.spawn("depot", at=(5, 5), player="blue")
    game.spawn("walker", at=(30, 30), player="red")
    game.run(seconds=1)
    assert game.winner == winner


def test_the_last_two_units_killing_each_other_is_mutual_destruction():
    game = match(victory="units")
    game.spawn("rifle", at=(5, 5), player="blue")
    game.spawn("rifle", at=(9, 5), player="red")
    game.run(seconds=10)
    assert (game.outcome, game.winner, game.tick) == ("mutual destruction", None, 9 * 10 + 1)


def test_a_stalemate_is_declared_that_long_after_the_last_damage():
    game = match(victory="units", top="stalemate = 10")
    game.spawn("rifle", at=(5, 5), player="blue")
    game.spawn("dummy", at=(9, 5), player="red")
    game.spawn("walker", at=(30, 30), player="red").patrol((20, 30))
    game.run(seconds=60)
    assert (game.outcome, game.winner, game.time) == ("stalemate", None, 4.5 + 10)


def test_giving_away_the_last_unit_loses():
    game = match(victory="units")
    game.spawn("dummy", at=(5, 5), player="blue")
    game.spawn("dummy", at=(9, 5), player="red").give_to("blue")
    game.step()
    assert game.winner == "blue"
