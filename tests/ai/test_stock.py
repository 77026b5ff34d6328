"""Each stock behaviour does its job, and `normal` copes with any scene."""

import ast
from pathlib import Path

import pytest
from worlds import match, run_until, walled

import rts


def commanded(behaviour, settings="", *, credits=0, economy=True, **scene):
    """Blue has a commander of this one behaviour, and a base with two fields."""
    commander = '"normal"' if behaviour == "normal" else f'{{ behaviours = ["{behaviour}"], think_every = 1 }}'
    game = match(
        f"[players.blue]\ncommander = {commander}\nstart = [10, 10]\ncredits = {credits}\n"
        "[players.red]\nstart = [52, 10]",
        overrides={f"players.blue.commander.{behaviour}": settings} if settings else None,
        **{"size": (60, 40), "fog": True, **scene},
    )
    if economy:
        game.spawn("base", at=(10, 10), player="blue")
        game.spawn("field", at=(3, 8)), game.spawn("field", at=(3, 12))
    return game, game.view("blue")


def test_gather_spreads_idle_workers_over_the_fields():
    game, me = commanded("gather")
    game.spawn("worker", 4, at=(14, 14), player="blue")
    game.run(20)
    assert me.workers_at(me.fields).tolist() == [2, 2] and me.credits > 0


def test_train_workers_stops_when_the_fields_are_busy():
    game, me = commanded("train_workers", {"per_field": 2}, credits=1000)
    game.run(90)
    assert len(me.workers) == 2 * 2 + 1


def test_add_supply_builds_only_what_is_needed():
    game, me = commanded("add_supply", credits=1000)
    game.spawn("worker", 3, at=(14, 14), player="blue")
    game.run(5)
    assert me.count("depot") == 0
    game.spawn("worker", 8, at=(14, 14), player="blue")
    game.run(40)
    assert me.supply_cap == 22


def test_build_follows_its_order_and_replaces_what_falls():
    game, me = commanded("build", {"order": ["barracks", "lab"], "workers_each": 1, "extra": []}, credits=1000)
    game.spawn("worker", 2, at=(14, 14), player="blue")
    game.run(70)
    assert me.buildings.finished.prefab.tolist() == ["base", "barracks", "lab"]
    game.units.of_type("barracks").kill()
    game.run(5)
    assert (me.count("barracks"), me.credits) == (1, 1000 - 3 * 150)


def test_repair_mends_a_building_once_the_fire_has_stopped():
    game, me = commanded("repair", credits=200)
    game.spawn("worker", at=(14, 14), player="blue")
    game.units.of_type("base").damage(600)
    run_until(game, lambda: me.buildings.health_fraction[0] == 1, 60)


def test_expand_builds_by_free_fields_that_it_can_walk_to():
    game, me = commanded("expand", credits=400, rows=walled(60, 40, (20, 0, 21, 40)))
    game.spawn("worker", 4, at=(14, 14), player="blue")
    game.spawn("field", at=(25, 10)), game.spawn("field", at=(4, 35))
    game.run(20)
    assert me.buildings.distance_to((4, 35))[1] < 9


def test_upgrade_waits_for_an_army_and_then_researches_in_order():
    game, me = commanded("upgrade", {"army": 3}, credits=300)
    game.spawn("lab", at=(16, 16), player="blue")
    game.run(5)
    assert me.credits == 300
    game.spawn("ranger", 3, at=(20, 10), player="blue")
    game.run(90)
    assert [me.count(name) for name in ("weapons_1", "armour_1", "weapons_2")] == [1, 1, 0]


def test_train_army_keeps_to_its_mix():
    game, me = commanded("train_army", {"mix": {"ranger": 2, "brawler": 1, "medic": 5}}, credits=6 * 60 + 3 * 90)
    game.spawn("barracks", 2, at=(16, 16), player="blue")
    game.run(80)
    assert [len(me.army.of_type(name)) for name in ("ranger", "brawler", "medic")] == [6, 3, 0]


def test_scout_trains_a_scout_and_finds_the_enemy():
    game, me = commanded("scout", credits=500)
    game.spawn("factory", at=(16, 16), player="blue"), game.spawn("base", at=(52, 10), player="red")
    run_until(game, lambda: me.enemy_buildings, 30)
    assert me.count("scout") == 1


@pytest.mark.parametrize(("raiders", "recalled"), [(1, False), (8, True)])
def test_defend_calls_the_army_back_only_for_a_real_threat(raiders, recalled):
    game, _ = commanded("defend")
    army = game.spawn("ranger", 12, at=(55, 35), player="blue")
    game.spawn("ranger", raiders, at=(10, 18), player="red")
    game.run(2)
    assert bool(army.doing("attack_move")) == recalled


def test_defend_turns_the_home_guard_on_a_raider():
    game, _ = commanded("defend")
    game.spawn("ranger", 3, at=(30, 5), player="blue")
    raider = game.spawn("ranger", at=(10, 18), player="red")
    run_until(game, lambda: not raider, 15)


def test_strike_waits_for_its_army_and_then_takes_all_of_it():
    game, me = commanded("strike", {"first": 6})
    game.spawn("ranger", 5, at=(18, 14), player="blue")
    game.run(10)
    assert len(me.army.idle) == 5
    game.spawn("ranger", at=(18, 14), player="blue")
    game.run(2)
    assert len(me.army.doing("attack_move")) == 6


@pytest.mark.parametrize("hideout", [(58, 38), (2, 38), (33, 2)])
def test_the_last_building_is_found_wherever_it_hides(hideout):
    game, _ = commanded("normal", victory="buildings", rows=walled(60, 40, (28, 0, 30, 30), (40, 33, 60, 35)))
    game.spawn("ranger", 4, at=(18, 14), player="blue"), game.spawn("depot", at=hideout, player="red")
    game.run(500)
    assert game.winner == "blue"


def test_a_remembered_building_that_is_gone_is_looked_for_forgotten_and_left():
    game, me = commanded("normal", economy=False, victory="units")
    decoy, _ = (game.spawn("depot", at=place, player="red") for place in ((10, 35), (52, 10)))
    game.spawn("walker", at=(14, 35), player="blue").kill()
    game.spawn("ranger", 4, at=(10, 10), player="blue")
    game.step()
    decoy.kill()
    assert me.enemy_buildings.position.tolist() == [[10, 35]]
    run_until(game, lambda: not me.enemy_buildings, 15)
    assert me.army.center[1] > 20
    game.run(60)
    assert game.winner == "blue"


ISLAND = walled(60, 40, (36, 0, 40, 26), (36, 22, 60, 26))


def test_a_building_on_an_island_ends_in_a_stalemate_after_the_rest_have_fallen():
    game, me = commanded("normal", victory="buildings", rows=ISLAND, top="stalemate = 240")
    game.spawn("ranger", 4, at=(18, 14), player="blue")
    game.spawn("depot", at=(52, 10), player="red"), game.spawn("depot", at=(57, 37), player="red")
    game.run(900)
    assert (game.outcome, game.winner, len(game.view("red").units), len(me.army)) == ("stalemate", None, 1, 4)


def test_flyers_cross_to_an_island():
    game, _ = commanded("normal", economy=False, victory="units", rows=ISLAND)
    game.spawn("gunship", 2, at=(18, 14), player="blue"), game.spawn("depot", at=(52, 10), player="red")
    game.run(60)
    assert game.winner == "blue"


@pytest.mark.parametrize("prefab", [None, "worker", "base", "barracks", "medic", "scout", "turret", "dummy", "sword"])
def test_normal_copes_with_whatever_it_is_given(prefab):
    game, _ = commanded("normal", credits=700, economy=False)
    game.spawn("rifle", at=(20, 10), player="red")
    if prefab:
        game.spawn(prefab, 2, at=(10, 10), player="blue")
    game.run(100)
    assert game.time == 100


def test_normal_rebuilds_a_lost_base_by_its_fields():
    game, me = commanded("normal", credits=450)
    game.spawn("worker", 6, at=(14, 14), player="blue")
    game.units.of_type("base").kill()
    run_until(game, lambda: me.buildings.of_type("base").finished.within((3, 10), 10), 70)


@pytest.mark.parametrize("name", ["worker", "base", "depot", "barracks", "ranger", "scout", "lab", "turret", "field"])
def test_normal_copes_with_a_replaced_prefab(name):
    game = rts.load("skirmish", 0, {f"prefabs.{name}": {"body": {}}, "opening.credits": 2000}, autoplay=True)
    game.run(70)
    assert game.time == 70 or game.outcome


def test_normal_makes_do_with_the_units_of_another_game():
    game = rts.load("classic", overrides={"players.red.commander": "normal"})
    game.run(600)
    assert game.winner == "red"


def brained(*behaviours, extends="rifle"):
    game = match(f'[prefabs.bot]\nextends = "{extends}"\nbrain = {{ behaviours = {list(behaviours)} }}', size=(60, 40))
    return game, game.spawn("bot", at=(20, 20), player="blue")


def test_engage_fights_what_is_in_sight_and_walks_home():
    game, bot = brained("engage")
    foe = game.spawn("dummy", at=(28, 20), player="red")
    run_until(game, lambda: not foe, 8)
    game.run(3)
    assert bot.distance_to((20, 20)) < 0.5


def test_focus_fire_shoots_the_weakest_gun_and_not_the_nearest():
    game, _ = brained("focus_fire")
    near, weak = (game.spawn("sword", at=(x, 20), player="red") for x in (22, 25))
    weak.damage(70)
    run_until(game, lambda: not weak, 2)
    assert near.health[0] >= 90


def test_kite_wins_a_duel_with_less_harm_than_standing():
    left = []
    for behaviours in (["engage"], ["engage", "kite"]):
        game, bot = brained(*behaviours)
        foe = game.spawn("sword", at=(12, 20), player="red")
        foe.attack(bot)
        run_until(game, lambda foe=foe: not foe, 15)
        left.append(bot.health[0])
    assert left[0] < left[1]


@pytest.mark.parametrize(("harm", "flees"), [(0, False), (80, True)])
def test_retreat_takes_only_the_badly_hurt_out_of_range(harm, flees):
    game, bot = brained("engage", "retreat")
    bot.damage(harm)
    game.spawn("rifle", at=(25.5, 20), player="red")
    game.run(0.9)
    assert (bot.position[0, 0] < 19) == flees


def test_mend_walks_to_a_hurt_friend():
    game, _ = brained("mend", extends="medic")
    friend = game.spawn("walker", at=(27, 20), player="blue")
    friend.damage(50)
    run_until(game, lambda: friend.health[0] == 100, 10)


@pytest.mark.parametrize("folder", ["brains", "commanders"])
def test_stock_behaviours_import_only_public_names_and_each_other(folder):
    files = list((Path(rts.__file__).parent / "ai" / folder).glob("*.py"))
    assert files
    for file in files:
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.module == "rts":
                assert {alias.name for alias in node.names} <= set(rts.__all__), file.name
            elif isinstance(node, ast.ImportFrom) and node.module.startswith("rts."):
                assert node.module.startswith(f"rts.ai.{folder}."), file.name
