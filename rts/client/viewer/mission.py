"""The waves, the objectives and the scripts' HUD at any moment of a replay."""

from contextlib import suppress

from rts.api.scenario import Objective
from rts.content.outputs import FileError
from rts.engine.constants import TICK_RATE
from rts.match.replay.hud_track import NO_HUD
from rts.match.replay.replay import Replay
from rts.sim.vision.fog_filter import Record

_KINDS = ("wave_started", "wave_cleared", "wave_skipped")
_STRIDE = 10 * TICK_RATE  # read in one frame, so that a seek to the end does not wait for all that came before


class ReplayMission:
    """`wave` is the latest that was told of, and 0 for none. `objectives` has each one's words and state, by name."""

    def __init__(self, replay: Replay) -> None:
        self._replay = replay
        self._read_to = replay.first_tick
        self._records: list[Record] = []
        self.go_to(replay.first_tick)

    def go_to(self, tick: int) -> None:
        """Call it each frame. There is no wave until the track has been read that far."""
        if self._read_to < tick:
            first = self._read_to
            self._read_to = min(self._read_to + _STRIDE, self._replay.last_tick)
            with suppress(FileError):  # playing says so when it gets to the damage
                self._records += [one for one in self._replay.events(first, self._read_to) if one["kind"] in _KINDS]
        self.wave = 0
        self.is_cleared = False
        self.objectives: dict[str, Objective] = {}
        self.lives: int | None = None
        self.hud = NO_HUD
        with suppress(FileError):
            self.hud = self._replay.script_hud(tick)
            self.objectives = self._replay.objectives(tick)
            self.lives = self._replay.lives(tick)
        since = max((before for before, after in self._replay.gaps if after <= tick), default=0)
        for record in (one for one in self._records if one["tick"] < tick <= self._read_to):
            if record["tick"] < since:  # a jump has left that wave behind
                continue
            if record["kind"] == "wave_started" and record["text"]:
                self.wave = record["wave"]
                self.is_cleared = False
            elif record["wave"] == self.wave:
                self.is_cleared = True
