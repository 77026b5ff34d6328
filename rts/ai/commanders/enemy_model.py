"""Reading the enemy: the army that has been seen, and a guess at the part that has not."""

from itertools import islice

from rts import Behaviour, View, ramp, saved, setting
from rts.ai.commanders.forces import Force, census, even_mix, is_soldier, joined, odds, price, scaled, worth

_OPENING = 30.0  # seconds before anyone has soldiers
_SCOUTING_LASTS = 130.0  # seconds for which a look at the enemy's base says what it can train
_LONGEST_GUESS = 70.0  # the most seconds of unseen growth that it adds to an army
_HIDDEN_WORKS = 0.2  # of the usual spending, what it allows for buildings that it has not found
_DEEPEST_DEBT = -400.0
_WORKER_TIME = 13.0  # seconds between one base's workers
_WORKERS_A_BASE = 12.0
_YOUNG_BASE = 8.0  # workers
_WORKER_PRICE = 50.0


class Watcher(Behaviour):
    """A behaviour that keeps accounts of the enemy, and brings them up to date whenever it calls `look`.

    It credits the enemy with an income for soldiers, and takes off each soldier and building that turns up. What is
    left is the army that it has not seen. So a scout that finds a new base, or no barracks, lowers the guess.
    """

    memory: float = setting(150.0, "seconds until it forgets an enemy that it has not seen again")
    fears: float = setting(10.0, "the credits a second that it takes a young base to spend on soldiers, seen or not")
    most_feared: float = setting(2500.0, "and the most that it takes on trust")

    army_seen: dict[str, float] = saved({}, "the largest army that it remembers any one enemy to have")
    unseen: float = saved(0.0, "the credits that it cannot account for")
    workers: float = saved(6.0, "how many one enemy is thought to have")
    spending: float = saved(0.0, "the credits a second that it is thought to put into soldiers")
    invested: float = saved(0.0, "what the enemy's known buildings have kept from its army")
    may_train: list[str] = saved([], "the soldiers that the enemy's known buildings offer")
    scouted_at: float = saved(-_SCOUTING_LASTS, "when the enemy's start was last in sight")
    looked_at: float = saved(0.0)

    def look(self, me: View) -> None:
        seconds = me.time - self.looked_at
        self.looked_at = me.time
        army, workers = self._remembered(me)
        buildings = census(me.enemy_buildings)
        starts = me.enemy_starts or [me.start]
        if me.sees(starts[0]):
            self.scouted_at = me.time
        invested = _investment(me, buildings, len(starts))
        found = max(worth(me, army) - worth(me, self.army_seen), 0) + max(invested - self.invested, 0)
        if invested != self.invested or not self.may_train:
            self.may_train = _offered(me, buildings) or _basic_soldiers(me)
        bases = sum(count for name, count in buildings.items() if me.prefabs[name].dropoff) / len(starts)
        before = self.workers
        self._count_workers(me, workers / len(starts), bases, seconds)
        growth = min((self.workers - before) / max(seconds, 1.0), max(bases, 1) / _WORKER_TIME)
        rate = self.spending = self._spending(me, buildings, len(starts), growth) if me.time > _OPENING else 0.0
        most = min(self.most_feared, _LONGEST_GUESS * max(rate, self.fears))
        self.unseen = min(max(self.unseen + rate * seconds - found, _DEEPEST_DEBT), most)
        if self.scouted_at == me.time and me.visible.all():
            self.unseen = 0.0
        self.army_seen = army
        self.invested = invested

    def known(self, me: View) -> Force:
        """The largest army that it remembers any one enemy to have."""
        return self.army_seen

    def expected(self, me: View, ahead: float = 0.0) -> Force:
        """That army with the unseen part, as it may be in some seconds, and a little of all that it could train."""
        seen = worth(me, self.army_seen)
        mix = joined(self.army_seen, even_mix(me, self.may_train, 300 + seen / 10))
        return scaled(me, mix, max(seen + max(self.unseen, 0) + ahead * self.spending, 1))

    def with_detector(self, me: View, force: Force) -> Force:
        """A force that sees the cloaked. Without one, a single cloaked soldier would seem to beat any army."""
        detectors = (name for name, prefab in me.prefabs.items() if prefab.navigation and "detector" in prefab.parts)
        return {**dict.fromkeys(islice(detectors, 1), 1.0), **force}

    def safety(self, me: View, ahead: float) -> float:
        """The odds of the player's army and towers, if the army that it expects in some seconds should come."""
        guards = me.army | me.buildings.having("attack")
        return odds(me, census(guards), self.with_detector(me, self.expected(me, ahead)))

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

    def _count_workers(self, me: View, seen: float, bases: float, seconds: float) -> None:
        """The guess grows until the enemy's bases are full. A look at its only base corrects it."""
        bases = min(max(bases, 1.0) + self._staleness(me) * float(ramp(me.time, 100, 250)), 3.0)
        guess = min(self.workers + seconds * bases / _WORKER_TIME, _WORKERS_A_BASE * bases)
        if self.scouted_at == me.time and bases == 1 and seen > 3:
            guess = min(guess, seen + 1)
        self.workers = max(guess, seen)

    def _staleness(self, me: View) -> float:
        return min((me.time - self.scouted_at) / _SCOUTING_LASTS, 1.0)

    def _spending(self, me: View, buildings: Force, enemies: int, growth: float) -> float:
        """The credits a second that one enemy is likely to put into soldiers, while it adds workers at this rate."""
        usual = max(self.fears * self.workers / _YOUNG_BASE - _WORKER_PRICE * max(growth, 0), self.fears / 2)
        if self.workers < min(3 + me.time / 14, _YOUNG_BASE):  # what it saves on workers goes somewhere
            return max(usual, self.fears)
        hidden = _HIDDEN_WORKS + (1 - _HIDDEN_WORKS) * self._staleness(me)
        return min(usual, _capacity(me, buildings) / enemies + hidden * usual)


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


def _basic_soldiers(me: View) -> list[str]:
    """What to expect of an enemy that it knows nothing about: the armed walkers that any faction trains."""
    everything = {name: 1.0 for name, prefab in me.prefabs.items() if prefab.building}
    return [name for name in _offered(me, everything) if me.prefabs[name].attack and not me.prefabs[name].body.flying]


def _capacity(me: View, buildings: Force) -> float:
    """The credits a second that some buildings could turn into soldiers."""
    offered = _offered(me, buildings)
    total = 0.0
    for name, count in buildings.items():
        if production := me.prefabs[name].production:
            total += count * max((spending_rate(me, unit) for unit in production.trains if unit in offered), default=0)
    return total


def spending_rate(me: View, name: str) -> float:
    """The credits a second that one building spends while it trains a unit."""
    cost = me.prefabs[name].cost
    return price(me, name) / max(cost.time if cost else 0.0, 1.0)


def _investment(me: View, buildings: Force, enemies: int) -> float:
    """What one enemy has put into buildings beyond its first base. Supply is in its soldiers' price."""
    bases = {name: count for name, count in buildings.items() if me.prefabs[name].dropoff}
    others = {name: count for name, count in buildings.items() if name not in bases and not me.prefabs[name].supply}
    first = enemies * max((price(me, name) for name in bases), default=0.0)
    return (max(worth(me, bases) - first, 0.0) + 0.4 * worth(me, others)) / enemies
