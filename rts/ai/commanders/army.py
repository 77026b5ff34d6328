"""Stock behaviours for commanders: the army."""

from collections.abc import Iterator, Mapping
from math import fsum

import numpy as np

from rts import Array, Behaviour, PrefabName, TechTree, UnitMix, Units, View, consider, saved, setting
from rts.ai.commanders.army_queries import damage_a_second, near, team_buildings
from rts.ai.commanders.economy import toward
from rts.ai.commanders.forces import hits_flyers
from rts.ai.commanders.purchases import lacks_other_resource
from rts.ai.commanders.roles import own_mix, own_scout

_SCATTER = 7919  # a prime, so that stepping by it visits every place in a list


def strength(units: Units) -> float:
    """A rough worth in a fight: each armed unit's damage a second times its health, under a square root."""
    return float(np.sqrt(units.health * damage_a_second(units)).sum())


def size(units: Units) -> float:
    """Their supply, or their number in a game that has none."""
    return fsum(units.supply.tolist()) or len(units)


def varied(me: View, name: str, variety: float) -> float:
    """A factor within `variety` of 1, which the seed picks for each name."""
    return 1 + variety * (2 * me.roll(name) - 1) if variety else 1.0


def muster_point(me: View) -> Array:
    """Where the army waits: in front of the base that is nearest to the enemy."""
    bases = me.buildings.having("dropoff")
    return toward(bases.closest_to(me.enemy_start).center if bases else me.start, np.divide(me.map_size, 2), 9)


class TrainArmy(Behaviour):
    """Keep every barracks and factory busy, with whatever the army has least of for its mix.

    Where none of its buildings offers anything in the mix, it trains the fighters that they do offer.
    """

    mix: UnitMix = setting({"ranger": 1.0}, "each unit's share of the army, by count")
    variety: float = setting(0.0, "the seed changes each share by up to this much of it", most=0.95)

    factors: dict[str, float] = saved({}, "what the seed has made of each share")
    rallies_at: float = saved(0.0)

    def settings_for(self, tree: TechTree) -> dict[str, object]:
        return {"mix": own_mix(tree, self.mix)}

    def on_start(self, me: View) -> None:
        self.factors = {name: varied(me, name, self.variety) for name in self.mix}

    def get_weight(self, me: View) -> float:
        return 0.55 * consider(can_train=self._next(me) is not None)

    def execute(self, me: View) -> None:
        while (choice := self._next(me)) and me.train(choice):
            pass
        if me.time >= self.rallies_at:
            self.rallies_at = me.time + 20
            me.buildings[~me.buildings.has("dropoff")].rally(muster_point(me))

    def _next(self, me: View) -> str | None:
        """The unit that is most wanted, of those that a building is free for. It waits for that one's credits."""
        mix = self.mix if any(map(me.producers, self.mix)) else dict.fromkeys(_fighters_on_offer(me), 1.0)
        options = [name for name in mix if mix[name] and me.producers(name, free=True) and me.is_unlocked(name)]
        if len(me.resource_names) > 1:
            options = [name for name in options if not lacks_other_resource(me, name)]
        options = [name for name in options if me.prefabs[name].attack or not _has_enough_unarmed(me, mix, name)]
        shares = {name: mix[name] * self.factors.get(name, 1.0) for name in options}
        choice = min(options, key=lambda name: (me.count(name) + 1) / shares[name], default=None)
        return choice if choice and me.can_afford(choice) else None


def _has_enough_unarmed(me: View, mix: Mapping[str, float], name: str) -> bool:
    """Whether healers or the like have their share already. A building may have nothing else to offer."""
    armed = [other for other in mix if mix[other] and me.prefabs[other].attack]
    return bool(armed) and me.count(name) / mix[name] > sum(map(me.count, armed)) / sum(mix[other] for other in armed)


def _fighters_on_offer(me: View) -> Iterator[str]:
    for name, prefab in me.prefabs.items():
        if (
            prefab.attack
            and prefab.navigation
            and not (prefab.worker and prefab.worker.capacity)
            and me.producers(name)
        ):
            yield name


class Scout(Behaviour):
    """Keep a scout, and send it to the enemy's starts and the far fields in turn."""

    unit: PrefabName = setting("scout", "what to scout with")
    every: float = setting(50.0, "seconds between trips")

    trips: int = saved(0)
    leaves_at: float = saved(0.0)

    def settings_for(self, tree: TechTree) -> dict[str, object]:
        return {"unit": own_scout(tree, self.unit)}

    def get_weight(self, me: View) -> float:
        if not consider(trip_due=me.time >= self.leaves_at and not me.pending(self.unit)):
            return 0.0
        scout = me.army.of_type(self.unit).idle if me.count(self.unit) else me.can_train(self.unit)
        return 0.65 * consider(scout_to_hand=scout)

    def execute(self, me: View) -> None:
        if not (scout := me.army.of_type(self.unit).idle[:1]):
            me.train(self.unit)
            return
        fields = me.fields
        far = fields.position[fields.distance_to(me.start).argsort(kind="stable")[len(fields) // 2 :: 4]]
        if places := [*me.enemy_starts, *far]:
            scout.move(toward(places[self.trips % len(places)], me.start, 8))
            scout.move(muster_point(me), queue=True)
        self.trips = self.trips + 1
        self.leaves_at = me.time + self.every


class Defend(Behaviour):
    """Turn the units near home on enemies that come near a building. Against a real threat, call the army back."""

    radius: float = setting(13.0, "how near is near")
    alarm: float = setting(0.3, "the share of the army's strength that makes a threat real")
    allies: bool = setting(True, "it defends its allies' buildings too")
    cooldown = 3.0
    may_wait = True
    may_rest = True

    def get_weight(self, me: View) -> float:
        return 0.95 * consider(intruders=me.buildings and me.enemies and self._intruders(me))

    def execute(self, me: View) -> None:
        intruders = self._intruders(me)
        there = intruders.closest_to(intruders).center
        threat = strength(intruders)
        army = me.army[hits_flyers(me, me.army)] if intruders.flying.all() else me.army
        guards = army[army.distance_to(there) < 3 * self.radius]
        if threat > max(strength(guards), self.alarm * strength(army)):
            guards = army
        guards[guards.distance_to(there) > 6].attack_move(there)
        if not guards and len(intruders) <= 3 and not intruders.flying.all():
            me.workers.within(there, 7).attack_move(there)

    def _intruders(self, me: View) -> Units:
        enemies = me.enemies
        buildings = team_buildings(me) if self.allies else me.buildings
        is_harmful = enemies.armed | enemies.has("building")
        intruders = enemies[near(enemies.position, buildings.position, self.radius) & is_harmful]
        if intruders.flying.any() and not hits_flyers(me, me.army).any():
            return intruders[~intruders.flying]
        return intruders


class Hunter(Behaviour):
    """A behaviour that can lead units from one enemy building to the next.

    With no building known, it looks at the enemy's start and then searches the map.
    """

    searched: int = saved(0, "how many places the search has been to")

    def next_goal(self, me: View, units: Units) -> Array | None:
        """The nearest place that is worth attacking, or None.

        Walkers leave what they cannot get to for last, and then try it only every other minute.
        """
        known = me.enemy_buildings
        enemies = me.enemies
        starts = np.reshape(me.enemy_starts, (-1, 2))
        x, y = np.minimum(starts, np.subtract(me.map_size, 1)).astype(int).T
        goals = [known.position[known.health > 0], starts[~me.explored[y, x]], enemies.position[~enemies.flying]]
        if hits_flyers(me, units).any():
            goals.append(enemies.position)
        walks = [places[me.can_reach(units.position[0], places)] for places in goals]
        if me.time // 60 % 2 or units.flying.all():
            walks += goals
        places = next(filter(len, walks), None)
        return None if places is None else places[np.square(places - units.center).sum(axis=1).argmin()]

    def search(self, me: View, units: Units) -> None:
        """Send each unit to a different part of the map: ground never seen first, and then all of it in turn."""
        step = max(int(units.sight.min()), 4)
        is_first_round = self.searched < 2 * me.terrain.size // step**2  # after it, what is left is out of reach
        unexplored = me.terrain & ~me.explored
        tiles = np.argwhere(unexplored if is_first_round and unexplored.any() else me.terrain & ~me.visible)[:, ::-1]
        if len(tiles):
            places = tiles[np.unique(tiles // step @ (1, me.map_size[0]), return_index=True)[1]] + 0.5
            units.attack_move(places[(self.searched + np.arange(len(units))) * _SCATTER % len(places)])
            self.searched += len(units)


class Strike(Hunter):
    """March on the enemy when the army is large enough, and go on from building to building while it lasts.

    With no building known, it looks at the enemy's start and then searches the map. It pings its allies as it sets out.
    """

    first: float = setting(30.0, "the army supply for the first strike")
    growth: float = setting(15.0, "how much more each later one waits for")
    most: float = setting(110.0, "and the most that any waits for")
    patience: float = setting(60.0, "it goes anyway when the army has not grown for this many seconds")
    give_up: float = setting(0.4, "the share of its supply at which a strike that is outmatched turns back", most=1)
    variety: float = setting(0.0, "the seed changes what each strike waits for by up to this share", most=0.95)
    cooldown = 3.0
    may_wait = True

    squad: Units | None = saved(None, "the units on the present strike")
    set_out_with: float = saved(0.0)
    strikes: int = saved(0)
    counted: tuple[int, float] = saved((0, 0.0), "the army's size at the last muster, and when that was")

    def get_weight(self, me: View) -> float:
        if not consider(army=me.army):
            return 0.0
        is_due = self.squad or self._is_ready(me) or me.time >= self.counted[1] + self.patience
        return 0.8 * consider(under_way_or_ready=bool(is_due))

    def execute(self, me: View) -> None:
        if self.squad:
            self._press_on(me, self.squad)
        elif self._is_ready(me) or len(me.army) == self.counted[0]:
            self.squad = me.army
            self.set_out_with = size(me.army)
            self.strikes += 1
            if me.team_mates and (goal := self.next_goal(me, self.squad)) is not None:
                me.ping(goal, "attack")
            self._advance(me, self.squad.idle)
        else:
            self.counted = len(me.army), me.time
            place = muster_point(me)
            waiting = me.army.idle
            waiting[waiting.distance_to(place) > 10].attack_move(place)

    def _is_ready(self, me: View) -> bool:
        wanted = (self.first + self.growth * self.strikes) * varied(me, f"strike {self.strikes}", self.variety)
        return not me.buildings or size(me.army) >= min(wanted, self.most)

    def _press_on(self, me: View, squad: Units) -> None:
        is_spent = me.buildings and size(squad) < self.give_up * self.set_out_with
        if is_spent and strength(me.enemies.within(squad, 15)) > strength(squad):
            squad.move(muster_point(me))
            self.squad = None
            return
        reserves = me.army.idle - squad
        if size(reserves) >= self.first / 2:
            squad |= reserves
            self.squad = squad
        self._advance(me, squad.idle)

    def _advance(self, me: View, units: Units) -> None:
        if not units:
            return
        if (goal := self.next_goal(me, units)) is None:
            self.search(me, units)
        else:
            units.attack_move(goal, together=not me.enemies.within(units, 15))
