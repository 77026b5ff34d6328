"""Bots buy from a list, call the courier and buy back, and a script can take each over for one hero."""

import pytest
from worlds import match

import rts

TOWN = """
[players.blue]
start = [6, 20]
commander = {{ behaviours = {behaviours}, think_every = 0.5, {buyer}.supplies = [] }}

[prefabs.knight]
extends = "walker"
hero = {{ respawn = 60, shopping = ["salve", "greatsword", "boots"] }}

[prefabs.stall]
body = {{ radius = 1 }}
building = {{}}
health = {{ max = 500 }}
shop = {{}}

[prefabs.mule]
body = {{ flying = true }}
navigation = {{ speed = 20 }}
courier = {{}}
"""
SCRIPT = """
from rts.ai.desires import BuyBack, BuyItems, CallCourier

class Buy(BuyItems):
    def shopping_list(self, me, hero):
        return ["heartstone"] if hero.tagged("odd") else super().shopping_list(me, hero)

class Call(CallCourier):
    def desire(self, me, hero):
        return 0.0 if hero.tagged("odd") else super().desire(me, hero)

class Back(BuyBack):
    def desire(self, me, hero):
        return 1.0 if hero.fallen.level[0] > 1 else super().desire(me, hero)

class Slip(BuyItems):
    def shopping_list(self, me, hero):
        return ["botos"]

class Silent(BuyItems):
    def shopping_list(self, me, hero):
        pass
"""


def town(behaviours=("buy_items", "call_courier", "buy_back")):
    game = match(TOWN.format(behaviours=list(behaviours), buyer=behaviours[0]), script=SCRIPT)
    game.spawn("stall", at=(3, 20), player="blue")
    game.spawn("mule", at=(3, 17), player="blue")
    return game, game.spawn("knight", at=(30, 20), player="blue")


def test_it_buys_its_list_part_by_part_and_has_it_brought():
    game, hero = town()
    for credits, owned in ((360, ["short_sword"]), (700, ["greatsword"]), (1000, ["greatsword", "boots"])):
        game.add_credits("blue", credits)
        game.run(seconds=2)
        twin = game.fork()
        game.run(seconds=4)
        twin.run(seconds=4)
        assert hero.items == ["salve", *owned] and twin.digest() == game.digest()
    assert game.view("blue").credits == 700


def test_it_buys_back_only_while_its_base_is_under_attack():
    game, hero = town()
    hero.kill()
    game.add_credits("blue", 150)
    game.run(seconds=2)
    assert not hero
    game.spawn("knight", at=(6, 23), player="red")
    game.units.of_type("stall").damage(1)
    game.run(seconds=1)
    assert hero and game.view("blue").credits == 0


def test_a_script_takes_over_one_hero_and_leaves_the_other():
    game, usual = town(("Buy", "Call", "Back"))
    odd = game.spawn("knight", at=(30, 24), player="blue", tag="odd")
    game.add_credits("blue", 2000)
    game.run(seconds=5)
    assert usual.items == ["salve", "greatsword", "boots"]
    assert [(one.name, one.where) for one in odd.belongings] == [("heartstone", "shop")]
    odd.add_experience(100)
    (odd | usual).kill()
    game.run(seconds=1)
    assert odd and not usual


@pytest.mark.parametrize(
    ("buyer", "message"),
    [("Slip", "unknown item 'botos'; did you mean 'boots'"), ("Silent", "a list of items' names, not None")],
)
def test_a_slip_in_a_scripts_list_is_named_and_costs_nothing(buyer, message):
    game, _ = town((buyer,))
    game.add_credits("blue", 500)
    with pytest.raises(rts.ScriptError, match=message):
        game.run(seconds=1)
    assert game.view("blue").credits == 500
