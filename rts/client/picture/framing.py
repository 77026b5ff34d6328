"""Which part of the map a picture shows, and how large it is."""

from collections.abc import Sequence
from numbers import Integral

import numpy as np

from rts.api.selection import Selection
from rts.client.render.rows import View
from rts.content.diagnostics import quote
from rts.engine.ecs.table import Array

_LEAST_SIDE, _MOST_SIDE = 16, 4096  # pixels
_MARGIN = 4.0  # tiles round a selection
_FARTHEST = 10_000  # tiles from the map's corner


def framed(map_size: Sequence[int], size: int | tuple[int, int], area: Sequence[float] | Selection | None) -> View:
    """`size` is the longer side in pixels, or a width and a height, to whose shape the area is widened."""
    low, high = _corners(map_size, area)
    span = high - low
    if isinstance(size, Integral):
        longer = _side(size, size)
        # Video encoders refuse an odd side.
        pixels = np.where(span == span.max(), longer, 2 * np.ceil(longer * span / span.max() / 2 - 1e-9))
    elif isinstance(size, tuple | list) and len(size) == 2:
        pixels = np.array([_side(side, size) for side in size])
    else:
        raise ValueError(f"size should be the longer side in pixels, or (width, height), not {quote(size)}")
    pixel = float((span / pixels).max())
    spare = (pixels * pixel - span) / 2
    (left, top), (right, bottom) = (low - spare).tolist(), (high + spare).tolist()
    return View(left, top, right, bottom, pixel)


def size_of(view: View) -> tuple[int, int]:
    """Its width and height in pixels."""
    return round((view.right - view.left) / view.pixel), round((view.bottom - view.top) / view.pixel)


def _side(side: object, size: object) -> int:
    if not isinstance(side, Integral) or not _LEAST_SIDE <= int(side) <= _MOST_SIDE:
        raise ValueError(f"size should be from {_LEAST_SIDE} to {_MOST_SIDE} whole pixels a side, not {quote(size)}")
    return int(side)


def _corners(map_size: Sequence[int], area: Sequence[float] | Selection | None) -> tuple[Array, Array]:
    if isinstance(area, Selection) and area:
        reach = area.radius[:, None] + _MARGIN
        low, high = (area.position - reach).min(axis=0), (area.position + reach).max(axis=0)
        return np.maximum(low, 0), np.minimum(high, map_size)
    if area is None or isinstance(area, Selection):
        return np.zeros(2), np.array(map_size, float)
    try:
        low, high = np.array(area, float).reshape(2, 2)
        is_sound = (high - low >= 1).all() and np.abs([low, high]).max() <= _FARTHEST
    except (TypeError, ValueError):
        is_sound = False
    if not is_sound:
        raise ValueError(
            f"area should be a selection, or (left, top, right, bottom) of a tile or more each way, not {quote(area)}"
        )
    return low, high
