"""Scripts' counters, as the columns of an experiment's table."""

import math
from collections.abc import Iterable, Mapping

PREFIX = "counter."
"""It goes before a counter's name in a table for programs, so that no counter can replace another column."""


def means(matches: Iterable[Mapping[str, float | str]]) -> dict[str, float]:
    """Each counter's mean over the matches in which it is a number."""
    values: dict[str, list[float]] = {}
    for counters in matches:
        for name, value in counters.items():
            if not isinstance(value, str):
                values.setdefault(name, []).append(value)
    return {name: math.fsum(value / len(found) for value in found) for name, found in values.items()}


def names_in(rows: Iterable[Mapping[str, float]]) -> list[str]:
    """Every counter that some row has, in the order in which they first appear."""
    return list(dict.fromkeys(name for row in rows for name in row))


def columns(row: Mapping[str, float], names: Iterable[str]) -> dict[str, float | None]:
    return {PREFIX + name: row.get(name) for name in names}
