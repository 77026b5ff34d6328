"""Natural slips get an error that says what to do, and never a silently wrong match."""

import pytest
from worlds import match

import rts

TALLY = """
from rts import Behaviour

class Tally(Behaviour):
    {}
    def get_weight(self, me): return 1.0
    def execute(self, me): {}
"""
SEAT = '[players.blue]\ncommander = { behaviours = ["Tally"] }'


@pytest.mark.parametrize(
    ("declaration", "change"),
    [
        ("seen: list = []", "self.seen.append(1)"),
        ("seen: dict[str, list[int]] = {'a': [1]}", "self.seen['a'][0] += 1"),
        ("seen: set[int] = set()", "self.seen.add(1)"),
    ],
)
def test_changing_a_container_that_is_not_saved_points_to_saved(declaration, change):
    with pytest.raises(rts.ScriptError, match=r"line 7, in Tally\.execute.*saved\("):
        match(SEAT, script=TALLY.format(declaration, change)).step()


def test_a_behaviour_with_its_own_init_is_pointed_to_saved():
    with pytest.raises(rts.ContentError, match=r"cannot have an __init__.*saved\("):
        match(SEAT, script=TALLY.format("def __init__(self): pass", "pass"))


@pytest.mark.parametrize("name", ["rde", "Red"])
def test_a_misspelt_player_is_not_a_new_one(name):
    with pytest.raises(rts.ContentError, match="did you mean 'red'"):
        rts.load("skirmish", overrides={"map.file": "quadrant", f"players.{name}.commander": "rush"})
    assert name in rts.load("skirmish", overrides={"map.file": "quadrant", f"players.{name}": {}}).players


@pytest.mark.parametrize(
    ("slip", "message"),
    [
        (lambda game: game.spawn("walker", at=(300, 3), player="blue"), "off the map"),
        (lambda game: game.units.closest_to((0, 0), -1), "0 or more"),
        (lambda game: game.units.of_type(["walker", "rifle"]), "separate arguments"),
        (lambda game: game.units.move((9, 9), formation="line", facing=90), "a direction"),
    ],
)
def test_a_wrong_argument_is_named(slip, message):
    game = match()
    game.spawn("walker", 2, at=(5, 5), player="blue")
    with pytest.raises((TypeError, ValueError), match=message):
        slip(game)
