"""Runs scripts' hooks from the core's, so that nothing that a script does can upset the rule that is under way.

- A hook's commands count as given inside a tick, even between ticks. So they remove no rows, and are not recorded:
  a replay runs the hook again.
- Its hits and kills wait for the next `health` system. So two hooks cannot set each other off for ever.
- Inside a tick, `on_spawn` and `on_change_owner` wait until the system that caused them is over.
"""

from collections.abc import Callable
from functools import partial
from typing import get_args

import numpy as np

from rts.api.errors import ScriptError
from rts.api.scenario import Scenario
from rts.api.units import Units
from rts.content.diagnostics import quote
from rts.engine.ecs.hook import Hook, HookKind
from rts.engine.ecs.table import Array
from rts.match.script_globals import ScriptGlobals
from rts.sim.combat import health
from rts.sim.core.authority import SCENARIO
from rts.sim.core.hooks import FollowUp
from rts.sim.core.world import World

LONGEST_CHAIN = 16
"""How many times over the spawns and gifts of hooks may set off more hooks."""

_MOST_DAMAGE = 1e15  # so that no sum overflows


class ScriptHooks:
    def __init__(self, game: Scenario, world: World, script_globals: ScriptGlobals) -> None:
        self._game = game
        self._world = world
        self._globals = script_globals
        self._waiting: list[tuple[Hook, Array]] = []  # with handles; empty between ticks
        self._hooks: dict[HookKind, list[Hook]] = {
            kind: [hook for hook in world.scene.registry.hooks if hook.kind == kind] for kind in get_args(HookKind)
        }
        self.may_wait = bool(self._hooks["on_spawn"] or self._hooks["on_change_owner"])
        """Whether `run_waiting` has to follow each system."""
        if self._hooks["on_spawn"]:
            world.hooks.on_spawn.append(self._on_spawn)
        if self._hooks["modify_damage"]:
            world.hooks.modify_damage.insert(0, self._modify_damage)
        if self._hooks["on_remove"]:
            world.hooks.on_remove.insert(0, self._on_remove)
        if self._hooks["on_change_owner"]:
            world.hooks.on_change_owner.append(self._on_change_owner)

    def greet_placed_units(self) -> None:
        """The scene's own units are spawned before there is a game to call hooks with."""
        self._queue("on_spawn", self._world.units.spawn_order)
        self.run_waiting()

    def run_waiting(self) -> None:
        world = self._world
        for _ in range(LONGEST_CHAIN):
            if not self._waiting:
                return
            due = self._waiting
            self._waiting = []
            for hook, handles in due:
                if units := Units(world, handles, SCENARIO, may_repeat=False):
                    self._call(hook, partial(hook.run, self._game, units))
        if self._waiting:
            error = RecursionError(f"hooks have set each other off {LONGEST_CHAIN} times over; test the units first")
            self._report(self._waiting[0][0], error)
            self._waiting = []

    def _run_waiting_between_ticks(self) -> None:
        if not self._world.in_tick:
            self.run_waiting()

    def _on_spawn(self, world: World, rows: Array, is_new: bool) -> None:
        self._queue("on_spawn", rows)
        self._run_waiting_between_ticks()

    def _on_change_owner(self, world: World, rows: Array, player: int) -> FollowUp:
        self._queue("on_change_owner", rows)
        return self._run_waiting_between_ticks

    def _queue(self, kind: HookKind, rows: Array) -> None:
        self._waiting += [(hook, self._world.units.handle[rows]) for hook in self._hooks[kind]]

    def _on_remove(self, world: World, rows: Array) -> None:
        for hook in self._hooks["on_remove"]:
            self._call(hook, partial(hook.run, self._game, Units.of_rows(world, rows.copy(), SCENARIO)))
        self._run_waiting_between_ticks()

    def _modify_damage(self, world: World, victims: Array, amounts: Array) -> None:
        for hook in self._hooks["modify_damage"]:
            self._call(hook, partial(self._apply_modifier, hook, victims, amounts))
        self._run_waiting_between_ticks()

    def _apply_modifier(self, hook: Hook, victims: Array, amounts: Array) -> None:
        """All of a unit's hits share in the change, so the heaviest stays the heaviest, and is credited with a kill."""
        world = self._world
        harmful = (amounts > 0).nonzero()[0]
        if not len(harmful):
            return
        struck = victims[harmful]
        before = np.bincount(struck, amounts[harmful], len(world.units))
        oldest_first = world.units.spawn_order
        rows = oldest_first[before[oldest_first] > 0]
        result = hook.run(self._game, Units.of_rows(world, rows, SCENARIO), before[rows])
        after = before.copy()
        after[rows] = _checked_damage(result, len(rows))
        is_changed = after[struck] != before[struck]
        harmful = harmful[is_changed]
        struck = struck[is_changed]
        amounts[harmful] = amounts[harmful] / before[struck] * after[struck]

    def _call(self, hook: Hook, call: Callable[[], object]) -> None:
        world = self._world
        was_in_tick = world.in_tick
        first_hit = world.hits.size
        first_kill = len(world.doomed)
        if self._globals.is_in_use:
            self._globals.enter()
        world.in_tick = True
        try:
            call()
        except (Exception, SystemExit) as error:
            self._report(hook, error)
        finally:
            world.in_tick = was_in_tick
            health.defer(world, first_hit, first_kill)

    def _report(self, hook: Hook, error: BaseException) -> None:
        name = getattr(hook.run, "__name__", hook.kind)
        self._world.errors.append(ScriptError.of(error, name, hook.run, self._world.tick))


def _checked_damage(result: object, count: int) -> Array:
    """Less than nothing counts as nothing, so a shield that is stronger than a hit does not heal."""
    amounts = np.asarray(result)
    if amounts.dtype.kind not in "iuf" or amounts.shape not in ((), (count,)) or np.isnan(amounts).any():
        raise TypeError(f"it should return the damage for each of the {count} units, as numbers, not {quote(result)}")
    return amounts.astype(float).clip(0, _MOST_DAMAGE)
