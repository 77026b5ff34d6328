"""What each key does in a replay, and the list of them that the help shows."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from rts.client.control.keys import CommonKeys
from rts.client.hands import Hands
from rts.client.viewer.director import Director
from rts.client.viewer.playback import Playback
from rts.kernels.codes import TICK_RATE
from rts.match.storage.container import FileError

HELP = {
    "Time": (
        ("Click, drag", "Go anywhere on the timeline"),
        ("Space, F3", "Pause, play"),
        ("+  -", "Faster, slower"),
        ("J  L", "10 s back or on; shift for a minute"),
        (",  .", "A tick back or on; shift for a second"),
        ("P  N", "The previous fight, the next"),
        ("Home, End", "The start, the end"),
    ),
    "Players": (
        ("1-9", "That player's eyes and fog"),
        ("0", "No fog"),
        ("Tab", "The next player's eyes"),
        ("T", "Take over from here, as that player"),
        ("Click", "A unit's name and health"),
    ),
    "Look": (
        ("Arrows, edge", "Scroll; or drag the middle button"),
        ("Wheel", "Zoom"),
        ("F", "Follow the action"),
        ("Backspace", "Go to the player's base"),
        ("F11", "Full screen"),
    ),
    "Window": (("Esc", "The menu"), ("F1", "This help")),
}
_JUST_BEGUN = 2 * TICK_RATE  # so that pressing "previous" twice goes back two fights


class ReplayKeys(CommonKeys):
    def __init__(self, playback: Playback, hands: Hands, fights: list[int], take_over: Callable[[], object]) -> None:
        super().__init__(playback)
        self._playback, self._hands, self._fights = playback, hands, fights
        self.director: Director | None = None
        """There is one while the camera follows the action."""
        self._bindings |= {
            "SPACE": self._play,
            "F3": self._play,
            "J": partial(self._skip, -1),
            "L": partial(self._skip, +1),
            "COMMA": partial(self._step, -1),
            "PERIOD": partial(self._step, +1),
            "P": partial(self._fight, -1),
            "N": partial(self._fight, +1),
            "HOME": partial(playback.seek, playback.replay.first_tick),
            "END": partial(playback.seek, playback.replay.last_tick),
            "TAB": self._next_eyes,
            "F": lambda: setattr(self, "director", None if self.director else Director(playback)),
            "T": take_over,
        }

    def _unbound(self, key: str) -> None:
        if key.isdigit() and int(key) <= len(self._playback.replay.backdrop.seats):
            self._playback.look_through(int(key) - 1 if int(key) else None)

    def _play(self) -> None:
        """At the end, it starts again."""
        playback = self._playback
        playback.pace.paused = not (playback.pace.paused or playback.is_at_end)
        if playback.is_at_end:
            playback.seek(playback.replay.first_tick)

    def _skip(self, way: int) -> None:
        self._playback.seek(self._playback.tick + way * TICK_RATE * (60 if self._hands.shift else 10))

    def _step(self, way: int) -> None:
        self._playback.pace.paused = True
        self._playback.skip(way * (TICK_RATE if self._hands.shift else 1))

    def _fight(self, way: int) -> None:
        playback = self._playback
        since = playback.tick - (_JUST_BEGUN if way < 0 else 0)
        if ticks := [tick for tick in self._fights[::way] if way * (tick - since) > 0]:
            playback.seek(ticks[0])
            playback.refresh()
            with suppress(FileError):
                Director(playback).cut()
        else:
            playback.notices.post(f"There is no {'later' if way > 0 else 'earlier'} fight", "refusal")

    def _next_eyes(self) -> None:
        turns = [None, *range(len(self._playback.replay.backdrop.seats))]
        self._playback.look_through(turns[(turns.index(self._playback.seat) + 1) % len(turns)])
