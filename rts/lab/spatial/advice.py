"""The results in plain words: which index to use for each kind of work, and where that changes."""

from collections.abc import Sequence
from statistics import geometric_mean

from rts.lab.spatial.results import TIE, Row, grouped


def advice(rows: Sequence[Row]) -> list[str]:
    """A sentence or two for each kind of work. An index that was wrong or failed anywhere is never advised."""
    faulty = {row["index"] for row in rows if row["correct"] is False}
    ranked = [row for row in rows if row["rank"] and row["index"] not in faulty]
    has_one_reach = len({row["reach"] for row in ranked if row["radius"] is not None}) <= 1
    works = grouped(ranked, lambda row: (row["query"], "" if has_one_reach else row["reach"], row["setting"]))
    return [f"{', '.join(filter(None, work))}: {_for_one_work(own)}" for work, own in works.items()]


def _for_one_work(rows: list[Row]) -> str:
    sizes = sorted(grouped(rows, lambda row: row["n"]).items(), reverse=True)
    largest, at_largest = sizes[0]
    best, *others = _in_order(at_largest)
    if not others:
        return f"only {best} has a result at {largest:,} points."
    lead = _lead(at_largest, best, others[0])
    if lead < TIE:
        sentences = [f"{best} and {others[0]} are level at {largest:,} points."]
    else:
        sentences = [f"use {best}, {lead:.1f}x as fast as {others[0]} at {largest:,} points."]
    for workload, own in grouped(at_largest, lambda row: row["workload"]).items():
        if rival := _rival(own, best):
            sentences.append(f"On {workload}, use {rival}.")
    for size, own in sizes[1:]:
        if rival := _rival(own, best):
            sentences.append(f"At {size:,}, use {rival}.")
            best = rival
    return " ".join(sentences)


def _in_order(rows: list[Row]) -> list[str]:
    """The indexes that finished the most cases, and of those the fastest, come first."""
    indexes = grouped(rows, lambda row: row["index"])
    return sorted(
        indexes, key=lambda name: (-len(indexes[name]), geometric_mean(r["over_best"] for r in indexes[name]))
    )


def _lead(rows: list[Row], winner: str, loser: str) -> float:
    """The loser's time over the winner's, on the cases that both finished."""
    times = {(row["index"], row["workload"]): row["total_ms"] for row in rows}
    shared = [workload for name, workload in times if name == winner and (loser, workload) in times]
    return geometric_mean(times[loser, each] / times[winner, each] for each in shared) if shared else TIE


def _rival(rows: list[Row], best: str) -> str | None:
    """The index that clearly beats `best` on these rows, if one does."""
    winner = _in_order(rows)[0]
    return winner if winner != best and _lead(rows, winner, best) >= TIE else None
