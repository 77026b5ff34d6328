"""Randomness as a pure function of a seed, a stream and a key.

Nothing here has state, so one draw never shifts another: an enemy acting under the fog cannot change what a
player's own units roll.
"""

import zlib

import numpy as np
from numpy.typing import ArrayLike, NDArray

# The constants of the SplitMix64 finaliser.
_GOLDEN, _MIX_1, _MIX_2 = np.array([0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB], np.uint64)


def uniform(seed: int, stream: str, *keys: ArrayLike) -> NDArray[np.float64]:
    """Draws in [0, 1), one for each element of the whole-number keys, broadcast together."""
    state = np.array([seed % 2**64], np.uint64)
    for key in (zlib.crc32(stream.encode()), *keys):
        state = _mix(_mix(state) + np.asarray(key).astype(np.uint64))
    return (state >> np.uint64(11)) / 2.0**53


def _mix(bits: NDArray[np.uint64]) -> NDArray[np.uint64]:
    bits = bits + _GOLDEN
    bits = (bits ^ (bits >> np.uint64(30))) * _MIX_1
    bits = (bits ^ (bits >> np.uint64(27))) * _MIX_2
    return bits ^ (bits >> np.uint64(31))
