"""A dry run of a match's scripts. Nobody moves or fights: time skips ahead, and each wave just dies after a while.

Some waits can end only through a battle. Each is assumed to be over once nothing else is left to happen.
"""

import math
from collections import Counter
from collections.abc import Iterator

from rts.engine.constants import EPSILON, TICK_RATE
from rts.modes.scripts import wait_conditions
from rts.modes.scripts.runner import Runner
from rts.modes.scripts.script_host import ScriptHost
from rts.modes.scripts.wait_conditions import Waiting
from rts.modes.waves.runner import DataWaves
from rts.sim.core import events
from rts.sim.core.world import World
from rts.sim.waves import wave_members, waves

CLEARED_IN = 30.0
"""The seconds that a wave lasts, unless another time is given."""

# It ends when there has been no new wave for this many ticks, steps of the scripts, or other new units.
_QUIET_TICKS = 6 * 3600 * TICK_RATE
_QUIET_STEPS = 20_000
_QUIET_UNITS = 500
_MOST_TURNS = 30  # a loop that has gone round this often, and has brought no wave, is left waiting
_LIKELIEST_FIRST = ("area", "event", "condition", "hurt", "cleared")


def _identity(runner: Runner, wait: Waiting) -> tuple[str, str, str]:
    """What is the same about a wait each time that a loop comes back to it."""
    return runner.name, wait["kind"], wait["then"]


class DryRun:
    """Iterating plays one dry tick at a time. After each, `world.past_events` has what happened in it."""

    def __init__(self, world: World, host: ScriptHost, clear: float = CLEARED_IN) -> None:
        self._world = world
        self._host = host
        self._clear = max(round(clear * TICK_RATE), 1)
        self._newest = world.tick
        self._turns: Counter[tuple[str, str, str]] = (
            Counter()
        )  # since the last wave, how often each wait was taken as over
        self.assumed: list[tuple[int, str]] = []
        """Each wait that was taken as over, once, with the tick at which it first was."""

    def __iter__(self) -> Iterator[None]:
        world = self._world
        quiet = 0
        since = world.tick
        crowd = self._bystanders()
        while world.tick - since < _QUIET_TICKS and quiet < _QUIET_STEPS and self._bystanders() - crowd < _QUIET_UNITS:
            number = world.waves.wave
            outcome = (world.outcome, world.winner)
            turns = self._turns.total()
            self._play()
            world.outcome, world.winner = outcome
            if world.errors:
                raise world.errors[0]
            quiet += 1
            has_assumed = self._turns.total() > turns
            if world.waves.wave > number:
                quiet = 0
                since = world.tick
                crowd = self._bystanders()
                self._turns.clear()
            yield
            if not world.past_events and not has_assumed:
                if (due := self._next_due()) is None:
                    return
                world.tick = max(due, world.tick)

    def _bystanders(self) -> int:
        return len(self._world.units) - len(self._world.units.having("wave"))

    def _play(self) -> None:
        world = self._world
        world.in_tick = world.is_dry_run = True
        self._host.run(self._assume)
        due = [n for n, wave in world.waves.open_waves.items() if world.tick + 1 >= wave["tick"] + self._clear]
        waves.dismiss(world, *(wave_members.members(world, number) for number in due))
        if world.events:
            self._newest = world.tick
        events.close_tick(world)
        world.tick = world.tick + 1
        world.in_tick = False
        world.is_dry_run = False

    def _assume(self) -> None:
        for due, runner, thread, wait in () if self._world.events else self._assumptions()[:1]:
            if due <= self._world.tick:
                described = wait_conditions.describe(wait, self._world)
                if all(described != earlier for _, earlier in self.assumed):
                    self.assumed.append((self._world.tick, described))
                self._turns[_identity(runner, wait)] += 1
                self._newest = self._world.tick
                runner.resume(thread, wait)

    def _threads(self) -> list[tuple[Runner, list[Waiting]]]:
        return [(runner, thread) for runner in self._host.runners for thread in runner.threads]

    def _timed(self) -> list[int]:
        """The ticks at which waits end and waves die."""
        world = self._world
        ticks = [math.ceil(w["due"] - EPSILON) for _, thread in self._threads() for w in thread if w["kind"] == "time"]
        manned = [wave for number, wave in world.waves.open_waves.items() if len(wave_members.members(world, number))]
        unnamed = [world.tick + TICK_RATE] if world.waves.unnamed else []
        return ticks + unnamed + [wave["tick"] + self._clear - 1 for wave in manned]

    def _assumptions(self) -> list[tuple[int, Runner, list[Waiting], Waiting]]:
        """The waits that can be taken as over, soonest first.

        A script that only keeps time does not hold these up for long, and nor does an endless series of waves.
        """
        world = self._world
        found = []
        for runner, thread in self._threads():
            script = runner.script
            if isinstance(script, DataWaves):
                since = script.ready_for(self._host.game, *thread[0]["args"]) if thread[0]["args"] else None
                if since is not None:
                    found.append((round(since * TICK_RATE) + self._clear, runner, thread, thread[0]))
            elif not world.waves.open_waves and all(wait["kind"] != "time" for wait in thread):
                due = self._newest + self._clear * (10 if self._timed() else 1)
                found += [(due, runner, thread, wait) for wait in thread if self._may_assume(runner, wait)]
        return sorted(found, key=lambda one: (one[0], _LIKELIEST_FIRST.index(one[3]["kind"])))

    def _may_assume(self, runner: Runner, wait: Waiting) -> bool:
        return (
            not wait_conditions.is_for_defeat(wait, self._world) and self._turns[_identity(runner, wait)] < _MOST_TURNS
        )

    def _next_due(self) -> int | None:
        due = min([*self._timed(), *(tick for tick, *_ in self._assumptions()[:1])], default=None)
        polls = [w for runner, thread in self._threads() for w in thread if not isinstance(runner.script, DataWaves)]
        if due is not None and any(wait["kind"] == "condition" for wait in polls):
            return min(due, -(-self._world.tick // TICK_RATE) * TICK_RATE)
        return due
