"""Stock behaviours for units."""

import numpy as np

from rts import Array, Scores, UnitBehaviour, Units, consider, ramp, saved, setting


class Engage(UnitBehaviour):
    """Fight the best enemy in sight. A unit with no order keeps within its leash, and then walks home."""

    weight: float = setting(0.4, "while an enemy is in sight")
    needs_enemy = True

    def get_weight(self, units: Units) -> Scores:
        return self.weight * consider(enemy_in_sight=units.nearest_enemy.exists, armed=units.armed)

    def execute(self, units: Units) -> None:
        units.engage()


class FocusFire(UnitBehaviour):
    """Of the enemies in range, shoot the one whose death takes the most damage off the field soonest."""

    weight: float = setting(0.5, "while an armed enemy is in range")
    every: float = setting(0.5, "seconds between choices")
    needs_enemy = True
    may_rest = True

    chooses_at: Array = saved(0.0)

    def get_weight(self, units: Units) -> Scores:
        return self.weight * consider(armed_enemy_in_range=units.target.armed) if units.nearest_enemy else 0.0

    def execute(self, units: Units) -> None:
        if units.time % 0.25:  # choosing only on the quarter second makes it one range query, and not one a tick
            units[~units.is_busy].engage()
            return
        due = self.chooses_at <= units.time
        if not (choosing := units[due]):
            return
        foes = choosing.enemies_within(choosing.attack_range, bounded=True)
        danger = foes.attack_damage / np.maximum(foes.attack_cooldown, 0.05)
        choosing.engage(foes.best(danger / foes.hits_to_kill, overkill=False))
        self.chooses_at = np.where(due, units.time + self.every, self.chooses_at)


class Retreat(UnitBehaviour):
    """When badly hurt and under fire, step out of the fight, so that the enemy turns on someone fresher."""

    below: float = setting(0.35, "the share of its health at which it starts to want to", most=1)
    distance: float = setting(3.0, "how far it steps back each time")
    needs_enemy = True

    def get_weight(self, units: Units) -> Scores:
        if not (enemy := units.nearest_enemy):
            return 0.0
        in_danger = (units.since_hit < 1.0) | ((enemy.gap < enemy.attack_range + 0.5) & (units.ready_in > 0.1))
        hurt = ramp(units.health_fraction, self.below, self.below / 2)
        return consider(hurt=hurt, in_danger=in_danger & enemy.armed, can_move=units.speed > 0)

    def execute(self, units: Units) -> None:
        units.move_away(units.nearest_enemy.position, self.distance)


class Mend(UnitBehaviour):
    """For a healer: come within reach of the most hurt friend in sight."""

    weight: float = setting(0.45, "while that friend is out of reach")

    def get_weight(self, units: Units) -> Scores:
        if not (patient := units.patient):
            return 0.0
        return self.weight * consider(friend_hurt=patient.exists, too_far=patient.gap > units.get("healer", "range"))

    def execute(self, units: Units) -> None:
        units.follow(units.patient)
