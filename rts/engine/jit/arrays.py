"""The array types of kernels' signatures. Each is a numpy type for mypy, with its numba type attached."""

from typing import Annotated

import numpy as np
from numba import types
from numpy.typing import NDArray

# C-contiguous and writable. The digit is the number of dimensions.
Bools = Annotated[NDArray[np.bool_], types.boolean[::1]]
Bools2 = Annotated[NDArray[np.bool_], types.boolean[:, ::1]]
Bytes = Annotated[NDArray[np.uint8], types.uint8[::1]]
Bytes2 = Annotated[NDArray[np.uint8], types.uint8[:, ::1]]
Int8s = Annotated[NDArray[np.int8], types.int8[::1]]
Int8s2 = Annotated[NDArray[np.int8], types.int8[:, ::1]]
Shorts = Annotated[NDArray[np.int16], types.int16[::1]]
Shorts2 = Annotated[NDArray[np.int16], types.int16[:, ::1]]
Shorts3 = Annotated[NDArray[np.int16], types.int16[:, :, ::1]]
Cells = Annotated[NDArray[np.int32], types.int32[::1]]
Cells2 = Annotated[NDArray[np.int32], types.int32[:, ::1]]
Rows = Annotated[NDArray[np.uint32], types.uint32[::1]]  # unsigned, so numba does not test for a negative index
Rows2 = Annotated[NDArray[np.uint32], types.uint32[:, ::1]]
Words = Annotated[NDArray[np.uint64], types.uint64[::1]]
Ints = Annotated[NDArray[np.int64], types.int64[::1]]
Ints2 = Annotated[NDArray[np.int64], types.int64[:, ::1]]
Ints3 = Annotated[NDArray[np.int64], types.int64[:, :, ::1]]
Floats = Annotated[NDArray[np.float64], types.float64[::1]]
Floats2 = Annotated[NDArray[np.float64], types.float64[:, ::1]]
Floats3 = Annotated[NDArray[np.float64], types.float64[:, :, ::1]]
Singles2 = Annotated[NDArray[np.float32], types.float32[:, ::1]]
Singles3 = Annotated[NDArray[np.float32], types.float32[:, :, ::1]]
# These may be read-only.
ReadBools2 = Annotated[NDArray[np.bool_], types.Array(types.boolean, 2, "C", readonly=True)]
ReadInts = Annotated[NDArray[np.int64], types.Array(types.int64, 1, "C", readonly=True)]
ReadFloats = Annotated[NDArray[np.float64], types.Array(types.float64, 1, "C", readonly=True)]
ReadFloats2 = Annotated[NDArray[np.float64], types.Array(types.float64, 2, "C", readonly=True)]
# And these need not be contiguous either.
AnyInts = Annotated[NDArray[np.int64], types.Array(types.int64, 1, "A", readonly=True)]
AnyFloats2 = Annotated[NDArray[np.float64], types.Array(types.float64, 2, "A", readonly=True)]
AnyFloats = Annotated[NDArray[np.float64], types.Array(types.float64, 1, "A", readonly=True)]
AnyBools = Annotated[NDArray[np.bool_], types.Array(types.boolean, 1, "A", readonly=True)]
