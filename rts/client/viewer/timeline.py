"""The timeline: the whole match from left to right, with each player's losses piled up where they happened."""

from contextlib import suppress

import numpy as np

from rts.client.hud import theme, widgets
from rts.client.hud.painter import Painter
from rts.client.hud.theme import Rect
from rts.client.viewer.playback import Playback
from rts.content.outputs import FileError
from rts.content.to_json import clock
from rts.engine.constants import TICK_RATE

_BAR = 5  # pixels from one pile to the next
_LABEL_ROOM = 70
_LABEL_STEPS = (5, 10, 30, 60, 120, 300, 600, 1800)
_GAP = 0.03  # of the time that was played; the room that a jump to a wave takes
_LULL = 15 * TICK_RATE
_RUN_UP = 3 * TICK_RATE


class Timeline:
    """`fights` has a tick shortly before each run of losses."""

    def __init__(self, playback: Playback) -> None:
        self._playback = playback
        replay = playback.replay
        self._first, self._last = replay.first_tick, max(replay.last_tick, replay.first_tick + 1)
        self._knots = np.array([self._first, *np.ravel(replay.gaps), self._last])
        lengths = np.diff(self._knots).astype(float)  # played and skipped, by turns
        lengths[1::2] = _GAP * max(lengths[::2].sum(), 1)
        self._length = lengths.sum()
        self._shares = np.append(0, lengths.cumsum()) / lengths.sum()
        self._ticks = np.zeros(0, int)
        self._losses = np.zeros((0, len(replay.match_info.seats)))
        with suppress(FileError):  # playing says so when it gets to the damage
            totals = replay.totals()
            losses = np.diff(totals["losses"], axis=0).clip(min=0)
            self._ticks = totals["tick"][1:][losses.any(axis=1)]
            self._losses = losses[losses.any(axis=1)]
        starts = self._ticks[np.diff(self._ticks, prepend=-2 * _LULL) > _LULL]
        self.fights: list[int] = (starts - _RUN_UP).clip(min=self._first).tolist()
        self._seams = replay.segment_ticks[1:]
        self._gaps = replay.gaps
        self.place(Rect(0, 0, 1, 1))

    def place(self, rect: Rect) -> None:
        self.rect = rect
        self._piles = []
        count = max(int(rect.width // _BAR), 1)
        lost = np.zeros((count, self._losses.shape[1]))
        piles = (np.interp(self._ticks, self._knots, self._shares) * count).astype(int)
        np.add.at(lost, piles.clip(max=count - 1), self._losses)
        # By the square root, so that one death shows beside a massacre.
        totals = lost.sum(axis=1, keepdims=True)
        heights = lost / np.sqrt(np.maximum(totals, 1) * max(totals.max(), 4)) * (rect.height - 18)
        tops = np.ceil(heights.cumsum(axis=1))
        for pile, seat in np.argwhere(lost)[::-1].tolist():  # the tallest first, and the others over it
            bar = Rect(rect.left + pile * rect.width / count, rect.bottom + 1, _BAR - 1, float(tops[pile, seat]))
            self._piles.append((bar, self._playback.field.visuals.rgb(seat)))

    def tick_at(self, x: float) -> int:
        tick = round(float(np.interp((x - self.rect.left) / self.rect.width, self._shares, self._knots)))
        return next((after for before, after in self._gaps if before < tick < after), tick)

    def x_of(self, tick: int) -> float:
        return self.rect.left + float(np.interp(tick, self._knots, self._shares)) * self.rect.width

    def draw(self, paint: Painter) -> None:
        rect = self.rect
        now = self.x_of(self._playback.tick)
        widgets.well(paint, rect)
        paint.fill(rect._replace(width=round(now - rect.left)), (*theme.CYAN, 38))
        least = self._length / TICK_RATE * _LABEL_ROOM / max(rect.width, 1)
        step = TICK_RATE * next((step for step in _LABEL_STEPS if step >= least), 3600 * int(least // 3600 + 1))
        spans = self._knots.astype(int).reshape(-1, 2).tolist()
        for tick in (tick for first, last in spans for tick in range(-(-first // step) * step, last, step)):
            paint.fill(Rect(x := self.x_of(tick), rect.bottom + 1, 1, rect.height - 2), theme.RAISED)
            if x < rect.right - 40:
                paint.text(clock(tick / TICK_RATE), x + 4, rect.top - 9, theme.FAINT, 11)
        for left, right in (map(self.x_of, gap) for gap in self._gaps):
            paint.fill(rect.inset(1)._replace(left=left, width=right - left), theme.EDGE)
        for x in {round(self.x_of(tick)) for tick in self._seams}:  # the scene was edited, or jumped to a wave
            paint.fill(Rect(x, rect.bottom + 1, 1, rect.height - 2), (*theme.CYAN, 150))
            paint.fill(Rect(x - 2, rect.top - 5, 5, 4), theme.CYAN)
        for bar, ink in self._piles:
            paint.fill(bar, ink)
        paint.fill(Rect(now - 1, rect.bottom - 3, 2, rect.height + 6), theme.GOLD)
        paint.fill(Rect(now - 4, rect.top - 1, 8, 5), theme.GOLD)
        paint.spot(rect, "timeline")
        if paint.pointer and rect.contains(paint.pointer):
            x = paint.pointer[0]
            paint.fill(Rect(x, rect.bottom, 1, rect.height), theme.TEXT)
            widgets.label(paint, clock(self.tick_at(x) / TICK_RATE), x, rect.top + 22, theme.TEXT, 13)
