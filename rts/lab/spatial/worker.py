"""The process that holds one index. It reads pickled calls of `Bench`'s methods, and writes back their results."""

import contextlib
import ctypes
import gc
import importlib.util
import os
import pickle
import re
import sys
import threading
import time
import traceback
import tracemalloc
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from rts.lab.child_process import open_pipes, read_messages, write_message
from rts.lab.parent import wait_for_end
from rts.lab.spatial.cases import METHODS, Case
from rts.lab.spatial.peers import Later
from rts.lab.spatial.verify import Summary, WrongAnswerError, summarise
from rts.spatial.arrays import Floats

_SHORTEST_TIMING = 0.002  # seconds; a quicker tick is played several times over
_STEP = 8  # each trial before a case has this many times the points of the one before
_SMALLEST_TRIAL = 100
_TELLING = 0.01  # the share of the limit that a trial must take before anything is read into it


class Timing(NamedTuple):
    """Seconds."""

    build: float
    query: float
    processor: float


class Bench:
    _kind: Callable[[Floats], object]
    """The index's class, set by `load`."""
    _case: Case
    """Set by `take`."""

    def __init__(self) -> None:
        self.file = ""
        self._ticks = 0

    def load(self, home: str, name: str) -> list[str]:
        """Find a class in a module or a file, and say which queries it has methods for."""
        if home.endswith(".py"):
            self.file = home
            sys.path.insert(0, str(Path(home).resolve().parent))
            spec = importlib.util.spec_from_file_location(f"plug_in_{Path(home).stem}", home)
            assert spec and spec.loader
            module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
            spec.loader.exec_module(module)
        else:
            module = importlib.import_module(home)
        if not callable(kind := getattr(module, name, None)):
            classes = ", ".join(key for key, value in vars(module).items() if isinstance(value, type))
            raise WrongAnswerError(f"it has no class called {name!r}; it has {classes or 'no classes'}")
        self._kind = kind
        return [query for query, method in METHODS.items() if hasattr(kind, method) or not isinstance(kind, type)]

    def warm_up(self, case: Case) -> None:
        """Let the index do its first-use imports and compiling, and then pin the process to one core."""
        self._tick(case.at(0))
        if sys.platform == "linux":
            os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})

    def take(self, case: Case, limit: float) -> float:
        """Warm up on ever larger parts of a case. Returns the seconds that the whole would take, if over the limit."""
        self._case = case
        last = 0.0
        for steps in reversed(range(1, 6)):
            if (size := len(case.points) // _STEP**steps) >= _SMALLEST_TRIAL:
                spent = self._tick(case.first(size).at(0))[0].processor
                expected = spent * min(spent / last if last else _STEP, _STEP**2) ** steps
                if spent > _TELLING * limit and expected > limit:
                    return expected
                last = spent
        return 0.0

    def answer(self, moved: bool) -> tuple[Summary, float | None]:
        """The summary of an answer and, before the points move, the bytes that building and asking took at most."""
        case = self._case.moved() if moved else self._case
        given = case.at(0)  # a copy, which the index may change
        with contextlib.nullcontext([None]) if moved else _memory_watch() as peak:
            answer = self._tick(given)[1]
        return summarise(case, answer.finish() if isinstance(answer, Later) else answer), peak[0]

    def time(self) -> Timing:
        timings: list[Timing] = []
        started = time.perf_counter()
        while time.perf_counter() - started < _SHORTEST_TIMING or not timings:
            self._ticks += 1
            timings.append(self._tick(self._case.at(self._ticks))[0])
        return Timing(*np.median(timings, axis=0).tolist())

    def _tick(self, case: Case) -> tuple[Timing, object]:
        method = case.method
        gc_was_on = gc.isenabled()
        gc.disable()
        try:
            processor = _processor_time()
            started = time.perf_counter()
            index = self._kind(case.points)
            built = time.perf_counter()
            answer = getattr(index, method)(*case.arguments)
            return Timing(built - started, time.perf_counter() - built, _processor_time() - processor), answer
        finally:
            if gc_was_on:
                gc.enable()


def _processor_time() -> float:
    """Windows counts it in steps of 15.6 ms, which are longer than most trials, so there the wall's clock stands in."""
    return time.perf_counter() if sys.platform == "win32" else time.process_time()


@contextlib.contextmanager
def _memory_watch() -> Iterator[list[float]]:
    """Linux tells how far the whole process grew. Elsewhere only arrays and Python's objects can be counted."""
    peak: list[float] = []
    if os.access("/proc/self/clear_refs", os.W_OK):
        if malloc_trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
            malloc_trim(0)  # or else memory that was freed would be used again unseen
        Path("/proc/self/clear_refs").write_text("5")  # the peak starts again from here
        before = _peak_bytes()
        yield peak
        peak.append(max(_peak_bytes() - before, 0))
    else:
        tracemalloc.start()
        try:
            yield peak
            peak.append(tracemalloc.get_traced_memory()[1])
        finally:
            tracemalloc.stop()


def _peak_bytes() -> int:
    return 1024 * int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0])


def _explained(error: BaseException, file: str) -> str:
    """An error, placed at the last line of the plug-in's that ran."""
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if file and Path(frame.filename).resolve() == Path(file).resolve()]
    line = lines[-1] if lines else getattr(error, "lineno", None)
    return f"{f'line {line}: ' if line else ''}{type(error).__name__}: {getattr(error, 'msg', error)}"


def _end_with_parent(parent: int) -> None:
    """An index that hangs would otherwise outlive a benchmark that was killed."""
    wait_for_end(parent)
    os._exit(1)


def main() -> None:
    calls, results = open_pipes()
    threading.Thread(target=_end_with_parent, args=(int(sys.argv[1]),), daemon=True).start()
    bench = Bench()
    for call in read_messages(calls):
        method, arguments = pickle.loads(call)
        try:
            result = "ok", getattr(bench, method)(*arguments)
        except WrongAnswerError as error:
            result = "wrong", str(error)
        except NotImplementedError:
            result = "lacking", ""
        except (Exception, SystemExit) as error:
            result = "failed", _explained(error, bench.file)
        write_message(results, pickle.dumps(result))
