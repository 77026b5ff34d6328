"""Resources and factions in the end screen's charts and in the menu."""

from economies import economy

from rts.client.menu.skirmish import Skirmish
from rts.client.saves.score_history import ScoreHistory

PUMP = """
[prefabs.pump]
extends = "farm"
income = { rate = 2, kind = "gas" }
"""


def test_each_resource_has_a_chart_of_its_income():
    game, _ = economy(extra=PUMP, top='resources = ["gas"]')
    game.spawn("pump", at=(10, 10), player="blue")
    history = ScoreHistory(game)
    while game.time < 10:
        game.step()
        history.after_tick()
    curves = history.curves()[1]
    assert curves["Gas, a minute"][-1].tolist() == [2 * 60, 0] and not curves["Income, a minute"].any()


def test_the_skirmish_page_passes_on_a_seat_s_faction():
    plan = Skirmish(is_watched=False)
    assert next(iter(plan.factions)) == "union" and plan.faction_title("union") == "Union"
    plan.seats[1].faction = "raiders"
    assert [seat.get("faction") for seat in plan.overrides()["players"].values()] == [None, "raiders"]
