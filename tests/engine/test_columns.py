"""Columns that reach a kernel as one pointer, and the cache of kernels that call each other."""

import copy
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numba
import numpy as np
import pytest

import rts.engine
from rts.engine.jit.arrays import Bools, Floats3, Ints
from rts.engine.jit.columns import AppendBuffer, Columns


class Mixed(Columns):
    number: Ints
    corners: Floats3
    flag: Bools


@numba.njit(boundscheck=True)
def shuffle(mixed, row):
    mixed.number[row] = mixed.corners[row, 1, 0] + len(mixed.flag)
    mixed.corners[row, 0, 1], mixed.flag[row] = -1.0, True


def filled(length):
    mixed = Mixed.zeros(length)
    mixed.corners[:] = np.arange(4 * length).reshape(length, 2, 2)
    return mixed


def test_a_kernel_reads_and_writes_the_same_elements_as_numpy():
    compiled, plain = filled(5), filled(5)
    for row in (3, -1):
        shuffle(compiled, row)
        shuffle.py_func(plain, row)
    assert compiled.number.tolist() == plain.number.tolist() == [0, 0, 0, 14 + 5, 18 + 5]
    assert np.array_equal(compiled.corners, plain.corners) and np.array_equal(compiled.flag, plain.flag)
    with pytest.raises(IndexError):
        shuffle(compiled, 5)


def test_a_copy_does_not_write_to_the_original():
    original = filled(2)
    twin = copy.deepcopy(original)
    shuffle(twin, 0)
    assert (twin.flag.tolist(), original.flag.tolist()) == ([True, False], [False, False])


@pytest.mark.parametrize(
    "wrong",
    [
        {"number": np.zeros(4, np.int32)},
        {"number": np.zeros(8, np.int64)[::2]},
        {"flag": np.zeros(3, bool)},
        {"corners": np.zeros((4, 2, 3))},
        {"flag": np.broadcast_to(np.zeros(4, bool), 4)},
    ],
)
def test_an_array_that_a_kernel_would_misread_is_refused(wrong):
    with pytest.raises(TypeError, match=f"Mixed.{next(iter(wrong))} should be 4 rows"):
        Mixed(vars(Mixed.zeros(4)) | wrong)


def test_a_sheet_keeps_its_rows_as_it_grows():
    sheet = AppendBuffer(Mixed)
    for number in range(300):
        sheet.reserve(1).number[sheet.size] = number
        sheet.size += 1
    assert sheet.reserve(10_000).number[:300].tolist() == list(range(300)) and sheet.columns.length >= 10_300


def test_a_cached_kernel_follows_an_edit_to_a_file_that_it_uses_through_another(tmp_path):
    package = tmp_path / "rts" / "engine"
    shutil.copytree(Path(rts.engine.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__"))
    (tmp_path / "rts" / "__init__.py").touch()
    (package / "last.py").write_text(
        "from rts.engine.pathing.geometry import snapped\nfrom rts.engine.jit.compiler import kernel\n"
        "@kernel\ndef third(): return snapped(1 / 3)\n"
    )

    def third():
        command = [sys.executable, "-B", "-c", "from rts.engine.last import third; print(third())"]
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        return float(subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, check=True).stdout)

    assert third() == 341 / 1024
    constants = package / "constants.py"
    constants.write_text(constants.read_text().replace("SUBTILES = 1024", "SUBTILES = 4"))
    assert third() == 1 / 4
