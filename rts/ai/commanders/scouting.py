"""Scouting: early with a worker, and then again and again with a cheap soldier."""

from itertools import dropwhile

import numpy as np

from rts import Array, Behaviour, Expansion, PrefabName, TechTree, Units, View, consider, saved, setting
from rts.ai.commanders.army_queries import (
    army_supply,
    around,
    distance,
    enemy_bases,
    free_troops,
    front,
    intruders,
    travel,
)
from rts.ai.commanders.economy import toward
from rts.ai.commanders.forces import hits_flyers
from rts.ai.commanders.roles import own_spy

Point = tuple[float, float]

_CHEAP = 40.0  # a scout that costs less than this never turns back
_DEAR = 80.0  # one that costs more than this is replaced less soon
_ROUND = 30.0  # seconds that it takes to walk round a few sites
_DOORWAY = 10.0  # how near it goes to the enemy's start
_MOST_SCARES = 2
_FEWEST_WORKERS = 6
_FAR_SIGHTED = 11.0  # a scout that sees less far goes the last few steps to a stop, whatever the danger
_SAME_PLACE = 12.0  # tiles


class Recon(Behaviour):
    """Keep someone looking round the enemy's base and its likely expansions. Soldiers scare it on to its next stop."""

    unit: PrefabName = setting("scout", "what to send; until it can have one, it sends its cheapest soldier")
    size: int = setting(1, "how many", least=1)
    army: float = setting(0.0, "the army supply that it wants first")
    wary: float = setting(7.0, "how near it lets a soldier or a tower come")
    worker_at: float = setting(0.0, "the time at which a worker goes for a first look; 0 is never")
    watches_until: float = setting(120.0, "and until which it waits where the enemy is likely to expand")
    every: float = setting(15.0, "seconds from the end of one trip to the next")
    weight: float = setting(0.68, "to train or send a party; to turn one, it is 0.95")
    may_wait = True

    party: Units | None = saved(None, "those who are out")
    stops: list[Point] = saved([], "where they are going, and where after that")
    scares: int = saved(0, "how often they have run on this trip")
    runs_until: float = saved(0.0)
    trips: int = saved(0)
    leaves_at: float = saved(0.0)

    def settings_for(self, tree: TechTree) -> dict[str, object]:
        return {"unit": own_spy(tree, self.unit)}

    def get_weight(self, me: View) -> float:
        if self.party:
            return 0.95 * consider(must_turn=bool(self.party.idle) or self._is_in_danger(me, self.party))
        return self.weight * consider(trip_due=me.time >= max(self.leaves_at, self.worker_at) and bool(me.enemy_starts))

    def execute(self, me: View) -> None:
        if self.party:
            self._turn(me, self.party)
        elif party := self._choose(me):
            self.party = party
            self.leaves_at = me.time + self.every * (2 if party.cost[0] < _DEAR else 6)  # in case none comes back
            self.stops = self._tour(me, party)
            self.scares = 0
            self.trips += 1
            party.move(self.stops[0])
        else:
            self.leaves_at = me.time + 3

    def _turn(self, me: View, party: Units) -> None:
        is_scared = self._is_in_danger(me, party)
        self.scares += is_scared
        here, *later = self.stops
        if not is_scared or self.scares > 1 or me.sees(here):  # otherwise it tries again, by another way
            self.stops = list(dropwhile(lambda stop: is_scared and distance(stop, here) < _SAME_PLACE, later))
        if not self.stops and party.has("worker")[0] and self._is_watching(me):
            self.stops = self._round(me, party)
        is_done = not self._is_watching(me) if party.has("worker")[0] else self.scares > _MOST_SCARES
        if is_done or not self.stops:
            party.move(me.start if party.has("worker")[0] else front(me))
            self.party = None
            self.leaves_at = me.time + self.every
            return
        if is_scared:
            self.runs_until = me.time + 3
            party.move(_way_out(me, party.center, 6))
        travel(me, party, np.array(self.stops[0]), queue=is_scared)

    def _is_watching(self, me: View) -> bool:
        """Whether it is still to learn if the enemy expands early."""
        return me.time < self.watches_until and enemy_bases(me) < 2

    def _is_cheap(self, me: View) -> bool:
        return me.price(self.unit)["credits"] < _CHEAP

    def _choose(self, me: View) -> Units | None:
        is_second_try = self.trips == 1 and self._is_watching(me) and not self._is_cheap(me)
        if self.worker_at and (not self.trips or is_second_try):
            return _spare_worker(me)
        if army_supply(me) < self.army or (self.trips and _is_hunted(me)):
            return None
        troops = free_troops(me)
        if not me.squads_named("army") and not intruders(me):
            troops |= me.free_army.doing("follow")
        if len(scouts := troops.of_type(self.unit)) >= self.size:
            return scouts.closest_to(me.enemy_start, self.size)
        if me.count(self.unit) >= self.size or me.squads_named("army"):
            return None  # it is in training, or on its way home, or the army will see for itself
        if me.producers(self.unit) and me.is_unlocked(self.unit):
            me.train(self.unit)
            return None
        troops = troops[troops.armed]
        return troops[int(troops.cost.argmin())] if len(troops) > 4 else None

    def _tour(self, me: View, party: Units) -> list[Point]:
        """One trip: the enemy's start and its nearest site, and now and then one of the sites that seem free."""
        away = party.sight[0] - 2
        home = toward(me.enemy_start, me.start, _DOORWAY)
        sites = _their_sites(me)
        natural = [toward(site, me.start, away) for site in sites[:1]]
        if party.has("worker")[0]:
            return _reachable(me, party, natural if self.trips else [home, *natural])
        free = [toward(site, me.start, away) for site in sites[1:] if not site.owner][: 2 + self.trips // 4]
        other = [free[self.trips % len(free)]] if free else []
        return _reachable(me, party, [*other, *natural, home])

    def _round(self, me: View, party: Units) -> list[Point]:
        """The watch for an early base: at the likeliest site, and toward the end at the next two as well."""
        away = party.sight[0] - 2
        sites = [toward(site, me.start, away) for site in _their_sites(me)[:3]]
        is_late = me.time > self.watches_until - _ROUND
        return _reachable(me, party, sites[1:] + sites[:1] if is_late else sites[:1])

    def _is_in_danger(self, me: View, party: Units) -> bool:
        if me.time < self.runs_until or not me.enemies or party.cost[0] < _CHEAP:
            return False
        if party.since_hit[0] < 1.5 and party.health_fraction[0] < 0.95:
            return True
        if party.sight[0] < _FAR_SIGHTED and distance(party.position[0], self.stops[0]) < party.sight[0] / 2:
            return False
        foes = around(me.enemies, party.position[0], self.wary + 1)
        if foes and party.flying[0]:
            foes = foes[hits_flyers(me, foes)]
        return bool(foes and foes[foes.armed & ~foes.has("worker")].finished)


def _is_hunted(me: View) -> bool:
    """Whether armed flyers are about. They would catch any scout, and they show the enemy's army anyway."""
    seen = me.last_seen
    prefabs = (me.prefabs[name] for name in seen[seen.age < _ROUND].prefab.tolist())
    return sum(bool(prefab.body.flying and prefab.attack) for prefab in prefabs) > 2


def _their_sites(me: View) -> list[Expansion]:
    """Those that are not the team's, by their walk from the enemy's start, and without the one there."""
    enemy = me.enemy_start
    sites = [site for site in me.expansions if site.owner != me.name and site.owner not in me.team_mates]
    sites = [site for site in sites if distance(site, enemy) > _SAME_PLACE and site.distance < np.inf]
    return sorted(sites, key=lambda site: me.path_length(enemy, site))


def _reachable(me: View, party: Units, stops: list[Array]) -> list[Point]:
    """Those of the stops that the party can walk to, or else the enemy's start."""
    places = np.clip(np.reshape(stops, (-1, 2)), 1, np.subtract(me.map_size, 1))
    return [(x, y) for x, y in places[me.can_reach(party.center, places)].tolist()] or [me.enemy_start]


def _spare_worker(me: View) -> Units | None:
    return me.workers.doing("gather").closest_to(me.enemy_start) if len(me.workers) > _FEWEST_WORKERS else None


def _way_out(me: View, place: Array, steps: int) -> Array:
    """The point that is some steps from a place, on the way home."""
    way = me.path(place, me.start)
    return np.array(way[min(steps, len(way) - 1)]) if len(way) else toward(place, me.start, steps)
