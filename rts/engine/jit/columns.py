"""Columns that reach a kernel as one pointer, so a call costs the same however many there are.

The pointer leads to their common length and then to each one's address. In a kernel, `u.position` makes an ordinary
array from those, whose other axes the compiler knows. So indexing needs no multiplication, and bounds checks work.
"""

import ctypes
from collections.abc import Mapping
from typing import Any, ClassVar, Generic, Self, TypeVar, get_type_hints

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.core.typing.templates import AttributeTemplate
from numba.np.numpy_support import as_dtype
from numpy.typing import NDArray

_NO_BYTES = ctypes.c_char * 0
_PAIR = 2
_FIRST_LENGTH = 40
_CACHE_LINE = 64  # bytes


class Columns:
    """Arrays of one length, which a subclass declares as annotations. Every axis after the first is a pair."""

    __slots__ = ("__dict__", "address")  # so `address` lies straight after the object's header, where `_unbox` reads it

    address: int
    _numba_type_: ClassVar["_ColumnsType"]

    def __init_subclass__(cls) -> None:
        hints = get_type_hints(cls, include_extras=True)
        arrays = {name: hint.__metadata__[0] for name, hint in hints.items() if name not in Columns.__annotations__}
        cls.declare(arrays)

    @classmethod
    def declare(cls, arrays: dict[str, types.Array]) -> None:
        """Give the class its columns, each with its numba type."""
        cls._numba_type_ = _ColumnsType(cls.__name__, arrays)

    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        self.point_at(arrays)

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy must not point at the original's memory."""
        return type(self), ({name: getattr(self, name) for name in self._numba_type_.arrays},)

    def arrays(self) -> list[NDArray[Any]]:
        return [getattr(self, name) for name in self._numba_type_.arrays]

    @classmethod
    def zeros(cls, length: int) -> Self:
        columns = cls.__new__(cls)
        columns.reset(length)
        return columns

    def reset(self, length: int) -> None:
        """Stand for new arrays of zeros, from now on."""
        # An odd number of cache lines to a column keeps the columns from fighting over the cache's sets.
        spacing = (length // _CACHE_LINE + 1 | 1) * _CACHE_LINE
        memory = np.zeros(spacing * self._numba_type_.row_bytes, np.uint8)
        first = _address_of(memory)
        header = [length]
        for name, dtype, value_shape, offset in self._numba_type_.forms:
            setattr(self, name, np.ndarray((length, *value_shape), dtype, memory, offset * spacing))
            header.append(first + offset * spacing)
        self._use_header(np.array(header, np.int64))

    def in_copy(self, arrays: Mapping[str, NDArray[Any]], moves: "Moves") -> Self:
        """The same columns among other `arrays`, which lie in copies of the blocks that these lie in."""
        header = self._header.copy()
        header[1:] += moves.shifts[moves.starts.searchsorted(header[1:], "right") - 1]
        twin = type(self).__new__(type(self))
        vars(twin).update({name: arrays[name] for name in self._numba_type_.arrays})
        twin._use_header(header)
        return twin

    def point_at(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        """Stand for those of these arrays that are declared, from now on."""
        declared = self._numba_type_.arrays
        length = len(arrays[next(iter(declared))])
        header = [length]
        for name, dtype, value_shape, _ in self._numba_type_.forms:
            array = arrays[name]
            if array.dtype != dtype or array.shape != (length, *value_shape) or not array.flags.carray:
                raise TypeError(f"{type(self).__name__}.{name} should be {length} rows of {declared[name]}")
            setattr(self, name, array)
            header.append(_address_of(array))
        self._use_header(np.array(header, np.int64))

    def _use_header(self, header: NDArray[np.int64]) -> None:
        self.length: int = header.item(0)
        self._header = header
        self.address = _address_of(header)


class Moves:
    """Where some blocks of memory start, lowest first, and how far from there each one's copy starts."""

    def __init__(self, *blocks_and_copies: tuple[NDArray[Any], NDArray[Any]]) -> None:
        addresses = sorted((_address_of(block), _address_of(copy)) for block, copy in blocks_and_copies if block.size)
        self.starts = np.array([start for start, _ in addresses])
        self.shifts = np.array([copy - start for start, copy in addresses])


def _address_of(array: NDArray[Any]) -> int:
    """`array.ctypes.data` is the same, and takes three times as long."""
    return ctypes.addressof(_NO_BYTES.from_buffer(array.data))


ViewT = TypeVar("ViewT", bound=Columns)


class AppendBuffer(Generic[ViewT]):
    """Columns that kernels add rows to. Whoever lets one add rows then raises `size`."""

    def __init__(self, view_type: type[ViewT]) -> None:
        self.columns = view_type.zeros(_FIRST_LENGTH)
        self.size = 0

    def reserve(self, rows: int) -> ViewT:
        """The columns, with room for this many more rows."""
        old = self.columns
        if self.size + rows > old.length:
            self.columns = old.zeros(max(self.size + rows, 2 * old.length) + _FIRST_LENGTH)
            for name in old._numba_type_.arrays:
                getattr(self.columns, name)[: self.size] = getattr(old, name)[: self.size]
        return self.columns


def _shape(kind: Any, length: Any, pair: Any) -> tuple[Any, ...]:
    return (length, *[pair] * (kind.ndim - 1))


class _ColumnsType(types.Type):  # type: ignore[misc]
    def __init__(self, name: str, arrays: dict[str, Any]) -> None:
        self.arrays = arrays
        self.dtypes = {name: as_dtype(kind.dtype) for name, kind in arrays.items()}
        self.forms = []  # each column's name, the type and shape of one value, and the bytes of a row before it
        self.row_bytes = 0
        for column, kind in arrays.items():
            self.forms.append((column, self.dtypes[column], (_PAIR,) * (kind.ndim - 1), self.row_bytes))
            self.row_bytes += self.dtypes[column].itemsize * _PAIR ** (kind.ndim - 1)
        self._key = f"{name}{arrays}"  # numba hashes it very often
        super().__init__(name)

    @property
    def key(self) -> object:
        return self._key


extending.register_model(_ColumnsType)(extending.models.OpaqueModel)


@extending.unbox(_ColumnsType)  # type: ignore[untyped-decorator]
def _unbox(_: _ColumnsType, columns: Any, c: Any) -> Any:
    slot = cgutils.pointer_add(c.builder, columns, object.__basicsize__, c.pyapi.pyobj.as_pointer())
    return extending.NativeValue(c.pyapi.long_as_voidptr(c.builder.load(slot)))


@extending.infer_getattr
class _ColumnTypes(AttributeTemplate):  # type: ignore[misc]
    key = _ColumnsType

    def generic_resolve(self, columns: _ColumnsType, name: str) -> Any:
        return columns.arrays.get(name)


@extending.lower_getattr_generic(_ColumnsType)  # type: ignore[untyped-decorator]
def _column(context: Any, builder: Any, columns: _ColumnsType, header: Any, name: str) -> Any:
    word = ir.IntType(64)

    def read(place: int) -> Any:
        value = builder.load(builder.gep(builder.bitcast(header, word.as_pointer()), [word(place)]))
        value.set_metadata("invariant.load", builder.module.add_metadata([]))  # so it can be read outside a loop
        return value

    kind = columns.arrays[name]
    array = context.make_array(kind)(context, builder)
    size = columns.dtypes[name].itemsize
    context.populate_array(
        array,
        data=builder.inttoptr(read(1 + list(columns.arrays).index(name)), array.data.type),
        shape=cgutils.pack_array(builder, _shape(kind, read(0), word(_PAIR))),
        strides=cgutils.pack_array(builder, [word(size * _PAIR**axis) for axis in reversed(range(kind.ndim))]),
        itemsize=word(size),
        meminfo=None,
    )
    return array._getvalue()
