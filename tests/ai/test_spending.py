"""How `hard` changes its spending for what it has seen, and for what has failed."""

import pytest
from worlds import match, run_until


def home(commander, credits, faction="union", fog=False):
    """Blue has a base, four fields and thirteen workers."""
    base, worker = ("base", "worker") if faction == "union" else ("hive", "grub")
    game = match(
        f'[players.blue]\ncommander = {commander}\nstart = [20, 20]\ncredits = {credits}\nfaction = "{faction}"\n'
        "[players.red]\nstart = [100, 20]",
        size=(120, 60),
        fog=fog,
    )
    game.spawn(base, at=(20, 20), player="blue")
    for place in ((13, 19), (13, 21), (15, 15), (15, 25)):
        game.spawn("field", at=place)
    game.spawn(worker, 13, at=(16, 20), player="blue").gather((13, 20))
    return game, game.view("blue")


@pytest.mark.parametrize(
    ("theirs", "labs"),
    [
        (["barracks", "factory"], 1),
        (["barracks", "barracks"], 0),
        (["barracks", "turret", "depot"], 0),
        (["barracks", "factory", "base"], 0),
    ],
)
def test_a_lab_comes_out_of_turn_only_against_technology_on_one_base(theirs, labs):
    develop = '{ order = ["barracks", "lab"], workers = [8, 30], extra = [], hurries = ["lab"] }'
    game, me = home(f'{{ behaviours = ["develop"], develop = {develop} }}', 200)
    game.spawn("barracks", at=(26, 26), player="blue")
    for place, name in enumerate(theirs):
        game.spawn(name, at=(100, 26 + 8 * place), player="red")
    game.run(3)
    assert me.count("lab") == labs


def test_no_tower_is_begun_for_a_minute_where_one_has_just_fallen():
    game, me = home('{ behaviours = ["fortify"] }', 3000)
    game.spawn("barracks", at=(26, 26), player="blue")
    game.spawn("tank", 8, at=(100, 20), player="red").hold()
    run_until(game, lambda: me.buildings.of_type("turret"), 20)
    first = me.buildings.of_type("turret").center
    game.units.of_type("turret").kill()
    game.run(55)
    assert not me.buildings.of_type("turret").within(first, 8)
    run_until(game, lambda: me.buildings.of_type("turret").within(first, 8), 30)
