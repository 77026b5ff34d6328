"""A replay being watched: which tick is shown, and with which player's fog."""

from rts.client.battlefield.visible_units import FogArrays
from rts.client.game_clock import SPEEDS
from rts.client.match_presenter import MatchPresenter
from rts.content.outputs import FileError
from rts.match.replay.recorder import FRAME_EVERY
from rts.match.replay.replay import Replay


class Playback(MatchPresenter):
    """`seek` only notes the tick, and `refresh` shows it, so a drag along the timeline costs one seek a frame."""

    def __init__(self, replay: Replay, viewport: tuple[int, int], inset: int) -> None:
        self.replay = replay
        self.tick = replay.first_tick
        self._gaps = replay.gaps
        super().__init__(replay.match_info_at(self.tick), replay.frame(self.tick), replay.seed, viewport, inset)
        self.game_clock.speeds = (*SPEEDS, 16.0, 32.0)
        self.is_held = False
        """The timeline is being dragged."""
        self.offer: int | None = None
        """A stored tick to take over at, in place of one that could not be re-created."""
        self._is_cut = self._is_gliding = False
        self._set_opening_view()

    @property
    def is_at_end(self) -> bool:
        return self.tick >= self.replay.last_tick

    @property
    def blend(self) -> float:
        """Bodies are interpolated only between neighbouring ticks."""
        return self.game_clock.blend if self._is_gliding else max(self.game_clock.blend, 1.0)

    def look_through(self, seat: int | None) -> None:
        self.seat = seat
        self._is_cut = True

    def seek(self, tick: float) -> None:
        self.skip(round(tick) - self.tick)
        self._is_cut = True

    def skip(self, ticks: int) -> None:
        """Like `seek`, but going forward shows the shots and the deaths on the way."""
        self.tick = min(max(self.tick + ticks, self.replay.first_tick), self.replay.last_tick)
        self.game_clock.blend = 1.0
        self._cross_gaps(ticks)

    def update(self, seconds: float) -> None:
        if self.is_at_end:
            self.game_clock.coast(seconds)
        elif not (self.dialog or self.is_held):
            self.game_clock.run(seconds, self._step)
        self.refresh()
        super().update(seconds)

    def refresh(self) -> None:
        """A part of the track that is damaged pauses the replay before it."""
        try:
            self.show()
        except FileError as error:
            self.tick = self.field.frame.tick
            self.game_clock.paused = True
            self.notices.post(error.problems[0].message, "alert")

    def show(self) -> None:
        replay = self.replay
        field = self.field
        tick = self.tick
        before = field.frame.tick
        team = None if self.seat is None else replay.match_info.seats[self.seat].team
        if (match_info := replay.match_info_at(tick)).tiles is not field.match_info.tiles:
            field.set_scene(match_info)
        if self._is_cut or tick < before:
            field.cut(replay.frame(tick), team, self._fog_of(team))
            self._is_cut = self._is_gliding = False
        elif tick > before:
            has_looked = (tick - 1) // FRAME_EVERY != (before - 1) // FRAME_EVERY
            fog = self._fog_of(team) if has_looked or team is None else self._fog
            self._advance(replay.frame(tick), replay.events(before, tick), fog)
            self._is_gliding = tick == before + 1

    def _step(self) -> bool:
        self.tick += 1
        self._cross_gaps(+1)
        return not self.is_at_end

    def _cross_gaps(self, way: int) -> None:
        """Nothing was played in the time that a jump to a wave left out."""
        for before, after in self._gaps:
            if before < self.tick <= after:
                self.tick = before if way < 0 and self.tick < after else after
                self._is_cut = True

    def _fog_of(self, team: int | None) -> FogArrays:
        self._fog: FogArrays = None if team is None else self.replay.fog(self.tick, team)
        return self._fog
