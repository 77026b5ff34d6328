"""What tooltips say of an item. All but its description follows from its definition."""

from collections.abc import Collection, Mapping

from rts.client.control.powers import title_of
from rts.sim.abilities.definitions import Ability
from rts.sim.core.stats import changes
from rts.sim.items.definitions import Item

_STATS = {
    "attack.damage": "damage", "attack.range": "attack range", "attack.cooldown": "time between attacks",
    "health.max": "health", "health.regen": "health a second", "health.armour": "armour",
    "health.magic_resistance": "magic resistance", "navigation.speed": "speed", "vision.range": "sight",
    "caster.mana": "mana", "caster.regen": "mana a second", "caster.power": "ability power",
    "caster.haste": "faster cooldowns", "caster.reach": "ability range",
}  # fmt: skip
_SHARES = ("health.magic_resistance", "caster.power", "caster.haste")


def bonuses(item: Item) -> str:
    """Such as "+8 damage, +20% speed"."""
    found = []
    for stat, amount in changes(item.add):
        found.append(
            f"{_first(amount):+.0%} {_name(stat)}" if stat in _SHARES else f"{_first(amount):+g} {_name(stat)}"
        )
    for stat, factor in changes(item.multiply):
        if stat == "attack.cooldown":
            found.append(f"{1 / _first(factor) - 1:+.0%} attack speed")
        else:
            found.append(f"{_first(factor) - 1:+.0%} {_name(stat)}")
    return ", ".join(found)


def upgrades(item: Item, abilities: Mapping[str, Ability], known: Collection[str]) -> str:
    """What it does for those of the abilities that a hero has."""
    theirs = [upgrade for upgrade in item.upgrades if upgrade.ability in known]
    if item.upgrades and not theirs:
        return "It improves none of this hero's abilities."
    return " ".join(
        f"{title_of(one.ability, abilities[one.ability])}: {one.description or 'improved.'}" for one in theirs
    )


def active_cost(item: Item, abilities: Mapping[str, Ability]) -> str:
    if item.active is None:
        return ""
    ability = abilities[item.active]
    parts = (_first(ability.mana), "mana"), (_first(ability.cooldown), "s cooldown")
    return ",  ".join(f"{amount:g} {unit}" for amount, unit in parts if amount)


def price(amounts: Mapping[str, float]) -> str:
    return ",  ".join(f"{amount:,.0f} {name.replace('_', ' ')}" for name, amount in amounts.items() if amount) or "Free"


def _name(stat: str) -> str:
    return _STATS.get(stat) or stat.replace(".", " ").replace("_", " ")


def _first(amount: float | list[float]) -> float:
    return amount[0] if isinstance(amount, list) else amount
