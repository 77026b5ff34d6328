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


@pytest.mark.parametrize(("theirs", "towers"), [(["den", "gland"], 1), (["den", "roost"], 0)])
def test_the_first_tower_comes_sooner_if_the_enemy_can_have_cloaks(theirs, towers):
    game, me = home('{ behaviours = ["fortify"], fortify = { guesses = true } }', 200, fog=True)
    game.spawn("barracks", at=(26, 26), player="blue")
    for place, name in enumerate(theirs):
        game.spawn(name, at=(100, 26 + 4 * place), player="red")
    spy = game.spawn("spotter_drone", at=(96, 28), player="blue")
    game.run(1)
    spy.kill()
    game.run(84)
    assert me.count("turret") == towers
    run_until(game, lambda: me.count("turret"), 20)


@pytest.mark.parametrize(("credits", "upgrades"), [(190, 0), (210, 1)])
def test_idle_credits_go_on_an_upgrade_for_a_small_army(credits, upgrades):
    game, me = home('{ behaviours = ["research"], research = { army = 10, rich = 200 } }', credits)
    game.spawn("lab", at=(26, 26), player="blue")
    game.spawn("ranger", 5, at=(30, 20), player="blue")
    game.run(1)
    assert me.count("weapons_1") == upgrades
