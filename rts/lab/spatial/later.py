"""Keeping the shaping of an answer off the clock."""

from collections.abc import Callable
from typing import NamedTuple


class Later(NamedTuple):
    """An index's method may return this in place of its answer. `finish` gives the answer, and is not timed."""

    finish: Callable[[], object]
