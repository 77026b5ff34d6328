"""A commander's hand in a fight, over and above what the units' own brains do."""

import numpy as np

from rts import Behaviour, Units, View, consider, saved, setting
from rts.ai.commanders.army_queries import at_command, damage_a_second, on_beat


class Concentrate(Behaviour):
    """Turn the heavy guns on the enemy whose death does most good soonest, which is often a healer behind the line."""

    heavy: float = setting(15.0, "the damage a hit that makes a gun heavy; lighter ones choose for themselves")
    reach: float = setting(3.0, "how far one will step forward for a better target")
    support: float = setting(40.0, "the damage a second that an unarmed soldier is taken to be worth")
    every: float = setting(1.0, "seconds between orders")
    may_wait = True
    may_rest = True

    orders_at: float = saved(0.0)

    def get_weight(self, me: View) -> float:
        if me.time < self.orders_at or not on_beat(me) or not me.enemies:
            return 0.0
        return 0.7 * bool(self._firing(me.army))

    def execute(self, me: View) -> None:
        self.orders_at = me.time + self.every
        guns = self._firing(me.army[at_command(me.army)])
        foes = guns.enemies_within(guns.attack_range + self.reach, bounded=True)
        fire = damage_a_second(foes)
        harm = np.where(foes.armed, fire, self.support * (foes.speed > 0))
        best = foes.best(harm / foes.hits_to_kill / (1 + (foes.gap > guns.attack_range[foes.unit])), overkill=False)
        guns = guns[best.exists]
        best = best[best.exists]
        guns.attack(best)
        guns.attack_move(best.position, queue=True)

    def _firing(self, army: Units) -> Units:
        return army[army.target.armed & (army.attack_damage >= self.heavy) & (army.attack_range > self.reach)]


class PullBack(Behaviour):
    """Step badly hurt soldiers out of the line of fire, so that the enemy turns on fresher ones."""

    below: float = setting(0.3, "the share of its health at which a soldier steps back", most=1)
    distance: float = setting(1.5, "how far")
    every: float = setting(1.0, "seconds between orders")
    may_wait = True
    may_rest = True

    orders_at: float = saved(0.0)

    def get_weight(self, me: View) -> float:
        return 0.66 * bool(me.time >= self.orders_at and on_beat(me) and me.enemies and self._hurt(me.army))

    def execute(self, me: View) -> None:
        self.orders_at = me.time + self.every
        hurt = self._hurt(me.army[at_command(me.army)])
        hurt = hurt[hurt.nearest_enemy.exists]
        enemy = hurt.nearest_enemy.position
        hurt.move_away(enemy, self.distance)
        hurt.attack_move(enemy, queue=True)

    def _hurt(self, army: Units) -> Units:
        return army[(army.since_hit < 1) & (army.health < self.below * army.max_health)]


class StutterStep(Behaviour):
    """Step back from an enemy with a shorter weapon, with those that lose no shots by it."""

    distance: float = setting(2.5, "how far")
    may_rest = True

    def get_weight(self, me: View) -> float:
        return 0.7 * consider(pressed=bool(me.enemies and self._pressed(me)))

    def execute(self, me: View) -> None:
        units = self._pressed(me)
        enemy = units.nearest_enemy.position
        units.move_away(enemy, self.distance)
        units.attack_move(enemy, queue=True)

    def _pressed(self, me: View) -> Units:
        army = me.army
        army = army[army.get("attack", "on_the_move").astype(bool) | (army.ready_in > 0.9)]
        if not army:
            return army
        enemy = army.nearest_enemy
        outranges = (enemy.threat > 0) & (enemy.speed > 0) & (enemy.attack_range < army.attack_range - 1.5)
        is_close = (enemy.gap < enemy.attack_range + 3) & (enemy.gap < army.attack_range - 0.5)
        return army[outranges & is_close & at_command(army)]
