"""A match that Python code runs."""

import math
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from rts.ai.inspector import Inspector
from rts.api import arguments
from rts.api.errors import ScriptError
from rts.api.scenario import Scenario
from rts.api.selection import Voice
from rts.api.units import Units
from rts.ecs import snapshot
from rts.ecs.system import System
from rts.kernels.codes import BRAIN, EPSILON, GIVEN, SLOT_BITS, TICK_RATE
from rts.match.replay.recorder import Recorder
from rts.match.setup import MatchWorld
from rts.match.storage import saves
from rts.match.tick import TICK
from rts.sim import events, health

TIME_LIMIT = 3600.0
"""The seconds at which a match with no window stops, unless it is told otherwise."""


class Game(Scenario):
    """Get one from `rts.load`."""

    def __init__(self, world: MatchWorld) -> None:
        super().__init__(world)
        self.world = world
        """The columns behind the match, for the window and for tools. Scripts have no need of it."""
        self.systems: list[tuple[str, Callable[[Any], object]]] = list(TICK)
        self.recorder: Recorder | None = None
        for system in world.scene.registry.systems:
            self._insert(system)

    def run(self, seconds: float | None = None, *, ticks: int | None = None) -> None:
        """Play for a while, or until the match ends. With no length given, stop at 60 game minutes."""
        if seconds is not None and ticks is not None:
            raise ValueError("give either seconds or ticks, not both")
        if ticks is None:
            seconds = max(TIME_LIMIT - self.time, 0) if seconds is None else arguments.amount(seconds, "seconds")
            ticks = math.ceil(seconds * TICK_RATE - EPSILON)
        for _ in range(arguments.whole(ticks, "ticks")):
            if self.world.outcome:
                return
            self.step()

    def step(self) -> None:
        """Play one tick. If users' code fails, the tick is finished without it, and then `ScriptError` is raised."""
        world = self.world
        self._require_rest("run")
        world.in_tick = True
        for _, system in self.systems:
            system(world)
        health.settle(world)
        events.close_tick(world)
        world.tick += 1
        world.in_tick = False
        if self.recorder:
            self.recorder.after_tick()
        if world.errors:
            first, world.errors = world.errors[0], []
            raise first

    def weights(self, agent: str | Units) -> dict[str, Any]:
        """Each behaviour's latest weight: a number for a player's commander, or an array for a selection's brains."""
        world = self.world
        if isinstance(agent, str):
            latest = world.players.mind_weights[arguments.player(world, agent)].tolist()
            return dict(zip(world.commanders[agent].names, latest, strict=False)) if agent in world.commanders else {}
        rows = world.units.living(agent.handle)
        weights: dict[str, Any] = {}
        for number, brain in enumerate(world.brains, 1):
            has_it = world.units.mind_brain[rows] == number
            for index, name in enumerate(brain.names if has_it.any() else ()):
                weights.setdefault(name, np.zeros(len(rows)))[has_it] = world.units.mind_weights[rows[has_it], index]
        return weights

    def inspect(self, agent: str | Units) -> Inspector:
        """Listen to the decisions of a player's commander, or of one unit's brain, until the inspector is closed."""
        world = self.world
        if isinstance(agent, str):
            handle = int(world.players.handle[arguments.player(world, agent)])
            return Inspector(agent, handle, [world.commanders[agent]] if agent in world.commanders else [], self.tick)
        if len(agent) != 1:
            raise ValueError(f"an inspector watches one unit, and this selection has {len(agent)}; try `units[0]`")
        handle = int(agent.handle[0])
        name = f"{agent.owner[0] or 'nobody'}'s {agent.prefab[0]} {handle >> SLOT_BITS}"
        return Inspector(name, handle, world.brains, self.tick)

    def snapshot(self) -> dict[str, Any]:
        """All of the match's state, as plain data that shares nothing with it."""
        commanders: dict[str, Any] = {}
        for player, commander in self.world.commanders.items():
            for name, behaviour in zip(commander.names, commander.behaviours, strict=True):
                try:
                    commanders.setdefault(player, {})[name] = snapshot.capture(behaviour)
                except TypeError as error:
                    failure = ScriptError.of(error, name, behaviour.execute, self.tick)
                    failure.player = player
                    raise failure from None
        return {"seed": self.seed, "world": snapshot.capture(self.world), "commanders": commanders}

    def restore(self, state: dict[str, Any], *, check: Callable[[MatchWorld], object] = bool) -> None:
        """Go back to a snapshot of a match of the same scene and seed. Any recording ends here.

        `check` sees the state before anything is computed from it.
        """
        world = self.world
        if self.recorder:
            self.recorder.close()

        def revive(data: Any) -> Units:
            handles, player, layer = data
            if (
                handles.dtype != np.int64
                or handles.ndim != 1
                or player not in (None, *range(world.neutral))
                or layer not in (GIVEN, BRAIN)
            ):
                raise ValueError("a saved selection is impossible")
            return Units(world, handles, Voice(player, layer))

        snapshot.restore(world, state["world"], revive)
        for player, commander in world.commanders.items():
            for name, behaviour in zip(commander.names, commander.behaviours, strict=True):
                snapshot.restore(behaviour, state["commanders"].get(player, {}).get(name, {}), revive)
        check(world)
        world.rebuild_caches()

    def digest(self) -> str:
        """A hash of the whole state. Matches with equal digests go on alike."""
        return snapshot.digest(self.snapshot())

    def fork(self, *, humans: Iterable[str] | None = None) -> "Game":
        """An independent copy, which goes on exactly as this one would.

        With `humans`, those seats lose their commanders, and every other seat that has one is played by it.
        """
        self._require_rest("forked")
        humans = [humans] if isinstance(humans, str) else humans
        seats = self.world.humans if humans is None else [self.view(name).name for name in humans]
        twin = Game(MatchWorld(self.world.scene, self.seed, seats))
        twin.restore(self.snapshot())
        return twin

    def save(self, path: str | Path) -> None:
        """Write everything that `rts.load` needs to go on from here. If that fails, a file that was there is kept."""
        self._require_rest("saved")
        saves.write(Path(path), self.world, self.snapshot())

    def record(self, path: str | Path) -> Recorder:
        """Write a replay from now on, until the recorder is closed: `with game.record("a.replay"): game.run()`."""
        self._require_rest("recorded")
        if self.recorder:
            self.recorder.close()
        self.recorder = Recorder(self, Path(path))
        return self.recorder

    def _require_rest(self, verb: str) -> None:
        if self.world.in_tick:
            raise RuntimeError(f"a tick is under way, or one was interrupted; the match cannot be {verb} from here")

    def _insert(self, system: System) -> None:
        """Put a script's system after the one that it names, and after any that were put there before it."""
        names, built_in = [name for name, _ in self.systems], dict(TICK)
        place = names.index(system.after) + 1
        while place < len(names) and names[place] not in built_in:
            place += 1
        self.systems.insert(place, (system.name, partial(self._run_system, system)))

    def _run_system(self, system: System, world: MatchWorld) -> None:
        try:
            system.run(self)
        except (Exception, SystemExit) as error:
            world.errors.append(ScriptError.of(error, system.name, system.run, world.tick))
