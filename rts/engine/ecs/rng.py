"""Randomness as a pure function of a seed, a stream and a key.

Nothing here has state, so one draw never shifts another: an enemy acting under the fog cannot change what a
player's own units roll.
"""

import zlib
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

_WORD = 2**64 - 1


def uniform(seed: int, stream: str, *keys: ArrayLike) -> NDArray[np.float64]:
    """Draws in [0, 1), one for each element of the whole-number keys, broadcast together."""
    state = _mix(seed & _WORD)
    for key in (zlib.crc32(stream.encode()), *keys):
        state = _mix(state + (key & _WORD if isinstance(key, int) else np.atleast_1d(key).astype(np.uint64)))
    return np.atleast_1d((state >> 11) / 2.0**53)


def _mix(bits: Any) -> Any:
    """The SplitMix64 finaliser, for a Python integer or an array of unsigned ones."""
    bits = (bits + 0x9E3779B97F4A7C15) & _WORD
    bits = ((bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9) & _WORD
    bits = ((bits ^ (bits >> 27)) * 0x94D049BB133111EB) & _WORD
    return bits ^ (bits >> 31)
