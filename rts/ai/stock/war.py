"""Stock behaviours for commanders: the army."""

from typing import Any

import numpy as np

from rts.ai.behaviour import Behaviour
from rts.ai.curves import ramp
from rts.ai.stock.base import toward
from rts.api.units import Units
from rts.api.view import View
from rts.content.checking import Amount, PrefabName
from rts.ecs.schema import saved, setting

_SCATTER = 7919  # a prime, so that stepping by it visits every place in a list


def strength(units: Units) -> float:
    """A rough worth in a fight: each armed unit's damage a second times its health, under a square root."""
    return float(np.sqrt(units.health * units.attack_damage / np.maximum(units.attack_cooldown, 0.05)).sum())


def muster_point(me: View) -> Any:
    """Where the army waits: in front of the base that is nearest to the enemy."""
    bases = me.buildings.having("dropoff")
    return toward(bases.closest_to(me.enemy_start).center if bases else me.start, np.divide(me.map_size, 2), 9)


class TrainArmy(Behaviour):
    """Keep every barracks and factory busy, with whatever the army has least of for its mix."""

    mix: dict[PrefabName, Amount] = setting({"ranger": 1.0}, "each unit's share of the army, by count")

    rallies_at: float = saved(0.0)

    def get_weight(self, me: View) -> float:
        return 0.55 * (self._next(me) is not None)

    def execute(self, me: View) -> None:
        while (choice := self._next(me)) and me.train(choice, at=me.producers(choice, free=True)):
            pass
        if me.time >= self.rallies_at:
            self.rallies_at = me.time + 10
            me.buildings[~me.buildings.has("dropoff")].rally(muster_point(me))

    def _next(self, me: View) -> str | None:
        """The unit that is most wanted, of those that a building is free for. It waits for that one's price."""
        for name in sorted(filter(self.mix.get, self.mix), key=lambda name: (me.count(name) + 1) / self.mix[name]):
            if me.producers(name, free=True) and me.is_unlocked(name):
                return name if me.can_afford(name) else None
        return None


class Scout(Behaviour):
    """Send the fastest spare unit round the enemy's starts and the far fields."""

    unit: PrefabName = setting("scout", "what to scout with")
    cooldown = 45.0

    trips: int = saved(0)

    def get_weight(self, me: View) -> float:
        return 0.65 * bool(me.count(self.unit) and me.army.of_type(self.unit).idle)

    def execute(self, me: View) -> None:
        scout, fields = me.army.of_type(self.unit).idle[:1], me.fields
        far = fields.position[fields.distance_to(me.start).argsort(kind="stable")[len(fields) // 3 :: 5]]
        places = [*me.enemy_starts, *far]
        if places:
            scout.move(toward(places[self.trips % len(places)], me.start, 6))
            scout.move(muster_point(me), queue=True)
        self.trips += 1


class Defend(Behaviour):
    """Turn the units near home on enemies that come near a building. Call the whole army back if they are too few."""

    radius: float = setting(13.0, "how near is near")
    cooldown = 2.0

    def get_weight(self, me: View) -> float:
        return 0.95 * bool(me.enemies and self._intruders(me))

    def execute(self, me: View) -> None:
        intruders = self._intruders(me)
        there = intruders.closest_to(intruders.center).center
        guards = me.army.within(there, 3 * self.radius) | me.army.idle
        if strength(guards) < strength(intruders):
            guards = me.army
        guards[guards.distance_to(there) > 6].attack_move(there)
        if not guards and len(intruders) <= 3:
            me.workers.within(there, 7).attack_move(there)

    def _intruders(self, me: View) -> Units:
        enemies = me.enemies
        near = np.square(enemies.position[:, None] - me.buildings.position).sum(axis=2) <= self.radius**2
        return enemies[near.any(axis=1) & (enemies.armed | enemies.has("building"))]


class Strike(Behaviour):
    """March on the enemy when the army is large enough, and go on from building to building while it lasts.

    With no building known, it looks at the enemy's start and then searches the map.
    """

    first: float = setting(30.0, "the army supply for the first strike")
    growth: float = setting(15.0, "how much more each later one waits for")
    most: float = setting(110.0, "and the most that any waits for")
    give_up: float = setting(0.25, "the share of its supply at which a strike that meets resistance turns back", most=1)
    cooldown = 2.0

    squad: Any = saved(None, "the units on the present strike")
    set_out_with: float = saved(0.0)
    strikes: int = saved(0)
    searched: int = saved(0, "how many places the search has been to")
    last_growth: tuple[float, float] = saved((0.0, 0.0), "the army's supply, and when it last rose")

    def get_weight(self, me: View) -> float:
        if not me.army:
            return 0.0
        return 0.8 if self.squad else 0.64 + 0.16 * ramp(me.army.supply.sum(), 0, self._needed())

    def execute(self, me: View) -> None:
        supply = float(me.army.supply.sum())
        self.last_growth = (supply, me.time if supply > self.last_growth[0] else self.last_growth[1])
        if self.squad:
            self._press_on(me)
        elif supply >= self._needed() or me.time > self.last_growth[1] + 45 or not me.buildings:
            self.squad, self.set_out_with = me.army, supply
            self.strikes += 1
            self._advance(me, self.squad)

    def _needed(self) -> float:
        return min(self.first + self.growth * self.strikes, self.most)

    def _press_on(self, me: View) -> None:
        resistance = strength(me.enemies.within(self.squad, 15))
        if self.squad.supply.sum() < self.give_up * self.set_out_with and resistance > strength(self.squad):
            self.squad.move(muster_point(me))
            self.squad = None
            return
        reserves = me.army.idle - self.squad
        if reserves.supply.sum() >= self.first / 2:
            self.squad |= reserves
        self._advance(me, self.squad.idle)

    def _advance(self, me: View, units: Units) -> None:
        if not units:
            return
        known = me.enemy_buildings
        unseen = [
            start
            for start in me.enemy_starts
            if not me.explored[min(int(start[1]), me.map_size[1] - 1), min(int(start[0]), me.map_size[0] - 1)]
        ]
        if known:
            units.attack_move(known.closest_to(units), together=not me.enemies)
        elif unseen or me.enemies:
            units.attack_move(unseen[0] if unseen else me.enemies.closest_to(units), together=bool(unseen))
        else:
            self._search(me, units)

    def _search(self, me: View, units: Units) -> None:
        """Send each unit to a different part of the map: ground never seen first, and then all of it in turn."""
        step = max(int(units.sight.min()), 4)
        is_first_round = self.searched < 2 * me.terrain.size // step**2  # after it, what is left is out of reach
        unexplored = me.terrain & ~me.explored
        tiles = np.argwhere(unexplored if is_first_round and unexplored.any() else me.terrain & ~me.visible)[:, ::-1]
        if len(tiles):
            places = tiles[np.unique(tiles // step @ (1, me.map_size[0]), return_index=True)[1]] + 0.5
            units.attack_move(places[(self.searched + np.arange(len(units))) * _SCATTER % len(places)])
            self.searched += len(units)
