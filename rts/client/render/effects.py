"""Effects that play out by themselves once added.

They age by the caller's clock, in game seconds, so they pause with the game, and one may start in the future.
Points are (n, 2) arrays or single points, and every other argument is one value or one for each point.
Nothing here knows about fog: add only what the player can see.
"""

import numpy as np
from numpy.typing import ArrayLike

from rts.client.art import NEUTRAL
from rts.client.art.atlas import IS_ORGANIC
from rts.client.render.rows import ALPHA, EXTRA, PHASE, SIZE, TINT, WIDTH, A, Effect, Rows, Spell, View, rows, tint_of
from rts.client.render.sprite_rows import is_field, sprite_rows

MAX_FLASHES, MAX_REMAINS = 8192, 1024  # past these, the oldest give way
REMAINS_SECONDS = 10.0

_GUNFIRE = (1.0, 0.72, 0.25, 1)
ACID_TINT = (0.6, 0.95, 0.15, 1)
_BLADE = (0.75, 0.88, 1.0, 1)
_HEALING = (0.2, 1.0, 0.5, 1)
_ASH = (0.4, 0.33, 0.28, 1)
_CHARRED = -0.62
_GOLDEN = 0.6180339887  # its multiples spread evenly, which serves for variety without randomness


class Ring:
    """A fixed number of timed rows. New ones overwrite the oldest."""

    def __init__(self, capacity: int) -> None:
        self._rows = np.zeros((capacity, WIDTH), np.float32)
        self._start = np.zeros(capacity)
        self._end = np.zeros(capacity)
        self._added = 0
        self._last_end = 0.0

    def add(self, batch: Rows, start: ArrayLike, seconds: ArrayLike) -> None:
        capacity = len(self._rows)
        serials = self._added + np.arange(len(batch))[-capacity:]
        slots = serials % capacity
        self._rows[slots] = batch[-capacity:]
        self._rows[slots, EXTRA] = serials * _GOLDEN % 1
        self._start[slots] = np.broadcast_to(start, len(batch))[-capacity:]
        self._end[slots] = self._start[slots] + np.broadcast_to(seconds, len(batch))[-capacity:]
        self._added += len(batch)
        self._last_end = self._end.max()

    def playing(self, now: float) -> Rows:
        """The rows alive at `now`, each with its age from 0 to 1 as its phase, and a seed as its extra."""
        if now >= self._last_end:
            return self._rows[:0]
        alive = np.flatnonzero((self._start <= now) & (now < self._end))
        batch = self._rows.take(alive, axis=0)
        start = self._start[alive]
        batch[:, PHASE] = (now - start) / (self._end[alive] - start)
        return batch

    def clear(self) -> None:
        self._end[:] = self._start


class Effects:
    """Everything that flashes, burns or smoulders."""

    def __init__(self) -> None:
        self._air = Ring(MAX_FLASHES)
        self._scorches = Ring(MAX_REMAINS)
        self._wrecks = Ring(MAX_REMAINS)
        self._spells = Ring(MAX_REMAINS)

    def tracers(self, a: ArrayLike, b: ArrayLike, start: ArrayLike, width: ArrayLike = 0.07) -> None:
        """Shots from muzzles at `a`, which flash, to `b`, which spark. A cannon's `width` is about 0.13."""
        self._air.add(rows(a, b, size=width, kind=Effect.TRACER, tint=_GUNFIRE), start, 0.16)
        self.flashes(a, start, np.multiply(width, 5))
        self.flashes(b, np.add(start, 0.1), np.multiply(width, 3.5))

    def flashes(self, at: ArrayLike, start: ArrayLike, radius: ArrayLike = 0.5) -> None:
        """Muzzle flashes alone, for guns that launch projectiles."""
        self._air.add(rows(at, size=radius, kind=Effect.FLASH, tint=_GUNFIRE), start, 0.11)

    def spits(self, a: ArrayLike, b: ArrayLike, start: ArrayLike) -> None:
        """Streaks of acid from `a`, which splash at `b`."""
        self._air.add(rows(a, b, size=0.09, kind=Effect.TRACER, tint=ACID_TINT), start, 0.2)
        self.splashes(b, 0.3, np.add(start, 0.1))

    def splashes(self, at: ArrayLike, radius: ArrayLike, start: ArrayLike) -> None:
        """Bursts of acid, which dry up."""
        splash = rows(at, size=np.multiply(radius, 1.25), kind=Effect.SPLASH, tint=ACID_TINT)
        self._air.add(splash, start, 0.3 + 0.4 * splash[:, SIZE])

    def slashes(self, a: ArrayLike, b: ArrayLike, start: ArrayLike) -> None:
        """Blades swung by bodies at `a` towards `b`."""
        batch = rows(a, b, size=0.95, kind=Effect.SLASH, tint=_BLADE)
        self._air.add(batch, start, 0.22)

    def heals(self, a: ArrayLike, b: ArrayLike, start: ArrayLike, seconds: ArrayLike = 0.4) -> None:
        """Healing beams from `a` to `b`."""
        self._air.add(rows(a, b, size=0.16, kind=Effect.BEAM, tint=_HEALING), start, seconds)
        self._air.add(rows(b, size=0.36, kind=Effect.FLASH, tint=_HEALING), start, seconds)

    def explosions(self, at: ArrayLike, radius: ArrayLike, start: ArrayLike) -> None:
        """Fireballs that turn to smoke and leave scorches."""
        blast = rows(at, size=np.multiply(radius, 1.25), kind=Effect.BLAST, tint=_GUNFIRE)
        self._air.add(blast, start, 0.5 + 0.2 * blast[:, SIZE])
        self._scorches.add(rows(at, size=radius), start, REMAINS_SECONDS)

    def deaths(
        self,
        at: ArrayLike,
        facing: ArrayLike,
        radius: ArrayLike,
        shape: ArrayLike,
        start: ArrayLike,
    ) -> None:
        """Bursts that leave charred wrecks, which fade. A creature splashes, and a spent field just goes."""
        wrecks = sprite_rows(at, facing, radius, shape, NEUTRAL)
        burns = np.broadcast_to(~is_field(shape), len(wrecks))
        is_organic = np.broadcast_to(IS_ORGANIC[np.asarray(shape, np.intp)], len(wrecks))
        radius, start = (np.broadcast_to(each, len(wrecks)) for each in (radius, start))
        for burst, which in (self.explosions, burns & ~is_organic), (self.splashes, is_organic):
            burst(wrecks[which, A], radius[which] * 1.3 + 0.3, start[which])
        wrecks[:, TINT] = _ASH
        self._wrecks.add(wrecks[burns], start[burns], REMAINS_SECONDS)

    def spells(
        self,
        kind: Spell,
        a: ArrayLike,
        b: ArrayLike,
        size: ArrayLike,
        colour: ArrayLike,
        start: float,
        seconds: ArrayLike,
    ) -> None:
        """An ability's look, from `a` to `b`. `size` is a radius or half a width, and `colour` is RGB from 0 to 255."""
        if len(batch := rows(a, b, size=size, kind=kind, tint=tint_of(colour, 1))):
            self._spells.add(batch, start, seconds)

    def clear(self) -> None:
        """Forget everything, as after loading or rewinding a match."""
        for ring in self._air, self._scorches, self._wrecks, self._spells:
            ring.clear()

    def playing(self, view: View, now: float) -> tuple[Rows, Rows, Rows, Rows]:
        """What is in view: scorch rows, sprite rows for wrecks, effect rows and spell rows."""
        scorches, wrecks, air = (ring.playing(now) for ring in (self._scorches, self._wrecks, self._air))
        wrecks[:, ALPHA] = np.minimum(2.5 * (1 - wrecks[:, PHASE]), 0.8)
        wrecks[:, PHASE] = 1
        wrecks[:, EXTRA] = _CHARRED
        air[:, SIZE] = np.maximum(air[:, SIZE], 1.2 * view.pixel)
        spells = self._spells.playing(now)
        return _in_view(scorches, view), _in_view(wrecks, view, 0), _in_view(air, view), _in_view(spells, view)


def _in_view(batch: Rows, view: View, length: ArrayLike | None = None) -> Rows:
    """By default, each reaches from `a` to `b`."""
    if not len(batch):
        return batch
    length = np.abs(batch[:, 2] - batch[:, 0]) + np.abs(batch[:, 3] - batch[:, 1]) if length is None else length
    return batch.compress(view.shows(batch[:, A], np.add(batch[:, SIZE], length)), axis=0)
