"""Workers in danger: they fight if that turns the fight, and otherwise get out of the way."""

import numpy as np

from rts import Array, Behaviour, KnownStructures, Units, View, consider, saved, setting
from rts.ai.commanders.army_queries import BASE, BODY, DOORSTEP, around, heart, hostile, near, opposition, send
from rts.ai.commanders.economy import home_fields
from rts.ai.commanders.forces import odds

_AMPLE = 0.75  # the odds at which it calls no more workers
_CLEAR = 3  # the tiles that the way to another base has to keep from the enemy, after as many steps
_SWIFT = 1.15  # an enemy this many times as fast as a worker cannot be caught
_AT_HAND = 4.0  # but it is fought if it comes this near
_NEAR_BY = 9.0  # or stops this near
_CHOICE = 0.25  # the better odds that it wants if the workers could go to another base


class Militia(Behaviour):
    """When enemies are among the workers, have them fight if that turns the fight, and otherwise take them away.

    They also go out to tear down foundations near a base, and to drive their builders off.
    """

    radius: float = setting(11.0, "how near a base an enemy has to be")
    needed: float = setting(0.6, "the odds, without the workers, below which it acts", most=1)
    dares: float = setting(0.45, "the odds, with the workers, at which they fight", most=1)
    every: float = setting(1.5, "seconds between orders")
    may_wait = True
    may_rest = True

    called: Units | None = saved(None, "the workers who are fighting")
    alarm: tuple[float, ...] = saved((), "where the enemies are")
    looks_at: float = saved(0.0)
    is_due: bool = saved(False)

    def on_think(self, me: View) -> None:
        if me.time >= self.looks_at:
            self.alarm = self._find_alarm(me) if me.enemies and me.workers else ()
            self.is_due = bool(self.alarm or self.called)
            self.looks_at = me.time + self.every

    def get_weight(self, me: View) -> float:
        return 0.9 * consider(enemies_or_militia=self.is_due)

    def execute(self, me: View) -> None:
        self.is_due = False
        called = self._answer(me, heart(around(me.enemies, self.alarm, BODY))) if self._is_live(me) else me.workers[:0]
        if self.called:
            (self.called - called).doing("attack_move").stop()
        self.called = called or None

    def _is_live(self, me: View) -> bool:
        return bool(self.alarm and around(me.enemies, self.alarm, BODY))

    def _find_alarm(self, me: View) -> tuple[float, ...]:
        enemies = hostile(me)
        bases = me.buildings.having("dropoff").position
        if not (enemies := enemies[near(enemies.position, bases, DOORSTEP)]):
            return ()
        is_inside = enemies.armed & near(enemies.position, bases, self.radius)
        foes = enemies[is_inside] or enemies.unfinished
        is_scout = len(foes) == 1 and foes.has("worker")[0] and not (me.workers.since_hit < 3).any()
        return tuple(heart(foes).tolist()) if foes and not is_scout else ()

    def _answer(self, me: View, there: Array) -> Units:
        """Give the workers their orders, and return those who are to fight."""
        evades = "evade" in me.behaviours
        crew = around(me.workers - me.army, there, DOORSTEP + 6)
        workers = crew.doing("gather") | crew.doing("attack_move") | crew.idle
        if evades:
            workers |= crew.doing("hold")
        foes = around(me.enemies, there, BASE)
        theirs = [*opposition(me, there, BASE), foes.having("worker")]
        towers = around(me.buildings.having("attack").finished, there, 8)
        guards = around(me.army, there, 1.5 * BODY) | towers
        if not workers or (guards and odds(me, guards, theirs) >= self.needed):
            return workers[:0]
        safe = _safe_fields(me, workers, there)
        if able := _able_to_reach(workers, foes):
            for count in (2 * len(foes) + 1, len(able)):
                hands = able.closest_to(there, count)
                if (chances := odds(me, [hands, guards], theirs)) >= _AMPLE:
                    break
            is_cornered = not safe and (workers.since_hit < 3).any() and not foes.finished.having("building")
            can_run = evades and _can_outrun(workers, foes)
            needed = min(self.dares + _CHOICE * bool(safe or can_run), _AMPLE)
            if (is_cornered and not can_run) or chances >= needed:
                send(hands, there, 3)
                return hands
        in_danger = workers[near(workers.position, foes.position[foes.armed], 8)]
        if safe and in_danger:
            in_danger[~near(in_danger.destination, safe.position, 1)].gather(safe)
        return workers[:0]


def _can_outrun(workers: Units, foes: Units) -> bool:
    soldiers = foes[foes.armed & (foes.speed > 0)]
    return bool(soldiers) and bool((soldiers.speed < workers.speed.min()).all())


def _able_to_reach(workers: Units, foes: Units) -> Units:
    """The workers who could land a blow. A swift enemy has to come to them, or stop to fight near by."""
    walkers = foes[~foes.flying]
    if not walkers or not workers.armed.any():
        return workers[:0]
    if walkers.speed.min() < _SWIFT * workers.speed.max():
        return workers
    melee = walkers[walkers.attack_range < 1]
    standing = melee.position[~melee.velocity.any(axis=1)]
    return workers[near(workers.position, melee.position, _AT_HAND) | near(workers.position, standing, _NEAR_BY)]


def _safe_fields(me: View, workers: Units, danger: Array) -> KnownStructures:
    """The fields of the nearest other base, unless the way there leads past the enemy."""
    fields = home_fields(me)
    if not (fields := fields[fields.distance_to(danger) > 1.8 * BODY]):
        return fields
    here = heart(workers.closest_to(danger, 6))
    fields = fields.within(fields.closest_to(here).center, BODY)
    way = me.path(here, fields.center)[_CLEAR:]
    enemies = hostile(me)
    is_barred = len(way) and near(np.array(way), enemies.position[enemies.armed], _CLEAR).any()
    return fields[:0] if is_barred else fields
