"""Response curves, which turn a measurement into a weight. Each takes a number or an array."""

from typing import Any

import numpy as np


def ramp(x: Any, a: Any, b: Any) -> Any:
    """0 at `a` and 1 at `b`, clamped, in either direction. Where they are equal it steps up at `a`."""
    span = b - a
    if isinstance(span, np.ndarray) or isinstance(x, np.ndarray | list | tuple):
        x = np.asarray(x)
        if span.all() if isinstance(span, np.ndarray) else span:
            return np.minimum(np.maximum((x - a) / span, 0.0), 1.0)
        return np.where(span == 0, x >= a, ramp(x, a, b + (span == 0)))
    return float(x >= a) if span == 0 else float(min(max((x - a) / span, 0.0), 1.0))
