"""What a benchmark ran on."""

import os
import platform
from importlib.metadata import version


def describe() -> dict[str, str]:
    libraries = {name: version(name) for name in ("numpy", "scipy", "numba")}
    processor = f"{platform.machine()}, {os.cpu_count()} cores"
    return {"processor": processor, "system": platform.system(), "python": platform.python_version(), **libraries}
