"""How kernels are compiled.

A kernel's annotations are its only signature. `compile_kernels` runs before a match starts, and after it nothing
compiles: an argument of another type is a `TypeError`, not a pause in mid-match.

With `NUMBA_DISABLE_JIT=1` nothing is compiled. Kernels then run as plain Python, where a debugger can step into them.
"""

import contextlib
import functools
import gc
import hashlib
import os
import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar, cast, get_type_hints

import numba
import numpy as np
from numba import types
from numba.core import event
from numba.core.dispatcher import Dispatcher
from numba.extending import intrinsic, register_jitable

from rts.engine.jit.cache import cache_for

Function = TypeVar("Function", bound=Callable[..., Any])
Value = TypeVar("Value")

_ROOT = Path(__file__).parents[3]  # the folder that holds the package
_SCALARS = {int: types.int64, float: types.float64, bool: types.boolean}
# Without the runtime (`_nrt`) a kernel cannot allocate, and in return counts no references to its arrays.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_HELPER_OPTIONS = {**_OPTIONS, "no_cpython_wrapper": True}


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It cannot allocate: the caller passes outputs and scratch."""
    if numba.config.DISABLE_JIT:
        return _uncompiled(function)
    function.__qualname__ += _cache_tag(function.__module__)
    dispatcher = numba.njit(**_OPTIONS)(function)
    dispatcher._cache = cache_for(function)
    _waiting.append(dispatcher)
    return cast(Function, dispatcher)


def unchecked_kernel(function: Function) -> Function:
    """A kernel whose callers make its arguments themselves, so that their types cannot change.

    Only its first call is type-checked, because a check costs four times the rest of a call. After that the bare
    compiled function takes its place in its module, so call it as `module.name(...)`. A run that checks bounds
    checks every call's types too.
    """
    checked: Any = kernel(function)
    if numba.config.BOUNDSCHECK or numba.config.DISABLE_JIT:
        return cast(Function, checked)

    @functools.wraps(function)
    def first_call(*arguments: Any) -> Any:
        result = checked(*arguments)
        function.__globals__[function.__name__] = checked.overloads[checked.signatures[0]].entry_point
        return result

    vars(first_call)["checked"] = checked
    return cast(Function, first_call)


def as_part(other_kernel: Function) -> Function:
    """A kernel in the form that another can call. Use it on import, before the kernel's first call."""
    return cast(Function, getattr(other_kernel, "checked", other_kernel))


def inline(function: Function) -> Function:
    """Mark a function that only kernels call."""
    return cast(Function, numba.njit(forceinline=True, **_HELPER_OPTIONS)(function))


def noinline(function: Function) -> Function:
    """An `inline` that is too large to be worth copying into its caller."""
    return cast(Function, numba.njit(**_HELPER_OPTIONS)(function))


def shared(function: Function) -> Function:
    """Mark a function that both kernels and Python call. Python runs it uncompiled, so it may be given arrays."""
    return cast(Function, register_jitable(forceinline=True, **_OPTIONS)(function))


def _uncompiled(function: Function) -> Function:
    """Compiled arithmetic overflows and divides by zero in silence, and numpy's would warn."""
    return np.errstate(all="ignore")(function)


def _plain_select(condition: bool, first: Value, second: Value) -> Value:
    return first if condition else second


@intrinsic  # type: ignore[untyped-decorator]
def _branchless_select(context: Any, _: types.Type, first: types.Type, second: types.Type) -> object:
    result = context.unify_types(first, second)

    def lower(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        chosen = builder.select(*arguments)
        chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
        return chosen

    return result(types.boolean, result, result), lower


select = _plain_select if numba.config.DISABLE_JIT else _branchless_select
"""`select(condition, a, b)` is `a if condition else b`. It compiles without a branch, for what is hard to predict."""


def compile_kernels(announce: Callable[[str], object] = lambda text: print(text, file=sys.stderr)) -> None:
    """Load every imported kernel from the cache, or compile it. If there will be a wait, say so first."""
    with contextlib.ExitStack() as partner:

        def on_first_compile() -> None:
            announce("Compiling the simulation. This happens once, and takes about 20 seconds.")
            partner.enter_context(_compile_worker())

        with event.install_listener("numba:compile", _FirstCompile(on_first_compile)):
            _compile_waiting()


def _compile_waiting() -> None:
    with _collector_paused():
        while _waiting:
            _compile(_waiting[-1])


def _compile(dispatcher: Dispatcher) -> None:
    """The kernels that it calls go first, so that they get their own signatures and not those of its arguments."""
    function = dispatcher.py_func
    for name in function.__code__.co_names:
        if isinstance(called := function.__globals__.get(name), Dispatcher) and called in _waiting:
            _compile(called)
    hints = get_type_hints(function, include_extras=True)
    dispatcher.compile(tuple(_numba_type(hint) for name, hint in hints.items() if name != "return"))
    dispatcher.disable_compile()
    _waiting.remove(dispatcher)


@contextlib.contextmanager
def _compile_worker() -> Iterator[None]:
    """A second process compiles from the other end of the list into the same cache, which halves the wait."""
    modules = ", ".join(dict.fromkeys(dispatcher.py_func.__module__ for dispatcher in _waiting))
    code = f"import {modules}, {__name__} as compiler; compiler._waiting.reverse(); compiler._compile_waiting()"
    environment = os.environ | {"PYTHONPATH": str(_ROOT)}
    with subprocess.Popen([sys.executable, "-P", "-c", code], env=environment, stderr=subprocess.DEVNULL) as process:
        try:
            yield
        finally:
            process.kill()


@contextlib.contextmanager
def _collector_paused() -> Iterator[None]:
    """The compiler makes millions of objects, and searching them for garbage would take a tenth of its time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _numba_type(hint: Any) -> types.Type:
    if hint in _SCALARS:
        return _SCALARS[hint]
    if hasattr(hint, "_numba_type_"):
        return hint._numba_type_
    if hasattr(hint, "_fields"):
        members = get_type_hints(hint, include_extras=True).values()
        return types.BaseTuple.from_types([_numba_type(member) for member in members], hint)
    return hint.__metadata__[0]


class _FirstCompile(event.Listener):  # type: ignore[misc]
    def __init__(self, action: Callable[[], None]) -> None:
        self._actions = [action]

    def on_start(self, _: object) -> None:
        if self._actions:
            self._actions.pop()()

    def on_end(self, _: object) -> None:
        pass


@functools.cache
def _cache_tag(module: str) -> str:
    """numba notices an edit to a kernel's own file, but not to what that imports. So their digest names the entry."""
    used = (_source(name) + _cache_tag(name) for name in _imported_files(module))
    return "_" + hashlib.sha256(repr((*used, numba.config.BOUNDSCHECK)).encode()).hexdigest()[:8]


def _imported_files(module: str) -> list[str]:
    """The modules named by a module's `from rts... import` lines, whether before the `import` or after it."""
    found = []
    for home, names in re.findall(r"^from (rts\.[\w.]+) import (\([^)]*\)|.*)", _source(module), re.MULTILINE):
        if _file_of(home).is_file():
            found.append(home)
        else:  # it is a package
            modules = (f"{home}.{name}" for name in re.findall(r"\w+", names))
            found += [name for name in modules if _file_of(name).is_file()]
    return found


def _file_of(module: str) -> Path:
    return _ROOT.joinpath(*module.split(".")).with_suffix(".py")


@functools.cache
def _source(module: str) -> str:
    return _file_of(module).read_text(encoding="utf-8")


_waiting: list[Dispatcher] = []
