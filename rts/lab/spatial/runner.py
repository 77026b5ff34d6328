"""Running the benchmark: every index is warmed up, checked and then timed in turns on each case."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path
from typing import TypeAlias

import numpy as np

from rts.content.diagnostics import Diagnostics, SourceLocation
from rts.lab import machine
from rts.lab.spatial import backends, plan, results, verify
from rts.lab.spatial.backends import Backend, NoResultError
from rts.lab.spatial.cases import METHODS, MOST_FOUND, Case
from rts.lab.spatial.plan import RECORDED, Motion, Plan, Source, Task
from rts.lab.spatial.points import MOST_POINTS
from rts.lab.spatial.results import Row, Standings
from rts.lab.spatial.verify import Summary
from rts.lab.spatial.worker import Repeat
from rts.lab.spatial.workloads import GENERATORS
from rts.spatial.arrays import Floats

Numbers: TypeAlias = float | str | Iterable[float | str]
PointSource: TypeAlias = str | Path | Floats

_SIZES = [100, 1000, 10_000]
_FULL_SIZES = [100, 1000, 10_000, 100_000, 1_000_000]
_NEIGHBOURS = [8]
_FULL_NEIGHBOURS = [4, 64]
_QUICK_LIMIT = 0.12  # seconds, as are the next two
_LEAST_LIMIT = 5.0
_LIMIT_A_POINT = 30e-6
_GRACE = 2.0  # seconds past the limit, in which a late answer is still taken and checked
_GRACE_A_POINT = 10e-6
_LISTING = ("k_nearest", "within", "within_each", "pairs", "box", "overlaps")
_SHARES: list[Motion] = [0.01, 0.1, 1.0]  # of the points, that move in a frame
_MOST_QUERIES = 1_000_000
_MOST_THREADS = 256
_HOPELESS = 3.0  # times the fastest; in the default run, so slow an index is timed only once


class Stopped(KeyboardInterrupt):
    """Ctrl-C, with the standings of the cases that were finished."""

    def __init__(self, standings: Standings) -> None:
        self.standings = standings


def benchmark(
    *,
    sizes: Numbers | None = None,
    workload: str | Path | Iterable[str | Path] | None = None,
    query: str | Iterable[str] | None = None,
    radius: Numbers | None = None,
    neighbours: Numbers | None = None,
    index: str | type | Iterable[str | type] | None = None,
    points: PointSource | Iterable[PointSource] | None = None,
    moving: Numbers | None = None,
    queries: Numbers | None = None,
    threads: Numbers | None = None,
    at: float | None = None,
    k: int = 8,
    repeats: int = 5,
    limit: float | None = None,
    full: bool = False,
    snap: bool = True,
    seed: int = 0,
    compare: str | Path | None = None,
    progress: Callable[[int, int], object] = lambda done, total: None,
) -> Standings:
    """Time and check spatial indexes. The keywords are the options of `rts bench spatial`.

    Those up to `threads` take one value or a list. An index may also be a class, and points an (n, 2) array.
    A `ContentError` lists everything that is wrong with them.
    """
    diagnostics = Diagnostics()
    for option, value, least in (("k", k, 1), ("repeats", repeats, 1), ("seed", seed, 0)):
        plan.numbers(value, option, least, 2**32, diagnostics)
    plan.numbers(limit, "limit", 0.001, 1e6, diagnostics, whole=False)
    plan.numbers(at, "at", 0, 1e5, diagnostics, whole=False)
    diagnostics.raise_if_any()
    if isinstance(points, np.ndarray):
        sources = [points]
    elif isinstance(points, list):
        sources = points
    else:
        sources = plan.listed(points)
    sources = [*sources, *filter(plan.is_source, plan.listed(workload))]
    shapes = plan.names(
        (w for w in plan.listed(workload) if not plan.is_source(w)), "workload", GENERATORS, diagnostics
    )
    radii = plan.radii(radius, diagnostics)
    counts = plan.numbers(neighbours, "neighbours", 1, 10_000, diagnostics)
    given = plan.read_all(sources, at, seed, diagnostics)
    chosen = Plan(
        generated=shapes or ([] if sources else list(GENERATORS)),
        sizes=plan.numbers(sizes, "sizes", 1, MOST_POINTS, diagnostics) or (_FULL_SIZES if full else _SIZES),
        given=given,
        works=_works(query, moving, given, diagnostics),
        radii=radii,
        neighbours=counts if counts or radii else _FULL_NEIGHBOURS if full else _NEIGHBOURS,
        counts=plan.numbers(queries, "queries", 1, _MOST_QUERIES, diagnostics),
        threads=plan.numbers(threads, "threads", 1, _MOST_THREADS, diagnostics) or [1],
        k=k,
        seed=seed,
        snap=snap,
    )
    indexes = backends.choose(plan.listed(index), diagnostics)
    earlier = results.read(Path(compare), diagnostics) if compare else None
    diagnostics.raise_if_any()
    _require_memory(chosen, diagnostics)
    is_quick = limit is None and not (plan.listed(sizes) or sources or full)
    rows: list[Row] = []
    is_complete = False
    with _started(indexes, diagnostics), suppress(KeyboardInterrupt):
        for done, task in enumerate(chosen.tasks()):
            progress(done, len(chosen))
            rows += _measure_case(task, indexes, rows, repeats, _QUICK_LIMIT if is_quick else limit, is_quick)
        is_complete = True
    lacking = {each.name: [q for q in chosen.queries if q not in each.queries] for each in indexes}
    found = Standings(rows, lacking, machine.describe(), {"seed": seed, "snap": snap, "at": at}, earlier, is_complete)
    if not is_complete:
        raise Stopped(found)
    return found


def _works(query: object, moving: object, given: list[Source], diagnostics: Diagnostics) -> list[tuple[str, Motion]]:
    """With neither option, every query is asked of still points, and `nearest` in frames too."""
    queries = plan.names(plan.listed(query), "query", METHODS, diagnostics)
    motions = plan.motions(moving, diagnostics)
    if RECORDED in motions and not any(source.recording for source in given):
        cause = "recorded frames need --points to name a scene, a save or a replay, at a moment before its end"
        diagnostics.add(SourceLocation("moving"), cause)
    if queries or motions:
        return list(product(queries or ["nearest"], motions or [None]))
    return [*product(METHODS, [None]), *product(["nearest"], [*_SHARES, RECORDED])]


def _require_memory(chosen: Plan, diagnostics: Diagnostics) -> None:
    """Refuse a run if every answer that lists points would be too large. If only some would, they are marked."""
    tasks = (task for task in chosen.tasks(_LISTING) if task.case.query != "k_nearest" or len(chosen.queries) == 1)
    if (first := next(tasks, None)) and (fault := _too_large(first)) and all(map(_too_large, tasks)):
        diagnostics.add(SourceLocation("{query} on {n:,} points of {workload}".format_map(first.labels)), fault)
        diagnostics.raise_if_any()


def _too_large(task: Task) -> str:
    if (size := task.expected_size()) <= MOST_FOUND:
        return ""
    advice = "ask for fewer points or fewer neighbours, or use the query `count`"
    return f"the result would be too large for memory, at about {size:.1e} numbers of {MOST_FOUND:,} allowed: {advice}"


@contextmanager
def _started(indexes: list[Backend], diagnostics: Diagnostics) -> Iterator[None]:
    with ExitStack() as running:
        for backend in reversed(indexes):  # plug-ins first, so that a broken one is reported without a wait
            running.callback(backend.stop)
            try:
                backend.queries = backend.start()
                if not backend.queries:
                    methods = ", ".join(dict.fromkeys(METHODS.values()))
                    diagnostics.add(
                        SourceLocation(backend.home, backend.name),
                        f"an index needs at least one of the methods {methods}",
                    )
            except NoResultError as error:
                diagnostics.add(SourceLocation(backend.home), f"cannot load {backend.name}: {error.note}")
            diagnostics.raise_if_any()
        yield


@dataclass
class _Attempt:
    """One index on one case. Once its status is not "ok", it is asked nothing more."""

    backend: Backend
    status: str = "ok"
    note: str = ""
    peak: float | None = None
    summaries: list[Summary] = field(default_factory=list)
    timings: list[Repeat] = field(default_factory=list)

    @contextmanager
    def trying(self) -> Iterator[None]:
        try:
            yield
        except NoResultError as error:
            self.status = error.status
            self.note = error.note


def _measure_case(
    task: Task, indexes: list[Backend], before: list[Row], repeats: int, limit: float | None, is_quick: bool
) -> list[Row]:
    case = task.case
    fault = _too_large(task)
    work = max(len(case.points), case.queries) * max(len(case.checked_frames), 1)
    limit = limit or max(_LEAST_LIMIT, _LIMIT_A_POINT * work)
    patience = limit + _GRACE + _GRACE_A_POINT * work
    attempts = [_Attempt(backend) for backend in indexes if case.query in backend.queries]
    series = results.series_of(task.labels)
    slow = {row["index"] for row in before if row["status"] == "cut off" and results.series_of(row) == series}
    for attempt in attempts:
        with attempt.trying():
            if fault:
                raise NoResultError("too large", fault)
            if attempt.backend.name in slow:
                raise NoResultError("cut off", "it was cut off at a smaller size")
            attempt.backend.prepare(case)
            if expected := attempt.backend.call(patience, "take", case, limit):
                raise NoResultError("cut off", f"it would take about {expected:.2g} s, and the limit is {limit:.3g} s")
    _check(case, attempts, patience, moved=False)
    for turn in range(repeats):
        fastest = min((sum(each.timings[0].usual[:2]) for each in attempts if each.timings), default=0.0)
        for attempt in _still_ok(attempts)[:: -1 if turn % 2 else 1]:
            is_hopeless = is_quick and turn and sum(attempt.timings[0].usual[:2]) > _HOPELESS * fastest
            if not is_hopeless and sum(timing.whole for timing in attempt.timings) < limit:
                with attempt.trying():
                    attempt.timings.append(attempt.backend.call(patience, "time"))
    _check(case, attempts, patience, moved=True)
    for attempt in attempts:
        if attempt.status == "lacking" and case.threads == 1 and not case.frames:
            attempt.backend.queries.remove(case.query)
    return results.ranked([_row(task, attempt) for attempt in attempts if attempt.status != "lacking"])


def _check(case: Case, attempts: list[_Attempt], patience: float, *, moved: bool) -> None:
    answered = []
    for attempt in _still_ok(attempts):
        with attempt.trying():
            summaries, peak = attempt.backend.call(patience, "answer", moved)
            answered.append((attempt, summaries))
            if not moved:
                attempt.summaries = summaries
                attempt.peak = peak
    for number, still in enumerate((case.moved() if moved else case).stills() if answered else ()):
        verdicts = verify.verdicts(still.case, [summaries[number] for _, summaries in answered])
        for (attempt, _), verdict in zip(answered, verdicts, strict=True):
            if verdict and attempt.status == "ok":
                attempt.status = "wrong"
                attempt.note = f"in frame {still.frame}, {verdict}" if case.frames else verdict


def _still_ok(attempts: list[_Attempt]) -> list[_Attempt]:
    return [attempt for attempt in attempts if attempt.status == "ok"]


def _row(task: Task, attempt: _Attempt) -> Row:
    figures: Row = dict.fromkeys(
        ("found", "build_ms", "query_ms", "total_ms", "least_ms", "most_ms", "processor_ms", "peak_mb")
    )
    worst = None
    if attempt.status == "ok" and attempt.peak is not None:
        build, query, processor = 1000 * np.array([timing.usual for timing in attempt.timings]).T
        total = build + query
        found = None if task.case.method in verify.BY_DISTANCE else float(attempt.summaries[-1].amounts.mean())
        medians = np.median([build, query, total], axis=1).tolist()
        values = *medians, float(total.min()), float(total.max()), float(np.median(processor)), attempt.peak / 1e6
        figures = dict(zip(figures, (found, *values), strict=True))
        if task.case.frames:  # a frame that is slow in only one repeat was slowed by the machine
            worst = 1000 * float(np.median([timing.worst for timing in attempt.timings]))
    correct = {"ok": True, "wrong": False, "failed": False}.get(attempt.status)
    outcome = {"repeats": len(attempt.timings), "correct": correct, "status": attempt.status, "note": attempt.note}
    return {"index": attempt.backend.name, **task.labels, **figures, "worst_ms": worst, **outcome}
