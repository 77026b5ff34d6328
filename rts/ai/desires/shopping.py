"""What a seat decides for its heroes: what to buy, when to call the courier, and whether to buy back.

These are a commander's behaviours, because a fallen hero has no brain at work. Each has a method that decides for one
hero, so a subclass can take over one hero and leave the rest to `super()`.
"""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Iterator

from rts.ai.behaviour import Behaviour
from rts.ai.desires.desire import Desire
from rts.api.errors import error_at
from rts.api.units import Units
from rts.api.view import View
from rts.content.diagnostics import quote, unknown
from rts.content.validation import ItemName
from rts.engine.ecs.schema import saved, setting

_BY_ROLE = {
    "carry": ["swift_greaves", "leech_fang", "greatsword", "spellbreaker", "storm_hammer", "titan_heart"],
    "mid": ["arcane_slippers", "ember_wand", "sage_hourglass", "frost_axe", "hex_rod", "titan_heart"],
    "tank": ["boots", "thorn_mail", "titan_heart", "war_banner", "blink_stone", "frost_axe"],
    "support": ["arcane_slippers", "menders_charm", "war_banner", "hex_rod", "sage_hourglass", "titan_heart"],
}
_LOOK_AGAIN = 20.0  # seconds


class BuyItems(Behaviour):
    """Work down each hero's shopping list, a part at a time, and keep a young hero in supplies."""

    may_wait = True

    by_role: dict[str, list[ItemName]] = setting(
        _BY_ROLE, "lists for heroes with no `shopping`; the default is the first"
    )
    supplies: list[ItemName] = setting(["salve", "mana_draught"], "it keeps one of each of these")
    supplies_until: int = setting(6, "the level at which it stops buying them")

    cheapest: float = saved(0.0, "the credits at which there is something more to buy")
    looked_at: float = saved(0.0)
    used_up: dict[str, int] = saved({}, "by hero and item, how many of a list's items with charges it has bought")

    def shopping_list(self, me: View, hero: Units) -> list[str]:
        """All that one hero is to own, in the order in which it buys them."""
        settings = me.prefabs[hero.prefab[0]].hero
        assert settings is not None
        lists = [self.by_role[role] for role in (*settings.roles, *self.by_role) if role in self.by_role]
        return list(settings.shopping or (lists[0] if lists else []))

    def get_weight(self, me: View) -> float:
        return Desire.MODERATE * (me.credits >= self.cheapest or me.time >= self.looked_at + _LOOK_AGAIN)

    def execute(self, me: View) -> None:
        self.cheapest = min((self._shop(me, hero) for hero in me.heroes), default=0.0)
        self.looked_at = me.time

    def _shop(self, me: View, hero: Units) -> float:
        """Buy what can be bought now, and return the price of what comes next."""
        wanted = self.shopping_list(me, hero)
        if isinstance(wanted, str) or not isinstance(wanted, Collection):
            raise error_at(
                self.shopping_list,
                f"shopping_list should return a list of items' names, not {quote(wanted)}; "
                "for the usual list, return `super().shopping_list(me, hero)`",
            )
        for name in wanted:
            if name not in me.items:
                raise error_at(self.shopping_list, f"shopping_list gave an {unknown('item', name, me.items)}")
        price = math.inf
        for name in self._missing(me, hero, wanted):
            if not hero.buy(name):
                price = self._buy_parts(me, hero, name)
                break
            if me.items[name].charges:
                self.used_up[f"{hero.handle[0]} {name}"] = self.used_up.get(f"{hero.handle[0]} {name}", 0) + 1
        if hero.level[0] < self.supplies_until and hero.is_at_shop[0]:
            owned = [one.name for one in hero.belongings]
            for name in (name for name in self.supplies if name in me.items and name not in owned):
                hero.buy(name)
        return price

    def _missing(self, me: View, hero: Units, wanted: list[str]) -> Iterator[str]:
        """An item that has gone into another counts as owned."""
        owned = Counter(_with_parts(me, (one.name for one in hero.belongings if not one.charges)))
        for name in {name for name in wanted if me.items[name].charges}:
            owned[name] = self.used_up.get(f"{hero.handle[0]} {name}", 0)
        for name in wanted:
            if owned[name] > 0:
                owned[name] -= 1
            else:
                yield name

    def _buy_parts(self, me: View, hero: Units, name: str) -> float:
        """Return the least price at which it is worth trying again."""
        prices = [hero.price_of(name)["credits"]]
        owned = Counter(one.name for one in hero.belongings)
        for part in me.items[name].recipe:
            price = hero.price_of(part)["credits"]
            if owned[part] > 0:
                owned[part] -= 1
            elif price <= me.credits and hero.buy(part):
                prices[0] -= price
            else:
                prices.append(price)
        return min((price for price in prices if price > me.credits), default=math.inf)


def _with_parts(me: View, names: Iterable[str]) -> Iterator[str]:
    for name in names:
        yield name
        yield from _with_parts(me, me.items[name].recipe)


class CallCourier(Behaviour):
    """Have the courier bring what a hero has waiting at the shop."""

    rank: int = setting(1, "it beats any behaviour of lower rank, whatever their weights", least=None)
    safe_for: float = setting(2.0, "it waits until the hero has not been hurt for so many seconds")

    def desire(self, me: View, hero: Units) -> float:
        """How much one hero, which has something waiting, wants it brought."""
        return Desire.HIGH * bool(hero.since_hit[0] >= self.safe_for)

    def get_weight(self, me: View) -> float:
        return max((self.desire(me, hero) for hero in self._waiting(me)), default=Desire.NONE)

    def execute(self, me: View) -> None:
        for hero in self._waiting(me):
            if self.desire(me, hero) > 0:
                hero.call_courier()

    def _waiting(self, me: View) -> list[Units]:
        return [hero for hero in me.awaiting_items if hero.check_call_courier()]


class BuyBack(Behaviour):
    """Pay to bring a hero back while enemy heroes are at the buildings near its home."""

    rank: int = setting(2, "it beats any behaviour of lower rank, whatever their weights", least=None)
    longer_than: float = setting(10.0, "it lets a hero wait if it is back within so many seconds")
    base: float = setting(24.0, "the buildings this near its start are worth it")

    def desire(self, me: View, hero: Units) -> float:
        """How much one fallen hero, which could be bought back, wants to be. `hero.fallen` describes it."""
        if hero.fallen.back_in[0] <= self.longer_than:
            return Desire.NONE
        buildings = (me.units | me.allies).having("building").within(me.start, self.base)
        is_besieged = (buildings.since_hit < 5).any() and me.enemies.having("hero").within(me.start, self.base + 8)
        return Desire.VERY_HIGH * bool(is_besieged)

    def get_weight(self, me: View) -> float:
        return max((self.desire(me, hero) for hero in self._able(me)), default=Desire.NONE)

    def execute(self, me: View) -> None:
        for hero in self._able(me):
            if self.desire(me, hero) > 0:
                hero.buy_back()

    def _able(self, me: View) -> list[Units]:
        return [hero for hero in me.fallen_heroes if hero.buyback_price <= me.credits and hero.check_buy_back()]


COMMANDER_BEHAVIOURS = (BuyItems, CallCourier, BuyBack)
