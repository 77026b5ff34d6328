"""Workers in danger: they fight if that turns the fight, and otherwise get out of the way."""

from rts import Array, Behaviour, KnownStructures, Units, View, consider, saved, setting
from rts.ai.commanders.army_queries import BASE, BODY, DOORSTEP, around, heart, hostile, near, opposition, send
from rts.ai.commanders.economy import home_fields
from rts.ai.commanders.forces import odds

_AMPLE = 0.75  # the odds at which it calls no more workers
_SIGHT = 9.0  # a gun this near a worker is about to shoot it
_MARGIN = 3.0  # how far a worker keeps from the edge of a gun's range
_CHOICE = 0.25  # the better odds that it wants if the workers could go to another base


class Militia(Behaviour):
    """When enemies are among the workers, have them fight if that turns the fight, and otherwise take them away.

    They also go out to tear down foundations near a base, and to drive their builders off.
    """

    radius: float = setting(11.0, "how near a base an enemy has to be")
    needed: float = setting(0.6, "the odds, without the workers, below which it acts", most=1)
    dares: float = setting(0.45, "the odds, with the workers, at which they fight", most=1)
    dodges: bool = setting(False, "workers that do not fight keep out of range, even with no other base to go to")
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
            self.looks_at = me.time + self.every / (2 if self.dodges and self.alarm else 1)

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
        if self.dodges:
            gatherers = me.workers.doing("gather")
            is_inside |= (enemies.attack_range > 1) & near(enemies.position, gatherers.position, _SIGHT)
        foes = enemies[is_inside] or enemies.unfinished
        is_scout = len(foes) == 1 and foes.has("worker")[0] and not (me.workers.since_hit < 3).any()
        return tuple(heart(foes).tolist()) if foes and not is_scout else ()

    def _answer(self, me: View, there: Array) -> Units:
        """Give the workers their orders, and return those who are to fight."""
        workers = around(me.workers - me.army, there, DOORSTEP + 6)
        workers = workers.doing("gather") | workers.doing("attack_move") | workers.idle
        foes = around(me.enemies, there, BASE)
        theirs = [*opposition(me, there, BASE), foes.having("worker")]
        towers = around(me.buildings.having("attack").finished, there, 8)
        guards = around(me.army, there, 1.5 * BODY) | towers
        if not workers or (guards and odds(me, guards, theirs) >= self.needed):
            self._dodge(me, workers, foes)
            return workers[:0]
        safe = _safe_fields(me, there)
        if _can_catch(workers, foes):
            for count in (2 * len(foes) + 1, len(workers)):
                hands = workers.closest_to(there, count)
                if (chances := odds(me, [hands, guards], theirs)) >= _AMPLE:
                    break
            is_cornered = not safe and (workers.since_hit < 3).any() and not foes.finished.having("building")
            can_run = self.dodges and _can_outrun(workers, foes)
            if (is_cornered and not can_run) or chances >= self.dares + _CHOICE * bool(safe or can_run):
                send(hands, there, 3)
                return hands
        in_danger = workers[near(workers.position, foes.position[foes.armed], 8)]
        if safe and in_danger:
            in_danger[~near(in_danger.destination, safe.position, 1)].gather(safe)
        else:
            self._dodge(me, workers, foes)
        return workers[:0]

    def _dodge(self, me: View, workers: Units, foes: Units) -> None:
        """Send those who are in range, or soon will be, to fields that are not. With no such field, they run."""
        guns = foes[(foes.attack_range > 1) & (foes.speed > 0)]
        if not self.dodges or len(guns) < 2:
            return
        reach = guns.attack_range.max() + _MARGIN
        is_in_reach = near(workers.position, guns.position, reach) | near(workers.destination, guns.position, reach)
        workers = workers[is_in_reach]
        if not workers:
            return
        fields = home_fields(me)
        if fields := fields[~near(fields.position, guns.position, reach + 1)]:
            workers[~near(workers.destination, fields.position, 1)].gather(fields)
        else:
            workers.move_away(guns.center, reach)


def _can_outrun(workers: Units, foes: Units) -> bool:
    soldiers = foes[foes.armed & (foes.speed > 0)]
    return bool(soldiers) and bool((soldiers.speed < workers.speed.min()).all())


def _can_catch(workers: Units, foes: Units) -> bool:
    walkers = foes[~foes.flying]
    if not walkers or not workers.armed.any():
        return False
    return bool(walkers.speed.min() < 1.15 * workers.speed.max() or walkers.attack_range.min() < 1)


def _safe_fields(me: View, danger: Array) -> KnownStructures:
    fields = home_fields(me)
    return fields[fields.distance_to(danger) > 1.8 * BODY]
