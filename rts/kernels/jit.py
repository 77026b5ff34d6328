"""How kernels are compiled.

A kernel's annotations are its only signature. It is compiled, or read from the cache, when its module is
imported and never again, so nothing compiles in mid-match: an argument of another type is a `TypeError`.
"""

import hashlib
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, TypeVar, cast, get_type_hints

import numba
import numpy as np
from numba import types
from numba.core import event
from numpy.typing import NDArray

# C-contiguous and writable. The digit is the number of dimensions.
Bools = Annotated[NDArray[np.bool_], types.boolean[::1]]
Bools2 = Annotated[NDArray[np.bool_], types.boolean[:, ::1]]
Bytes = Annotated[NDArray[np.uint8], types.uint8[::1]]
Bytes2 = Annotated[NDArray[np.uint8], types.uint8[:, ::1]]
Shorts2 = Annotated[NDArray[np.int16], types.int16[:, ::1]]
Cells = Annotated[NDArray[np.int32], types.int32[::1]]
Cells2 = Annotated[NDArray[np.int32], types.int32[:, ::1]]
Ints = Annotated[NDArray[np.int64], types.int64[::1]]
Ints2 = Annotated[NDArray[np.int64], types.int64[:, ::1]]
Ints3 = Annotated[NDArray[np.int64], types.int64[:, :, ::1]]
Floats = Annotated[NDArray[np.float64], types.float64[::1]]
Floats2 = Annotated[NDArray[np.float64], types.float64[:, ::1]]

Function = TypeVar("Function", bound=Callable[..., Any])

# numba notices an edit to a kernel's own file, but not to what it uses from another. So kernels share code
# only through these files, and their digest is part of every cache entry's name.
SHARED_FILES = ("jit.py", "codes.py", "geometry.py")

_SCALARS = {int: types.int64, float: types.float64, bool: types.boolean}
# Without the runtime (`_nrt`) a kernel cannot allocate, and in return counts no references to its arrays.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It cannot allocate: the caller passes outputs and scratch."""
    hints = get_type_hints(function, include_extras=True)
    signature = tuple(_numba_type(hint) for name, hint in hints.items() if name != "return")
    function.__qualname__ += _CACHE_TAG
    compiled = numba.njit(**_OPTIONS)(function)
    try:
        compiled.enable_caching()
    except RuntimeError:
        _NOTICE.message = (
            "Compiling the simulation, as at every start: set NUMBA_CACHE_DIR to a writable folder."
        )
    with event.install_listener("numba:compile", _NOTICE):
        compiled.compile(signature)
    compiled.disable_compile()
    return cast(Function, compiled)


def helper(function: Function) -> Function:
    """Mark a function that only kernels call."""
    return cast(Function, numba.njit(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)(function))


def _numba_type(hint: Any) -> Any:
    if hint in _SCALARS:
        return _SCALARS[hint]
    if hasattr(hint, "_fields"):
        members = get_type_hints(hint, include_extras=True).values()
        return types.BaseTuple.from_types([_numba_type(member) for member in members], hint)
    return hint.__metadata__[0]


class _CompileNotice(event.Listener):  # type: ignore[misc]
    """Explains the wait, once, when the cache is cold."""

    message = "Compiling the simulation. This happens once, and takes up to 20 seconds."
    given = False

    def on_start(self, _: object) -> None:
        if not self.given:
            self.given = True
            print(self.message, file=sys.stderr, flush=True)

    def on_end(self, _: object) -> None:
        pass


def _cache_tag() -> str:
    shared = b"".join(Path(__file__).with_name(name).read_bytes() for name in SHARED_FILES)
    return "_" + hashlib.sha256(shared + repr(numba.config.BOUNDSCHECK).encode()).hexdigest()[:8]


_NOTICE = _CompileNotice()
_CACHE_TAG = _cache_tag()
