"""More for kernels: ones that release the GIL, packed arrays, and single instructions."""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing import signature
from numba.extending import intrinsic
from numpy.typing import NDArray

from rts.engine.jit.compiler import Function, _waiting, unchecked_kernel

IS_COMPILED = not numba.config.DISABLE_JIT
LANES = 16


def nogil_kernel(function: Function) -> Function:
    """An `unchecked_kernel` that lets other threads run meanwhile."""
    compiled = unchecked_kernel(function)
    if IS_COMPILED:
        _waiting[-1].targetoptions["nogil"] = True
    return compiled


class Packed:
    """C-contiguous arrays of one or two axes, which reach a kernel as one number: `address`. It keeps them alive."""

    def __init__(self, *arrays: NDArray[Any]) -> None:
        self._arrays = arrays
        self._header = np.array([(array.ctypes.data, len(array), array.shape[-1]) for array in arrays], np.int64)
        self.address = self._header.ctypes.data


@intrinsic  # type: ignore[untyped-decorator]
def unpack(context: Any, address: types.Type, place: types.Type, kind: Any) -> object:
    """`unpack(address, place, kind)` is one of a `Packed`'s arrays. `kind` is its numba type, which is not checked."""
    array_type = kind.instance_type

    def lower(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        word = ir.IntType(64)
        line = builder.gep(builder.inttoptr(arguments[0], word.as_pointer()), [builder.mul(arguments[1], word(3))])
        data, length, width = (builder.load(builder.gep(line, [word(field)])) for field in range(3))
        size = word(array_type.dtype.bitwidth // 8)
        array = context.make_array(array_type)(context, builder)
        context.populate_array(
            array,
            data=builder.inttoptr(data, array.data.type),
            shape=cgutils.pack_array(builder, [length, width][: array_type.ndim]),
            strides=cgutils.pack_array(builder, [builder.mul(width, size), size][-array_type.ndim :]),
            itemsize=size,
            meminfo=None,
        )
        return array._getvalue()

    return signature(array_type, types.int64, types.int64, kind), lower


def _plain_count_below(keys: Any, start: int, key: float) -> int:
    return int((keys[start : start + LANES] < key).sum())


@intrinsic  # type: ignore[untyped-decorator]
def _vector_count_below(context: Any, keys: types.Type, start: types.Type, key: types.Type) -> object:
    def lower(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        word = ir.IntType(32)
        floats = ir.VectorType(ir.FloatType(), LANES)
        words = ir.VectorType(word, LANES)
        first = builder.gep(context.make_array(keys)(context, builder, arguments[0]).data, [arguments[1]])
        loaded = builder.load(builder.bitcast(first, floats.as_pointer()), align=4)
        one = builder.insert_element(floats(None), arguments[2], word(0))
        below = builder.fcmp_ordered("<", loaded, builder.shuffle_vector(one, one, words(None)))
        add = builder.module.declare_intrinsic(
            f"llvm.vector.reduce.add.v{LANES}i32", (), ir.FunctionType(word, [words])
        )
        return builder.zext(builder.call(add, [builder.zext(below, words)]), ir.IntType(64))

    return types.int64(keys, types.int64, types.float32), lower


count_below = _vector_count_below if IS_COMPILED else _plain_count_below
"""`count_below(keys, start, key)` is how many of `LANES` float32 keys from `start` on are less than `key`."""


def _float_operation(name: str) -> Any:
    @intrinsic  # type: ignore[untyped-decorator]
    def operation(context: Any, first: types.Type, second: types.Type) -> object:
        def lower(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
            double = ir.DoubleType()
            function = builder.module.declare_intrinsic(f"llvm.{name}", [double], ir.FunctionType(double, [double] * 2))
            return builder.call(function, arguments, fastmath=("nnan", "nsz"))

        return types.float64(types.float64, types.float64), lower

    return operation


# `min` and `max` of two floats that are never NaN, as one instruction. On Arm the built-in ones take two.
lesser: Callable[[float, float], float] = _float_operation("minnum") if IS_COMPILED else min
greater: Callable[[float, float], float] = _float_operation("maxnum") if IS_COMPILED else max


@intrinsic  # type: ignore[untyped-decorator]
def _prefetch(context: Any, array: types.Type, place: types.Type) -> object:
    def lower(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        word = ir.IntType(32)
        element = builder.gep(context.make_array(array)(context, builder, arguments[0]).data, [arguments[1]])
        address = builder.bitcast(element, ir.IntType(8).as_pointer())
        kind = ir.FunctionType(ir.VoidType(), [address.type, word, word, word])
        for_reading = word(0)
        into_every_cache = word(3)
        of_data = word(1)
        function = builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind)
        builder.call(function, [address, for_reading, into_every_cache, of_data])
        return context.get_dummy_value()

    return types.void(array, types.int64), lower


prefetch: Callable[[Any, int], None] = _prefetch if IS_COMPILED else lambda array, place: None
"""`prefetch(array, place)` starts to bring an element of the flat array into the cache. Any place is safe."""
