"""The main army: gathering it, leading it out when it should win, and bringing it back when it would not.

Behaviours share no state, so they tell each other what a unit is doing by its order. One that moves or patrols is
on an errand: it is retreating, scouting or raiding. The rest are the *troops*, which any of them may command.
"""

from typing import Any

import numpy as np

from rts.ai.behaviour import Behaviour
from rts.ai.considerations import consider
from rts.ai.curves import ramp
from rts.ai.stock.base import toward
from rts.ai.stock.forces import census, odds
from rts.ai.stock.war import Hunter, muster_point
from rts.ai.stock.watching import Watcher, near
from rts.api.units import Units
from rts.api.view import View
from rts.ecs.schema import saved, setting

_BODY = 10.0  # the radius of an army that is together
_BATTLEFIELD = 17.0  # those this near the middle of a fight will take part in it
_BASE = 13.0  # an enemy this near a building is a threat to it


def troops(me: View) -> Units:
    army = me.army
    return army - army.doing("move") - army.doing("patrol")


def heart(units: Units) -> Any:
    """The place where these units are thickest. Unlike their centre, it is never between two groups."""
    places = units.position
    tried = places[:: len(places) // 16 + 1]
    x, y = tried[:, :1] - places[:, 0], tried[:, 1:] - places[:, 1]
    close = x * x + y * y <= _BODY * _BODY
    return tried[(close / (_BODY * _BODY + x * x + y * y)).sum(axis=1).argmax()]


def around(units: Units, point: Any, radius: float) -> Units:
    return units[units.distance_to(point) <= radius]


def intruders(me: View) -> Units:
    """The enemies that can do harm, and that are near one of the player's buildings."""
    enemies = me.enemies
    if not enemies:
        return enemies
    return enemies[near(enemies.position, me.buildings.position, _BASE) & (enemies.armed | enemies.has("building"))]


def fighters(units: Units) -> Units:
    """Those that would count in a fight: not gatherers, and not foundations."""
    return units[units.get("worker", "capacity") == 0].finished


def send(units: Units, goal: Any, *, together: bool = False) -> None:
    """Attack-move those that are not already there or on their way, since a new order costs a new path."""
    if units and (np.square(units.destination - goal).sum(axis=1) > _BODY * _BODY)[units.armed].any():
        units.attack_move(goal, together=together)


def refuge(me: View) -> Any:
    """Where a beaten army should make its stand: by the buildings that train more of it."""
    works = me.buildings.having("production")
    return heart(works) if works else np.array(me.start)


def camp(me: View) -> Any:
    """Where the army waits: half way from its refuge to its most exposed base, if it can stand there."""
    front = muster_point(me)
    if len(me.buildings.having("dropoff")) < 2:
        return toward(front, refuge(me), 3)
    middle = (front + toward(refuge(me), np.divide(me.map_size, 2), 9)) / 2
    return middle if me.can_reach(front, middle)[0] else front


class Muster(Behaviour):
    """Gather idle troops in front of the base that is nearest to the enemy, while no enemy is at the gates."""

    every: float = setting(5.0, "seconds between calls")

    calls_at: float = saved(0.0)

    def get_weight(self, me: View) -> float:
        return 0.3 * (me.time >= self.calls_at and bool(me.army) and bool(me.buildings))

    def execute(self, me: View) -> None:
        self.calls_at, idle, place = me.time + self.every, me.army.idle, camp(me)
        if not intruders(me):
            idle[idle.distance_to(place) > 4 + np.sqrt(len(me.army))].attack_move(place)


class Assault(Hunter, Watcher):
    """Lead the troops out as one body when they should beat all that the enemy is thought to have.

    It goes from building to building until the odds turn, and searches the map for the last of them.
    """

    fears = 6.0
    sets_out: float = setting(0.66, "the odds at which it sets out", most=1)
    turns_back: float = setting(0.45, "and those below which it turns back", most=1)
    least: float = setting(1200.0, "what the army has to be worth, while it is still growing")
    patience: float = setting(45.0, "seconds without growth after which it begins to settle for worse odds")
    every: float = setting(1.5, "seconds between looks and orders")

    is_out: bool = saved(False)
    chances: float = saved(0.0, "the odds at the last look")
    army: float = saved(0.0, "what the army was worth then")
    grew_at: float = saved(0.0)
    leads_at: float = saved(0.0)

    def get_weight(self, me: View) -> float:
        if me.time >= self.looked_at + self.every * (1 if self.is_out else 2):
            return 0.7
        return 0.0 if self.is_out or me.time < self.leads_at else 0.6 * self._resolve(me)

    def execute(self, me: View) -> None:
        self.look(me)
        self.leads_at, army = me.time + self.every, troops(me)
        self._estimate(me)
        was_out, self.is_out = self.is_out, bool(army) and self._resolve(me) > 0
        if self.is_out and not intruders(me):
            self._lead(me, army)
        elif self.is_out:
            self._lead(me, army[~near(army.destination, me.buildings.position, _BASE + _BODY / 2)])
        elif was_out:
            self.grew_at = me.time
            army[~near(army.position, me.buildings.position, _BASE)].move(camp(me))

    def _resolve(self, me: View) -> float:
        """How much it wants to be out. Once waiting gains nothing, it asks for less and less."""
        stale = ramp(me.time - self.grew_at, self.patience, 4 * self.patience) if me.buildings else 1.0
        needed = (self.turns_back if self.is_out else self.sets_out) * (1 - stale)
        is_large = self.is_out or stale > 0 or self.army >= self.least
        return consider(odds=ramp(self.chances, needed, needed + 0.1), large_enough=is_large, has_army=self.army > 0)

    def _estimate(self, me: View) -> None:
        ours = census(me.army)
        army = float(me.army.cost.sum()) or len(me.army)
        if army > self.army and me.supply_used < me.supply_limit - 10:
            self.grew_at = me.time
        self.army = army
        theirs = self.expected(me)
        if me.army and (known := me.enemy_buildings):
            for name in known.within(known.closest_to(me.army), _BASE).prefab.tolist():
                theirs[name] = theirs.get(name, 0.0) + 1
        self.chances = odds(me, ours, theirs)

    def _lead(self, me: View, army: Units) -> None:
        """The body marches at its slowest pace. Those ahead of it fall back on it, and those behind catch up."""
        if not army:
            return
        middle = heart(army)
        body = around(army, middle, _BODY)
        if (goal := self.next_goal(me, body)) is None:
            self.search(me, army.idle) if army.idle else None
            return
        rest, is_fighting = army - body, bool(body.nearest_enemy)
        is_ahead = rest.distance_to(goal) < np.sqrt(np.square(middle - goal).sum())
        if not is_fighting and len(around(rest, middle, 3 * _BODY)) > len(body) / 2:
            send(army, middle)
            return
        body.attack_move(goal, together=not is_fighting)
        send(rest[is_ahead], goal if is_fighting else middle)
        send(rest[~is_ahead], goal)


class Withdraw(Behaviour):
    """Break off a fight that is being lost, unless there is nowhere better to fight it."""

    below: float = setting(0.38, "the odds at which it starts to want to", most=1)
    cooldown = 2.0

    def get_weight(self, me: View) -> float:
        if me.time % 1 or not me.enemies or not me.buildings or not (engaged := self._engaged(me)):
            return 0.0
        there = heart(engaged)
        ours = census(fighters(around(me.units | me.allies, there, _BATTLEFIELD)))
        chances = odds(me, ours, census(fighters(around(me.enemies, there, _BATTLEFIELD))))
        has_room = np.square(there - refuge(me)).sum() > _BASE * _BASE
        return consider(losing=ramp(chances, self.below, self.below - 0.05), has_room=bool(has_room))

    def execute(self, me: View) -> None:
        there = heart(self._engaged(me))
        around(troops(me), there, _BATTLEFIELD).move(refuge(me))

    def _engaged(self, me: View) -> Units:
        army = troops(me)
        return army[army.nearest_enemy.armed | (army.since_hit < 1)]
