"""Randomness as a pure function of a seed, a stream and a key.

Nothing here has state, so one draw never shifts another: an enemy acting under the fog cannot change what a
player's own units roll.
"""

import zlib

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rts.engine.jit.arrays import Words
from rts.engine.jit.compiler import shared, unchecked_kernel

_WORD = 2**64 - 1


def uniform(seed: int, stream: str, *keys: ArrayLike) -> NDArray[np.float64]:
    """Draws in [0, 1), one for each element of the whole-number keys, broadcast together."""
    states = np.array([_mix(_mix(seed & _WORD) + zlib.crc32(stream.encode()))], np.uint64)
    for key in keys:
        words = key & _WORD if isinstance(key, int) else np.asarray(key).astype(np.uint64)
        states = np.add(states, words, order="C")
        _mix_each(states.ravel())
    return (states >> 11) / 2.0**53


@shared
def _mix(bits: int) -> int:
    """The SplitMix64 finaliser."""
    bits = (bits + 0x9E3779B97F4A7C15) & _WORD
    bits = ((bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9) & _WORD
    bits = ((bits ^ (bits >> 27)) * 0x94D049BB133111EB) & _WORD
    return bits ^ (bits >> 31)


@unchecked_kernel
def _mix_each(states: Words) -> None:
    for n in range(len(states)):
        states[n] = _mix(states[n])
