"""Reading the enemy: the army that has been seen, and a guess at the part that has not."""

from itertools import islice
from math import sqrt

import numpy as np

from rts import Behaviour, Event, View, on, ramp, saved, setting
from rts.ai.commanders.army_queries import are_bases, distance, enemy_bases
from rts.ai.commanders.forces import (
    ARMOUR,
    Force,
    census,
    even_mix,
    is_soldier,
    joined,
    odds,
    pace,
    price,
    scaled,
    worth,
)

INCOME = 1.3  # credits a second that a gatherer brings in
_WORKER_TIME = 11.0  # seconds between one base's workers
_WORKER_PRICE = 60.0  # with its supply
_WORKERS_A_BASE = 12.0
_BASE_TIME = 35.0  # seconds until a new base is at work
_BASE_PRICE = 380.0
_MOST_BASES = 3.3  # later ones only replace those that are mined out
_YOUNG_BASE = 11.0  # workers
_WHILE_GROWING = 0.6  # one that is filling a new base is also putting up the buildings to spend its income
_BUILT_UP = 200.0  # the time by which a full base has the buildings that it needs
_ONCE_BUILT_UP = 1.2
_OPENING = 15.0  # seconds before anything is spent on soldiers
_LONGEST_GUESS = 100.0  # the most seconds of unseen growth that it adds to an army
_DOUBT = 20.0  # seconds of looking at the enemy in which a guess loses most of its weight
_NEWS_LASTS = 70.0  # seconds for which an empty site is taken to stay so
_ONE_BASE_ARMY = 700.0  # an enemy that shows this much before a second base has no money for one
_DEEPEST_DEBT = -100.0
_LAST_RUSH = 130.0  # the time after which a building far from home is no sign of a rush
_ALL_IN = 200.0  # what a rusher has put into soldiers, that another would have put into workers
_SWIFT = 1.25  # times as fast
_FIRST_BUILDINGS = 250.0  # what it allows for before the enemy has earned anything
_LATEST = 3.0  # how many times as likely a soldier is, for each building that the enemy has put up to get it
_MOST = 0.6  # of an army
_FLOCK = 2  # more flyers than this in sight are likely to be all of them, since they keep together
_SECOND_TIER = 100.0  # the time from which it expects soldiers that need two buildings


class Watcher(Behaviour):
    """A behaviour that keeps accounts of the enemy, and brings them up to date whenever it calls `look`.

    It credits the enemy with an income, and takes off its workers, its bases, and the soldiers that have died. What
    is left, beyond the soldiers that have been seen, is the unseen army. So a scout that finds a new base lowers the
    guess, and so does one that looks and finds no more soldiers.
    """

    memory: float = setting(150.0, "seconds until it forgets an enemy that it has not seen again")
    fears: float = setting(11.0, "the credits a second that it takes a young base to spend on soldiers, seen or not")
    most_feared: float = setting(2500.0, "and the most that it takes on trust")
    trusts: float = setting(1.0, "the share of the unseen army that it reckons with")
    reads_buildings: bool = setting(False, "it takes the enemy's buildings off its army, and expects what they unlock")

    army_seen: dict[str, float] = saved({}, "the largest army that it remembers any one enemy to have")
    most_seen: float = saved(0.0, "the most that such an army has been worth")
    spent: float = saved(0.0, "what one enemy is thought to have put into soldiers that still live")
    unseen: float = saved(0.0, "the part of that which it cannot account for")
    research: float = saved(1.0, "how many plain soldiers one of the enemy's is worth")
    workers: float = saved(6.0, "how many one enemy is thought to have")
    bases: float = saved(1.0, "and how many bases")
    bases_at_work: float = saved(1.0)
    bases_seen: float = saved(0.0)
    spending: float = saved(0.0, "the credits a second that it is thought to put into soldiers")
    may_train: list[str] = saved([], "the soldiers that the enemy's known buildings offer")
    upkeep: float = saved(_FIRST_BUILDINGS, "what it has allowed for one enemy's buildings and research")
    is_rushed: bool = saved(False, "it is early, and the enemy has built far from home")
    natural: tuple[float, ...] = saved((), "the site that the enemy is likely to take first")
    empty_at: float = saved(-_NEWS_LASTS, "when that was last in sight")
    looked_at: float = saved(0.0)

    @on("died")
    def count_the_dead(self, me: View, event: Event) -> None:
        for name, owner in zip(event.prefab.tolist(), event.owner.tolist(), strict=True):
            if not owner or owner == me.name or owner in me.team_mates:
                continue
            prefab = me.prefabs[name]
            if prefab.worker:
                self.workers = max(self.workers - 1, 0)
            elif prefab.navigation:
                self.spent -= price(me, name)
            elif prefab.dropoff:
                self.bases = self.bases_at_work = max(self.bases_at_work - 1, 1)

    def look(self, me: View) -> None:
        seconds = me.time - self.looked_at
        self.looked_at = me.time
        self.army_seen, workers = self._remembered(me)
        self.research = _research(me) or self.research
        buildings = census(me.enemy_buildings)
        self.may_train = _offered(me, buildings) or _basic_soldiers(me, buildings)
        enemies = max(len(me.enemy_starts), 1)
        self.bases_seen = enemy_bases(me)
        was_rushed = self.is_rushed
        self.is_rushed = me.time < _LAST_RUSH and _has_built_forward(me)
        self.spent += _ALL_IN * (self.is_rushed and not was_rushed)
        invested = self._count_bases(me, seconds) + self._count_workers(workers / enemies, seconds)
        share = self.fears / (INCOME * _YOUNG_BASE)  # the rest goes on buildings and research
        if self.bases_seen > 1 and self.workers < _WORKERS_A_BASE * self.bases_seen:
            share *= _WHILE_GROWING
        elif me.time > _BUILT_UP:
            share *= _ONCE_BUILT_UP
        growth = _WORKER_PRICE * self.bases_at_work / _WORKER_TIME * (self.workers < _WORKERS_A_BASE * self.bases)
        self.spending = share * max(INCOME * self.workers - growth, 0)
        if me.time > _OPENING:
            surplus = INCOME * self.workers * min(seconds, me.time - _OPENING) - invested
            self.spent += share * surplus
            self.upkeep += max(1 - share, 0.0) * max(surplus, 0.0)
        if self.reads_buildings and (excess := _worth_of_works(me, buildings) / enemies - self.upkeep) > 0:
            self.upkeep += excess
            self.spent -= excess
        seen = worth(me, self.army_seen)
        self.most_seen = max(self.most_seen, seen)
        most = 0.0 if me.visible.all() else min(self.most_feared, _LONGEST_GUESS * share * INCOME * self.workers)
        unseen = min(max(self.spent - seen, _DEEPEST_DEBT if most else 0.0), most)
        if unseen > 0 and (_is_looking(me) or (self.is_airborne(me) and me.enemies.flying.sum() > _FLOCK)):
            unseen /= 1 + seconds / _DOUBT
        self.unseen = unseen
        self.spent = seen + unseen

    def known(self, me: View) -> Force:
        """The largest army that it remembers any one enemy to have."""
        return self.army_seen

    def expected(self, me: View, ahead: float = 0.0) -> Force:
        """That army with the unseen part, as it may be in some seconds, and a little of all that it could train."""
        seen = worth(me, self.army_seen)
        mix = joined(self.army_seen, self._likely_mix(me, 150 + seen / 10))
        credits = max(seen + max(self.trusts * (self.unseen + ahead * self.spending), 0), 1)
        return scaled(me, mix, self.research * credits)

    def with_detector(self, me: View, force: Force) -> Force:
        """A force that sees the cloaked. Without one, a single cloaked soldier would seem to beat any army."""
        detectors = (name for name, prefab in me.prefabs.items() if prefab.navigation and "detector" in prefab.parts)
        return {**dict.fromkeys(islice(detectors, 1), 1.0), **force}

    @property
    def is_all_in(self) -> bool:
        """Whether the enemy has shown a large army, and no second base."""
        return self.most_seen > _ONE_BASE_ARMY and self.bases_seen <= 1

    def is_airborne(self, me: View) -> bool:
        """Whether most of the army that it has seen flies. Walkers can neither catch such an army nor leave it."""
        flyers = {name: count for name, count in self.army_seen.items() if me.prefabs[name].body.flying}
        return any(me.prefabs[name].attack for name in flyers) and worth(me, flyers) > _MOST * worth(me, self.army_seen)

    def is_swift(self, me: View, ours: Force) -> bool:
        """Whether the enemy's army is so much faster than a force that it would choose where they fight."""
        return bool(ours) and pace(me, self.army_seen) > _SWIFT * pace(me, ours)

    def safety(self, me: View, theirs: Force, workers: int = 2) -> float:
        """The odds of the player's army, with a few workers, if a force should come where it has no towers."""
        guards = me.army | me.workers[:workers]
        return odds(me, census(guards), self.with_detector(me, theirs))

    def _likely_mix(self, me: View, credits: float) -> Force:
        mix = even_mix(me, self.may_train, credits)
        if not self.reads_buildings:
            return mix
        return scaled(me, {name: count * _LATEST ** _tier(me, name) for name, count in mix.items()}, credits)

    def _remembered(self, me: View) -> tuple[Force, int]:
        """The largest of the enemies' armies, and the number of their workers."""
        seen = me.last_seen
        armies: dict[str, Force] = {}
        workers = 0
        for name, owner, age in zip(seen.prefab.tolist(), seen.owner.tolist(), seen.age.tolist(), strict=True):
            if not owner or age > self.memory:
                continue
            if me.prefabs[name].worker:
                workers += 1
            else:
                army = armies.setdefault(owner, {})
                army[name] = army.get(name, 0.0) + 1
        return max(armies.values(), key=lambda army: worth(me, army), default={}), workers

    def _count_bases(self, me: View, seconds: float) -> float:
        """In time it expects bases that it has not found, unless it has just looked. Returns what the new ones cost."""
        if not self.natural:
            sites = sorted(me.expansions, key=lambda site: distance(site, me.enemy_start))
            self.natural = sites[1].position if len(sites) > 2 else me.enemy_start
        if me.sees(self.natural):
            self.empty_at = me.time
        likely = 1 + 2 * float(ramp(me.time, 150, 400))
        if self.bases_seen <= 1 and me.time < self.empty_at + _NEWS_LASTS * (1 + self.is_all_in):
            likely = 1.0
        before = self.bases
        self.bases = min(max(self.bases_seen, likely), _MOST_BASES)
        self.bases_at_work = min(self.bases_at_work + seconds / _BASE_TIME, self.bases)
        return _BASE_PRICE * max(self.bases - before, 0)

    def _count_workers(self, seen: float, seconds: float) -> float:
        """The guess grows until the enemy's bases are full. Returns what the new ones cost."""
        before = self.workers
        guess = before + seconds * int(self.bases_at_work + 0.2) / _WORKER_TIME
        self.workers = max(min(guess, _WORKERS_A_BASE * self.bases), seen)
        return _WORKER_PRICE * max(self.workers - before, 0)


def may_have_cloaks(me: View) -> bool:
    """Whether the enemy is known to have the buildings that unlock a cloaked soldier."""
    if not (built := set(me.enemy_buildings.prefab.tolist())):
        return False
    costs = (prefab.cost for prefab in me.prefabs.values() if "cloak" in prefab.parts)
    return any(cost and cost.requires and built.issuperset(cost.requires) for cost in costs)


def _has_built_forward(me: View) -> bool:
    """Whether the enemy has a building, other than a base, that is not much nearer to its start than to this one."""
    known = me.enemy_buildings
    known = known[~are_bases(me, known) & (known.owner != "")]
    if not known or not me.enemy_starts:
        return False
    from_home = np.min([known.distance_to(start) for start in me.enemy_starts], axis=0)
    return bool((from_home > 0.8 * known.distance_to(me.start)).any())


def _worth_of_works(me: View, buildings: Force) -> float:
    """Bases and supply are in the accounts already."""
    works = {name: n for name, n in buildings.items() if not (me.prefabs[name].dropoff or me.prefabs[name].supply)}
    return worth(me, works)


def _tier(me: View, name: str) -> int:
    """How many buildings a soldier takes, besides a base."""
    makers = [p.name for p in me.prefabs.values() if p.production and name in p.production.trains and not p.dropoff]
    needed = [name, *makers[:1]]
    for each in needed:
        cost = me.prefabs[each].cost
        needed += [other for other in (cost.requires if cost else ()) if other in me.prefabs and other not in needed]
    return len(needed) - 1


def _research(me: View) -> float:
    """What research has made of the armed soldier that was seen last, by the square law. It is 0 if there is none."""
    seen = me.last_seen
    if not (seen := seen[seen.attack_damage > 0]):
        return 0.0
    newest = int(seen.age.argmin())
    prefab = me.prefabs[seen.prefab[newest]]
    if prefab.worker or not (prefab.attack and prefab.attack.damage and prefab.health):
        return 0.0
    toughness = (1 + ARMOUR * seen.armour[newest]) / (1 + ARMOUR * prefab.health.armour)
    return min(sqrt(max(toughness * seen.attack_damage[newest] / prefab.attack.damage, 1.0)), 1.3)


def _is_looking(me: View) -> bool:
    """Whether the team is looking into one of the enemy's bases, and so would be likely to see any soldiers there."""
    enemies = me.enemies
    return len(enemies) > 2 and bool(enemies.having("dropoff"))


def _offered(me: View, buildings: Force) -> list[str]:
    """The soldiers that some buildings train, and whose prerequisites are among them."""
    works = (me.prefabs[name].production for name in buildings)
    offers = dict.fromkeys(name for production in works if production for name in production.trains)
    prefabs = (me.prefabs[name] for name in offers if name in me.prefabs)
    return [
        prefab.name
        for prefab in prefabs
        if is_soldier(prefab)
        and not prefab.parts.get("cloak")  # one of these, in a guess, would beat any army that has no detector
        and all(needed in buildings for needed in (prefab.cost.requires if prefab.cost else ()))
    ]


def _basic_soldiers(me: View, seen: Force) -> list[str]:
    """What to expect before it has found a barracks: the first soldiers of the enemy's faction, or else of any."""
    plans = [prefab.worker.builds for prefab in me.prefabs.values() if prefab.worker]
    plans = [names for names in plans if seen.keys() & set(names)] or plans
    costs = {name: me.prefabs[name].cost for names in plans for name in names}
    first = [name for name, cost in costs.items() if not (cost and cost.requires)]
    works = [name for name in costs if _trains(me, name)] if me.time > _SECOND_TIER else []
    offered = _offered(me, dict.fromkeys([*first, *works], 1.0))
    return [name for name in offered if me.prefabs[name].attack and not me.prefabs[name].body.flying]


def _trains(me: View, building: str) -> bool:
    production = me.prefabs[building].production
    return bool(production and production.trains)


def spending_rate(me: View, name: str) -> float:
    """The credits a second that one building spends while it trains a unit."""
    cost = me.prefabs[name].cost
    return price(me, name) / max(cost.time if cost else 0.0, 1.0)
