"""The spatial benchmark: which index should my game use? `benchmark` runs it and returns a `Standings`."""

from importlib import import_module
from typing import TYPE_CHECKING

from rts.lab.spatial.later import Later

if TYPE_CHECKING:
    from rts.lab.spatial.runner import Stopped, benchmark

__all__ = ["Later", "Stopped", "benchmark"]


def __getattr__(name: str) -> object:
    """Imported on first use, so that the processes which hold the indexes start quickly."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module("rts.lab.spatial.runner"), name)
