"""The spatial benchmark: which index should my game use? `benchmark` runs it and returns a `Standings`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rts.lab.spatial.runner import benchmark

__all__ = ["benchmark"]


def __getattr__(name: str) -> Any:
    """Imported on first use, so that the processes which hold the indexes start quickly."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return import_module("rts.lab.spatial.runner").benchmark
