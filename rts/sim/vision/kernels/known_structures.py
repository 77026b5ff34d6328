"""Listing what a team knows of things that do not move."""

from typing import Annotated, Any

import numba
import numpy as np
from numpy.typing import NDArray

from rts.engine.jit.arrays import Floats, Floats2, Ints
from rts.engine.jit.columns import Columns
from rts.engine.jit.compiler import inline, unchecked_kernel
from rts.sim.core.kernels.units import UnitColumns

FIXTURE = np.dtype(
    [
        *((name, np.int64) for name in ("handle", "kind", "owner")),
        ("position", float, 2),
        *((name, float) for name in ("radius", "health_current", "resource_left")),
        ("in_sight", bool),
    ],
    align=True,
)
Fixtures = Annotated[NDArray[np.void], numba.from_dtype(FIXTURE)[::1]]


class Memories(Columns):
    """The table of `rts.sim.vision.fog`."""

    team: Ints
    unit: Ints
    kind: Ints
    owner: Ints
    position: Floats2
    radius: Floats
    health_current: Floats
    resource_left: Floats


@unchecked_kernel
def list_known(u: UnitColumns, spawn_order: Ints, m: Memories, recalled: Ints, team: int, known: Fixtures) -> int:
    """Write those that the team sees, and then those that it remembers. Return their number."""
    count = 0
    for i in spawn_order:
        if u.navigation_speed[i] == 0 and u.seen_by[i] >> team & 1:
            _write(known[count], u, i, u.handle[i], True)
            count += 1
    for i in recalled:
        if m.team[i] == team:
            _write(known[count], m, i, m.unit[i], False)
            count += 1
    return count


@inline
def _write(fixture: Any, table: Any, i: int, handle: int, in_sight: bool) -> None:
    fixture["handle"] = handle
    fixture["kind"] = table.kind[i]
    fixture["owner"] = table.owner[i]
    fixture["position"][0] = table.position[i, 0]
    fixture["position"][1] = table.position[i, 1]
    fixture["radius"] = table.radius[i]
    fixture["health_current"] = table.health_current[i]
    fixture["resource_left"] = table.resource_left[i]
    fixture["in_sight"] = in_sight
