"""Queries over 2D points and circles, which may move: one interface, and three indexes that give the same answers.

`GridIndex` is imported on first use, because importing it loads its compiled kernels.
"""

from importlib import import_module
from typing import TYPE_CHECKING, cast

from rts.spatial.brute import BruteIndex
from rts.spatial.index import SpatialIndex
from rts.spatial.kdtree import KDTreeIndex

if TYPE_CHECKING:
    from rts.spatial.grid import GridIndex

__all__ = ["INDEX_NAMES", "BruteIndex", "GridIndex", "KDTreeIndex", "SpatialIndex", "index_named"]

INDEX_NAMES = ("kdtree", "grid", "brute")


def index_named(name: str) -> type[SpatialIndex]:
    """The index class that a scene's `index` key names, with any kernels that a match needs loaded."""
    if name not in INDEX_NAMES:
        raise ValueError(f"there is no index named {name!r}: choose from {', '.join(INDEX_NAMES)}")
    if name == "grid":
        return cast(type[SpatialIndex], import_module("rts.spatial.grid").GridIndex)
    return KDTreeIndex if name == "kdtree" else BruteIndex


def __getattr__(name: str) -> type[SpatialIndex]:
    if name == "GridIndex":
        grid = import_module("rts.spatial.grid")
        grid.further_kernels()  # a program may ask anything of it, and should not wait in mid-game
        return cast(type[SpatialIndex], grid.GridIndex)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
