"""The small-set helpers against numpy's own answers, on both sides of the size at which they hand over to it."""

import numpy as np
import pytest

from rts.engine import sets


@pytest.mark.parametrize("size", [0, 1, 30, 600])
def test_they_agree_with_numpy(size):
    values, others = np.random.default_rng(size).integers(-20, 200, (2, size))
    assert np.array_equal(sets.is_among(values, others), np.isin(values, others))
    assert sets.is_among(values, others[:0]).tolist() == [False] * size
    assert np.array_equal(sets.distinct(values), np.unique(values))
    assert sets.distinct(values).dtype == values.dtype

    lines = np.column_stack((values % 3, others % 2))
    groups = sets.alike(*lines.T)
    assert list(map(list, groups)) == np.unique(lines, axis=0).tolist()
    for line, places in groups.items():
        assert np.array_equal(places, np.flatnonzero((lines == line).all(axis=1)))
