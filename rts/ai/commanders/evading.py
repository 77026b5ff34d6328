"""Keeping workers out of the range of raiders' guns."""

import numpy as np

from rts import Array, Behaviour, Units, View, consider, saved, setting
from rts.ai.commanders.army_queries import BODY, heart, near, open_ends, refuge
from rts.ai.commanders.economy import HOME_RADIUS, home_fields

_LOOK = 10.0  # the gap within which a worker takes a gun into account
_HOP = 4.0  # how far it runs before it looks again
_BEARINGS = np.array([(2, 0), (2, 1), (1, 2), (0, 2), (-1, 2), (-2, 1)], float)
_HOPS = _HOP * np.vstack((_BEARINGS, -_BEARINGS)) / np.tile(np.sqrt(np.square(_BEARINGS).sum(axis=1)), 2)[:, None]
_LINGERS = 2.0  # seconds for which a gun is taken to be where it was last seen
_WORKING_ROOM = 2.0  # how far from a field's centre its workers go


class Evade(Behaviour):
    """Run workers out of the range of guns, toward the army or a tower, and free them when their fields are clear."""

    margin: float = setting(2.0, "how far a worker keeps from the edge of a gun's range")
    foresight: float = setting(0.7, "and the seconds of a gun's approach that it allows for")
    cover: float = setting(0.4, "how much a step toward cover is worth, as a share of one away from the guns")
    repeat_every = 0.5
    may_wait = True
    may_rest = True

    fled: Units | None = saved(None, "those who have left their work")

    def get_weight(self, me: View) -> float:
        return 0.2 * consider(guns_or_refugees=bool(self.fled or (me.enemies and me.workers.nearest_enemy)))

    def execute(self, me: View) -> None:
        fled = self.fled.doing("move") | self.fled.doing("hold") if self.fled else me.workers[:0]
        builders = me.workers.doing("repair")
        towers = me.buildings.having("attack")
        builders = builders[~near(builders.destination, towers.position, 1)]  # a tower is worth the risk
        workers = me.workers.doing("gather") | me.workers.idle | builders | fled
        running = self._run(me, workers) if me.enemies else workers[:0]
        waiting = fled - running
        self.fled = (running | (waiting - self._resume(me, waiting))) or None

    def _run(self, me: View, workers: Units) -> Units:
        """Move those who are in danger, and return them. One that is getting away to another base goes on."""
        foes = workers.enemies_within(_LOOK, bounded=True)
        is_gun = (foes.threat > 0) & (foes.attack_range > 1) & (foes.speed > 0)
        if not is_gun.any():
            return workers[:0]
        ways = workers.position[foes.unit] - foes.position
        closing = np.maximum((ways * foes.velocity).sum(axis=1), 0) / np.maximum(foes.distance, 0.1)
        is_near = is_gun & (foes.gap < foes.attack_range + self.margin + self.foresight * closing)
        guns = np.unique(foes.position[is_gun], axis=0)
        is_moving_out = (workers.distance_to(workers.destination) > BODY) & ~near(workers.destination, guns, BODY)
        is_behind = (ways * workers.velocity[foes.unit]).sum(axis=1) > 0
        running = workers[foes.count(is_near & ~(is_moving_out[foes.unit] & is_behind)) > 0]
        if running:
            running.move(self._best_hops(me, running, guns))
            running.hold(queue=True)  # so that nothing takes them for idle
        return running

    def _best_hops(self, me: View, workers: Units, guns: Array) -> Array:
        """For each, the end of the short run over open ground that does most for its safety."""
        ends = workers.position[:, None] + _HOPS
        inside, is_open = open_ends(me, ends)
        clearance = np.sqrt(np.square(ends[:, :, None] - guns).sum(axis=3).min(axis=2))
        soldiers = me.army[me.army.armed]
        way_left = np.sqrt(np.square(ends - (heart(soldiers) if soldiers else refuge(me))).sum(axis=2))
        scores = np.where(is_open, clearance - self.cover * way_left, -np.inf)
        return inside[np.arange(len(workers)), scores.argmax(axis=1)]

    def _resume(self, me: View, waiting: Units) -> Units:
        """Leave those idle, for `gather`, whose nearest base has no field in range of a gun, and return them."""
        if not waiting:
            return waiting
        fields = home_fields(me)
        is_covered = np.zeros(len(fields), bool)
        seen = me.last_seen
        seen = seen[seen.age < _LINGERS]
        for name in dict.fromkeys(seen.prefab.tolist()):
            gun = me.prefabs[name].attack
            if gun and gun.range > 1 and gun.targets != "air":
                reach = gun.range + self.margin + _WORKING_ROOM
                is_covered |= near(fields.position, seen.of_type(name).position, reach)
        if is_covered.any():
            nearest = fields.position[np.square(waiting.position[:, None] - fields.position).sum(axis=2).argmin(axis=1)]
            waiting = waiting[~near(nearest, fields.position[is_covered], HOME_RADIUS)]
        waiting.stop()
        return waiting
