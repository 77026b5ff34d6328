"""The main army: gathering it, leading it out when it should win, and bringing it back when it would not."""

import numpy as np

from rts import Array, Behaviour, Units, View, consider, ramp, saved, setting
from rts.ai.commanders.army import Hunter
from rts.ai.commanders.army_queries import (
    BASE,
    BODY,
    around,
    camp,
    distance,
    fighters,
    heart,
    intruders,
    near,
    on_beat,
    refuge,
    troops,
)
from rts.ai.commanders.combat_estimate import census, joined, odds
from rts.ai.commanders.enemy_model import Watcher

_BATTLEFIELD = 17.0  # those this near the middle of a fight will take part in it


def _send(units: Units, goal: Array) -> None:
    """Attack-move, unless all are already there or on their way, since a new order costs a new path."""
    if units and not near(units.destination, goal[None], BODY)[units.armed | ~units.armed.any()].all():
        units.attack_move(goal)


class Muster(Behaviour):
    """Gather idle troops where they can cover every base, while no enemy is at the gates."""

    every: float = setting(5.0, "seconds between calls")

    calls_at: float = saved(0.0)

    def get_weight(self, me: View) -> float:
        return 0.3 * bool(me.time >= self.calls_at and me.army and me.buildings)

    def execute(self, me: View) -> None:
        self.calls_at = me.time + self.every
        if (idle := me.army.idle) and not intruders(me):
            place = camp(me)
            idle[idle.distance_to(place) > 4 + np.sqrt(len(me.army))].attack_move(place)


class Assault(Hunter, Watcher):
    """Lead the troops out as one body when they should beat all that the enemy is thought to have.

    It goes from building to building until the odds turn, and searches the map for the last of them.
    """

    sets_out: float = setting(0.74, "the odds at which it sets out", most=1)
    turns_back: float = setting(0.5, "and those below which it turns back", most=1)
    least: float = setting(1200.0, "what a growing army has to be worth first, for each enemy that is left")
    patience: float = setting(45.0, "seconds without growth after which it begins to settle for worse odds")
    every: float = setting(1.5, "seconds between orders; at home it looks half as often")
    fears = 9.0

    is_out: bool = saved(False)
    chances: float = saved(0.0, "the odds at the last look")
    army: float = saved(0.0, "what the army was worth then")
    wanted: float = saved(0.0, "and what it had to be worth")
    grew_at: float = saved(0.0)

    def get_weight(self, me: View) -> float:
        is_due = me.time >= self.looked_at + self.every * (1 if self.is_out else 2)
        return 0.4 + 0.4 * self._resolve(me) if is_due else 0.0

    def execute(self, me: View) -> None:
        self.look(me)
        self._estimate(me)
        was_out = self.is_out
        self.is_out = self._resolve(me) > 0
        if self.is_out:
            army = troops(me)
            if intruders(me):  # those who have been sent to meet them are left to it
                army = army[~near(army.destination, me.buildings.position, BASE + BODY / 2)]
            self._lead(me, army)
        elif was_out:
            self.grew_at, army = me.time, troops(me)
            army[~near(army.position, me.buildings.position, BASE)].move(camp(me))

    def _resolve(self, me: View) -> float:
        """How much it wants to be out. Once waiting gains nothing, it asks for less and less."""
        stale = ramp(me.time - self.grew_at, self.patience, 4 * self.patience) if me.buildings else 1.0
        needed = (self.turns_back if self.is_out else self.sets_out) * (1 - stale)
        is_large = self.army > 0 and (self.is_out or stale > 0 or self.army >= self.wanted)
        return float(consider(odds=ramp(self.chances, needed, needed + 0.1), large_enough=is_large))

    def _estimate(self, me: View) -> None:
        """The odds against the expected army, fought under the towers round the nearest enemy building."""
        army = float(me.army.cost.sum() or len(me.army))
        if army > self.army and me.supply_used < 0.95 * me.supply_limit:
            self.grew_at = me.time
        self.army, self.wanted, theirs = army, self.least * min(len(me.enemy_starts), 3), self.expected(me)
        if me.army and (known := me.enemy_buildings):
            for name in known.within(known.closest_to(me.army), BASE).prefab.tolist():
                theirs = joined(theirs, {name: 1})
        self.chances = odds(me, census(me.army), theirs)

    def _lead(self, me: View, army: Units) -> None:
        """The body marches at its slowest pace. Those ahead of it fall back on it, and those behind catch up."""
        if not army:
            return
        middle = heart(army)
        body = around(army, middle, BODY)
        if (goal := self.next_goal(me, body)) is None:
            if army.idle:
                self.search(me, army.idle)
            return
        rest = army - body
        is_fighting = bool(body.nearest_enemy)
        may_wait = not is_fighting and me.time % 30 < 20  # but not for ever, since some may be unable to come
        if may_wait and len(around(rest, middle, 3 * BODY)) > len(body) / 2:
            _send(army, middle)
            return
        body.attack_move(goal, together=not is_fighting)
        is_ahead = may_wait & (rest.distance_to(goal) < distance(middle, goal))
        _send(rest[is_ahead], middle)
        _send(rest[~is_ahead], goal)


class Withdraw(Behaviour):
    """Break off a fight that is being lost, unless there is nowhere better to fight it."""

    below: float = setting(0.38, "the odds at which it starts to want to", most=1)
    cooldown = 2.0

    def get_weight(self, me: View) -> float:
        if not (on_beat(me, 1) and me.enemies and me.buildings and (engaged := self._engaged(me))):
            return 0.0
        there = heart(engaged)
        ours = census(fighters(around(me.units | me.allies, there, _BATTLEFIELD)))
        chances = odds(me, ours, census(fighters(around(me.enemies, there, _BATTLEFIELD))))
        return float(consider(losing=ramp(chances, self.below, 0), has_room=distance(there, refuge(me)) > BASE))

    def execute(self, me: View) -> None:
        around(troops(me), heart(self._engaged(me)), _BATTLEFIELD).move(refuge(me))

    def _engaged(self, me: View) -> Units:
        army = troops(me)
        return army[army.nearest_enemy.armed | (army.since_hit < 1)]
