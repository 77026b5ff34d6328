"""The counters that prefabs/units.toml claims, fought out at equal cost."""

import pytest
from worlds import match

BEATS = {
    "brawler": ["tank", "artillery"],
    "ranger": ["gunship", "scout"],
    "scout": ["brawler", "artillery"],
    "tank": ["ranger", "scout"],
    "artillery": ["ranger", "turret"],
    "gunship": ["brawler", "scout", "tank", "artillery"],
    "turret": ["gunship"],
}


def fight(blue, red, budget):
    """Each side is a dict of shares of the budget. Return the share of its worth that each has left."""
    game = match(size=(64, 48), fog=True, victory="units")
    for player, army, x in (("blue", blue, 16), ("red", red, 48)):
        for name, share in army.items():
            game.spawn(name, round(share * budget / game.prefabs[name].cost.credits), at=(x, 24), player=player)
    sides = [game.units.owned_by(player) for player in game.players]
    paid = [side.cost.sum() for side in sides]
    while not game.outcome and game.time < 120:
        for side, other in (sides, sides[::-1]):
            side.idle.attack_move(other)
        game.run(2)
    return [(side.cost * side.health_fraction).sum() / whole for side, whole in zip(sides, paid, strict=True)]


@pytest.mark.parametrize("budget", [900, 2400])
@pytest.mark.parametrize(("winner", "loser"), [(winner, loser) for winner in BEATS for loser in BEATS[winner]])
def test_a_counter_wins_at_equal_cost_with_a_fifth_to_spare(winner, loser, budget):
    won, lost = fight({winner: 1}, {loser: 1}, budget)
    assert lost == 0 and won >= 0.2


def test_a_few_medics_are_worth_their_price():
    with_medics, without = fight({"ranger": 0.5, "brawler": 0.3, "medic": 0.2}, {"ranger": 0.62, "brawler": 0.38}, 1600)
    assert with_medics > without
