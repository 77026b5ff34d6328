"""Playing a recorded match again, from a snapshot and the outside commands, and comparing it with the record."""

import copy
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from rts.api.errors import ScriptError
from rts.content.importing import ScriptFile
from rts.content.outputs import FileError
from rts.engine.constants import TICK_RATE
from rts.engine.ecs import snapshot
from rts.engine.ecs.handles import SLOT_BITS
from rts.engine.ecs.table import Array
from rts.match.frame import Frame, UnitRows, frame_of, match_info_of
from rts.match.game import Game
from rts.match.loading import resume
from rts.match.replay import old_commands, track
from rts.match.replay.index import Log
from rts.match.state import fingerprints
from rts.match.storage import container, migrations, scripts, validate_state
from rts.sim.core import commands, public_handles
from rts.sim.core.command_record import CommandRecord


@dataclass(frozen=True)
class Verdict:
    """True if the match went as recorded. Otherwise it says where it first did not."""

    checks: int
    """How many comparisons passed."""
    tick: int | None = None
    field: str | None = None
    unit: str | None = None
    recorded: object = None
    simulated: object = None

    def __bool__(self) -> bool:
        return self.tick is None

    def __str__(self) -> str:
        if self.tick is None:
            return f"The match went as recorded, through {self.checks:,} checks."
        whose = f"{self.field} of {self.unit}" if self.unit else self.field
        values = "" if self.recorded is None else f": recorded {self.recorded}, simulated {self.simulated}"
        when = f"tick {self.tick} ({self.tick / TICK_RATE:g} s)"
        return f"The first difference is at the check on {when}, in {whose}{values}."


class Resimulation:
    def __init__(self, log: Log, named: list[ScriptFile], chunk: Callable[[int], track.Chunk]) -> None:
        self._log = log
        self._named = named
        self._chunk = chunk
        self._path = log.reader.path
        self._commands: dict[int, list[CommandRecord]] = {}
        with container.corrupt_on_error(self._path):
            for span in log.spans:
                for given, record in map(_read_command, span.commands):
                    self._commands.setdefault(given, []).append(record)

    def script_changes(self) -> list[str]:
        with container.corrupt_on_error(self._path):
            stored = self._log.head["setup"]["scene"]["scripts"]
            try:
                found = scripts.locate(stored, self._named, self._path)
            except FileError as error:
                return [error.problems[0].message]
            return [f"{name} has changed since it was recorded" for name in scripts.changed_files(stored, found)]

    def game_at(self, tick: int, since: int, prepare: Callable[[Game], object]) -> Game:
        """The state when that many ticks had been played, with the commands given before the next."""
        index = max((number for number, (start, _) in enumerate(self._log.snapshots) if start <= since), default=0)
        prepare(game := self._resume(index))
        if self._log.is_closed and index == len(self._log.snapshots) - 1:
            return game
        start = game.tick
        for verdict in self._play(game, tick):
            if not verdict:
                advice = f"the nearest moment that is stored whole is at {start / TICK_RATE:g} s"
                raise FileError(self._path, f"this match no longer plays as it was recorded; {advice}. {verdict}")
        return game

    def verify(self) -> Verdict:
        """A check names the fields that differ, but not the unit. So after one fails, go on to what can."""
        passed = 0
        first = None
        for verdict in self._comparisons():
            if verdict:
                passed += first is None
                continue
            first = verdict if first is None else first
            if verdict.unit or not str(verdict.field).startswith("units"):
                return replace(verdict, checks=passed, tick=first.tick)
        return Verdict(passed) if first is None else replace(first, checks=passed)

    def _comparisons(self) -> Iterator[Verdict]:
        game = self._resume(0)
        yield from self._play(game, self._log.spans[-1].last)
        if self._log.is_closed:
            yield self._against_snapshot(game, len(self._log.snapshots) - 1)

    def _resume(self, index: int) -> Game:
        tick, record = self._log.snapshots[index]
        game = resume(self._log.head["setup"], self._log.reader.read(record), self._path, self._named)
        if game.tick != tick:
            raise FileError(self._path, "this file is corrupted: a snapshot is not of the tick that it says")
        return game

    def _play(self, game: Game, until: int) -> Iterator[Verdict]:
        """Play up to a tick, and yield the result of each comparison on the way."""
        snapshots = {
            tick: index for index, (tick, _) in enumerate(self._log.snapshots[: -1 if self._log.is_closed else None])
        }
        self._obey(game)
        for number, span in enumerate(self._log.spans):
            while game.tick < min(span.last, until):
                with suppress(ScriptError):  # the recorded match went on past it too
                    game.step()
                chunk = self._chunk(number)
                index = int(chunk.ticks.searchsorted(game.tick))
                is_closing = number == len(self._log.spans) - 1 and game.tick in self._commands
                if chunk.ticks[index] == game.tick and not is_closing:
                    yield self._against_frame(game, chunk.frame(index))
                if game.tick in snapshots:
                    yield self._against_snapshot(game, snapshots[game.tick])
                elif game.tick == span.last and span.check:
                    yield self._against_check(game, span.check)
                self._obey(game)

    def _obey(self, game: Game) -> None:
        with container.corrupt_on_error(self._path):
            for record in self._commands.get(game.tick, ()):
                commands.submit(game.world, copy.deepcopy(record))  # the world may keep a part of it
            if game.tick in self._commands:
                validate_state.check_values(game.world)

    def _against_frame(self, game: Game, recorded: Frame) -> Verdict:
        simulated = frame_of(game.world)
        verdict = self._against_units(game, recorded.units, simulated.units)
        return verdict and _against_totals(game, recorded.totals, simulated.totals)

    def _against_units(self, game: Game, recorded: UnitRows, simulated: UnitRows) -> Verdict:
        fields = ("handle", "health", *(name for name in UnitRows._fields if name not in ("handle", "health")))
        columns = {
            name: [track.stored(name, getattr(units, name)) for units in (recorded, simulated)] for name in fields
        }
        return self._difference(
            game, "", columns, lambda name, row: [getattr(u, name)[row] for u in (recorded, simulated)]
        )

    def _against_check(self, game: Game, recorded: dict[str, int]) -> Verdict:
        simulated = fingerprints(game.snapshot())
        with container.corrupt_on_error(self._path):
            differing = [name for name, value in recorded.items() if simulated.get(name, value) != value]
        return Verdict(0, game.tick, _short(differing[0])) if differing else Verdict(1)

    def _against_snapshot(self, game: Game, index: int) -> Verdict:
        with container.corrupt_on_error(self._path):
            state = migrations.upgraded(self._log.reader.read(self._log.snapshots[index][1]))
            if "format" not in state:
                migrations.drop_guesses(state)
            stored = state["world"]["units"]["columns"]
            simulated = game.world.units.snapshot()["columns"]
            columns = {name: [stored[name], values] for name, values in simulated.items() if name in stored}
            verdict = self._difference(game, "units.", columns, lambda name, row: [side[row] for side in columns[name]])
            return verdict and self._against_check(game, fingerprints(state))

    def _difference(
        self, game: Game, prefix: str, columns: dict[str, list[Any]], values: Callable[[str, int], list[Any]]
    ) -> Verdict:
        """The first column, and in it the first unit, in which the record and the simulation differ."""
        recorded, simulated = columns["handle"]
        if len(odd := np.setxor1d(recorded, simulated)):
            lives = ["alive" if odd[0] in side else "absent" for side in (recorded, simulated)]
            return Verdict(0, game.tick, "existence", self._name(game, int(odd[0])), *lives)
        for name, (recorded, simulated) in columns.items():
            if recorded.tobytes() != simulated.tobytes():
                row = int((recorded != simulated).reshape(len(recorded), -1).any(axis=1).argmax())
                shown = [np.round(value, 4).tolist() for value in values(name, row)]
                return Verdict(0, game.tick, prefix + name, self._name(game, int(columns["handle"][1][row])), *shown)
        return Verdict(1)

    def _name(self, game: Game, handle: int) -> str:
        """A frame has public handles, and a snapshot has the table's."""
        units = game.units
        unit = units[(units.handle == handle) | (units._table_handles == handle)]
        if unit:
            whose = f"{unit.owner[0] or 'nobody'}'s {unit.prefab[0]}"
            return f"unit {unit._table_handles[0] >> SLOT_BITS} ({whose}, handle {unit.handle[0]})"
        number = public_handles.birth_number(game.world, handle)
        return f"the unit with handle {handle}" if number is None else f"unit {number}"


def _against_totals(game: Game, recorded: Array, simulated: Array) -> Verdict:
    """The record is the wider if a later reload added a resource."""
    differing = np.argwhere(recorded[:, : simulated.shape[1]] != simulated)
    if not len(differing):
        return Verdict(1)
    seat, column = differing[0].tolist()
    field = f"players.{match_info_of(game.world).total_names[column]}"
    return Verdict(0, game.tick, field, None, recorded.item(seat, column), simulated.item(seat, column))


def _read_command(entry: Any) -> tuple[int, CommandRecord]:
    """The tick at which a recorded command was given, and its record."""
    if isinstance(entry, list):
        tick, name, values = entry
        return tick, old_commands.upgraded(tick, name, snapshot.thaw(values, lambda _: None))
    return entry["given"], CommandRecord.from_stored(snapshot.thaw(entry["record"], lambda _: None))


def _short(path: str) -> str:
    return path.removeprefix("world.").replace(".columns", "")
