"""Three styles of fighting, each a targeted behaviour that overrides the steps in which it differs."""

import numpy as np

from rts import Choice, Records, Scores, Targeted, Units, consider, setting

_SHORTEST_KITE = 1.5  # a weapon with less range is for close quarters


class Surround(Targeted):
    """Close in on the nearest enemy that has a side free, and go round to that side."""

    def evaluate(self, records: Records) -> Scores:
        return ~records.never / (1 + np.maximum(records.gap, 0.0))


class Flee(Targeted):
    """Run from whatever can hurt it, and first from what can do so soonest."""

    weight: float = setting(0.8, "while such an enemy is close")
    margin: float = setting(4.0, "how near the edge of that enemy's range is close")
    sides = False
    needs_enemy = True

    def get_weight(self, units: Units) -> Scores:
        if not (enemy := units.nearest_enemy):
            return 0.0
        is_close = enemy.gap < enemy.attack_range + self.margin
        return self.weight * consider(close=is_close, can_hurt_it=enemy.threat > 0, can_move=units.speed > 0)

    def evaluate(self, records: Records) -> Scores:
        return (records.threat > 0) / (1 + np.maximum(records.gap - records.attack_range, 0.0) + 0.01 * records.gap)

    def act(self, units: Units, choice: Choice) -> None:
        units.move_away(choice.position, self.margin)


class Kite(Flee):
    """For a ranged unit: while reloading, back away from an enemy that has no more range than it has."""

    weight: float = setting(0.7, "while such an enemy is close")
    margin: float = setting(1.5, "how near the edge of that enemy's range is close")
    needs_enemy = True
    may_rest = True

    def get_weight(self, units: Units) -> Scores:
        if not (enemy := units.nearest_enemy):
            return 0.0
        return self.weight * consider(
            has_the_range=units.attack_range >= np.maximum(enemy.attack_range, _SHORTEST_KITE),
            it_can_chase=(enemy.speed > 0) & (enemy.threat > 0),
            close=enemy.gap < enemy.attack_range + self.margin,
            reloading=units.ready_in > 0.1,
        )

    def execute(self, units: Units) -> None:
        if standing := units[~units.is_busy]:  # a step, once begun, is finished
            super().execute(standing)

    def collect(self, units: Units) -> Records:
        return Records.of(units.nearest_enemy)

    def act(self, units: Units, choice: Choice) -> None:
        """It goes no further than it can come back from, should the enemy stay where it is."""
        spare = np.maximum(units.attack_range - choice.gap, 0.0)
        stride = units.speed * units.ready_in
        units.move_away(choice.position, np.maximum(np.minimum(stride, (stride + spare) / 2), 0.3))
