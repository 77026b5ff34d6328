"""Small parties that go out alone: one to look, and one to kill workers. Both run from any real fight."""

from abc import abstractmethod

import numpy as np

from rts import Array, Behaviour, PrefabName, TechTree, Units, View, saved, setting
from rts.ai.commanders.army_queries import army_supply, around, camp, fighters, near, on_beat, troops
from rts.ai.commanders.combat_estimate import census, odds
from rts.ai.commanders.economy import toward
from rts.ai.commanders.roles import own_scout


def far_fields(me: View) -> list[Array]:
    """The middle of each cluster of fields on the enemy's side of the map, furthest from its start first."""
    fields = me.fields
    places = []
    fields = fields[fields.distance_to(me.enemy_start) < fields.distance_to(me.start) + 10]
    fields = fields[~near(fields.position, (me.buildings | me.allies).position, 12)]
    while fields:
        is_close = fields.distance_to(fields[0]) <= 12
        places.append(fields[is_close].center)
        fields = fields[~is_close]
    return sorted(places, key=lambda place: -np.square(place - me.enemy_start).sum())


class Errand(Behaviour):
    """A behaviour that sends a party out now and then, and calls it home when it meets more than it can handle."""

    unit: PrefabName = setting("scout", "what to send")
    size: int = setting(1, "how many", least=1)
    army: float = setting(0.0, "the army supply that it wants first")
    wary: float = setting(8.0, "how near it lets a stronger enemy come")
    every: float = setting(15.0, "seconds from the end of one trip to the next")
    weight: float = setting(0.68, "to train or send a party; to call one home, it is 0.95")

    party: Units | None = saved(None, "those who are out")
    trips: int = saved(0)
    leaves_at: float = saved(0.0)

    @abstractmethod
    def set_out(self, me: View, party: Units) -> None:
        """Give the party its orders: moves and patrols, so that the army leaves it alone."""

    def settings_for(self, tree: TechTree) -> dict[str, object]:
        return {"unit": own_scout(tree, self.unit)}

    def is_done(self, me: View, party: Units) -> bool:
        return bool(party.idle)

    def get_weight(self, me: View) -> float:
        if self.party:
            return 0.95 * (on_beat(me) and (self._is_in_danger(me, self.party) or self.is_done(me, self.party)))
        if me.time < self.leaves_at or not (me.count(self.unit) or me.producers(self.unit)):
            return 0.0
        return self.weight * (army_supply(me) >= self.army)

    def execute(self, me: View) -> None:
        if self.party:
            self.party.move(camp(me))
            self.party = None
            self.leaves_at = me.time + self.every
        elif len(ready := troops(me).of_type(self.unit)) >= self.size:
            self.party = ready[: self.size]
            self.leaves_at = me.time + 3 * self.every  # in case none comes back
            self.set_out(me, self.party)
            self.trips += 1
        elif me.count(self.unit) >= self.size or not me.can_train(self.unit) or me.train(self.unit):
            self.leaves_at = me.time + 2

    def _is_in_danger(self, me: View, party: Units) -> bool:
        if not (enemies := me.enemies):
            return False
        foes = enemies[enemies.armed & near(enemies.position, party.position, self.wary)]
        return bool(foes) and odds(me, census(party), census(fighters(foes))) < 0.7


class Recon(Errand):
    """Look at the enemy's start, and on every other trip at the fields where it may have expanded."""

    def set_out(self, me: View, party: Units) -> None:
        others = far_fields(me)[:-1] if self.trips % 2 else []
        first = self.trips // 2 % max(len(others), 1)
        for turn, place in enumerate([*others[first : first + 2], np.array(me.enemy_start)]):
            party.move(toward(place, me.start, 5), queue=turn > 0)


class Harass(Errand):
    """Send a few fast units at the workers of one enemy base after another."""

    size = 3
    army = 32.0
    wary = 10.0
    every = 30.0
    weight = 0.58

    def set_out(self, me: View, party: Units) -> None:
        places = far_fields(me)
        known = me.enemy_buildings.position
        places = [place for place in places if near(place[None], known, 12)[0]] or places or [np.array(me.enemy_start)]
        place = places[self.trips % len(places)]
        party.move(toward(place, me.start, 8), together=True)
        party.patrol(place, queue=True)

    def is_done(self, me: View, party: Units) -> bool:
        there = party.doing("patrol")
        return super().is_done(me, party) or bool(there and not around(me.enemies, there, 13).having("worker"))
