"""The brain of a monster: an ordinary one, whose behaviours each belong to some of its states."""

import math
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from rts.ai.considerations import NOTES
from rts.ai.monsters import attack_tokens, blackboard
from rts.ai.monsters.blackboard import UNBORN, recall, remember, remember_at
from rts.ai.monsters.compiler import GROUP, CompiledMonster
from rts.ai.monsters.movement import Group, Roam
from rts.ai.monsters.skills import Called, Skills
from rts.ai.scheduler import Brain, as_weight
from rts.ai.world import AiWorld, ai_world
from rts.api.errors import ScriptError
from rts.api.sightings import Sightings
from rts.api.units import Units
from rts.engine.constants import TICK_RATE
from rts.engine.ecs.cache import cached
from rts.engine.ecs.table import Array
from rts.sim.core.authority import SCENARIO
from rts.sim.core.world import World
from rts.sim.orders.kinds import IS_DIRECT, PLAYER_LAYER


class MonsterBrain(Brain):
    """What takes no time, such as a transition, does not use up a think: its units decide again at once."""

    def __init__(self, world: World, number: int) -> None:
        super().__init__(world, number)
        mind = world.catalog.brains[number]
        self.plan: CompiledMonster = mind.plan
        self.states = [state.name for state in self.plan.states]
        self.period = max(math.ceil(mind.think_every * TICK_RATE), 1)
        self.group, self.roam, self._called = (self._only(cls) for cls in (Group, Roam, Called))
        self._casters = [behaviour for behaviour in self.behaviours if isinstance(behaviour, Skills | Called)]
        self._during = np.array([[name in self.plan.during[part] for name in self.states] for part in self.names])
        self._in_state = [set(during.nonzero()[0].tolist()) for during in self._during.T]  # behaviours' indexes
        self._is_in_one_state = False  # all of those who are deciding
        self._is_instant = np.array([*(behaviour.is_instant for behaviour in self.behaviours), False])
        self._is_free = np.array([*(behaviour.rank <= GROUP for behaviour in self.behaviours), True])

    def think(self) -> None:
        world = self._world
        self.wake()
        if self._casters and world.past_events.entries:
            self._hear_casts()
        if not self.cadence.is_due(world.tick) or not len(rows := self.rows()):
            return
        blackboard.notice(world, rows, self.period, self.plan.patience, self.plan.leash)
        if self._called:
            self._called.drop_hopeless(self._agents(rows))
        if self.group:
            self._coordinate()
        self.decide(rows)
        while len(rows := rows[self._is_instant[self.table.mind_running[rows]]]):
            ready = self.table.mind_ready_at
            done = rows, self.table.mind_running[rows]
            ready[done] = np.maximum(ready[done], world.tick + 1)  # so each fires at most once, and this ends
            self.decide(rows)

    def wake(self) -> None:
        """New monsters learn their skills, and enter their first state."""
        units = self.table
        if len(new := unborn(self._world, self)):
            units.invalidate()
            pupils = Units.of_rows(self._world, new[~units.has_hero[new]], SCENARIO)
            for ability in self.plan.abilities:
                pupils[pupils.ability_level(ability) == 0].add_ability(ability)
            try:
                self.enter(self._agents(new), self.states[0])
            except (Exception, SystemExit) as error:
                self._world.errors.append(ScriptError.of(error, self.states[0], None, self._world.tick))

    def enter(self, units: Units, name: str) -> None:
        number = self.states.index(name)
        before = recall(units, "state")
        state = self.plan.states[number]
        remember(units, state=number, since=self._world.tick, fights=not state.is_peaceful)
        if state.is_peaceful:
            remember(units, calls=0)
        for old in np.unique(before[before != UNBORN]).tolist():
            for action in self.plan.states[old].on_exit:
                action.perform(units[before == old])
        for action in state.on_enter:
            action.perform(units)

    def state_of(self, row: int) -> str | None:
        return self.states[max(self.table.mind_state[row], 0)] or None

    def _only(self, cls: type) -> Any:
        return next((behaviour for behaviour in self.behaviours if isinstance(behaviour, cls)), None)

    def _hear_casts(self) -> None:
        units = self.table
        for event in self._world.past_events.of_kind("cast"):
            rows = units.live_rows(event["handle"])
            if len(rows := rows[units.mind_brain[rows] == self._number + 1]):
                units.mind_casts[rows] += 1
                units.mind_cast_at[rows] = event["tick"]
                for behaviour in self._casters:
                    behaviour.landed(self._agents(rows), event["name"])

    def _coordinate(self) -> None:
        """Of the brains that think on this tick, the first does it for all."""
        world = ai_world(self._world)
        grouped = _with_groups(world)
        if next(brain for brain in grouped if brain.cadence.is_due(world.tick)) is self:
            attack_tokens.coordinate(world, [(brain, *brain._members()) for brain in grouped])

    def _members(self) -> tuple[Array, Array]:
        """Those that the group can direct, and their targets. The others give up their turns and bearings."""
        units = self.table
        rows = self.rows()
        targets = Sightings.of_column(self._world, rows, "mind_target")
        is_in = targets.exists & self._during[self.behaviours.index(self.group)][units.mind_state[rows]]
        is_in &= self._is_free[units.mind_running[rows]] & ~IS_DIRECT[units.order_kind[:, PLAYER_LAYER][rows]]
        if len(out := rows[~is_in]):
            remember_at(self._world, out, has_turn=False, bearing=blackboard.NO_BEARING, place=0.0)
        return rows[is_in], targets._others[is_in]

    def _worth_asking(self, rows: Array) -> Sequence[int]:
        asked = super()._worth_asking(rows)
        if len(self.states) == 1:
            return asked
        states = set(self.table.mind_state[rows].tolist())
        self._is_in_one_state = len(states) == 1
        active: set[int] = set()
        for state in states:
            active |= self._in_state[state]
        return [index for index in asked if index in active]

    def _call(self, index: int, method: str, rows: Array, agents: Any) -> Any:
        """A behaviour is weighed only for the units that are in its states."""
        if method != "get_weight" or len(self.states) == 1 or (self._is_in_one_state and not self.listeners):
            return super()._call(index, method, rows, agents)
        during = self._during[index]
        readings = self._world.think_cache
        notes = NOTES.get()
        if (key := during.tobytes()) not in readings:
            places = during[self.table.mind_state[rows]].nonzero()[0]
            readings[key] = places, agents if len(places) == len(rows) else self._agents(rows[places])
        places, some = readings[key]
        given = as_weight(super()._call(index, method, rows[places], some), some) if len(places) else 0.0
        if notes is not None:
            gate = "in " + " or ".join(np.array(self.states)[during]), None, during[self.table.mind_state[rows]]
            widen = partial(_spread, places=places, count=len(rows), otherwise=np.nan)
            notes[:] = [gate, *((name, widen(read), widen(score)) for name, read, score in notes)]
        return given if some is agents else _spread(np.asarray(given), places, len(rows), 0.0)


def _spread(values: Any, places: Array, count: int, otherwise: float) -> Any:
    if values is None:
        return None
    spread = np.full(count, otherwise)
    spread[places] = values if getattr(values, "shape", ()) in ((), places.shape) else np.mean(values)
    return spread


@cached("units.version")
def _with_groups(world: AiWorld) -> list[MonsterBrain]:
    """The brains in use that have a `group`."""
    brains = (world.brains[number - 1] for number in sorted(set(world.units.mind_brain.tolist())) if number)
    return [brain for brain in brains if isinstance(brain, MonsterBrain) and brain.group and len(brain.rows())]


@cached("units.version")
def unborn(world: World, brain: MonsterBrain) -> Array:
    rows = brain.rows()
    return rows[world.units.mind_state[rows] == UNBORN]
