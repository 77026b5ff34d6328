"""Hand to hand, a climb counts for a few seconds after it is over."""

import pytest
from worlds import match, run_until

HILL = ["0" * 10 + "1" * 20] * 10


@pytest.mark.parametrize(
    ("prefab", "rest", "line_of_sight", "damage"),
    [("sword", 0, True, 5), ("sword", 4, True, 10), ("rifle", 0, True, 10), ("sword", 0, False, 10)],
)
def test_a_blade_that_has_just_climbed_strikes_as_if_from_below(prefab, rest, line_of_sight, damage):
    game = match(size=(30, 10), heights=HILL, top=f"line_of_sight = {str(line_of_sight).lower()}")
    climber = game.spawn(prefab, at=(7, 5), player="blue")
    holder = game.spawn("sword", at=(13, 5), player="red")
    (climber | holder).set_stance("passive")
    climber.move((11.5, 5))
    run_until(game, lambda: climber.idle, 3)
    game.run(rest)
    climber.attack(holder)
    holder.attack(climber)
    run_until(game, lambda: holder.health[0] < 100, 1)
    assert holder.health[0] == 100 - damage
    run_until(game, lambda: climber.health[0] < 100, 1)
    assert climber.health[0] == 90
