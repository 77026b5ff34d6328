"""The indexes that take part. Each lives in a process of its own, so that one that hangs or crashes harms no other.

This guards against accidents only: a plug-in's code has all the rights of the user who runs it.
"""

import inspect
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from rts.content.diagnostics import Diagnostics, SourceLocation
from rts.lab.spatial.cases import Case

BUILT_IN = {  # the module, the class, and the library that it needs
    "brute": ("rts.spatial", "BruteIndex", "numpy"),
    "kdtree": ("rts.spatial", "KDTreeIndex", "scipy"),
    "grid": ("rts.spatial", "GridIndex", "numba"),
    "scipy": ("rts.lab.spatial.peers", "Scipy", "scipy"),
    "pykdtree": ("rts.lab.spatial.peers", "Pykdtree", "pykdtree"),
    "sklearn_kd": ("rts.lab.spatial.peers", "SklearnKD", "sklearn"),
    "sklearn_ball": ("rts.lab.spatial.peers", "SklearnBall", "sklearn"),
}
_ALIASES = {"ckdtree": "scipy", "kd_tree": "kdtree", "brute_force": "brute", "sklearn": "sklearn_kd"}
_ONE_THREAD = dict.fromkeys((f"{name}_NUM_THREADS" for name in ("OMP", "OPENBLAS", "MKL", "NUMBA", "RAYON")), "1")
_INSIDE = "RTS_HOLDS_AN_INDEX"
_REHEARSAL_SIZE = 50
# Seconds for importing, and for a first call, which may compile.
_OUR_PATIENCE, _PATIENCE, _PATIENCE_AFTER_A_HANG = 120.0, 15.0, 2.0


class NoResultError(Exception):
    def __init__(self, status: str, note: str) -> None:
        self.status, self.note = status, note


class Backend:
    def __init__(self, name: str, home: str, class_name: str) -> None:
        self.name, self.home, self._class_name = name, home, class_name
        self.queries: list[str] = []
        """Those that it does not lack."""
        self._patience = _OUR_PATIENCE if home.startswith("rts.") else _PATIENCE
        self._child: subprocess.Popen[bytes] | None = None
        self._rehearsed: set[str] = set()
        self._hopeless: dict[str, NoResultError] = {}

    def start(self) -> list[str]:
        """Returns the queries that the index has methods for."""
        if _INSIDE in os.environ:
            raise RuntimeError('importing this file starts a benchmark; put that under `if __name__ == "__main__":`')
        paths = os.pathsep.join([str(Path(__file__).parents[3]), *filter(None, sys.path)])
        self._child = subprocess.Popen(
            # In a virtual environment on Windows, the child's own parent is a launcher, so it is told whom to watch.
            [sys.executable, "-P", "-c", "from rts.lab.spatial.worker import main; main()", str(os.getpid())],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | _ONE_THREAD | {"PYTHONPATH": paths, _INSIDE: "1"},
            start_new_session=True,  # Ctrl+C is for the benchmark, which then stops this
        )
        self._rehearsed.clear()
        return self.call(max(self._patience, _PATIENCE), "load", self.home, self._class_name)

    def prepare(self, case: Case) -> None:
        """Have the process running, and the index past its first call of this kind."""
        if case.query in self._hopeless:
            raise self._hopeless[case.query]
        if not self._child:
            self.start()
        if case.query not in self._rehearsed:
            try:
                self.call(self._patience, "rehearse", case.first(_REHEARSAL_SIZE))
            except NoResultError as error:
                if not self._child:
                    self._hopeless[case.query], self._patience = error, _PATIENCE_AFTER_A_HANG
                    raise
            self._rehearsed.add(case.query)

    def call(self, seconds: float, method: str, *arguments: Any) -> Any:
        """Call a method of the worker's `Bench`, and end the process if no result comes in time."""
        child, replies = self._child, []

        def converse() -> None:
            assert child and child.stdin and child.stdout
            with suppress(OSError, EOFError, ValueError, pickle.UnpicklingError):
                pickle.dump((method, arguments), child.stdin)
                child.stdin.flush()
                replies.append(pickle.load(child.stdout))

        thread = threading.Thread(target=converse, daemon=True)
        thread.start()
        thread.join(min(seconds, threading.TIMEOUT_MAX))
        if thread.is_alive():
            self.stop()
            raise NoResultError("cut off", f"it was stopped after {seconds:.3g} s")
        if not replies:
            raise NoResultError("failed", f"its process ended with status {self.stop()}")
        status, value = replies[0]
        if status != "ok":
            raise NoResultError(status, value)
        return value

    def stop(self) -> int | None:
        child, self._child = self._child, None
        if not child:
            return None
        with suppress(OSError), child:
            child.kill()
        return child.wait()


def choose(wanted: Sequence[str | type], report: Diagnostics) -> list[Backend]:
    """The indexes that are named. If none of them is built in, every built-in one that is installed joins them."""
    ours: dict[str, Backend] = {}
    theirs: dict[str, Backend] = {}
    installed = [name for name, (_, _, library) in BUILT_IN.items() if find_spec(library)]
    for text in dict.fromkeys(each if isinstance(each, str) else _address(each) for each in wanted):
        home, _, class_name = text.rpartition(":")
        name = text.lower().replace("-", "_")
        name = _ALIASES.get(name, name)
        if name in installed or name == "all":
            ours |= {each: Backend(each, *BUILT_IN[each][:2]) for each in installed if name in (each, "all")}
        elif name in BUILT_IN:
            report.add(SourceLocation(text), "this is not installed; add it with `pip install pykdtree scikit-learn`")
        elif text.endswith(".py"):
            report.add(SourceLocation(text), f"name the class too, as in {text}:MyIndex")
        elif not home:
            report.add_unknown(SourceLocation(""), "index", text, BUILT_IN)
        elif home.endswith(".py") and not os.path.isfile(home):
            report.add(SourceLocation(home), "there is no such file")
        else:
            name = text if class_name in BUILT_IN or class_name in theirs else class_name
            theirs[name] = Backend(name, home, class_name)
    return [*(ours or {name: Backend(name, *BUILT_IN[name][:2]) for name in installed}).values(), *theirs.values()]


def _address(kind: type) -> str:
    """Where another process finds a class: in its package, or else in its file."""
    with suppress(TypeError, OSError):
        if "." not in kind.__module__:
            return f"{inspect.getfile(kind)}:{kind.__name__}"
    return f"{kind.__module__}:{kind.__name__}"
