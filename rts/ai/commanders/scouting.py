"""Scouting: early with a worker, and then again and again with a cheap soldier."""

import numpy as np

from rts import Array, Behaviour, PrefabName, TechTree, Units, View, consider, saved, setting
from rts.ai.commanders.army_queries import army_supply, distance, free_troops, front, hostile, near
from rts.ai.commanders.economy import toward
from rts.ai.commanders.roles import own_scout


class Recon(Behaviour):
    """Keep someone looking round the enemy's base, its likely expansions and the way between. It runs from soldiers."""

    unit: PrefabName = setting("scout", "what to send; until it can have one, it sends its cheapest soldier")
    size: int = setting(1, "how many", least=1)
    army: float = setting(0.0, "the army supply that it wants first")
    wary: float = setting(8.0, "how near it lets a soldier or a tower come")
    worker_at: float = setting(0.0, "the time at which a worker goes for a first look; 0 is never")
    every: float = setting(15.0, "seconds from the end of one trip to the next")
    weight: float = setting(0.68, "to train or send a party; to call one home, it is 0.95")
    may_wait = True

    party: Units | None = saved(None, "those who are out")
    trips: int = saved(0)
    leaves_at: float = saved(0.0)

    def settings_for(self, tree: TechTree) -> dict[str, object]:
        return {"unit": own_scout(tree, self.unit)}

    def get_weight(self, me: View) -> float:
        if self.party:
            return 0.95 * consider(must_turn=bool(self.party.idle) or self._is_in_danger(me, self.party))
        return self.weight * consider(trip_due=me.time >= max(self.leaves_at, self.worker_at) and bool(me.enemy_starts))

    def execute(self, me: View) -> None:
        if self.party:
            self.party.move(me.start if self.party.has("worker")[0] else front(me))
            self.party = None
            self.leaves_at = me.time + self.every
        elif party := self._choose(me):
            self.party = party
            self.leaves_at = me.time + 3 * self.every  # in case none comes back
            for turn, place in enumerate(self._tour(me, party)):
                party.move(place, queue=turn > 0)
            self.trips += 1
        else:
            self.leaves_at = me.time + 3

    def _choose(self, me: View) -> Units | None:
        if self.worker_at and not self.trips and len(me.workers) > 4:
            return me.workers.doing("gather").closest_to(me.enemy_start)
        if army_supply(me) < self.army:
            return None
        troops = free_troops(me)
        if len(scouts := troops.of_type(self.unit)) >= self.size:
            return scouts.closest_to(me.enemy_start, self.size)
        if me.count(self.unit) >= self.size or me.squads_named("army"):
            return None  # it is in training, or on its way home, or the army will see for itself
        if me.producers(self.unit) and me.is_unlocked(self.unit):
            me.train(self.unit)
            return None
        troops = troops[troops.armed]
        return troops[int(troops.cost.argmin())] if len(troops) > 2 else None

    def _tour(self, me: View, party: Units) -> list[Array]:
        enemy = np.array(me.enemy_start)
        sites = [site for site in me.expansions if site.owner != me.name and site.owner not in me.team_mates]
        sites = [site for site in sites if distance(site, enemy) > 12 and site.distance < np.inf]
        theirs = [np.array(site) for site in sorted(sites, key=lambda site: distance(site, enemy))]
        way = toward(np.zeros(2), me.start - enemy, 7)
        side = np.array([-way[1], way[0]])
        circuit = [enemy + way + side / 2, enemy + side]
        if party.has("worker")[0]:
            stops = [*circuit, enemy + way, *theirs[:1]]
        elif self.trips % 3 == 2 and theirs[1:]:
            turn = 1 + self.trips // 3 % (len(theirs) - 1)
            stops = [*theirs[turn : turn + 2], *theirs[:1], enemy + way]
        else:
            stops = [*theirs[:1], *circuit]
        places = np.clip(stops, 1, np.subtract(me.map_size, 1))
        return list(places[me.can_reach(party.center, places)]) or [enemy]

    def _is_in_danger(self, me: View, party: Units) -> bool:
        if not me.enemies:
            return False
        if party.since_hit[0] < 1.5 and party.health_fraction[0] < 0.7:
            return True
        enemies = hostile(me)
        foes = enemies[near(enemies.position, party.position, self.wary + 1)]
        return bool(foes and foes[foes.armed & ~foes.has("worker")].finished)
