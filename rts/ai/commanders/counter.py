"""Raising the army: what to train against the enemy's, how urgently, and the buildings that it takes."""

from math import sqrt

from rts import Prefab, PrefabName, TechTree, View, best_of, consider, ramp, saved, setting
from rts.ai.commanders.army import varied
from rts.ai.commanders.army_queries import free_troops, inland, near
from rts.ai.commanders.enemy_model import INCOME, Watcher, spending_rate
from rts.ai.commanders.forces import Force, census, is_soldier, joined, odds, price, scaled, shoots_up, worth
from rts.ai.commanders.purchases import lacks_other_resource, order
from rts.ai.commanders.roles import own_soldiers
from rts.ai.commanders.tech import can_put_up

_MILITIA = 1  # the workers that it counts on in a fight at home
_AHEAD = 10.0  # it prepares for the army that the enemy will have in this many seconds
_AT_THE_GATES = 35.0  # an enemy this near a base is on its way in
_WORTH_UNLOCKING = 1.3  # how much better a locked soldier has to be than the best on offer
_PRESSING = 1.7  # and how much better, for it to stop training until it has unlocked that one
_MOST_UNARMED = 0.13  # the share of an army that may be healers on foot
_ANSWER = 2.5  # how much better than any other a sure answer to flyers is, while it has too few
_SPREAD_THIN = 0.15  # how much worse its odds are against flyers, which pick off whatever is alone
_FLYING_SHARE = 0.25  # of an army that it expects, the share of flyers for which it prepares before it has seen one
_UNTOUCHABLE = 2.0  # how much better than any other a flyer is, while nothing could shoot one
_MOST_UNTOUCHABLE = 0.55  # and the share of an army that may be such flyers
_DELAY = 0.8  # a factor on a soldier for each building that it still needs
_SURPRISE = 1.4  # how many soldiers a cloaked one counts for, until the enemy is seen to have a detector
_MOST_HIDDEN = 0.3  # the share of an army that may rely on the enemy having no answer to it
_LATE = 220.0  # the time from which it unlocks soldiers however few its workers
_TELLING = 600.0  # and the worth of a seen army that does as well, since it shows what is needed
_FEWEST_WORKERS = 7  # with fewer, only an army that it has seen is more urgent than training more


class Counter(Watcher):
    """Train whatever would do most against the army that it expects, the more urgently the further behind it is.

    It tries each of its faction's soldiers in a predicted fight, and leaves a building idle sooner than train a poor
    one. While it is safe it weighs little, so the economy comes first.
    """

    calm: float = setting(0.5, "its weight while it is safe")
    wary: float = setting(0.73, "while it fears a stronger army")
    urgent: float = setting(0.77, "and while it has seen one")
    safe: float = setting(0.55, "the odds at home at which it is safe", most=1)
    danger: float = setting(0.35, "and those at which it is in full danger", most=1)
    alarm: float = setting(0.0, "those below which an army that it fears is as urgent as one that it has seen", most=1)
    horizon: float = setting(1800.0, "it judges a smaller army as if it had grown to be worth this")
    choosy: float = setting(0.5, "it trains what does this share of the good that the best on offer does", most=1)
    melee: float = setting(0.75, "how it rates a unit with a short range, which arrives first and can be outrun")
    likes: dict[str, float] = setting({}, "a factor on how it rates the soldiers of a name, a class or a component")
    healers: float = setting(_MOST_UNARMED, "the share of its army that may be healers, if they fly", most=1)
    sky: float = setting(0.0, "if above 0, the odds that it wants against flyers alone, and it flies itself", most=1)
    variety: float = setting(0.0, "the seed changes how it rates each soldier by up to this share", most=1)
    builds: bool = setting(False, "it adds buildings when its own are busy, or to unlock a better soldier")
    patient: bool = setting(False, "with one base, it doubles a building only for an army that it has seen")
    unlocks_at: int = setting(0, "the workers that it wants before it builds to unlock one")
    rich: float = setting(250.0, "the credits at which it trains anything")
    every: float = setting(6.0, "seconds between looks at the enemy; it rates its soldiers at every third")
    soldiers: dict[PrefabName, list[PrefabName]] = setting(
        {}, "each soldier, with the buildings that it needs and then what makes it; default: all of its faction's"
    )
    may_wait = True

    roster: dict[str, list[str]] = saved({}, "`soldiers`, and whatever else its buildings have offered")
    ratings: dict[str, float] = saved({}, "the good that each soldier would do for its price, best first")
    offered: list[str] = saved([], "those that it could get at the last look, best first")
    building: str = saved("", "what to put up when they are all busy")
    is_pressing: bool = saved(False, "that unlocks a soldier so good that it comes before training")
    chances: float = saved(1.0, "the odds at home")
    is_outgunned: bool = saved(False, "an army that it has seen would beat its own")
    army: float = saved(0.0, "what its army is worth, with those in training")
    rates_at: float = saved(0.0)

    def settings_for(self, tree: TechTree) -> dict[str, object]:
        return {"soldiers": self.soldiers or own_soldiers(tree)}

    def on_think(self, me: View) -> None:
        if self.looked_at and me.time < self.looked_at + self.every:
            if not self.offered:
                self.offered = [name for name in self.ratings if self._is_offered(me, name)]
            return
        self.roster = {**_on_offer(me), **self.roster, **self.soldiers}
        kinds = {*self.army_seen, *self.may_train}
        self.look(me)
        army = {name: float(me.count(name)) for name in self.roster if me.count(name)}
        self.army = worth(me, army)
        theirs = self._assess(me, army)
        if me.time >= self.rates_at or not kinds.issuperset({*self.army_seen, *self.may_train}):
            self.rates_at = me.time + 3 * self.every
            self._rate(me, army, theirs)
        self.offered = [name for name in self.ratings if self._is_offered(me, name)]
        self.building = self._next_building(me) if self.builds else ""

    def get_weight(self, me: View) -> float:
        if not self.building and not any(self._has_maker(me, name) for name in self._wishes(me)):
            return 0.0
        is_alarmed = self.chances < self.alarm and len(me.buildings.having("dropoff")) > 1
        most = self.urgent if self.is_outgunned or is_alarmed else self.wary
        need = float(ramp(self.chances, self.safe, self.danger))
        if len(me.workers) < _FEWEST_WORKERS and not self.is_outgunned:
            need = 0.0
        if self.is_pressing and self.building:
            return float(consider(better_soldier=self.urgent))
        return float(consider(need=self.calm + (most - self.calm) * need))

    def execute(self, me: View) -> None:
        unlocks = self.building and not me.count(self.building) and self.is_pressing
        for name in () if unlocks else self._wishes(me):
            if not self._train(me, name):
                return
        if self.building and me.save_for(self.building):
            order(me, self.building, inland(me, me.start, 2))
            self.building = ""

    def _wishes(self, me: View) -> list[str]:
        if not self.offered or me.credits >= self.rich:
            return self.offered
        least = self.choosy * next((self.ratings[name] for name in self.offered if me.prefabs[name].attack), 0.0)
        return [name for name in self.offered if self.ratings[name] >= least]

    def _assess(self, me: View, army: Force) -> Force:
        """Work out the odds at home. Returns the army to prepare for, with any towers by the player's bases."""
        theirs = self.expected(me, _AHEAD)
        bases = me.buildings.having("dropoff").position
        if known := me.enemy_buildings:
            close = census(known[near(known.position, bases, 0.7 * _AT_THE_GATES) & (known.owner != "")])
            theirs = joined(theirs, {name: count + 1 for name, count in close.items() if me.prefabs[name].attack})
        guards = joined(census(me.workers[:_MILITIA]), census(me.buildings.having("attack")[:1]))
        chances = odds(me, joined(army, guards), self.with_detector(me, theirs))
        is_airborne = self.is_airborne(me)
        chances -= _SPREAD_THIN * is_airborne
        is_certain = self.is_rushed or is_airborne or worth(me, self.army_seen) > self.army
        self.is_outgunned = chances < self.safe and is_certain
        if len(me.enemies) > 2 and near(me.enemies.position, bases, _AT_THE_GATES).sum() > 2:
            chances -= 0.1
        self.chances = chances
        return theirs

    def _rate(self, me: View, army: Force, theirs: Force) -> None:
        """Add a batch of each soldier in turn to an army that is a little the weaker, and see what it gains."""
        batch = max(self.army, self.horizon) / 2
        theirs = scaled(me, theirs, self.army + batch)
        is_blind = not any("detector" in me.prefabs[name].parts for name in theirs)
        theirs = self.with_detector(me, theirs)
        before = odds(me, army, theirs) if army else 0.0
        ratings = {}
        for name in self.roster:
            prefab = me.prefabs[name]
            count = batch / price(me, name) * (_SURPRISE if is_blind and "cloak" in prefab.parts else 1.0)
            gain = max(odds(me, joined(army, {name: count}), theirs) - before, 0.001)
            ratings[name] = gain * self._taste(me, prefab, army)
        if self.sky and ratings:
            ratings |= self._against_flyers(me, army, ratings) | self._as_flyers(me, army, ratings)
        if (targets := me.enemy_buildings) and not me.can_reach(me.start, targets.position).any():
            ratings |= {name: 1.0 for name in ratings if me.prefabs[name].body.flying and me.prefabs[name].attack}
        best_of(ratings)  # for the inspector
        self.ratings = dict(sorted(((name, r) for name, r in ratings.items() if r), key=lambda pair: -pair[1]))

    def _against_flyers(self, me: View, army: Force, ratings: dict[str, float]) -> dict[str, float]:
        """Flyers choose their fights, so it has to be able to beat them alone. Until it can, that comes first."""
        theirs = self.expected(me, 2 * _AHEAD)
        feared = {name: count for name, count in theirs.items() if _is_armed_flyer(me.prefabs[name])}
        is_likely = self.reads_buildings and worth(me, feared) > _FLYING_SHARE * worth(me, theirs)
        if not is_likely and feared.keys().isdisjoint(self.army_seen):
            return {}
        guns = {name: count for name, count in army.items() if shoots_up(me.prefabs[name])}
        flyers = {name: n for name, n in theirs.items() if me.prefabs[name].body.flying or me.prefabs[name].healer}
        if guns and odds(me, guns, flyers) >= self.sky:
            return {}
        credits = worth(me, flyers)
        answers = {name: credits / price(me, name) for name in ratings if shoots_up(me.prefabs[name])}
        most = _ANSWER * max(ratings.values())
        return {name: most * sqrt(odds(me, {name: count}, flyers)) for name, count in answers.items()}

    def _as_flyers(self, me: View, army: Force, ratings: dict[str, float]) -> dict[str, float]:
        """Its own flyers come first, if the enemy has shown an army and nothing in it could shoot them."""
        if self.most_seen <= _TELLING or any(shoots_up(me.prefabs[name]) for name in self.army_seen):
            return {}
        flyers = {name: army.get(name, 0.0) for name in ratings if _is_armed_flyer(me.prefabs[name])}
        has_enough = worth(me, flyers) >= _MOST_UNTOUCHABLE * max(self.army, _TELLING)
        return {} if has_enough else dict.fromkeys(flyers, _UNTOUCHABLE * max(ratings.values()))

    def _taste(self, me: View, prefab: Prefab, army: Force) -> float:
        """A factor for what a head-on fight does not show."""
        taste = varied(me, prefab.name, self.variety)
        for word in (prefab.name, *prefab.body.classes, *prefab.parts) if self.likes else ():
            taste *= self.likes.get(word, 1.0)
        if prefab.attack and prefab.attack.range < 2:
            taste *= self.melee
        share = army.get(prefab.name, 0.0) * price(me, prefab.name) / max(self.army, self.horizon / 2)
        if (prefab.body.flying or "cloak" in prefab.parts) and share > _MOST_HIDDEN:
            taste *= 0.5
        return taste

    def _is_offered(self, me: View, name: str) -> bool:
        maker = self.roster[name][-1]
        if not (maker in self.roster or me.count(maker) > me.pending(maker)):
            return False
        if not me.is_unlocked(name) or lacks_other_resource(me, name):
            return False
        share = self.healers if me.prefabs[name].body.flying else _MOST_UNARMED
        if not me.prefabs[name].attack and (me.count(name) + 1) * price(me, name) > share * self.army:
            return False
        return maker not in self.roster or self._is_offered(me, maker)

    def _has_maker(self, me: View, name: str) -> bool:
        return self.roster[name][-1] in self.roster or bool(me.producers(name, free=True))

    def _train(self, me: View, name: str) -> bool:
        """Start as many as there are free buildings for. It is false if it has run out of credits or of supply."""
        maker = self.roster[name][-1]
        if maker in self.roster:
            return self._morph(me, name, maker)
        while me.producers(name, free=True):
            if not (self._has_supply(me, name) and me.save_for(name) and me.train(name)):
                return False
            if not me.prefabs[name].attack:
                self.offered = [other for other in self.offered if other != name]
                break
        return True

    def _morph(self, me: View, name: str, source: str) -> bool:
        ready = free_troops(me).of_type(source) if me.count(source) else me.army[:0]
        ready = ready[~ready.morphing & ~ready.nearest_enemy.exists] if ready else ready
        if ready and not (self._has_supply(me, name) and me.save_for(name) and ready[:2].upgrade(name)):
            return False
        return me.pending(source) > 1 or len(ready) > 2 or self._train(me, source)

    def _has_supply(self, me: View, name: str) -> bool:
        cost = me.prefabs[name].cost
        return not (cost and cost.supply) or me.supply_used + cost.supply <= me.supply_cap

    def _next_building(self, me: View) -> str:
        """What to put up: one that unlocks a far better soldier, or another of those that cannot spend the income."""
        self.is_pressing = False
        lacking = {name: self._lacking(me, name) for name in self.ratings if me.prefabs[name].attack}
        steps = {name: (lacking[name] or [self._works(name)])[0] for name in lacking}
        possible = {step for step in set(steps.values()) if can_put_up(me, step)}
        may_unlock = len(me.workers) >= self.unlocks_at or me.time > _LATE or self.most_seen > _TELLING
        is_basic = {name: lacking[name] in ([], [self._works(name)]) for name in lacking}
        fighters = [name for name in steps if steps[name] in possible and (may_unlock or is_basic[name])]
        if not fighters:
            return ""
        favourite = max(fighters, key=lambda name: self.ratings[name] * _DELAY ** len(lacking[name]))
        building = steps[favourite]
        best = max((self.ratings[name] for name in lacking if not lacking[name]), default=0.0)
        if may_unlock and lacking[favourite] and best and self.ratings[favourite] > _WORTH_UNLOCKING * best:
            self.is_pressing = self.ratings[favourite] > _PRESSING * best
            return building
        if me.prefabs[building].dropoff and (me.count(building) < 2 or me.credits < price(me, building) + self.rich):
            return ""  # it belongs by new fields, unless credits are piling up
        wishes = self._wishes(me)
        rates = {self._works(name): spending_rate(me, name) for name in reversed(fighters) if name in wishes}
        capacity = sum(me.count(works) * rate for works, rate in rates.items())
        is_short = capacity < INCOME * len(me.workers) - 4
        spare = me.credits - price(me, building) - self.rich * me.pending(building)
        is_outpaced = self.chances < self.safe or (capacity < self.spending and self.chances < self.safe + 0.1)
        if self.patient and len(me.buildings.having("dropoff")) == 1 and me.count(building):
            is_outpaced = self.is_outgunned
        is_urgent = is_short and is_outpaced and not me.pending(building)
        return building if is_urgent or spare >= (0 if is_short else self.rich) else ""

    def _lacking(self, me: View, name: str) -> list[str]:
        return [step for step in self.roster[name] if step not in self.roster and not me.count(step)]

    def _works(self, name: str) -> str:
        """The building that a soldier comes from, by way of any morphs."""
        maker = self.roster[name][-1]
        return self._works(maker) if maker in self.roster else maker


def _is_armed_flyer(prefab: Prefab) -> bool:
    return bool(prefab.body.flying and prefab.attack)


def _on_offer(me: View) -> dict[str, list[str]]:
    """The soldiers that the player's buildings train. A scenario may have given it some that its faction lacks."""
    works = {name: me.prefabs[name].production for name in census(me.buildings)}
    offers = {unit: [name] for name, production in works.items() if production for unit in production.trains}
    return {unit: maker for unit, maker in offers.items() if is_soldier(me.prefabs[unit])}
