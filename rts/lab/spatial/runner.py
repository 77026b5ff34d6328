"""Running the benchmark: every index is warmed up, checked and then timed in turns on each case."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from rts.content.diagnostics import Diagnostics, SourceLocation
from rts.lab import machine
from rts.lab.spatial import backends, plan, results, verify
from rts.lab.spatial.backends import Backend, NoResultError
from rts.lab.spatial.cases import METHODS, MOST_FOUND, Case
from rts.lab.spatial.plan import Plan, Task
from rts.lab.spatial.points import MOST_POINTS
from rts.lab.spatial.results import Standings
from rts.lab.spatial.verify import Summary
from rts.lab.spatial.worker import Timing
from rts.lab.spatial.workloads import GENERATORS

_SIZES, _FULL_SIZES = [100, 1000, 10_000], [100, 1000, 10_000, 100_000, 1_000_000]
_NEIGHBOURS, _FULL_NEIGHBOURS = [8], [4, 64]
_QUICK_LIMIT, _LEAST_LIMIT, _LIMIT_A_POINT = 0.15, 5.0, 30e-6  # seconds
_GRACE = 2.0  # seconds past the limit, in which a late answer is still taken and checked
_GRACE_A_POINT = 10e-6
_LISTING = ("k_nearest", "within", "within_each", "pairs", "box")


class Stopped(KeyboardInterrupt):
    """Ctrl-C, with the standings of the cases that were finished."""

    def __init__(self, standings: Standings) -> None:
        self.standings = standings


def benchmark(
    *,
    sizes: Any = None,
    workload: Any = None,
    query: Any = None,
    radius: Any = None,
    neighbours: Any = None,
    index: Any = None,
    points: Any = None,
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

    Those up to `points` take one value or a list. An index may also be a class, and points an (n, 2) array.
    A `ContentError` lists everything that is wrong with them.
    """
    report = Diagnostics()
    for option, value, least in (("k", k, 1), ("repeats", repeats, 1), ("seed", seed, 0)):
        plan.numbers(value, option, least, 2**32, report)
    plan.numbers(limit, "limit", 0.001, 1e6, report, whole=False)
    plan.numbers(at, "at", 0, 1e5, report, whole=False)
    report.raise_if_any()
    sources = (
        [points] if isinstance(points, np.ndarray) else points if isinstance(points, list) else plan.listed(points)
    )
    sources = [*sources, *filter(plan.is_source, plan.listed(workload))]
    shapes = plan.names((w for w in plan.listed(workload) if not plan.is_source(w)), "workload", GENERATORS, report)
    radii, counts = plan.radii(radius, report), plan.numbers(neighbours, "neighbours", 1, 10_000, report)
    chosen = Plan(
        generated=shapes or ([] if sources else list(GENERATORS)),
        sizes=plan.numbers(sizes, "sizes", 1, MOST_POINTS, report) or (_FULL_SIZES if full else _SIZES),
        given=plan.read_all(sources, at, seed, report),
        queries=plan.names(plan.listed(query), "query", METHODS, report) or list(METHODS),
        radii=radii,
        neighbours=counts if counts or radii else _FULL_NEIGHBOURS if full else _NEIGHBOURS,
        k=k,
        seed=seed,
        snap=snap,
    )
    rivals = backends.choose(plan.listed(index), report)
    earlier = results.read(Path(compare), report) if compare else None
    report.raise_if_any()
    _require_room(chosen, report)
    if limit is None and not (plan.listed(sizes) or sources or full):
        limit = _QUICK_LIMIT
    rows: list[dict[str, Any]] = []
    is_complete = False
    with _started(rivals, report), suppress(KeyboardInterrupt):
        for done, task in enumerate(chosen.tasks()):
            progress(done, len(chosen))
            rows += _contest(task, rivals, rows, repeats, limit)
        is_complete = True
    lacking = {each.name: [q for q in chosen.queries if q not in each.queries] for each in rivals}
    found = Standings(rows, lacking, machine.describe(), {"seed": seed, "snap": snap, "at": at}, earlier, is_complete)
    if not is_complete:
        raise Stopped(found)
    return found


def _require_room(chosen: Plan, report: Diagnostics) -> None:
    """Refuse a run at once if none of the lists that it asks for would fit. Otherwise those cases alone are marked."""
    tasks = (task for task in chosen.tasks(_LISTING) if task.case.query != "k_nearest" or len(chosen.queries) == 1)
    if (first := next(tasks, None)) and (fault := _too_large(first)) and all(map(_too_large, tasks)):
        report.add(SourceLocation("{query} on {n:,} points of {workload}".format_map(first.labels)), fault)
        report.raise_if_any()


def _too_large(task: Task) -> str:
    if (size := task.expected_size()) <= MOST_FOUND:
        return ""
    advice = "ask for fewer points or fewer neighbours, or use the query `count`"
    return f"the result would be too large for memory, at about {size:.1e} numbers of {MOST_FOUND:,} allowed: {advice}"


@contextmanager
def _started(rivals: list[Backend], report: Diagnostics) -> Iterator[None]:
    with ExitStack() as running:
        for rival in reversed(rivals):  # plug-ins first, so that a broken one is reported without a wait
            running.callback(rival.stop)
            try:
                rival.queries = rival.start()
                if not rival.queries:
                    methods = ", ".join(dict.fromkeys(METHODS.values()))
                    report.add(
                        SourceLocation(rival.home, rival.name), f"an index needs at least one of the methods {methods}"
                    )
            except NoResultError as error:
                report.add(SourceLocation(rival.home), f"cannot load {rival.name}: {error.note}")
            report.raise_if_any()
        yield


@dataclass
class _Attempt:
    """One index on one case. Once its status is not "ok", it is asked nothing more."""

    rival: Backend
    status: str = "ok"
    note: str = ""
    peak: float | None = None
    summary: Summary | None = None
    timings: list[Timing] = field(default_factory=list)

    @contextmanager
    def trying(self) -> Iterator[None]:
        try:
            yield
        except NoResultError as error:
            self.status, self.note = error.status, error.note


def _contest(
    task: Task, rivals: list[Backend], before: list[dict[str, Any]], repeats: int, limit: float | None
) -> list[dict[str, Any]]:
    case, fault = task.case, _too_large(task)
    limit = limit or max(_LEAST_LIMIT, _LIMIT_A_POINT * len(case.points))
    patience = limit + _GRACE + _GRACE_A_POINT * len(case.points)
    attempts = [_Attempt(rival) for rival in rivals if case.query in rival.queries]
    series = results.series_of(task.labels)
    slow = {row["index"] for row in before if row["status"] == "cut off" and results.series_of(row) == series}
    for attempt in attempts:
        with attempt.trying():
            if fault:
                raise NoResultError("too large", fault)
            if attempt.rival.name in slow:
                raise NoResultError("cut off", "it was cut off at a smaller size")
            attempt.rival.prepare(case)
            if expected := attempt.rival.call(patience, "take", case, limit):
                raise NoResultError("cut off", f"it would take about {expected:.2g} s, and the limit is {limit:.3g} s")
    _check(case, attempts, patience, moved=False)
    for turn in range(repeats):
        for attempt in _going(attempts)[:: -1 if turn % 2 else 1]:
            if sum(timing.build + timing.query for timing in attempt.timings) < limit:
                with attempt.trying():
                    attempt.timings.append(attempt.rival.call(patience, "time"))
    _check(case, attempts, patience, moved=True)
    for attempt in attempts:
        if attempt.status == "lacking":
            attempt.rival.queries.remove(case.query)
    return results.ranked([_row(task, attempt) for attempt in attempts if attempt.status != "lacking"])


def _check(case: Case, attempts: list[_Attempt], patience: float, *, moved: bool) -> None:
    answered = []
    for attempt in _going(attempts):
        with attempt.trying():
            summary, peak = attempt.rival.call(patience, "answer", moved)
            answered.append(summary)
            if not moved:
                attempt.summary = summary
                attempt.peak = peak
    verdicts = verify.verdicts(case.moved() if moved else case, answered) if answered else []
    for attempt, verdict in zip(_going(attempts), verdicts, strict=True):
        if verdict:
            attempt.status, attempt.note = "wrong", verdict


def _going(attempts: list[_Attempt]) -> list[_Attempt]:
    return [attempt for attempt in attempts if attempt.status == "ok"]


def _row(task: Task, attempt: _Attempt) -> dict[str, Any]:
    figures: dict[str, Any] = dict.fromkeys(
        ("found", "build_ms", "query_ms", "total_ms", "least_ms", "most_ms", "processor_ms", "peak_mb")
    )
    if attempt.status == "ok" and attempt.summary and attempt.peak is not None:
        build, query, processor = 1000 * np.array(attempt.timings).T
        total, is_nearest = build + query, "nearest" in task.case.method
        medians = np.median([build, query, total], axis=1).tolist()
        values = *medians, float(total.min()), float(total.max()), float(np.median(processor)), attempt.peak / 1e6
        figures = dict(
            zip(figures, (None if is_nearest else float(attempt.summary.amounts.mean()), *values), strict=True)
        )
    correct = {"ok": True, "wrong": False, "failed": False}.get(attempt.status)
    outcome = {"repeats": len(attempt.timings), "correct": correct, "status": attempt.status, "note": attempt.note}
    return {"index": attempt.rival.name, **task.labels, **figures, **outcome}
