"""How a monster moves in a fight: it hunts its target, waits for its turn, or roams."""

from collections.abc import Iterator
from typing import Literal

import numpy as np

from rts.ai.behaviour import UnitBehaviour
from rts.ai.considerations import consider
from rts.ai.curves import Scores
from rts.ai.monsters import blackboard
from rts.ai.monsters.blackboard import NO_BEARING, brain_of, recall, remember, stand, target_of
from rts.ai.targeted import way_round
from rts.api.records import Choice
from rts.api.sightings import Sightings
from rts.api.units import Units
from rts.engine.constants import EPSILON, POSITION_EPSILON, TICK_RATE
from rts.engine.ecs.schema import setting
from rts.engine.ecs.table import Array
from rts.sim.combat.attack_slots import MOST_SIDES, Quarter
from rts.sim.core.vectors import lengths
from rts.sim.movement import path_queries

_LAST_STEPS = 4.0  # at a wider gap than this, a monster makes straight for its target
_SLACK = 1.25  # how far off its radius a roamer may be


class Hunt(UnitBehaviour):
    """Attack its target, from its bearing if a group has given it one. Out of sight, look where that last was."""

    weight: float = setting(0.42, "while it has a target")

    def get_weight(self, units: Units) -> Scores:
        return self.weight * consider(has_target=blackboard.has_target(units))

    def execute(self, units: Units) -> None:
        target = target_of(units)
        if lost := units[~target.exists]:
            lost.move(recall(lost, "lead"))
        goes_round = (recall(units, "bearing") != NO_BEARING) & (recall(units, "placed_by") > units._world.tick)
        if np.count_nonzero(goes_round):
            gap = target.gap
            reach = units.attack_range
            goes_round &= (gap <= reach + _LAST_STEPS) & ~_is_placed(units, target, np.where(gap <= reach, 1.0, 0.5))
            _go_to_place(units[goes_round], target[goes_round])
        go_for(units[~goes_round], target[~goes_round])


def go_for(units: Units, target: Sightings) -> None:
    """Attack. A monster with no weapon closes in all the same, since its abilities and auras work at close range."""
    if np.count_nonzero(unarmed := ~units.armed):
        units[unarmed].follow(target[unarmed])
        units = units[~unarmed]
        target = target[~unarmed]
    units.attack(target)


class Roam(UnitBehaviour):
    """Keep at a radius from its target, and move round that.

    A monster roams while it waits for its turn, and while it has neither a skill nor a weapon ready.
    """

    may_wait = True
    radius: float = setting(3.0, "the gap that it keeps")
    style: Literal["circle", "sidestep"] = setting("circle", "it goes round, or only steps out of its target's line")
    every: float = setting(1.5, "seconds from one move to the next")
    stride: float = setting(2.0, "tiles that it goes at a time", above=0)
    lull: float = setting(1.0, "a weapon counts as ready when it is within this many seconds of it")
    weight: float = setting(0.5, "while nothing is ready")

    def get_weight(self, units: Units) -> Scores:
        is_idle = ~units.armed | (units.ready_in > self.lull)
        return self.weight * consider(target_in_sight=target_of(units).exists, no_weapon_ready=is_idle)

    def execute(self, units: Units) -> None:
        world = units._world
        target = target_of(units)
        is_due = recall(units, "roams_at") <= world.tick + EPSILON
        is_off = np.abs(target.gap - self.radius) > _SLACK
        stand(units[~units.is_busy])
        if not (units := units[asked := is_due | is_off]):
            return
        target = target[asked]
        across, steps = self._steps(units, target)
        steps &= is_due[asked]
        strides = across * (self.stride * steps)[:, None]
        points = self._on_ring(units, target, strides)
        if np.count_nonzero(is_blocked := steps & ~path_queries.can_reach(world, units._rows, points)):
            points[is_blocked] = self._on_ring(units, target, -strides)[is_blocked]
            remember(units, roams_left=recall(units, "roams_left") ^ is_blocked)
        goes = steps | is_off[asked]
        units[goes].move(points[goes])
        remember(units[steps], roams_at=world.tick + self.every * TICK_RATE)

    def _steps(self, units: Units, target: Sightings) -> tuple[Array, Array]:
        """The way that each would step, and whether it has reason to."""
        offsets = units.position - target.position
        if self.style == "circle":
            turning = np.where(recall(units, "roams_left"), -1.0, 1.0) / np.maximum(target.distance, POSITION_EPSILON)
            return _quarter_turn(offsets) * turning[:, None], target.gap <= self.radius + _SLACK
        facing = units._world.units.facing.take(target._others, axis=0)
        aside = (_quarter_turn(facing) * offsets).sum(axis=1)
        is_in_line = (np.abs(aside) < self.stride / 2) & ((facing * offsets).sum(axis=1) > 0)
        return _quarter_turn(facing) * np.where(aside < 0, -1.0, 1.0)[:, None], is_in_line

    def _on_ring(self, units: Units, target: Sightings, stride: Array) -> Array:
        ways = units.position + stride - target.position
        scale = (self.radius + units.radius + target.radius) / np.maximum(lengths(ways), POSITION_EPSILON)
        return target.position + ways * scale[:, None]


class Group(UnitBehaviour):
    """All of a team's monsters that have this, and the same target, share out its bearings and take turns.

    Where their numbers differ, the fewest bearings and the fewest attackers count. What it does itself is to wait.
    """

    may_wait = True
    bearings: int = setting(8, "how many ways it is attacked from", least=1, most=MOST_SIDES)
    attackers: int = setting(0, "how many may attack at once; 0 is all")
    turn: float = setting(3.0, "seconds that a turn lasts, after the walk in", above=0)
    radius: float = setting(2.5, "the gap at which those that do not roam wait")
    calls: list[list[Quarter]] = setting(
        [], 'the sides of the target that attack together, in order, as in `[["left", "right"], ["front"]]`'
    )

    def validate(self) -> Iterator[tuple[str, str]]:
        yield from super().validate()
        for index, call in enumerate(self.calls):
            if not call or len(set(call)) < len(call):
                yield f"calls[{index}]", 'a call names each of its sides once, as in `["left", "right"]`'

    def get_weight(self, units: Units) -> Scores:
        is_waiting = ~recall(units, "has_turn")
        return consider(target_in_sight=target_of(units).exists, not_its_turn=is_waiting)

    def execute(self, units: Units) -> None:
        brain = brain_of(units)
        blackboard.hold_fire(units._world, units._rows, brain.period)
        if brain.roam:
            brain.roam.execute(units)
            return
        target = target_of(units)
        goes = ~_is_placed(units, target, 1.5) & (lengths(recall(units, "place")) > 0)
        _go_to_place(units[goes], target[goes])
        stand(units[~goes])


def _is_placed(units: Units, target: Sightings, radii: float | Array) -> Array:
    return lengths(target.position + recall(units, "place") - units.position) <= radii * units.radius


def _go_to_place(units: Units, target: Sightings) -> None:
    if units:
        choice = Choice(units._world, units._rows, target._others)
        choice.side = target.position + recall(units, "place")
        units.move(way_round(units, choice))


def _quarter_turn(vectors: Array) -> Array:
    return vectors[:, ::-1] * (-1, 1)
