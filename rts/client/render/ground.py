"""The arrays from which ground is painted and lit. Each has a value a tile, but for the noise."""

import math
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rts.content.tile_map import MAX_HEIGHT, OPAQUE_LETTERS, find_cliffs

FULL_LIGHT = 240

_EXPLORED, _VISIBLE = 7, 8  # their sum, times the 16 that `soften` gives, is full light
_NOISE_SIZE = 256
_RAMP_SPAN = 9  # tiles
_SLOPE_BLUR = 2.5  # tiles


class Covers(NamedTuple):
    """1 where a tile has it. The rest are grass."""

    rock: NDArray[np.uint8]
    water: NDArray[np.uint8]
    trees: NDArray[np.uint8]
    dirt: NDArray[np.uint8]
    marsh: NDArray[np.uint8]
    brush: NDArray[np.uint8]


def covers(tiles: NDArray[np.uint8]) -> Covers:
    return Covers._make(_any_of(tiles, letters).view(np.uint8) for letters in (b"@O", b"W", b"T", b"G", b"S", b"B"))


def inland(cover: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """A cover blurred, so that it is 255 only well inside."""
    return soften(soften(cover) - cover)


def obstacles(tiles: NDArray[np.uint8], heights: NDArray[np.uint8] | None) -> NDArray[np.bool_]:
    return _any_of(tiles, OPAQUE_LETTERS.encode()) | (heights is not None and find_cliffs(heights))


def with_faces(lit: NDArray[np.bool_], is_obstacle: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Some tiles, and the obstacles beside them. Line of sight stops just short of those."""
    around = np.pad(lit, 1)
    return lit | is_obstacle & (around[:-2, 1:-1] | around[2:, 1:-1] | around[1:-1, :-2] | around[1:-1, 2:])


def light(visible: NDArray[np.bool_], explored: NDArray[np.bool_]) -> NDArray[np.uint8]:
    """How much light the fog lets through, from 0 to `FULL_LIGHT`."""
    return soften((explored | visible) * np.uint8(_EXPLORED) + visible * np.uint8(_VISIBLE))


def soften(values: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Blur with weights 1, 2, 1 each way. The result is 16 times as large."""
    padded = np.pad(values, 1, mode="edge")
    down = padded[1:] + padded[:-1]
    down = down[1:] + down[:-1]
    across = down[:, 1:] + down[:, :-1]
    return across[:, 1:] + across[:, :-1]


def relief(heights: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """For each tile: its height above the map's lowest, whether it is a cliff, whether it is a ramp, and its slope.

    A tile is drawn as a ramp when there is both lower and higher ground near it. The slope is the height blurred,
    as a share of the greatest, and a ramp's steps follow its contours.
    """
    if not heights.any():
        return np.zeros((1, 1, 4), np.uint8)
    from scipy import ndimage

    raised = (heights - heights.min()) * np.uint8(255 // MAX_HEIGHT)
    is_cliff = find_cliffs(heights)
    lowest, highest = ndimage.minimum_filter(heights, _RAMP_SPAN), ndimage.maximum_filter(heights, _RAMP_SPAN)
    is_ramp = (lowest < heights) & (heights < highest) & ~is_cliff
    slope = (
        ndimage.gaussian_filter(raised * np.float32(255 / max(raised.max(), 1)), _SLOPE_BLUR).round().astype(np.uint8)
    )
    channels = raised, is_cliff * np.uint8(255), is_ramp * np.uint8(255), slope
    return np.stack(channels, axis=-1)


@cache
def noise() -> NDArray[np.uint8]:
    """Four channels of noise that tile: two of clouds, then two of finer blobs."""
    frequency = np.hypot(np.fft.fftfreq(_NOISE_SIZE)[:, None], np.fft.rfftfreq(_NOISE_SIZE)) * _NOISE_SIZE
    clouds = np.exp(-frequency / 50) / (frequency + 4) ** 1.3
    blobs = np.exp(-((frequency / 36) ** 2))
    spectrum = np.stack((clouds, clouds, blobs, blobs)).astype(np.float32)
    spectrum[:, 0, 0] = 0
    angles = np.random.default_rng(1).random(spectrum.shape, np.float32) * np.float32(math.tau)
    noise = np.fft.irfft2(spectrum * (np.cos(angles) + 1j * np.sin(angles)))
    noise *= 42 / noise.std(axis=(1, 2), keepdims=True)
    return np.clip(noise + 128, 0, 255).astype(np.uint8).transpose(1, 2, 0)


def _any_of(tiles: NDArray[np.uint8], letters: bytes) -> NDArray[np.bool_]:
    return np.logical_or.reduce([tiles == letter for letter in letters])
