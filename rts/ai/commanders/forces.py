"""Counting forces, pricing them, and weighing one against another. It knows no unit by name."""

from collections import Counter
from collections.abc import Iterable
from math import fsum, sqrt
from weakref import WeakKeyDictionary

import numpy as np

from rts import Array, KnownStructures, Prefab, SeenUnits, Units, View

Force = dict[str, float]
"""How many there are of each prefab."""
Fighters = Force | Units | SeenUnits | KnownStructures

ARMOUR = 0.06  # what each point of armour adds to a unit's health, against most weapons
_SUPPLY_PRICE = 10.0  # credits, which is what a depot asks
_PRICES: WeakKeyDictionary[View, dict[str, float]] = WeakKeyDictionary()  # only a cache: it follows from the prefabs


def census(units: Units | SeenUnits | KnownStructures) -> Force:
    """The force that some units make."""
    return dict(Counter(units.prefab.tolist()))


def joined(force: Force, other: Force, times: float = 1.0) -> Force:
    """One force, and another so many times over."""
    return force | {name: force.get(name, 0.0) + times * count for name, count in other.items()}


def scaled(me: View, force: Force, credits: float) -> Force:
    """A force of the same mix, that is worth this much."""
    return joined({}, force, credits / max(worth(me, force), 1.0))


def even_mix(me: View, names: Iterable[str], credits: float) -> Force:
    """A force that is worth this much, with an equal share spent on each of the prefabs."""
    return scaled(me, {name: 100 / price(me, name) for name in names}, credits)


def price(me: View, name: str) -> float:
    """What a prefab costs in all resources, with its supply and any unit that it is made of. It is at least 1."""
    if (prices := _PRICES.get(me)) is None:
        prices = _PRICES[me] = _prices(me)
    return prices[name]


def _prices(me: View) -> dict[str, float]:
    costs = {name: prefab.cost for name, prefab in me.prefabs.items() if prefab.cost}
    paid = {name: float(cost.credits + sum(cost.resources.values())) for name, cost in costs.items()}
    made_of = {new: old for old, prefab in me.prefabs.items() for new in getattr(prefab.parts.get("morph"), "to", ())}
    prices = dict.fromkeys(me.prefabs, 1.0)
    for name, cost in costs.items():
        prices[name] = max(paid[name] + paid.get(made_of.get(name, ""), 0.0) + _SUPPLY_PRICE * cost.supply, 1.0)
    return prices


def worth(me: View, force: Force) -> float:
    return fsum([count * price(me, name) for name, count in force.items()])


def pace(me: View, force: Force) -> float:
    """Its mean speed, in which each unit counts for its price. It is above 0."""
    walks = ((me.prefabs[name].navigation, count * price(me, name)) for name, count in force.items())
    return max(fsum([walk.speed * credits for walk, credits in walks if walk]) / max(worth(me, force), 1.0), 0.1)


def is_soldier(prefab: Prefab) -> bool:
    """Whether it belongs in an army: it moves, it fights or heals, and it does not gather."""
    return bool(
        prefab.navigation and (prefab.attack or prefab.healer) and not (prefab.worker and prefab.worker.capacity)
    )


def shoots_up(prefab: Prefab) -> bool:
    return bool(prefab.attack and prefab.attack.targets != "ground")


def hits_flyers(me: View, units: Units) -> Array:
    return np.array([shoots_up(me.prefabs[name]) for name in units.prefab.tolist()], bool)


def odds(me: View, ours: Fighters | list[Fighters], theirs: Fighters | list[Fighters]) -> float:
    """The margin in `me.predict`: from 0, a rout, through 0.5, an even fight, to 1. Twice as many give about 0.8.

    The chance of a win is nearly 1 for any clear lead, so it cannot tell a costly win from a cheap one. This is the
    share of the two sides' strength that `ours` has, if strength goes by the square of an army's size.
    """
    fight = me.predict(ours, theirs, handled="tactics" in me.behaviours)
    lead = fight.ours_left - fight.theirs_left
    toll = max(1 - abs(lead) * sqrt(abs(lead)), 0.0)  # these powers undo those of the fights that were measured
    share = 1 / (1 + toll * sqrt(toll))
    return share if lead >= 0 else 1 - share
