"""Items, shops, couriers, loot and buyback, each in a small scene."""

import numpy as np
import pytest

import rts
from rts.content.diagnostics import ContentError

SCENE = """
victory = "none"
fog = {fog}
map.size = [64, 32]
players.blue = {{ credits = 2000 }}
players.red = {{ credits = 2000 }}
units = [{{ prefab = "knight", player = "blue", at = [6, 16] }}, {units}]

[prefabs.knight]
body = {{}}
health = {{ max = 500 }}
navigation = {{ speed = 4 }}
vision = {{ range = 8 }}
attack = {{ range = 1, damage = 10, cooldown = 1 }}
caster = {{ abilities = ["zap"], mana = 100 }}
hero = {{ respawn = 20, talents = [["talent_vigour", "talent_edge"]], build = ["zap", "talent_edge"] }}

[prefabs.dummy]
body = {{}}
health = {{ max = 1000 }}

[abilities.zap]
target = "unit"
range = 9
cooldown = 10
effects = [{{ damage = 10 }}]
{more}
"""
TOWN = """
[prefabs.stall]
body = { radius = 1 }
building = {}
shop = { range = 5 }

[prefabs.mule]
body = { flying = true }
health = { max = 50 }
navigation = { speed = 10 }
courier = { respawn = 5 }
"""
STALL = '{ prefab = "stall", player = "blue", at = [3, 16] },'
MULE = '{ prefab = "mule", player = "blue", at = [3, 19] },'


@pytest.fixture
def start(tmp_path):
    def load(more="", units="", fog="false"):
        (tmp_path / "scene.toml").write_text(SCENE.format(more=more, units=units, fog=fog))
        game = rts.load(tmp_path / "scene.toml")
        return game, game.view("blue"), game.view("blue").units.of_type("knight")

    return load


@pytest.fixture
def saves_exactly(tmp_path):
    def check(game, seconds=6):
        game.save(tmp_path / "a.save")
        twins = rts.load(tmp_path / "a.save"), game.fork()
        for twin in twins:
            twin.run(seconds)
        assert twins[0].digest() == twins[1].digest()

    return check


def kill(game, prefab):
    game.units.of_type(prefab).kill()
    game.step()


def test_an_item_is_a_buff_for_as_long_as_it_is_carried(start, saves_exactly):
    game, me, hero = start()
    assert hero.buy("boots") and hero.buy("boots") and hero.buy("short_sword") and hero.buy("short_sword")
    assert (hero.speed[0], hero.attack_damage[0], me.credits) == (pytest.approx(4.8), 26, 800)
    assert hero.items == ["boots", "boots", "short_sword", "short_sword"] and hero.buffs == []
    saves_exactly(game)
    assert hero.sell_item("boots") and hero.speed[0] == pytest.approx(4.8)
    assert hero.sell_item("boots") and hero.sell_item("short_sword")
    assert (hero.speed[0], hero.attack_damage[0], me.credits) == (4, 18, 1250)


def test_a_refusal_has_a_reason_and_costs_nothing(start):
    game, me, hero = start("[items.relic]\n[items.dear]\ncost.credits = 9000")
    assert hero.buy("relic").reason == "Relic is not for sale"
    assert hero.buy("dear").reason == "Not enough credits: Dear costs 9000"
    for _ in range(6):
        assert game.units.add_item("heartstone")
    full = "The inventory is full: there is no room for Boots"
    assert hero.check_buy("boots").reason == hero.buy("boots").reason == game.units.add_item("boots").reason == full
    assert hero.sell_item("boots").reason == "It has no Boots" and me.credits == 2000
    assert hero.buy("titan_heart") and me.credits == 1550 and len(hero.items) == 5
    with pytest.raises(ValueError, match="boots"):
        hero.buy("botos")
    with pytest.raises(PermissionError):
        hero.add_item("boots")


def test_a_recipe_costs_what_is_missing_and_a_free_one_makes_itself(start):
    _, me, hero = start('[items.kit]\nrecipe = ["greatsword", "boots"]')
    assert hero.buy("short_sword") and hero.price_of("kit") == {"credits": 1000}
    assert hero.buy("greatsword") and me.credits == 1000 and hero.attack_damage[0] == 40
    assert hero.buy("boots") and hero.items == ["kit"] and hero.belongings[0].sell_value == 650


def test_charges_share_a_slot_and_are_used_up(start, saves_exactly):
    game, _, hero = start()
    assert hero.buy("salve") and hero.buy("salve")
    assert [(one.slot, one.charges) for one in hero.belongings] == [(0, 2)]
    game.units.damage(480, "pure")
    assert hero.use_item("salve")
    game.run(1)
    saves_exactly(game)
    game.run(8)
    assert hero.health[0] == 260 and hero.belongings[0][2:] == (1, "carried", 30)
    assert hero.use_item("salve")
    game.run(9)
    assert hero.health[0] == 500 and not hero.items and not hero.cast("apply_salve")


def test_an_item_upgrades_one_ability(start):
    rod = '[items.rod]\nupgrades = [{ ability = "zap", cooldown = 0.5, effects = [{ damage = 25 }] }]'
    game, _, hero = start(rod, '{ prefab = "dummy", player = "red", at = [13, 16] }')
    game.units.add_item("rod")
    hero.spend_points()
    hero.cast("zap", dummy := game.units.of_type("dummy"))
    game.run(0.1)
    assert dummy.health[0] == 965 and hero.cooldown_left("zap")[0] == pytest.approx(4.9)


def test_items_survive_death_and_morphs(start, saves_exactly):
    game, _, hero = start('[prefabs.lord]\nextends = "knight"\nattack.damage = 20\n[items.gem]\ndrops_on_death = true')
    hero.buy("short_sword")
    game.units.add_item("gem")
    game.units.morph("lord")
    game.units.teleport((30, 16))
    assert hero.attack_damage[0] == 28
    kill(game, "lord")
    assert hero.buy("short_sword") and hero.buy("salve") and game.units.of_type("dropped_item").items == ["gem"]
    saves_exactly(game, 21)
    game.run(21)
    assert hero.attack_damage[0] == 36 and hero.items == ["short_sword", "short_sword", "salve"]
    assert hero.use_item("salve")


def test_buyback(start, saves_exactly):
    game, me, hero = start()
    assert not hero.buy_back()
    game.units.add_experience(100)
    kill(game, "knight")
    assert not game.view("red").heroes.buy_back() and me.heroes.buyback_price == 190
    assert me.heroes.buy_back() and hero and me.credits == 1810
    kill(game, "knight")
    assert hero.buy_back().reason == "Buyback is ready in 180 s" and me.credits == 1810
    saves_exactly(game)


def test_loot_is_taken_in_passing_and_what_is_put_down_only_on_an_order(start, saves_exactly):
    rat = '[prefabs.rat]\nextends = "dummy"\ninventory.items = ["boots"]\nloot.items = { salve = 1, heartstone = 0 }'
    game, me, hero = start(rat, '{ prefab = "rat", player = "red", at = [20, 16] }', fog="true")
    kill(game, "rat")
    assert game.units.of_type("dropped_item").items == ["boots", "salve"]
    hero.move((20, 16))
    saves_exactly(game)
    game.run(6)
    assert sorted(hero.items) == ["boots", "salve"] and len(game.units) == 1
    assert hero.drop_item("boots") and hero.speed[0] == 4
    hero.move((10, 16))
    game.run(4)
    assert hero.pick_up(game.units.of_type("dropped_item"))
    game.run(4)
    assert hero.item_count("boots")[0] == 1 and hero.order[0] == "idle" and me.credits == 2000


def test_a_shop_has_a_range(start):
    game, me, hero = start(TOWN, STALL)
    assert hero.buy("boots")
    game.units.of_type("knight").teleport((40, 16))
    assert hero.buy("salve").reason == "No shop that sells Salve is near"
    assert hero.sell_item("boots").reason == "No shop is near" and me.credits == 1700


def test_a_courier_delivers_and_loses_nothing_when_it_is_killed(start, saves_exactly):
    game, me, hero = start(TOWN, STALL + MULE)
    hero.buy("boots")
    game.units.of_type("knight").teleport((50, 16))
    assert hero.buy("swift_greaves") and hero.items == ["boots"] and not hero.drop_item("boots")
    assert hero.call_courier()
    game.run(2)
    assert [one.where for one in hero.belongings] == ["carried", "courier"]
    saves_exactly(game)
    kill(game, "mule")
    assert hero.call_courier().reason == "The courier is back in 5 s"
    saves_exactly(game)
    game.run(6)
    assert hero.call_courier()
    game.run(12)
    assert hero.items == ["swift_greaves"] and me.credits == 1300
    assert game.units.of_type("mule").distance_to((3, 19))[0] < 2


@pytest.mark.parametrize("fate", ["kill", "remove", "take_off_map"])
def test_a_courier_goes_home_when_its_customer_has_gone(start, fate):
    game, _, hero = start(TOWN, STALL + MULE)
    game.units.of_type("knight").teleport((50, 16))
    assert hero.buy("boots") and hero.call_courier()
    game.run(2)
    getattr(game.units.of_type("knight"), fate)()
    game.run(4)
    assert game.units.of_type("mule").distance_to((3, 19))[0] < 2


def test_a_courier_goes_home_when_its_load_is_cancelled(start):
    game, me, hero = start(TOWN, STALL + MULE)
    game.units.of_type("knight").teleport((50, 16))
    assert hero.buy("boots") and hero.call_courier()
    game.run(2)
    assert hero.sell_item("boots") and me.credits == 2000
    game.run(4)
    assert game.units.of_type("mule").distance_to((3, 19))[0] < 2


def test_an_items_on_remove_lands_when_it_is_sold(start):
    game, _, hero = start('[items.curse]\ncost.credits = 10\non_remove = [{ damage = 70, kind = "pure" }]')
    assert hero.buy("curse") and hero.sell_item("curse")
    game.run(0.2)
    assert hero.health[0] == 430


def test_an_enemy_shows_what_it_carries_and_no_more(start):
    game, _, hero = start(TOWN, STALL + MULE + '{ prefab = "knight", player = "red", at = [14, 16] }', fog="true")
    hero.buy("boots")
    game.units.owned_by("blue").of_type("knight").teleport((10, 16))
    hero.buy("salve")
    red = game.view("red")
    game.run(0.5)
    assert red.enemies.of_type("knight").items == ["boots"]
    hero.buy("salve")
    assert not list(red.events.of_kind("bought"))
    with pytest.raises(PermissionError):
        _ = red.enemies.of_type("knight").belongings


def test_gold_and_goods_add_up_whatever_is_done(start):
    """With everything sold for its whole price, a player's credits and belongings always come to what it began with."""
    names = ["boots", "short_sword", "quick_gloves", "swift_greaves", "greatsword", "salve", "kit"]
    game, me, hero = start(TOWN + '[items.kit]\nrecipe = ["greatsword", "swift_greaves"]', STALL + MULE)
    game.add_credits("blue", 98_000)
    random = np.random.default_rng(1)
    lost = 0
    for _ in range(250):
        name = str(random.choice(names))
        match random.integers(6):
            case 0 | 1:
                hero.buy(name)
            case 2:
                before = me.credits, [one for one in hero.belongings if one.where != "carried"]
                if hero.sell_item(name) and before[1] == [one for one in hero.belongings if one.where != "carried"]:
                    lost += me.credits - before[0]
            case 3:
                game.units.of_type("knight").teleport((float(random.choice([6, 15])), 16))
            case 4:
                hero.call_courier()
            case 5:
                game.run(0.5)
        owned = hero.belongings
        worth = sum(one.sell_value * (2 if one.where == "carried" else 1) for one in owned)
        assert me.credits + worth + lost == 100_000
        slots = [one.slot for one in owned if one.where == "carried"]
        assert len(set(slots)) == len(slots) <= 6
        swords = hero.items.count("short_sword") * 8 + hero.items.count("greatsword") * 30
        assert hero.attack_damage[0] == 10 + swords


def test_a_build_names_its_talents(start):
    game, _, hero = start()
    game.units.add_experience(600)
    hero.spend_points()
    assert hero.buffs == ["talent_edge"]


def test_a_reload_that_adds_a_buff_leaves_items_as_they_were(start, tmp_path):
    game, _, hero = start()
    hero.buy("boots")
    with (tmp_path / "scene.toml").open("a") as file:
        file.write("[buffs.new]\n[items.boots]\nmultiply = { navigation.speed = 2 }")
    assert rts.reload(game).units.speed[0] == 8


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ('[items.a]\nrecipe = ["b"]\n[items.b]\nrecipe = ["a"]', "items.a.recipe.*needs itself: a -> b -> a"),
        ('[items.boots]\nrecipe = ["swift_greaves"]', "items.boots.recipe.*needs itself"),
        ('[items.a]\nrecipe = ["botos"]', r"items.a.recipe\[0\].*unknown item 'botos'.*boots"),
        ('[prefabs.b]\nextends = "knight"\nhero.shopping = ["botos"]', "shopping.*unknown item 'botos'"),
        ("[items.a]\ncharges = 2", "nothing would use them up"),
        ("[items.a]\nseconds = 2", "as long as it is carried"),
    ],
)
def test_bad_items_are_refused_at_load(start, more, message):
    with pytest.raises(ContentError, match=message):
        start(more)
