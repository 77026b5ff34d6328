"""What a benchmark ran on."""

import os
import platform
from importlib.metadata import distributions

_LIBRARIES = (
    "rts-sandbox",
    "numpy",
    "scipy",
    "numba",
    "pykdtree",
    "napf",
    "scikit-learn",
    "vesin",
    "fastquadtree",
    "geoindex-rs",
    "pymunk",
    "warp-lang",
)


def describe() -> dict[str, str]:
    libraries = {name: each.version for name in _LIBRARIES for each in list(distributions(name=name))[:1]}
    processor = f"{platform.machine()}, {os.cpu_count()} cores"
    return {"processor": processor, "system": platform.system(), "python": platform.python_version(), **libraries}


def in_words(machine: dict[str, str]) -> str:
    return "; ".join(f"{name} {value}" for name, value in machine.items())
