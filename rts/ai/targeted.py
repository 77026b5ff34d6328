"""Behaviours that pick a target in three steps: collect records, value each, and act on the best."""

from contextlib import suppress

import numpy as np

from rts.ai.behaviour import UnitBehaviour
from rts.ai.considerations import consider
from rts.ai.curves import Scores
from rts.api.errors import error_at
from rts.api.records import Choice, Records
from rts.api.sightings import Sightings
from rts.api.units import Units
from rts.content.diagnostics import quote
from rts.engine.ecs.schema import setting
from rts.engine.ecs.table import Array
from rts.sim.core.vectors import lengths

_NEAR_ENOUGH = 0.6  # to its side, in radii
_LAST_STEPS = 3.0  # until it is this near its side, a unit closes in as its stance and leash allow
_COSINE, _SINE = 0.819, 0.574  # of the 35 degrees by which a unit goes round at a time


class Targeted(UnitBehaviour):
    """Attack the enemy that it can do most harm to soonest, from a side of its own. Override any step.

    It chooses afresh at every think that it wins, so a better target is taken up at once.
    """

    weight: float = setting(0.45, "while an enemy is in sight, and it has a target")
    sides: bool = setting(True, "each unit claims a side of its target, which no other can then have")

    def get_weight(self, units: Units) -> Scores:
        in_sight = units.nearest_enemy.exists
        armed = units.armed
        has_target = in_sight & armed
        if np.count_nonzero(has_target):
            # A step that gives orders cannot run here, and one that is faulty is reported by `execute`.
            with suppress(RuntimeError, TypeError):
                has_target = self.has_target(units)
        return self.weight * consider(enemy_in_sight=in_sight, armed=armed, has_target=has_target)

    def has_target(self, units: Units) -> Array:
        """Whether each unit has a record whose value is above zero."""
        records, values = self._valued_records(units)
        return records.count(values > 0) > 0

    def execute(self, units: Units) -> None:
        records, values = self._valued_records(units)
        self.act(units, records.claim(values, sides=self.sides))

    def _valued_records(self, units: Units) -> tuple[Records, Array]:
        collected: object = self.collect(units)
        if not isinstance(collected, Sightings):
            raise error_at(
                self.collect, f"collect gave {quote(collected)}; return `units.enemies_within(5)` or the like"
            )
        records = collected if isinstance(collected, Records) else Records.of(collected)
        values = np.asarray(given := self.evaluate(records))
        if values.dtype.kind not in "biuf" or values.shape not in ((), (len(records),)) or np.isnan(values).any():
            raise error_at(
                self.evaluate, f"evaluate gave {quote(given)}; give a number for each of the {len(records)} records"
            )
        return records, values

    def collect(self, units: Units) -> Records:
        """A record for each pair of a unit and a candidate."""
        return units.enemies_within(units.sight, bounded=True)

    def evaluate(self, records: Records) -> Scores:
        """A value for each record. One of zero or less is never chosen."""
        return ~records.never * records.advantage / (np.maximum(records.health, 1.0) * (1 + ~records.now * records.gap))

    def act(self, units: Units, choice: Choice) -> None:
        """`choice` has each unit's best record, where it has one."""
        walk = units.distance_to(choice.side)
        is_placed = (walk <= _NEAR_ENOUGH * units.radius) & (choice.gap <= units.attack_range)
        steps_round = choice.has_side & ~is_placed & (walk <= _LAST_STEPS + 2 * choice.radius)
        units[steps_round].move(way_round(units, choice)[steps_round])
        units[~steps_round].engage(choice[~steps_round])


def way_round(units: Units, choice: Choice) -> Array:
    """Where each unit walks next to reach its side of the target without crossing the ring of attackers.

    That is the side itself if it is less than 35 degrees round, and otherwise a waypoint outside the ring.
    """
    here = units.position - choice.position
    there = choice.side - choice.position
    ring = lengths(there)
    outward = here / np.maximum(lengths(here), 0.01)[:, None]
    across = outward[:, ::-1] * (-1, 1)
    across *= np.where((across * there).sum(axis=1) < 0, -1, 1)[:, None]
    detour = choice.position + (_COSINE * outward + _SINE * across) * (ring + 2.5 * units.radius)[:, None]
    return np.where(((outward * there).sum(axis=1) >= _COSINE * ring)[:, None], choice.side, detour)
