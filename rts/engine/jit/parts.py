"""Calling one kernel from another."""

import inspect

import numba

from rts.engine.jit.compiler import Function, noinline


def as_part(other_kernel: Function) -> Function:
    """A kernel as a `noinline`, so that another can call it. Use it on import, before the kernel's first call."""
    return other_kernel if numba.config.DISABLE_JIT else noinline(inspect.unwrap(other_kernel))
