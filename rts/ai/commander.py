"""A commander: the scheduler that plays one seat, with its hooks, its budget and its squads.

One think goes: the hooks; the commander's own behaviours, the strongest first; and then each squad's.
Between thinks, only winners that have `repeat_every` run.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from rts.ai.behaviour import Behaviour
from rts.ai.kernels.utility_select import IDLE, DecisionBatch
from rts.ai.policies.commanders import CommanderPolicy
from rts.ai.scheduler import HELD_BACK, SAVING_UP, STOOD_IN, Call, Scheduler
from rts.ai.squads import SquadScheduler
from rts.api import squads
from rts.api.view import View
from rts.content.ai_config import AgentConfig
from rts.engine.ecs.table import Array
from rts.sim.core.clock import Cadence
from rts.sim.core.commander_state import NO_EVENTS, Budget, CommanderState
from rts.sim.core.world import World


class Commander(Scheduler):
    _keeps_scores = True

    def __init__(self, world: World, config: AgentConfig, player: int) -> None:
        super().__init__(world, replace(config, parts=config.own_parts), world.players)
        self._player = player
        self._row = np.array([player])
        self._view = View(world, player)
        self.state = world.commander_states[player] = CommanderState()
        self.squads = SquadScheduler(world, config, self._view) if config.squad_parts else None
        self.supervisor: Callable[[Callable[[], None]], None] | None = None
        """If set, it is handed each think to run, so that it can time it."""
        own = [(index, each) for index, each in enumerate(self.behaviours) if isinstance(each, Behaviour)]
        self._handlers = [(index, name, kinds) for index, each in own for name, kinds in each._handlers]
        self._watchers = [index for index, each in own if type(each).on_think is not Behaviour.on_think]
        self._repeaters = {index: Cadence(each.repeat_every) for index, each in own if each.repeat_every}
        self.intervals = {self.think_every, *(each.repeat_every for _, each in own if each.repeat_every)}
        """The seconds between the things that it does."""
        self.policy = next((each for each in self.behaviours if isinstance(each, CommanderPolicy)), None)
        """The behaviour, if there is one, that scales the others' weights."""
        self._multipliers = self._tuning.multiplier.copy()

    def think(self) -> None:
        if self.cadence.is_due(self._world.tick):
            work = self._think
        elif self._repeaters:
            work = self._repeat
        else:
            return
        if self.supervisor:
            self.supervisor(work)
        else:
            work()

    def rows(self) -> Array:
        return self._row

    def _think(self) -> None:
        world = self._world
        state = self.state
        world.budget = Budget(self._player)
        try:
            if state.squads:
                squads.drop_the_lost(world, self._player)
            if self._handlers or self._watchers or not state.has_started:
                self._run_hooks()
            if self.policy:
                self._tuning.multiplier[:] = self._multipliers * self.policy.factors_for(self.names)
            self.decide(self._row)
            if self.squads and state.squads:
                self.squads.think()
        finally:
            world.budget = None
            state.events = NO_EVENTS

    def _repeat(self) -> None:
        running = self.running(self._row)[:, 0].tolist()
        for index, cadence in self._repeaters.items():
            if index in running and cadence.is_due(self._world.tick):
                self._run_hook(index, "execute")

    def _run_hooks(self) -> None:
        if not self.state.has_started:
            self.state.has_started = True
            for index in self._everything:
                self._run_hook(index, "on_start")
        for index, name, kinds in self._handlers if self.state.events.entries else ():
            for event in self._view.events.of_kind(*kinds) if self.state.events.of_kind(*kinds) else ():
                self._run_hook(index, name, event)
        for index in self._watchers:
            self._run_hook(index, "on_think")

    def _run_hook(self, index: int, method: str, *arguments: object) -> None:
        try:
            getattr(self.behaviours[index], method)(self._view, *arguments)
        except (Exception, SystemExit) as error:
            self._fail(error, index, method)

    def _act(self, batch: DecisionBatch, agents: object, call: Call) -> None:
        """Run the winners, the strongest first. One that only waits for resources passes its channel's turn on."""
        waiting = [winner for winner in batch.winners.tolist() if winner != IDLE]
        while waiting:
            index = max(waiting, key=lambda each: self._strength(batch, each)) if waiting[1:] else waiting[0]
            waiting.remove(index)
            if self._has_to_wait(index, agents, call) and (heir := self._next_in_channel(batch, index)) is not None:
                self._turns[heir] = STOOD_IN
                waiting.append(heir)

    def _has_to_wait(self, index: int, agents: object, call: Call) -> bool:
        """Execute a behaviour. If it did nothing but save up or be held back, its cooldown does not start."""
        world = self._world
        budget = world.budget
        assert budget is not None
        budget.is_saving = budget.is_held_back = False
        commands = world.command_count
        self._execute(index, self._row, agents, call)
        if world.command_count != commands or not (budget.is_saving or budget.is_held_back):
            return False
        self._turns[index] = SAVING_UP if budget.is_saving else HELD_BACK
        if self.behaviours[index].cooldown:
            self.table.mind_ready_at[self._row, index] = world.tick
        return True

    def _next_in_channel(self, batch: DecisionBatch, index: int) -> int | None:
        scores = batch.noise[:, 0].tolist() if len(batch.noise) else []
        channel = self.channel_of[index]
        untried = [
            other
            for other, score in enumerate(scores)
            if score > 0 and self.channel_of[other] == channel and other not in self._turns
        ]
        return max(untried, key=lambda each: self._strength(batch, each), default=None)

    def _strength(self, batch: DecisionBatch, index: int) -> tuple[int, float, int]:
        return self.behaviours[index].rank, batch.noise.item(index, 0), -index

    def _agents(self, rows: Array) -> View:
        return self._view

    def _keys(self, rows: Array) -> tuple[int | Array, ...]:
        return (self._player,)
