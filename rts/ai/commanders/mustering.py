"""Where the army waits while it is at home."""

import numpy as np

from rts import Behaviour, Units, View, consider, saved, setting
from rts.ai.commanders.army_queries import (
    BASE,
    BODY,
    around,
    crossroads,
    free_troops,
    intruders,
    near,
    team_buildings,
)
from rts.ai.commanders.economy import toward


class Muster(Behaviour):
    """Gather idle soldiers between the first base and the most exposed one, by any tower or atop any ramp."""

    every: float = setting(5.0, "seconds between calls")
    leash: float = setting(18.0, "how far from its buildings, or from that place, a soldier may chase")
    may_rest = True

    place: tuple[float, ...] = saved(())
    posts: int = saved(-1, "how many bases and towers there were when it chose the place")
    stragglers: Units | None = saved(None)
    lured: Units | None = saved(None, "those who have chased an enemy far from home")
    calls_at: float = saved(0.0)

    def on_think(self, me: View) -> None:
        if me.time < self.calls_at or not me.army or not me.buildings:
            return
        self.calls_at = me.time + self.every
        bases = me.buildings.having("dropoff").finished
        towers = me.buildings.having("attack")
        if len(bases) + len(towers) != self.posts:
            self.posts = len(bases) + len(towers)
            self.place = self._choose(me, bases, towers)
        troops = free_troops(me)
        homes = team_buildings(me)
        is_far = ~near(troops.position, np.vstack((homes.position, self.place)), self.leash)
        self.lured = troops[is_far & ~near(troops.destination, homes.position, BASE) & troops.armed]
        idle = me.free_army.idle
        idle = idle[idle.distance_to(self.place) > 2 + np.sqrt(len(me.army))]
        if idle and len(intruders(me)) < 2:
            self.stragglers = idle[~idle.nearest_enemy.exists]

    def get_weight(self, me: View) -> float:
        return 0.3 * consider(stragglers=bool(self.stragglers or self.lured))

    def execute(self, me: View) -> None:
        if self.stragglers:
            self.stragglers.idle.attack_move(self.place)
        if self.lured:
            self.lured.move(self.place)
        self.stragglers = self.lured = None

    def _choose(self, me: View, bases: Units, towers: Units) -> tuple[float, ...]:
        place = crossroads(me, bases)
        if tower := around(towers, place, BODY / 2).closest_to(place):
            return tuple(toward(tower.center, me.start, 2).tolist())
        return tuple(place.tolist())
