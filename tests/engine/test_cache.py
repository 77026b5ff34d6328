"""Whatever is wrong with the cache of compiled kernels, they still run."""

import os
import subprocess
import sys

import pytest

PROGRAM = """
from rts.engine.jit import compiler
from rts.sim.core.kernels import points
{before}
compiler.compile_kernels()
print("compiled")
"""
FULL_DISK = """
import errno, os
def fail(*_):
    raise OSError(errno.ENOSPC, "No space left on device")
os.replace = fail
"""


def start(folder, before=""):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(folder)}
    command = [sys.executable, "-c", PROGRAM.format(before=before)]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "compiled\n"), done.stderr
    return done.stderr


def flip_a_bit(data):
    middle = len(data) // 2
    return data[:middle] + bytes([data[middle] ^ 1]) + data[middle + 1 :]


@pytest.mark.parametrize(("pattern", "damage"), [("*.nb?", lambda data: b""), ("*.nbc", flip_a_bit)])
def test_a_damaged_file_is_compiled_again_and_replaced(pattern, damage, tmp_path):
    start(tmp_path)
    for path in tmp_path.rglob(pattern):
        path.write_bytes(damage(path.read_bytes()))
    assert "Compiling" in start(tmp_path)
    assert start(tmp_path) == ""


def test_a_full_disk_is_reported_once_and_stops_nothing(tmp_path):
    assert start(tmp_path, FULL_DISK).count("cannot be kept, so the next start will compile it again: No space") == 1
