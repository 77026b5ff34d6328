"""Every sound in the game, made of tones and filtered noise. Nothing here needs a device."""

import io
import wave
from collections.abc import Callable

import numpy as np

from rts.engine.ecs.table import Array

RATE = 22050

_EDGE = 0.004  # seconds in which a sound starts and ends, so that it does not click


def _tone(first: float, last: float, seconds: float, decay: float = 4.0) -> Array:
    """A glide from one pitch to another, in hertz."""
    angle = np.geomspace(first, last, round(seconds * RATE)).cumsum() * (2 * np.pi / RATE)
    return _shaped(np.sin(angle) + 0.25 * np.sin(2 * angle), decay)


def _noise(low: float, high: float, seconds: float, decay: float = 5.0) -> Array:
    """Noise that lies mostly between two pitches."""
    count = round(seconds * RATE)
    pitch = np.fft.rfftfreq(count, 1 / RATE)
    spectrum = np.fft.rfft(np.random.default_rng(count).normal(size=count))
    return _shaped(np.fft.irfft(spectrum * pitch / np.hypot(pitch, low) / (1 + (pitch / high) ** 2), count), decay)


def _notes(*semitones: int, step: float = 0.09, ring: float = 0.35) -> Array:
    """One after another, counted from the A above middle C."""
    pitches = 440 * 2 ** (np.array(semitones) / 12)
    return _mix(*(np.pad(_tone(pitch, pitch, ring), (round(n * step * RATE), 0)) for n, pitch in enumerate(pitches)))


def _chitter(low: float, high: float, seconds: float, rate: float, decay: float = 3.0) -> Array:
    """Noise that is chopped into so many clicks a second."""
    noise = _noise(low, high, seconds, decay)
    return noise * (1 - np.arange(len(noise)) * rate / RATE % 1) ** 3


def _bubbles(*pitches: float, step: float = 0.05) -> Array:
    """Short rising blips, one after another."""
    blips = (_tone(pitch, 1.8 * pitch, 0.07, 3) for pitch in pitches)
    return _mix(*(np.pad(blip, (round(n * step * RATE), 0)) for n, blip in enumerate(blips)))


def _shaped(raw: Array, decay: float) -> Array:
    times = np.arange(len(raw)) / RATE
    edges = np.minimum(np.minimum(times, times[::-1]) / _EDGE, 1)
    return raw / np.abs(raw).max() * edges * np.exp(-decay * times / times[-1])


def _mix(*parts: Array) -> Array:
    length = max(map(len, parts))
    return np.sum([np.pad(part, (0, length - len(part))) for part in parts], axis=0)


SOUNDS: dict[str, tuple[float, Callable[[], Array]]] = {
    "slash": (0.16, lambda: _mix(_noise(2500, 6000, 0.11), 0.4 * _tone(1900, 1500, 0.08))),
    "tracer": (0.17, lambda: _mix(_noise(500, 3000, 0.09, 7), 0.6 * _tone(900, 180, 0.07))),
    "missile": (0.18, lambda: _mix(_noise(700, 1800, 0.3, 3), 0.3 * _tone(300, 700, 0.25))),
    "shell": (0.3, lambda: _mix(_noise(60, 700, 0.3), _tone(170, 50, 0.22))),
    "exploded": (0.34, lambda: _mix(_noise(40, 450, 0.6), 0.7 * _tone(100, 35, 0.4))),
    "death": (0.26, lambda: _mix(_noise(120, 1100, 0.35), 0.6 * _tone(240, 60, 0.25))),
    "collapse": (0.45, lambda: _mix(_noise(25, 260, 1.4, 4), 0.4 * _noise(400, 2000, 0.5), _tone(80, 28, 0.9))),
    "bite": (0.17, lambda: _mix(_chitter(900, 3500, 0.12, 32), 0.5 * _tone(260, 110, 0.06))),
    "spit": (0.15, lambda: _mix(_noise(2200, 5000, 0.13, 3), 0.7 * _tone(420, 1300, 0.06))),
    "retch": (0.26, lambda: _mix(_chitter(90, 600, 0.3, 38), 0.8 * _bubbles(130, 190, step=0.08))),
    "splash": (0.26, lambda: _mix(_noise(1500, 6000, 0.5, 3), 0.8 * _bubbles(210, 340, 260, 420))),
    "squelch": (0.24, lambda: _mix(_chitter(250, 1400, 0.22, 55), 0.6 * _tone(1500, 380, 0.16), 0.6 * _bubbles(150))),
    "wither": (0.42, lambda: _mix(_chitter(40, 400, 1.2, 17), _tone(150, 38, 1.1, 2.5), 0.5 * _bubbles(90, 140, 70))),
    "hatch": (0.14, lambda: _mix(_chitter(1500, 5000, 0.1, 45), np.pad(_bubbles(700, 950), (RATE // 12, 0)))),
    "boarded": (0.16, lambda: _mix(_tone(260, 520, 0.14, 2), np.pad(_noise(150, 900, 0.07), (RATE // 8, 0)))),
    "unloaded": (0.16, lambda: _mix(_noise(150, 900, 0.07), _noise(2500, 6000, 0.25, 3) / 3, _tone(520, 260, 0.18, 2))),
    "deflected": (0.1, lambda: _mix(_tone(2400, 1700, 0.14), 0.6 * _tone(3170, 2300, 0.1))),
    "switched_off": (0.14, lambda: _tone(880, 300, 0.2, 3)),
    "healed": (0.05, lambda: _tone(1100, 1500, 0.2)),
    "cast": (0.2, lambda: _mix(_tone(330, 990, 0.25, 3), 0.4 * _noise(1500, 5000, 0.3))),
    "hopped": (0.24, lambda: _mix(_noise(1800, 7000, 0.22, 3), 0.5 * _tone(2200, 120, 0.16))),
    "swept": (0.26, lambda: _noise(200, 1300, 0.5, 3)),
    "levelled": (0.22, lambda: _notes(3, 7, 10, 15, step=0.06, ring=0.4)),
    "morphed": (0.2, lambda: _mix(_tone(220, 660, 0.22, 2), 0.6 * _notes(7, 14, step=0.16, ring=0.25))),
    "sold": (0.18, lambda: _notes(22, 27, 22, 31, step=0.045, ring=0.14)),
    "leaked": (0.34, lambda: _mix(_tone(190, 60, 0.5, 3), 0.5 * _noise(60, 400, 0.25))),
    "click": (0.14, lambda: _tone(1300, 900, 0.035)),
    "order": (0.16, lambda: _notes(7, 12, step=0.04, ring=0.08)),
    "news": (0.2, lambda: _notes(3, 10)),
    "refusal": (0.22, lambda: _notes(-14, -17, ring=0.16)),
    "alert": (0.3, lambda: _notes(8, 2, 8, 2, step=0.13, ring=0.2)),
    "story": (0.2, lambda: _notes(-2, 5, step=0.14, ring=0.5)),
    "warning": (0.28, lambda: _notes(-12, -12, -7, step=0.2, ring=0.3)),
    "onslaught": (0.36, lambda: _mix(_tone(110, 104, 1.3, 2), 0.7 * _tone(165, 156, 1.3, 2), _noise(30, 200, 0.5))),
    "success": (0.26, lambda: _notes(-2, 2, 5, 10, step=0.08, ring=0.45)),
    "ping": (0.26, lambda: _mix(_tone(1760, 1760, 0.6, 6), 0.4 * np.pad(_tone(1760, 1760, 0.5, 6), (RATE // 6, 0)))),
    "gift": (0.22, lambda: _notes(14, 19, 22, 26, step=0.045, ring=0.2)),
    "ally": (0.22, lambda: _notes(1, -4, 1, step=0.17, ring=0.24)),
    "victory": (0.35, lambda: _notes(-9, -5, -2, 3, 7, 10, 15, step=0.12, ring=0.9)),
    "defeat": (0.35, lambda: _notes(0, -4, -7, -12, step=0.3, ring=1.1)),
}
"""Each one's peak, as a share of the loudest possible, and its recipe."""


def wav(name: str) -> bytes:
    """A sound as a WAV file."""
    peak, recipe = SOUNDS[name]
    samples = recipe()
    file = io.BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setparams((1, 2, RATE, 0, "NONE", ""))
        writer.writeframes((samples * (peak * 32767 / np.abs(samples).max())).astype(np.int16).tobytes())
    return file.getvalue()
