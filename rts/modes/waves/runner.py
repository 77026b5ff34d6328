"""The stock script that runs a scene's `[[waves]]`.

Every time follows from the saved progress and the wave's keys, and is never stored. So an edit applies at once.
"""

from typing import Any, ClassVar

from rts.api.scenario import Scenario
from rts.content.resources import Amounts
from rts.engine.constants import EPSILON
from rts.engine.ecs import rng
from rts.engine.ecs.cache import cached
from rts.engine.ecs.schema import saved
from rts.engine.ecs.table import Array
from rts.modes.scripts.script import Script, Wait, after, first_of, when, when_cleared, when_entered, when_hurt
from rts.modes.waves import defender_stats, marching, maze_running, reload_diff, routes, spawner
from rts.modes.waves.composition import Composition, Squad, is_spent
from rts.modes.waves.config import CLEARED, FOREVER, Trigger, Wave
from rts.modes.waves.director import WavePlan
from rts.modes.world import mode_world
from rts.sim.core.authority import SCENARIO
from rts.sim.core.world import NO_ROWS, World
from rts.sim.waves import early_call, wave_members, waves

_STEERING = 1.0  # seconds between looks at a wave that is out, or held back
_PATIENCE = 60.0  # seconds for which a wave that gets nowhere waits, before it withdraws
_HEADWAY = 0.5  # tiles by which its distance has to change in that time
_NO_SOURCE = "it has nowhere left to come from"
_HISTORY = 20
_FRESH: dict[str, Any] = {
    "done": 0,  # how many of its waves have begun
    "opened": None,  # the times at which the first of them began, and the last, and at which one was last cleared
    "began": None,
    "cleared": None,
    "triggered": None,
    "plan": None,  # the director's, for the next one
    "rest": 1.0,
    "over": False,  # it has nobody left to send, or is endless and has nowhere left to come from
}
_AS_WRITTEN: WavePlan = {"size": 1.0, "rest": 1.0, "side": None, "favour": {}}


class DataWaves(Script):
    restarts: ClassVar[bool] = True

    progress: list[dict[str, Any]] = saved([], "for each table of `[[waves]]`")
    live: dict[int, dict[str, Any]] = saved({}, "by number, the waves that are out or coming out")
    has_news: bool = saved(False)
    history: list[str] = saved([], "the director's latest decisions")
    losses: int = saved(0, "how many defenders had died by the last of them")

    def start(self, game: Scenario) -> list[Wait | None]:
        entries = game._world.scene.mission.waves
        if not game._world.scene.keys.mazing:  # an edit may have turned it off
            maze_running.mark_runners(game._world, NO_ROWS)
        marks = list(map(reload_diff.marks_of, entries))
        heirs = reload_diff.heirs([state["marks"] for state in self.progress], marks)
        kept = {new: self.progress[old] for old, new in heirs.items()}
        self.progress = [kept.get(key, _FRESH) | {"marks": own} for key, own in enumerate(marks)]
        for number, state in list(self.live.items()):  # an edit may have removed its table, or a group
            if state["key"] in heirs:
                state["key"] = heirs[state["key"]]
                state["squads"] = [one for one in state["squads"] if one["group"] < len(entries[state["key"]].groups)]
            elif self.live.pop(number) and number in game.waves.open:
                game.waves.close(number)
        triggers = [
            self._trigger(wave.start, key)
            for key, wave in enumerate(entries)
            if isinstance(wave.start, Trigger) and self.progress[key]["triggered"] is None
        ]
        return [*triggers, self.advance(game)]

    def triggered(self, game: Scenario, key: int) -> None:
        self.progress[key]["triggered"] = game.time
        self.has_news = True

    def is_called_for(self, game: Scenario) -> bool:
        state = game._world.waves
        return self.has_news or state.is_next_called or not self.live.keys() <= state.open_waves.keys()

    def advance(self, game: Scenario) -> Wait | None:
        """Do whatever is due, and wait until more is."""
        entries = game._world.scene.mission.waves
        self.has_news = False
        for number in [number for number in self.live if number not in game.waves.open]:
            self._ended(game, self.live.pop(number))
        if game._world.waves.is_next_called:
            self._call_next(game)
        for key, due in self._schedule(game).items():
            if due is not None and game.time + EPSILON >= due - entries[key].warning:
                self._plan(game, key, due)
                if game.time + EPSILON >= due:
                    self._begin(game, key, due)
        times = [self._tend(game, number) for number in self.live]
        schedule = self._schedule(game)
        self._show_next(game, schedule)
        for key, due in schedule.items():
            times.append(due if due is None or self.progress[key]["plan"] else due - entries[key].warning)
        known = [time for time in times if time is not None]
        waits = [after(max(min(known) - game.time, 0))] if known else []
        return first_of(*waits, when(self.is_called_for), then=self.advance) if schedule or self.live else None

    def teams_to_come(self, game: Scenario) -> set[int]:
        """Those with a wave that is out, or that is still to come and has somewhere to come from."""
        world = game._world
        entries = game._world.scene.mission.waves
        has_started = len(self.progress) == len(entries)  # which after an edit it does again, on the next tick
        left, out = (self._schedule(game), self.live.values()) if has_started else (range(len(entries)), ())
        keys = [key for key in left if len(self._sources(game, entries[key]))]
        players = {entries[key].player for key in (*keys, *(state["key"] for state in out))}
        return {int(world.team_of[game.players.index(player)]) for player in players}

    def tables_out(self, game: Scenario) -> dict[int, int]:
        """For the number of each wave that is out, the index of its table."""
        tables = len(game._world.scene.mission.waves)
        open_waves = game._world.waves.open_waves
        keys = {number: state["key"] for number, state in self.live.items()}
        return {number: key for number, key in keys.items() if number in open_waves and key < tables}

    def next_repeats(self, game: Scenario) -> tuple[int | None, ...]:
        """For each table, which repeat comes next, from 1. None for one that has sent its last."""
        entries = game._world.scene.mission.waves
        if len(self.progress) != len(entries):  # it has yet to start, or to start again after an edit
            return (1,) * len(entries)
        return tuple(
            None if state["over"] or state["done"] >= wave.total else state["done"] + 1
            for wave, state in zip(entries, self.progress, strict=True)
        )

    def ready_for(self, game: Scenario, key: int) -> float | None:
        """For a dry run: when the table above this one had sent its last wave, or its first of an endless series."""
        entries = game._world.scene.mission.waves
        if not key:
            return game._world.waves.began
        above = key - 1
        state = self.progress[above]
        total = entries[above].total
        return (
            state["opened"] if entries[above].repeat == FOREVER else state["began"] if state["done"] >= total else None
        )

    def _trigger(self, trigger: Trigger, key: int) -> Wait:
        if trigger.enter:
            return when_entered(trigger.enter, trigger.radius, self.triggered, key, by=trigger.by)
        if trigger.dead:
            return when_cleared(trigger.dead, self.triggered, key)
        return when_hurt(trigger.hurt or "", trigger.below, self.triggered, key)

    def _schedule(self, game: Scenario) -> dict[int, float | None]:
        """For each table that has waves left, when its next is due; None while that is not known."""
        schedule: dict[int, float | None] = {}
        out = {state["key"] for state in self.live.values()}
        began = game._world.waves.began
        above: float | None = began  # when the table above was cleared
        for key, wave in enumerate(game._world.scene.mission.waves):
            state = self.progress[key]
            cleared = None if key in out else state["cleared"]
            if state["over"] or state["done"] >= wave.total:
                above = cleared
                continue
            if not state["done"]:
                since = above if wave.start == CLEARED else state["triggered"]
                pause = wave.delay
                since = began + wave.start if isinstance(wave.start, float) else since
            else:
                since, pause = (cleared, wave.delay) if wave.every is None else (state["began"], wave.every)
            schedule[key] = state.get("called", None if since is None else since + pause * state["rest"])
            above = None
        return schedule

    def _next_table(self, game: Scenario, schedule: dict[int, float | None]) -> int | None:
        """The one whose wave comes next, leaving out those that wait for a trigger."""
        entries = game._world.scene.mission.waves
        known = [key for key in schedule if schedule[key] is not None or not isinstance(entries[key].start, Trigger)]
        return min(known, key=lambda key: (schedule[key] is None, schedule[key] or 0), default=None)

    def _call_next(self, game: Scenario) -> None:
        """Make the next wave due now, and pay the bonus for the time that this saves."""
        world = game._world
        world.waves.is_next_called = False
        schedule = self._schedule(game)
        key = self._next_table(game, schedule)
        if key is None:
            return
        wave = world.scene.mission.waves[key]
        due = schedule[key]
        self.progress[key]["called"] = game.time
        saved_seconds = wave.delay * self.progress[key]["rest"] if due is None else max(due - game.time, 0.0)
        if bonus := early_call.bonus(world, saved_seconds):
            self._pay_defenders(game, wave, bonus)

    def _plan(self, game: Scenario, key: int, due: float) -> None:
        """Let the director have its say, and give the warning."""
        world = game._world
        state = self.progress[key]
        wave = game._world.scene.mission.waves[key]
        if state["plan"] or not len(sources := self._sources(game, wave)) or not self._next_wave(game, key)[1]:
            state["plan"] = state["plan"] or _AS_WRITTEN.copy()
            return
        plan = _AS_WRITTEN.copy()
        if (director := mode_world(world).director) and wave.directed:
            dead = defender_stats.dead_defenders(world)
            composition, squads = self._next_wave(game, key)
            situation = defender_stats.survey(
                world, composition, squads, sources[:, :2], dead - self.losses, self.history
            )
            self.history = [*self.history[1 - _HISTORY :], director.direct(situation)]
            self.losses = dead
            plan = director.plan or plan
        state["plan"] = plan
        if due - game.time > EPSILON:
            place = self._sides(game, key, state["done"] + 1, plan)[0, :2]
            waves.warn_of_wave(world, SCENARIO, game.waves.number + 1, wave.name, due - game.time, place)

    def _begin(self, game: Scenario, key: int, due: float) -> None:
        state = self.progress[key]
        wave = game._world.scene.mission.waves[key]
        squads = self._next_wave(game, key)[1]
        plan = state["plan"]
        repeat = state["done"] + 1
        state.pop("called", None)
        state.update(done=repeat, began=max(due, game.time - game.dt), plan=None, rest=plan["rest"])
        state["opened"] = game.time if repeat == 1 else state["opened"]
        if not squads:  # it is no wave at all
            state.update(cleared=game.time, over=is_spent(wave, repeat))
            return
        if not len(sides := self._sides(game, key, repeat, plan)):
            state.update(cleared=game.time, over=wave.repeat == FOREVER)
            waves.skip_wave(game._world, SCENARIO, wave.name, _NO_SOURCE)
            return
        number = game.waves.begin(wave.player, wave.name, message=wave.message, at=sides[0, :2])
        pending = [{**s._asdict(), "out": 0, "due": game.time + wave.groups[s.group].delay} for s in squads]
        self.live[number] = {"key": key, "repeat": repeat, "plan": plan, "squads": pending, "steered": game.time}

    def _tend(self, game: Scenario, number: int) -> float | None:
        """Let out and steer a wave's units, and return when it next needs that."""
        world = game._world
        state = self.live[number]
        wave = world.scene.mission.waves[state["key"]]
        plan = state["plan"]
        if state["squads"] and len(sides := self._sides(game, state["key"], state["repeat"], plan)):
            composition = Composition(
                wave, state["repeat"], world.scene.mission.difficulty * plan["size"], plan["favour"]
            )
            try:
                spawner.let_out(game, number, composition, state["squads"], sides)
                state["squads"] = [squad for squad in state["squads"] if squad["out"] < squad["count"]]
            except ValueError as error:
                state["squads"] = []
                world.errors.append(world.scene.mission.refusal(world, state["key"], number, error))
        elif state["squads"]:
            news = "is skipped from here on" if len(wave_members.members(world, number)) else "is skipped"
            self._call_off(game, number, f"{news}: {_NO_SOURCE}")
        if state["squads"]:
            waves.hold_back(world, SCENARIO, number, sum(squad["count"] - squad["out"] for squad in state["squads"]))
        elif not world.waves.open_waves[number]["is_out"]:
            game.waves.close(number)
        times = []
        if state["squads"]:  # those whose time is past are being held back
            due = spawner.next_due(game, wave, state["squads"])
            times.append(due if due > game.time + EPSILON else game.time + _STEERING)
        if not world.is_dry_run:
            if game.time + EPSILON >= state["steered"] + _STEERING:
                state["steered"] = game.time
                self._steer(game, number, wave)
            times.append(state["steered"] + _STEERING)
        return min(times, default=None)

    def _steer(self, game: Scenario, number: int, wave: Wave) -> None:
        """Keep a wave moving. One that gets nowhere, and is in no fight, withdraws so that the next can come."""
        world = game._world
        state = self.live[number]
        progress = marching.steer(world, number, wave, state.get("was_cut_off", False))
        if progress.is_cut_off:
            state["was_cut_off"] = True
        before = state.get("to_go")
        if progress.to_go is None or before is None or abs(progress.to_go - before) > _HEADWAY:
            state.update(to_go=progress.to_go, got_on=game.time)
        elif marching.is_fighting(world, number):
            state["got_on"] = game.time
        elif game.time + EPSILON >= state["got_on"] + _PATIENCE:
            self._call_off(game, number, "withdraws: it has no way to its goal")
            waves.dismiss(world, wave_members.members(world, number))

    def _call_off(self, game: Scenario, number: int, news: str) -> None:
        self.live[number].update(squads=[], is_called_off=True)
        waves.call_off_wave(game._world, SCENARIO, number, news)

    def _ended(self, game: Scenario, state: dict[str, Any]) -> None:
        wave = game._world.scene.mission.waves[state["key"]]
        self.progress[state["key"]]["cleared"] = game.time
        if wave.reward and not state.get("is_called_off"):
            self._pay_defenders(game, wave, wave.reward)

    def _pay_defenders(self, game: Scenario, wave: Wave, reward: float | Amounts) -> None:
        amounts = reward if isinstance(reward, Amounts) else Amounts(credits=reward)
        for player in game.players:
            if game.view(player).team != game.view(wave.player).team:
                for resource, amount in amounts.by_name.items():
                    game.add_resource(player, resource, amount)

    def _show_next(self, game: Scenario, schedule: dict[int, float | None]) -> None:
        entries = game._world.scene.mission.waves
        key = self._next_table(game, schedule)
        if key is None:
            waves.expect_wave(game._world, SCENARIO, None)
            return
        (composition, squads), state, due = self._next_wave(game, key), self.progress[key], schedule[key]
        counts = dict.fromkeys((squad.prefab for squad in squads), 0)
        for squad in squads:
            counts[squad.prefab] += squad.count
        game.waves.expect(
            None if due is None else max(due - game.time, 0),
            counts,
            name=composition.wave.name,
            places=self._sides(game, key, composition.repeat, state["plan"] or _AS_WRITTEN)[:, :2],
            has_boss=any(composition.wave.groups[squad.group].boss for squad in squads),
        )
        if shown := game._world.waves.upcoming:  # only a wave that has a pause can be called early
            shown["pause"] = entries[key].delay * state["rest"]

    def _next_wave(self, game: Scenario, key: int) -> tuple[Composition, list[Squad]]:
        """A table's next wave."""
        mission = game._world.scene.mission
        state = self.progress[key]
        plan: WavePlan = state["plan"] or _AS_WRITTEN
        composition = Composition(
            mission.waves[key], state["done"] + 1, mission.difficulty * plan["size"], plan["favour"]
        )
        return composition, _squads(
            game._world, key, composition.repeat, composition.size, tuple(composition.favour.items())
        )

    def _sources(self, game: Scenario, wave: Wave) -> Array:
        return routes.sources(game._world, wave.origins, game.players.index(wave.player))

    def _sides(self, game: Scenario, key: int, repeat: int, plan: WavePlan) -> Array:
        """The spawn points that one repeat uses."""
        entries = game._world.scene.mission.waves
        wave = entries[key]
        side = plan["side"]
        sources = self._sources(game, wave)
        if side is None and wave.pick == "turn":
            side = repeat - 1
        elif side is None and wave.pick == "random":
            side = int(rng.uniform(game.seed, "sides", key, repeat)[0] * len(sources))
        return sources if side is None or not len(sources) else sources[side % len(sources), None]


@cached(keep=1)
def _squads(world: World, key: int, repeat: int, size: float, favour: tuple[tuple[str, float], ...]) -> list[Squad]:
    composition = Composition(world.scene.mission.waves[key], repeat, size, dict(favour))
    return composition.squads(world.scene.prefabs, world.seed, key)
