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
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import NamedTuple

from rts.lab.child_process import open_pipes, read_messages, write_message
from rts.lab.parent import wait_for_end
from rts.lab.spatial import playing
from rts.lab.spatial.cases import Case
from rts.lab.spatial.later import Later
from rts.lab.spatial.playing import Kind, Played, Timing
from rts.lab.spatial.verify import Summary, WrongAnswerError, summarise

_SHORTEST_TIMING = 0.002  # seconds; a quicker tick is played several times over
_STEP = 4  # each trial before a case has this many times the points of the one before
_SMALLEST_TRIAL = 100
_TELLING = 0.01  # the share of the limit that a trial must take before anything is read into it


class Repeat(NamedTuple):
    usual: Timing
    """The median of the builds and queries, or of the frames."""
    worst: float
    """The slowest of them, in seconds."""
    whole: float
    """The seconds that one pass through the case takes."""


class Bench:
    _kind: Kind
    """The index's class, set by `load`."""
    _case: Case
    """Set by `take`."""

    def __init__(self) -> None:
        self.file = ""
        self._ticks = 0
        self._in_float32 = False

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
        return playing.queries_of(kind)

    def warm_up(self, case: Case) -> None:
        """Let the index do its first-use imports and compiling. With one thread, then pin the process to one core."""
        self._in_float32 = False
        self._play(case)
        if sys.platform == "linux" and case.threads == 1:
            os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})

    def take(self, case: Case, limit: float) -> float:
        """Warm up on ever larger parts of a case. Returns the seconds that the whole would take, if over the limit."""
        self._case = case
        self._in_float32 = getattr(self._kind, "takes_float32", False) and case.fits_float32()
        last = 0.0
        for steps in reversed(range(1, 8)):
            if (size := len(case.points) // _STEP**steps) >= _SMALLEST_TRIAL:
                spent = sum(timing.processor for timing in self._play(case.first(size)).timings)
                expected = spent * min(spent / last if last else _STEP, _STEP**2) ** steps
                if spent > _TELLING * limit and expected > limit:
                    return expected
                last = spent
        return 0.0

    def answer(self, moved: bool) -> tuple[list[Summary], float | None]:
        """The summary of each still's answer and, before the points move, the most bytes that the index took."""
        case = self._case.moved() if moved else self._case
        with contextlib.nullcontext([None]) if moved else _memory_watch() as peak:
            played = self._play(case)
        summaries = []
        for still in case.stills():
            answer = played.answers[still.frame]
            answer = answer.finish() if isinstance(answer, Later) else answer
            is_renumbered = played.keeps_rows and (case.frames or case.layers is not None)
            summaries.append(summarise(still.case, answer, still.rows if is_renumbered else None))
        return summaries, peak[0]

    def time(self) -> Repeat:
        timings: list[Timing] = []
        passes = 0
        started = time.perf_counter()
        while time.perf_counter() - started < _SHORTEST_TIMING or not passes:
            self._ticks += 1
            passes += 1
            timings += self._play(self._case.at(self._ticks)).timings
        totals = [timing.build + timing.query for timing in timings]
        return Repeat(Timing(*map(median, zip(*timings, strict=True))), max(totals), sum(totals) / passes)

    def _play(self, case: Case) -> Played:
        gc_was_on = gc.isenabled()
        gc.disable()
        try:
            return playing.play(self._kind, case, self._in_float32)
        finally:
            if gc_was_on:
                gc.enable()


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
