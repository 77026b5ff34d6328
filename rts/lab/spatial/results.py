"""What the benchmark found: a row for each index on each case, and what follows from the rows."""

import json
import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import pairwise
from operator import itemgetter
from pathlib import Path
from statistics import geometric_mean
from typing import Any, NamedTuple, TypeVar

from rts.content.diagnostics import Diagnostics, SourceLocation
from rts.content.files import read_text

Row = dict[str, Any]
CaseKey = tuple[str, int, str, str, str, str]  # the index, the size and the series
Key = TypeVar("Key")

_BUSY = 0.75
TIE = 1.1  # an index within this of the winner's time has not really lost


class Earlier(NamedTuple):
    machine: dict[str, str]
    points: object
    times: dict[CaseKey, float]


@dataclass
class Standings:
    rows: list[Row]
    lacking: dict[str, list[str]]
    """Every index, with the queries that it lacks. Those have no rows."""
    machine: dict[str, str]
    points: dict[str, object] = field(default_factory=dict)
    """The options that chose the points."""
    earlier: Earlier | None = None
    is_complete: bool = True

    def __post_init__(self) -> None:
        if self.earlier:
            for row in self.rows:
                old = self.earlier.times.get(_identity(row))
                row |= {"old_ms": old, "over_old": row["total_ms"] / old if old and row["total_ms"] else None}

    def __repr__(self) -> str:
        return f"<Standings: {len(self.rows)} rows>"

    def _repr_html_(self) -> str:
        from rts.notebook.reports import standings_html

        return standings_html(self)

    def overall(self) -> list[Row]:
        """Each index that has a rank, best first: its wins, and the geometric mean of its time over the winner's.

        One that was wrong or failed anywhere is left out.
        """
        lines = []
        for name, rows in grouped(self.rows, lambda row: row["index"]).items():
            ratios = [row["over_best"] for row in rows if row["rank"]]
            if ratios and not any(row["correct"] is False for row in rows):
                counts = {"wins": sum(row["rank"] == 1 for row in rows), "cases": len(ratios)}
                cut = sum(row["status"] == "cut off" for row in rows)
                lines.append({"index": name, **counts, "cut_off": cut, "over_best": geometric_mean(ratios)})
        return sorted(lines, key=lambda line: (line["cut_off"] > 0, line["over_best"]))

    def crossovers(self) -> list[Row]:
        """Where the winner changes as the points grow: `n` is where the two lines cross on a log-log chart."""
        found = []
        for series, rows in grouped(self.rows, series_of).items():
            times = {(row["index"], row["n"]): row["total_ms"] for row in rows}
            for small, large in pairwise(row for row in rows if row["rank"] == 1):
                if small["index"] != large["index"] and not _is_tied(rows, small, large):
                    lead = math.log((times.get((large["index"], small["n"])) or math.inf) / small["total_ms"])
                    lag = math.log((times.get((small["index"], large["n"])) or math.inf) / large["total_ms"])
                    share = lead / (lead + lag) if 0 < lead + lag < math.inf else 0.5
                    size = round(float(f"{small['n'] * (large['n'] / small['n']) ** share:.2g}"))
                    change = {"from": small["index"], "to": large["index"], "between": [small["n"], large["n"]]}
                    found.append({**series._asdict(), **change, "n": min(max(size, small["n"]), large["n"])})
        return found

    def gains_from_threads(self) -> list[Row]:
        """For each row with several threads, how many times as fast it is as with one: in all, and the query alone."""
        gains = []
        same = itemgetter("index", "workload", "query", "reach", "n", "moving", "queries")
        for first, *others in grouped((row for row in self.rows if row["rank"]), same).values():
            for row in others if first["threads"] == 1 else ():
                ratios = {
                    "gain": first["total_ms"] / row["total_ms"],
                    "query_gain": first["query_ms"] / row["query_ms"],
                }
                gains.append({"index": row["index"], **series_of(row)._asdict(), "n": row["n"], **ratios})
        return gains

    def advice(self) -> list[str]:
        """Which index to use for each kind of work, and where that changes, in plain words."""
        from rts.lab.spatial.advice import advice

        return advice(self.rows)

    def disturbed(self) -> int:
        """How many timings spent much of their time off the processor, as they do on a busy machine."""
        times = ((row["processor_ms"], row["total_ms"]) for row in self.rows if row["rank"])
        return sum(0 < processor < _BUSY * total for processor, total in times)

    def table(self) -> list[Row]:
        return self.rows

    def as_data(self) -> dict[str, object]:
        derived: dict[str, object] = {
            "overall": self.overall(),
            "crossovers": self.crossovers(),
            "disturbed": self.disturbed(),
        }
        derived |= {"gains_from_threads": self.gains_from_threads(), "advice": self.advice()}
        earlier = {"old_machine": self.earlier.machine} if self.earlier else {}
        setting = {"machine": self.machine, **earlier, "points": self.points, "complete": self.is_complete}
        return {**setting, "rows": self.rows, "lacking": self.lacking, **derived}


class Series(NamedTuple):
    """Cases that differ only in size."""

    workload: str
    query: str
    reach: str
    setting: str


def series_of(row: Row) -> Series:
    return Series(row["workload"], row["query"], row["reach"], row.get("setting", ""))  # 0.1.0 stored no setting


def grouped(rows: Iterable[Row], key: Callable[[Row], Key]) -> dict[Key, list[Row]]:
    groups: dict[Key, list[Row]] = {}
    for row in rows:
        groups.setdefault(key(row), []).append(row)
    return groups


def ranked(rows: list[Row]) -> list[Row]:
    """Give each of one case's rows its place. Only right answers have one."""
    order = sorted((row for row in rows if row["correct"]), key=lambda row: row["total_ms"])
    for row in rows:
        row |= {"rank": None, "over_best": None}
    for place, row in enumerate(order, 1):
        row |= {"rank": place, "over_best": row["total_ms"] / order[0]["total_ms"]}
    return rows


def read(path: Path, diagnostics: Diagnostics) -> Earlier | None:
    """The times of an earlier run, from what `--json` printed."""
    if (text := read_text(path, SourceLocation(""), diagnostics)) is None:
        return None
    try:
        data = json.loads(text)
        times = {_identity(row): float(row["total_ms"]) for row in data["rows"] if row["correct"]}
        machine = {str(name): str(value) for name, value in data["machine"].items()}
        return Earlier(
            machine, data.get("points"), {key: time for key, time in times.items() if 1e-9 < time < math.inf}
        )
    except (ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        reason = f"it has no {error}" if isinstance(error, KeyError) else error
        diagnostics.add(SourceLocation(str(path)), f"this is not what `rts bench spatial --json` prints: {reason}")
        return None


def _is_tied(rows: list[Row], small: Row, large: Row) -> bool:
    """Whether the later winner was level at every smaller size, or the earlier one stays level at every larger."""
    before = [row for row in rows if row["index"] == large["index"] and row["n"] <= small["n"]]
    after = [row for row in rows if row["index"] == small["index"] and row["n"] >= large["n"]]
    return any(side and all((row["over_best"] or math.inf) < TIE for row in side) for side in (before, after))


def _identity(row: Row) -> CaseKey:
    return row["index"], row["n"], *series_of(row)
