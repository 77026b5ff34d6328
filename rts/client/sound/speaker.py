"""Plays sounds. With no audio device, or one that fails, the game is silent and goes on."""

from __future__ import annotations

import io
import math
import time
from collections.abc import Iterable
from typing import TYPE_CHECKING

from rts.client.sound.cues import Sound
from rts.client.sound.synth import wav

if TYPE_CHECKING:
    from pyglet.media import Player, StaticSource

_VOICES = 12
_SHORTEST_GAP = 0.08  # seconds from a sound to the next of its name


class Speaker:
    """It opens the device for the first sound, and never while the volume is 0."""

    def __init__(self) -> None:
        self.voices: list[tuple[float, Player]] = []
        """When each ends, and its pyglet player."""
        self._sources: dict[str, StaticSource] = {}
        self._started: dict[str, float] = {}
        self._is_broken = False

    def play(self, sounds: Iterable[Sound], volume: float) -> None:
        """`volume` is from 0 to 1. When every voice is taken, later sounds are dropped."""
        now = time.monotonic()
        try:
            self._release(now)
            for name, loudness in sounds if volume and not self._is_broken else ():
                if len(self.voices) < _VOICES and now - self._started.get(name, -math.inf) >= _SHORTEST_GAP:
                    self._start(name, loudness * volume**2, now)  # the ear hears a square as even steps
        except Exception:  # each of pyglet's drivers has errors of its own
            self._is_broken = True
            self.voices = []

    def close(self) -> None:
        self._release(math.inf)

    def _start(self, name: str, gain: float, now: float) -> None:
        from pyglet import media
        from pyglet.media.codecs.wave import WaveSource

        if name not in self._sources:
            self._sources[name] = media.StaticSource(WaveSource(name, io.BytesIO(wav(name))))
        player = media.Player()
        player.volume = gain
        player.queue(self._sources[name])
        player.play()
        self.voices.append((now + self._sources[name].duration + _SHORTEST_GAP, player))
        self._started[name] = now

    def _release(self, now: float) -> None:
        for end, player in self.voices:
            if end <= now:
                player.delete()
        self.voices = [voice for voice in self.voices if voice[0] > now]
