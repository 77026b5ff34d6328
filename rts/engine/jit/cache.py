"""The cache of compiled kernels on disk. It only saves time, so nothing that is wrong with it stops a start.

It is numba's own cache, with a checksum on each file of machine code, because running damaged code would crash.
"""

import functools
import pickle
import sys
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from numba.core.caching import FunctionCache, IndexDataCacheFile, NullCache
from numba.core.runtime import rtsys

_CHECKSUM_BYTES = 4


def cache_for(function: Callable[..., object]) -> object:
    """What a dispatcher of this function should use as its cache."""
    try:
        return _KernelCache(function)
    except (RuntimeError, OSError):
        return _NoCache()


class _CheckedFiles(IndexDataCacheFile):  # type: ignore[misc]
    """A file that is damaged counts as missing, so its kernel is compiled again and the file is replaced."""

    def _dump(self, value: object) -> bytes:
        data = super()._dump(value)
        return data + _checksum(data)

    def _load_data(self, name: str) -> object:
        stored = Path(self._data_path(name)).read_bytes()
        data = stored[:-_CHECKSUM_BYTES]
        checksum = stored[-_CHECKSUM_BYTES:]
        return pickle.loads(data) if data and checksum == _checksum(data) else None

    def _load_index(self) -> dict[object, str]:
        try:
            return dict(super()._load_index())
        except Exception:  # unpickling damaged bytes can raise almost anything
            return {}


class _KernelCache(FunctionCache):  # type: ignore[misc]
    def __init__(self, function: Callable[..., object]) -> None:
        super().__init__(function)
        stamp = self._impl.locator.get_source_stamp()
        self._cache_file = _CheckedFiles(self.cache_path, self._impl.filename_base, stamp)

    def load_overload(self, signature: Any, context: Any) -> object:
        """numba's own first imports all that it needs for compiling, which takes longer than loading every kernel."""
        rtsys.initialize(context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        try:
            super().save_overload(signature, compiled)
        except OSError as error:
            _warn_once(f"{error.strerror} ({self.cache_path})")


class _NoCache(NullCache):  # type: ignore[misc]
    def save_overload(self, signature: Any, compiled: Any) -> None:
        _warn_once("no folder for it can be written")


def _checksum(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(_CHECKSUM_BYTES)


@functools.cache
def _warn_once(cause: str) -> None:
    print(
        f"The compiled code cannot be kept, so the next start will compile it again: {cause}. "
        "To keep it elsewhere, name a folder in the environment variable NUMBA_CACHE_DIR.",
        file=sys.stderr,
    )
