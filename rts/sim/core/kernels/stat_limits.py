"""The limits that a stat keeps within, whatever changes it."""

import math
from typing import NamedTuple

import numpy as np

from rts.engine.jit.arrays import AnyFloats2, Bools, Floats, Floats2, Ints
from rts.engine.jit.compiler import unchecked_kernel

LEAST_SHARE = 0.01


class Limits(NamedTuple):
    """By stat."""

    least: Floats
    keeps_share: Bools  # it stays above the least by a share of what its base is above that
    is_above: Bools  # and a whole number never comes down to the least
    most: Floats
    base_may_exceed: Bools  # the most is only that of any number, so a larger base stands
    is_whole: Bools


@unchecked_kernel
def keep_within(limits: Limits, stats: Ints, bases: AnyFloats2, values: Floats2) -> None:
    """Both tables have a line for each of the stats. `bases` are the values after research alone."""
    for line in range(len(stats)):
        stat = stats[line]
        for unit in range(values.shape[1]):
            least = limits.least[stat]
            if limits.keeps_share[stat]:
                least += max(bases[line, unit] - least, 0.0) * LEAST_SHARE
            most = max(bases[line, unit], limits.most[stat]) if limits.base_may_exceed[stat] else limits.most[stat]
            value = min(max(values[line, unit], least), most)
            if limits.is_whole[stat]:
                value = np.rint(value)
                if limits.is_above[stat]:
                    value = max(value, math.floor(limits.least[stat]) + 1)
            values[line, unit] = value
