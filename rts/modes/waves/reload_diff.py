"""Which table of `[[waves]]` is which, after an edit that may have changed, moved, added or removed some."""

import json
import zlib

from rts.modes.waves.config import Wave
from rts.modes.waves.parser import as_data

Marks = tuple[int, ...]


def marks_of(wave: Wave) -> Marks:
    """A checksum of the name, or 0 for none, and then one of each key."""
    texts = [wave.name, *(json.dumps(value, default=str) for value in as_data(wave).values())]
    return tuple(zlib.crc32(text.encode()) for text in texts)


def heirs(before: list[Marks], now: list[Marks]) -> dict[int, int]:
    """Each old table's new place. Unchanged ones pair first, then those of one name, then the most alike."""
    places: dict[Marks, list[int]] = {}
    for new, marks in reversed(list(enumerate(now))):
        places.setdefault(marks, []).append(new)
    found = {old: places[marks].pop() for old, marks in enumerate(before) if places.get(marks)}
    left = {new for alike in places.values() for new in alike}

    def likeness(old: int, new: int) -> tuple[bool, int, int]:
        is_namesake = before[old][0] == now[new][0] != 0
        return is_namesake, sum(a == b for a, b in zip(before[old], now[new], strict=False)), -abs(old - new)

    pairs = [(old, new) for old in range(len(before)) if old not in found for new in sorted(left)]
    for old, new in sorted(pairs, key=lambda pair: likeness(*pair), reverse=True):
        if old not in found and new in left:
            found[old] = new
            left.remove(new)
    return found
