"""Who would win a fight, by Lanchester's square law and the numbers in the prefabs. It knows no unit by name."""

from collections.abc import Callable, Mapping
from functools import cache, partial
from math import fsum, sqrt
from typing import NamedTuple
from weakref import WeakKeyDictionary

from rts import Prefab, Units, View

Force = dict[str, float]
"""How many there are of each prefab. A hurt unit counts as less than one."""

# What the square law leaves out. These began as a fit to staged fights between random armies.
_CROWDING = 0.11  # how much of the front each fighter takes up, where a tile of range makes room for one more
_MELEE_FRONT = 1.6  # the front that a unit with no range has, in the same measure
_OUTRANGED = 0.1  # the fire that is lost for each tile of range that the enemy has in hand
_SPLASH = 2.0  # how many more a shell hits for each tile of splash
_HEALING = 1.15  # the damage that a point of healing undoes, since it goes where it is needed
_HEALING_LEAD = 3.5  # seconds of healing that count as health besides
_UNHEALED = 0.35  # the share of the damage that no healing keeps up with
_STRAY = 0.25  # the least share of the mean fire that counts against any target, so that one flyer routs no army
_LEAST = 1e-6
_SUPPLY_PRICE = 10.0  # credits, which is what a depot asks


class _Kind(NamedTuple):
    toughness: float  # 0 if it is unarmed, since fighters are shot first
    range: float
    healing: float
    fire: dict[str, float]  # damage a second, against each armed prefab


_Kinds = Callable[[str], _Kind]
_KINDS: WeakKeyDictionary[View, _Kinds] = WeakKeyDictionary()  # only a cache: it follows from the prefabs
_SOLDIERS: WeakKeyDictionary[View, list[str]] = WeakKeyDictionary()  # and so does this


def census(units: Units) -> Force:
    """The force that some units make."""
    force: Force = {}
    for name, health in zip(units.prefab.tolist(), units.health_fraction.tolist(), strict=True):
        force[name] = force.get(name, 0.0) + (1 + health) / 2
    return force


def joined(force: Force, other: Force, times: float = 1.0) -> Force:
    """One force, and another so many times over."""
    return force | {name: force.get(name, 0.0) + times * count for name, count in other.items()}


def scaled(me: View, force: Force, credits: float) -> Force:
    """A force of the same mix, that is worth this much."""
    return joined({}, force, credits / max(worth(me, force), 1.0))


def price(me: View, name: str) -> float:
    """What a prefab costs in all resources, with the supply that it takes, and at least 1."""
    cost = me.prefabs[name].cost
    return max(float(cost.credits + sum(cost.resources.values()) + _SUPPLY_PRICE * cost.supply), 1.0) if cost else 1.0


def worth(me: View, force: Force) -> float:
    return fsum(count * price(me, name) for name, count in force.items())


def is_soldier(prefab: Prefab) -> bool:
    """Whether it belongs in an army: it moves, it fights or heals, and it does not gather."""
    return bool(
        prefab.navigation and (prefab.attack or prefab.healer) and not (prefab.worker and prefab.worker.capacity)
    )


def soldiers(me: View) -> list[str]:
    """The names of the prefabs that belong in an army."""
    if me not in _SOLDIERS:
        _SOLDIERS[me] = [name for name, prefab in me.prefabs.items() if is_soldier(prefab)]
    return _SOLDIERS[me]


def on_offer(me: View) -> list[str]:
    """The soldiers that the player could train now, given the credits."""
    return [name for name in soldiers(me) if me.producers(name) and me.is_unlocked(name)]


def odds(me: View, ours: Force, theirs: Force) -> float:
    """From 0, a certain loss, through 0.5, an even fight, to 1. Twice as many of one unit give nearly 0.8."""
    if me not in _KINDS:
        _KINDS[me] = cache(partial(_kind, me.prefabs))
    we_last = _lasts(_KINDS[me], ours, theirs)
    they_last = _lasts(_KINDS[me], theirs, ours)
    return we_last / (we_last + they_last) if they_last else 1.0


def _lasts(kinds: _Kinds, force: Force, foes: Force) -> float:
    """How long a force would stand under the fire of foes who took no losses."""
    health = {name: count * kinds(name).toughness for name, count in force.items() if kinds(name).toughness}
    if not (total := fsum(health.values())):
        return 0.0
    guns = _guns(kinds, foes, fsum([share * kinds(name).range for name, share in health.items()]) / total)
    aimed = {name: fsum([count * rates[name] for count, rates in guns]) for name in health}
    stray = _STRAY * fsum([health[name] * aimed[name] for name in health]) / total
    fire = {name: max(rate, stray, _LEAST) for name, rate in aimed.items()}
    healing = fsum([count * kinds(name).healing for name, count in force.items()])
    seconds = fsum([health[name] / max(rate - _HEALING * healing, _UNHEALED * rate) for name, rate in fire.items()])
    return seconds * (1 + _HEALING_LEAD * healing / total)


def _guns(kinds: _Kinds, force: Force, reach: float) -> list[tuple[float, dict[str, float]]]:
    """For each prefab of a force, how many get to fire on an enemy of this range, and their fire."""
    armed = [(count, kinds(name)) for name, count in force.items() if kinds(name).toughness]
    crowd = _CROWDING * fsum([count for count, _ in armed])
    return [
        (count / (1 + crowd / (kind.range + _MELEE_FRONT)) / (1 + _OUTRANGED * max(reach - kind.range, 0)), kind.fire)
        for count, kind in armed
    ]


def _kind(prefabs: Mapping[str, Prefab], name: str) -> _Kind:
    prefab = prefabs[name]
    armed = [other for other in prefabs.values() if other.attack and other.health]
    healing = prefab.healer.rate if prefab.healer else 0.0
    if not (prefab.attack and prefab.health):
        return _Kind(0.0, 0.0, healing, {})
    rates = {victim.name: _rate(prefab, victim) for victim in armed}
    health = prefab.health.max
    toughness = health * sqrt(sqrt(health / 100))  # a large unit goes on firing where small ones would have fallen
    return _Kind(toughness, prefab.attack.range, healing, rates)


def _rate(attacker: Prefab, victim: Prefab) -> float:
    """The damage a second that one prefab's weapon does to another."""
    attack = attacker.attack
    if not attack or not victim.health:
        return 0.0
    factor = attack.factor_against(victim, {victim.name, *victim.body.classes})
    hit = victim.health.would_take(attack.damage * factor, attack.kind)
    return float(hit / attack.cooldown * (1 + _SPLASH * attack.splash))
