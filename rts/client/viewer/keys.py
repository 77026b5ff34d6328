"""What each key does in a replay, and the list of them that the help shows."""

from collections.abc import Callable
from functools import partial

from rts.client.control.keys import LOOKING, CommonKeys
from rts.client.input_state import InputState
from rts.client.keymap import IN_REPLAY
from rts.client.viewer.auto_camera import AutoCamera
from rts.client.viewer.playback import Playback
from rts.engine.constants import TICK_RATE

HELP = {
    "Time": (
        ("Click, drag", "Go anywhere on the timeline"),
        ("{play}, {pause}", "Pause, play"),
        ("{faster}  {slower}", "Faster, slower"),
        ("{skip_back}  {skip_on}", "10 s back or on; shift for a minute"),
        ("{step_back}  {step_on}", "A tick back or on; shift for a second"),
        ("{previous_fight}  {next_fight}", "The previous fight, the next"),
        ("{start}, {end}", "The start, the end"),
    ),
    "Players": (
        ("1-9", "That player's eyes and fog"),
        ("0", "No fog"),
        ("{next_seat}", "The next player's eyes"),
        ("{take_over}", "Take over from here, as that player"),
        ("Click", "A unit's name and health"),
        ("{inspector}", "Why did it do that? In a live copy"),
    ),
    "Look": (*LOOKING, ("{follow}", "Follow the action")),
    "Window": (("Esc", "The menu"), ("{help}", "This help")),
}
_JUST_BEGUN = 2 * TICK_RATE  # so that pressing "previous" twice goes back two fights


class ReplayKeys(CommonKeys):
    among = IN_REPLAY

    def __init__(
        self, playback: Playback, input_state: InputState, fights: list[int], take_over: Callable[[], object]
    ) -> None:
        super().__init__(playback, input_state)
        self._playback = playback
        self._fights = fights
        self.bindings |= {
            "play": self._play,
            "pause": self._play,
            "skip_back": partial(self._skip, -1),
            "skip_on": partial(self._skip, +1),
            "step_back": partial(self._step, -1),
            "step_on": partial(self._step, +1),
            "previous_fight": partial(self._fight, -1),
            "next_fight": partial(self._fight, +1),
            "start": partial(playback.seek, playback.replay.first_tick),
            "end": partial(playback.seek, playback.replay.last_tick),
            "next_seat": self._next_eyes,
            "follow": lambda: playback.lead(None if playback.guide else AutoCamera(playback).update),
            "take_over": take_over,
        }

    def _unbound(self, key: str) -> None:
        if key.isdigit() and int(key) <= len(self._playback.replay.match_info.seats):
            self._playback.look_through(int(key) - 1 if int(key) else None)

    def _play(self) -> None:
        """At the end, it starts again."""
        playback = self._playback
        playback.game_clock.paused = not (playback.game_clock.paused or playback.is_at_end)
        if playback.is_at_end:
            playback.seek(playback.replay.first_tick)

    def _skip(self, way: int) -> None:
        self._playback.seek(self._playback.tick + way * TICK_RATE * (60 if self.input_state.shift else 10))

    def _step(self, way: int) -> None:
        self._playback.game_clock.paused = True
        self._playback.skip(way * (TICK_RATE if self.input_state.shift else 1))

    def _fight(self, way: int) -> None:
        playback = self._playback
        since = playback.tick - (_JUST_BEGUN if way < 0 else 0)
        if ticks := [tick for tick in self._fights[::way] if way * (tick - since) > 0]:
            playback.seek(ticks[0])
            playback.refresh()
            AutoCamera(playback).cut()
        else:
            playback.notices.post(f"There is no {'later' if way > 0 else 'earlier'} fight", "refusal")

    def _next_eyes(self) -> None:
        turns = [None, *range(len(self._playback.replay.match_info.seats))]
        self._playback.look_through(turns[(turns.index(self._playback.seat) + 1) % len(turns)])
