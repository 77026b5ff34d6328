"""The indexes that take part. Each lives in a process of its own, so that one that hangs or crashes harms no other.

This guards against accidents only: a plug-in's code has all the rights of the user who runs it.
"""

import inspect
import os
import pickle
from collections.abc import Sequence
from contextlib import suppress
from importlib.util import find_spec
from typing import Any

from rts.content.diagnostics import Diagnostics, SourceLocation
from rts.lab.child_process import ChildProcess
from rts.lab.spatial.cases import Case

BUILT_IN = {  # the module, the class, and the library that it needs
    "brute": ("rts.spatial", "BruteIndex", "numpy"),
    "kdtree": ("rts.spatial", "KDTreeIndex", "scipy"),
    "grid": ("rts.spatial", "GridIndex", "numba"),
    "scipy": ("rts.lab.spatial.peers.trees", "Scipy", "scipy"),
    "pykdtree": ("rts.lab.spatial.peers.trees", "Pykdtree", "pykdtree"),
    "napf": ("rts.lab.spatial.peers.trees", "Napf", "napf"),
    "sklearn_kd": ("rts.lab.spatial.peers.trees", "SklearnKD", "sklearn"),
    "sklearn_ball": ("rts.lab.spatial.peers.trees", "SklearnBall", "sklearn"),
    "vesin": ("rts.lab.spatial.peers.specialists", "Vesin", "vesin"),
    "fastquadtree": ("rts.lab.spatial.peers.specialists", "Fastquadtree", "fastquadtree"),
    "geoindex": ("rts.lab.spatial.peers.specialists", "Geoindex", "geoindex_rs"),
    "pymunk": ("rts.lab.spatial.peers.specialists", "Pymunk", "pymunk"),
    "warp": ("rts.lab.spatial.peers.warp_grid", "Warp", "warp"),
}
# The libraries that are installed by another name.
_PACKAGES = {"sklearn": "scikit-learn", "geoindex_rs": "geoindex-rs", "warp": "warp-lang"}
_ALIASES = {
    "ckdtree": "scipy",
    "kd_tree": "kdtree",
    "brute_force": "brute",
    "sklearn": "sklearn_kd",
    "geoindex_rs": "geoindex",
}
_THREAD_COUNTS = [f"{name}_NUM_THREADS" for name in ("OMP", "OPENBLAS", "MKL", "NUMBA", "RAYON")]
_INSIDE = "RTS_HOLDS_AN_INDEX"
_WARM_UP_SIZE = 50
# Seconds for importing, and for a first call, which may compile.
_OUR_PATIENCE = 120.0
_PATIENCE = 15.0
_PATIENCE_AFTER_A_HANG = 2.0


class NoResultError(Exception):
    def __init__(self, status: str, note: str) -> None:
        self.status = status
        self.note = note


class Backend:
    def __init__(self, name: str, home: str, class_name: str) -> None:
        self.name = name
        self.home = home
        self._class_name = class_name
        self.queries: list[str] = []
        """The queries that it supports."""
        self._patience = _OUR_PATIENCE if home.startswith("rts.") else _PATIENCE
        self._child: ChildProcess | None = None
        self._threads = 1
        self._warmed_up: set[tuple[str, bool]] = set()
        self._fatal_errors: dict[tuple[str, bool], NoResultError] = {}

    def start(self) -> list[str]:
        """Returns the queries that the index has methods for."""
        if _INSIDE in os.environ:
            raise RuntimeError('importing this file starts a benchmark; put that under `if __name__ == "__main__":`')
        self._child = ChildProcess(
            "rts.lab.spatial.worker",
            # In a virtual environment on Windows, the child's own parent is a launcher, so it is told whom to watch.
            [str(os.getpid())],
            os.environ | dict.fromkeys(_THREAD_COUNTS, str(self._threads)) | {_INSIDE: "1"},
            new_session=True,  # Ctrl+C is for the benchmark, which then stops this
        )
        self._warmed_up.clear()
        return self.call(max(self._patience, _PATIENCE), "load", self.home, self._class_name)

    def prepare(self, case: Case) -> None:
        """Start the process if it is not running, and warm the index up on this kind of query."""
        work = case.query, bool(case.frames)
        if work in self._fatal_errors:
            raise self._fatal_errors[work]
        if case.threads != self._threads:  # libraries read their number of threads as they load
            self.stop()
            self._threads = case.threads
        if not self._child:
            self.start()
        if work not in self._warmed_up:
            try:
                self.call(self._patience, "warm_up", case.first(_WARM_UP_SIZE))
            except NoResultError as error:
                if not self._child:
                    self._fatal_errors[work] = error
                    self._patience = _PATIENCE_AFTER_A_HANG
                    raise
            self._warmed_up.add(work)

    def call(self, seconds: float, method: str, *arguments: object) -> Any:
        """Call a method of the worker's `Bench`, and end the process if no result comes in time."""
        assert self._child
        self._child.send(pickle.dumps((method, arguments)))
        try:
            status, value = pickle.loads(self._child.receive(seconds))
        except TimeoutError:
            self.stop()
            raise NoResultError("cut off", f"it was stopped after {seconds:.3g} s") from None
        except EOFError:
            raise NoResultError("failed", f"its process ended with status {self.stop()}") from None
        if status != "ok":
            raise NoResultError(status, value)
        return value

    def stop(self) -> int | None:
        """End the process, if there is one, and return its exit status."""
        if not self._child:
            return None
        status = self._child.stop()
        self._child = None
        return status


def choose(wanted: Sequence[str | type], diagnostics: Diagnostics) -> list[Backend]:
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
            library = BUILT_IN[name][2]
            advice = f"add it with `pip install {_PACKAGES.get(library, library)}`"
            diagnostics.add(SourceLocation(text), f"this is not installed; {advice}")
        elif text.endswith(".py"):
            diagnostics.add(SourceLocation(text), f"name the class too, as in {text}:MyIndex")
        elif not home:
            diagnostics.add_unknown(SourceLocation(""), "index", text, BUILT_IN)
        elif home.endswith(".py") and not os.path.isfile(home):
            diagnostics.add(SourceLocation(home), "there is no such file")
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
