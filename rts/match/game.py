"""A match that Python code runs."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from numbers import Integral
from pathlib import Path
from typing import Any, Literal

import numpy as np

from rts.ai.inspector import Inspector
from rts.ai.report import AiReport, BrainTally
from rts.ai.scheduler import Scheduler
from rts.api import arguments
from rts.api.errors import ScriptError
from rts.api.scenario import Scenario
from rts.api.selection import selection_of
from rts.api.squads import Squad
from rts.api.units import Units
from rts.api.view import View
from rts.content.diagnostics import quote
from rts.content.to_json import clock
from rts.engine.constants import EPSILON, TICK_RATE
from rts.engine.ecs.handles import SLOT_BITS
from rts.engine.ecs.plain_data import Snapshot
from rts.engine.ecs.system import Step, System
from rts.engine.ecs.table import Array
from rts.engine.threads import MOST_THREADS
from rts.match import interrupts
from rts.match import state as match_state
from rts.match.replay.recorder import Recorder
from rts.match.schedule import Schedule
from rts.match.script_globals import ScriptGlobals
from rts.match.script_hooks import ScriptHooks
from rts.match.setup import MatchWorld
from rts.match.storage import saves
from rts.match.tick import TICK
from rts.modes import surrender  # noqa: F401 (a save or a replay may hold its command)
from rts.modes.waves.director import NAME as DIRECTOR
from rts.sim.combat import health
from rts.sim.core import command_queue, events, off_map
from rts.sim.core.authority import Authority
from rts.sim.core.clock import next_due
from rts.sim.orders.kinds import AI_LAYER, PLAYER_LAYER

TIME_LIMIT = 3600.0
"""The seconds at which a match with no window stops, unless it is told otherwise."""

OverlayName = Literal["targets", "ranges", "threat", "strength", "value"]

_OWN = " (script)"  # follows the name of a script's system, where a built-in one has the same


class Game(Scenario):
    """Get one from `rts.load`."""

    def __init__(self, world: MatchWorld) -> None:
        super().__init__(world)
        self.world = world
        """The columns behind the match, for the window and for tools. Scripts have no need of it."""
        world.game = self
        self.recorder: Recorder | None = None
        systems: list[tuple[str, Step]] = [
            (system.name, system.run) for system in TICK if system.feature is None or system.feature in world.features
        ]
        for system in world.scene.registry.systems:
            self._insert(systems, system)
        self._globals = ScriptGlobals(world.scene)
        self._globals.enter()
        self.script_hooks = ScriptHooks(self, world, self._globals)
        if self.script_hooks.may_wait:
            systems = [(name, partial(self._run_with_hooks, system)) for name, system in systems]
        self._schedule = Schedule(systems)

    @property
    def systems(self) -> Sequence[tuple[str, Step]]:
        """Each system in the tick, with its name. A tool, such as a profiler, may set them between ticks."""
        return self._schedule.systems

    @systems.setter
    def systems(self, systems: Sequence[tuple[str, Step]]) -> None:
        self._schedule = Schedule(systems)

    @property
    def threads(self) -> int:
        """How many threads the match may use: by default one for each core, and 1 in a batch. You can set it.

        Only a match of thousands of units uses more than one, and the result is the same with any number.
        """
        return self.world.threads

    @threads.setter
    def threads(self, count: int) -> None:
        if isinstance(count, bool) or not isinstance(count, Integral) or count < 1:
            raise ValueError(f"threads should be a whole number, 1 or more, not {quote(count)}")
        self.world.threads = min(int(count), MOST_THREADS)

    def run(self, seconds: float | None = None, *, ticks: int | None = None) -> None:
        """Play for a while, or until the match ends. With no length given, stop at 60 game minutes.

        Ctrl-C stops it at the end of the tick.
        """
        if seconds is not None and ticks is not None:
            raise ValueError("give either seconds or ticks, not both")
        if ticks is None:
            seconds = max(TIME_LIMIT - self.time, 0) if seconds is None else arguments.amount(seconds, "seconds")
            ticks = math.ceil(seconds * TICK_RATE - EPSILON)
        with interrupts.held() as interrupt:
            for _ in range(arguments.whole(ticks, "ticks")):
                if self.world.outcome or interrupt.is_pending:
                    break
                self.step()

    def step(self) -> None:
        """Play one tick. Whatever fails, the tick is finished without it, and only then is the error raised.

        An error in users' code is raised as a `ScriptError`.
        """
        world = self.world
        if world.in_tick:
            self.require_between_ticks("run")
        if self._globals.is_in_use:
            self._globals.enter()
        try:
            if world.command_queue:
                command_queue.run_due(world)
            world.in_tick = True
            self._schedule.run(world, self._note_failure)
            if world.hits.size or world.doomed or world.removals:
                health.resolve_damage(world)
                self.script_hooks.run_waiting()
            if world.map_changes:
                off_map.make_waiting_changes(world)
                self.script_hooks.run_waiting()
        except BaseException as error:
            self._note_failure(error)
            world.hits.size = 0
            world.doomed = []
        if self._globals.is_in_use:
            world.errors += self._globals.undo_rebinding(world.tick)
        events.close_tick(world)
        world.tick += 1
        world.in_tick = False
        if self.recorder:
            self.recorder.after_tick()
        if world.errors:
            first = world.errors[0]
            world.errors = []
            raise first

    @contextmanager
    def delayed(self, *, ticks: int) -> Iterator[None]:
        """Orders and purchases in this block take effect so many ticks later. A scenario's powers still act at once.

        Each is answered now, as the match stands. One that fails when its tick comes is a "refused" event.
        """
        before = self.world.command_delay
        self.world.command_delay = arguments.whole(ticks, "ticks")
        try:
            yield
        finally:
            self.world.command_delay = before

    def weights(self, agent: str | Units) -> dict[str, Any]:
        """Each behaviour's latest weight: a number for a player's commander, or an array for a selection's brains."""
        world = self.world
        if isinstance(agent, str):
            latest = world.players.mind_weights[arguments.player(world, agent)].tolist()
            return dict(zip(world.commanders[agent].names, latest, strict=False)) if agent in world.commanders else {}
        rows = world.units.live_rows(selection_of(world, agent)._table_handles)
        weights: dict[str, Any] = {}
        for number, brain in enumerate(world.brains, 1):
            has_it = world.units.mind_brain[rows] == number
            for index, name in enumerate(brain.names if has_it.any() else ()):
                weights.setdefault(name, np.zeros(len(rows)))[has_it] = world.units.mind_weights[rows[has_it], index]
        return weights

    def inspect(self, agent: str | Units) -> Inspector:
        """Listen to the decisions of a player's commander, of "director" or of one unit's brain, until closed."""
        world = self.world
        if isinstance(agent, str) and agent == DIRECTOR and agent not in self.players and world.director:
            return Inspector(agent, int(world.players.handle[world.neutral]), [world.director], self.tick)
        if isinstance(agent, str):
            handle = int(world.players.handle[arguments.player(world, agent)])
            return Inspector(agent, handle, [world.commanders[agent]] if agent in world.commanders else [], self.tick)
        if len(selection_of(world, agent)) != 1:
            raise ValueError(f"an inspector watches one unit, and this selection has {len(agent)}; try `units[0]`")
        handle = int(agent._table_handles[0])
        name = f"{agent.owner[0] or 'nobody'}'s {agent.prefab[0]} {handle >> SLOT_BITS}"
        return Inspector(name, handle, list(world.brains), self.tick)

    def ai_report(self) -> AiReport:
        """Count, from now on, how often each behaviour of each commander and brain wins, and what it costs."""
        world = self.world
        minds: dict[str, Scheduler] = {f"{name}'s commander": mind for name, mind in world.commanders.items()}
        minds |= {f"{name}'s squads": mind.squads for name, mind in world.commanders.items() if mind.squads}
        if world.director:
            minds[f"the {DIRECTOR}"] = world.director
        brains = []
        for brain, mind in zip(world.brains, world.catalog.brains, strict=True):
            groups = {
                f"waves[{key}].groups[{number}]": {group.prefab, *(pick.prefab for pick in group.pool)}
                for key, wave in enumerate(world.scene.mission.waves)
                for number, group in enumerate(wave.groups)
                if group.brain == mind
            }
            brains.append(BrainTally(brain, world.catalog.names, groups))
        return AiReport(minds, brains)

    def render(
        self,
        player: str | None = None,
        *,
        size: int | tuple[int, int] = 768,
        area: Sequence[float] | Units | None = None,
        overlays: Iterable[OverlayName] | OverlayName = (),
    ) -> Array:
        """A picture, as (height, width, 3) bytes of RGB. It needs no display, and changes nothing in the match.

        With a player, it shows only what that player's team knows, under its fog. `size` is the longer side in pixels,
        or a width and a height. `area` is (left, top, right, bottom) in tiles, or a selection to frame.
        """
        from rts.client.picture import stills

        return np.array(stills.of_game(self, player, size, area, overlays))

    def __repr__(self) -> str:
        return f"<Game: {self.world.scene.title} at {clock(self.time)}, with {len(self.world.units):,} units>"

    def _repr_png_(self) -> bytes:
        from rts.notebook.matches import game_png

        return game_png(self)

    def snapshot(self) -> Snapshot:
        """All of the match's state, as plain data that shares nothing with it."""
        return match_state.capture(self.world) | {"globals": self._globals.snapshot()}

    def restore(self, state: Snapshot, *, check: Callable[[MatchWorld], object] = bool) -> None:
        """Go back to a snapshot of a match of the same scene and seed. Any recording ends here.

        `check` sees the state before anything is computed from it.
        """
        world = self.world
        if self.recorder:
            self.recorder.close()
        self._take_on(state)
        check(world)
        world.rebuild_caches()

    def digest(self) -> str:
        """A hash of all the declared state. Matches with equal digests go on alike."""
        return match_state.digest(self.world)

    def fork(self, *, humans: Iterable[str] | None = None) -> "Game":
        """An independent copy, which goes on exactly as this one would.

        With `humans`, those seats lose their commanders, and every other seat that has one is played by it.
        """
        self.require_between_ticks("forked")
        humans = [humans] if isinstance(humans, str) else humans
        seats = self.world.humans if humans is None else [self.view(name).name for name in humans]
        twin = Game(MatchWorld(self.world.scene, self.seed, seats, original=self.world))
        twin._copy_minds(self._minds())
        return twin

    def _fork_into(self, used: "Game", minds: Snapshot) -> "Game":
        """`fork`, in the memory of an earlier fork if that can be done.

        This game has not been played since then, nor since it gave those `_minds`.
        """
        if not used.world.return_to(self.world):
            return self.fork()
        used._copy_minds(minds)
        return used

    def _minds(self) -> Snapshot:
        """The state that lies outside the world's own fields: that of commanders, scripts and waves."""
        return match_state.capture_for_fork(self.world) | {"globals": self._globals.snapshot()}

    def _copy_minds(self, minds: Snapshot) -> None:
        self._take_on(minds)
        for state in self.world.commander_states.values():
            state.rebuild_caches()

    def __copy__(self) -> "Game":
        return self.fork()

    def __deepcopy__(self, _: object) -> "Game":
        return self.fork()

    def __reduce__(self) -> tuple[object, ...]:
        from rts.match import pickled  # which imports this module

        return pickled.game_of, (pickled.state_of(self),)

    def save(self, path: str | Path, *, force: bool = False) -> None:
        """Write everything that `rts.load` needs to go on from here. If that fails, a file that was there is kept.

        It replaces an earlier save, but no other file unless `force` is given.
        """
        self.require_between_ticks("saved")
        with interrupts.held():
            state = match_state.capture(self.world, is_lazy=True) | {"globals": self._globals.snapshot()}
            saves.write(Path(path), self.world, state, force=force)

    def record(self, path: str | Path, *, force: bool = False) -> Recorder:
        """Write a replay from now on, until the recorder is closed: `with game.record("a.replay"): game.run()`.

        It replaces an earlier replay, but no other file unless `force` is given.
        """
        self.require_between_ticks("recorded")
        if self.recorder:
            self.recorder.close()
        return Recorder(self, Path(path), force=force)

    def require_between_ticks(self, verb: str) -> None:
        if self.world.in_tick:
            raise RuntimeError(f"a tick is under way, or one was interrupted; the match cannot be {verb} from here")

    def _take_on(self, state: Snapshot) -> None:
        match_state.restore(self.world, state, self._revive)
        self._globals.restore(state.get("globals", {}), self._revive)

    def _revive(self, data: Any) -> Units | Squad:
        world = self.world
        if isinstance(data[0], str):
            _, player, number = data
            if player not in range(world.neutral) or type(number) is not int:
                raise ValueError("a saved squad is impossible")
            return Squad(View(world, player), number)
        handles, player, layer = data
        if (
            handles.dtype != np.int64
            or handles.ndim != 1
            or player not in (None, *range(world.neutral))
            or layer not in (PLAYER_LAYER, AI_LAYER)
        ):
            raise ValueError("a saved selection is impossible")
        return Units(world, handles, Authority(player, layer))

    def _note_failure(self, error: BaseException) -> None:
        """Keep an error that broke a system off until the tick is over. Ctrl-C goes before any other."""
        world = self.world
        errors: list[Any] = world.errors
        errors.insert(len(errors) if isinstance(error, Exception) else 0, error)
        world.scoring = None
        world.think_cache.clear()
        world.units.invalidate()

    def _insert(self, systems: list[tuple[str, Step]], system: System) -> None:
        """Put a script's system after the one that it names, and after any that were put there before it."""
        names = [name for name, _ in systems]
        built_in = [each.name for each in TICK]
        after = system.after
        if after + _OWN in names:
            after += _OWN
        while after not in names:  # its feature is not in use
            after = built_in[built_in.index(after) - 1]
        place = names.index(after) + 1
        while place < len(names) and names[place] not in built_in:
            place += 1
        name = system.name + _OWN if system.name in built_in else system.name
        systems.insert(place, (name, partial(self._run_system, system)))

    def _run_with_hooks(self, system: Callable[[MatchWorld], object], world: MatchWorld) -> object:
        try:
            return system(world)
        finally:
            self.script_hooks.run_waiting()

    def _run_system(self, system: System, world: MatchWorld) -> None:
        if system.every and next_due(world.tick, system.every) != world.tick:
            return
        try:
            system.run(self)
        except (Exception, SystemExit) as error:
            world.errors.append(ScriptError.of(error, system.name, system.run, world.tick))
