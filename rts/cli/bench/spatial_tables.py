"""The spatial benchmark's results, as text. The answer comes last, where the eye is when the run ends."""

from statistics import geometric_mean

from rts.cli.common import print_table, say
from rts.lab.machine import in_words
from rts.lab.spatial.backends import BUILT_IN
from rts.lab.spatial.results import Row, Standings, grouped, series_of
from rts.spatial import INDEX_NAMES

_MOST_CASES_IN_DETAIL = 8
_MOST_CHANGES = 10


def show(standings: Standings, details: bool) -> None:
    cases = grouped(standings.rows, lambda row: (series_of(row), row["n"]))
    if details or len(cases) <= _MOST_CASES_IN_DETAIL:
        for rows in cases.values():
            _case(rows, standings)
    else:
        for name, rows in grouped(standings.rows, lambda row: row["workload"]).items():
            _workload(name, rows, standings)
        say("\n* is the fastest, and - lacks the query. --details shows every index, and every figure.")
    _crossovers(standings, details)
    _threads(standings)
    _changes(standings)
    _faults(standings)
    if lines := standings.overall():
        say("\nOverall, on the cases that each finished:")
        print_table(
            ("index", "time over the fastest's", "wins", "cases", "cut off"),
            ((e["index"], f"{e['over_best']:.2f}x", e["wins"], e["cases"], e["cut_off"]) for e in lines),
        )
    if disturbed := standings.disturbed():
        say(f"Timings that spent much of their time waiting: {disturbed}. If the machine was busy, run this again.")
    say(in_words(standings.machine))
    if advice := standings.advice():
        say("\nWhich index to use:")
        for line in advice:
            say(f"  {line}")
    if len(ours := [line["index"] for line in lines if line["index"] in INDEX_NAMES]) > 1:
        say(f'Of the indexes that a scene can have, the fastest here is: index = "{ours[0]}"')


def _case(rows: list[Row], standings: Standings) -> None:
    found = next((f", {_figure(row['found'])} found a query" for row in rows if row["found"] is not None), "")
    say(f"\n{_title(rows[0])}, {rows[0]['n']:,} points{found}")
    has_frames = rows[0]["moving"] is not None
    table = []
    for row in sorted(rows, key=lambda row: row["rank"] or len(rows) + 1):
        if row["rank"]:
            times = (_figure(row[key]) for key in ("build_ms", "query_ms", "total_ms"))
            spread = f"{_figure(row['least_ms'])} to {_figure(row['most_ms'])}"
            spread = _figure(row["worst_ms"]) if has_frames else spread
            table.append([row["index"], row["rank"], *times, spread, f"{row['peak_mb']:.1f}"])
        else:
            table.append([row["index"], row["status"]])
    table += [[name, "lacks it"] for name, lacks in standings.lacking.items() if rows[0]["query"] in lacks]
    if has_frames:
        print_table(("index", "rank", "edits ms", "query ms", "median frame ms", "worst frame ms", "peak MB"), table)
    else:
        print_table(("index", "rank", "build ms", "query ms", "both ms", "spread", "peak MB"), table)


def _workload(name: str, rows: list[Row], standings: Standings) -> None:
    """Of the peers it shows only the fastest, so that the table fits a terminal."""
    say(f"\n{name}: ms to build and query, or of the median frame (and the worst)")
    has_one_reach = len({row["reach"] for row in rows if row["radius"] is not None}) <= 1
    shown = [index for index in standings.lacking if index in INDEX_NAMES or index not in BUILT_IN]
    has_peers = len(shown) < len(standings.lacking)
    table = []
    for series, members in grouped(rows, series_of).items():
        label = ", ".join(filter(None, (series.query, "" if has_one_reach else series.reach, series.setting)))
        for size, case in grouped(members, lambda row: row["n"]).items():
            cells = {row["index"]: _cell(row) for row in case}
            line = [label, f"{size:,}", *(cells.get(index, "-") for index in shown)]
            if peers := [row for row in case if row["index"] not in shown and row["rank"]]:
                best = min(peers, key=lambda row: row["rank"])
                line += [cells[best["index"]], best["index"]]
            table.append(line)
            label = ""
    print_table(("query", "points", *shown, *(("best peer", "which is") if has_peers else ())), table)


def _cell(row: Row) -> str:
    if not row["rank"]:
        return row["status"]
    worst = f" ({_figure(row['worst_ms'])})" if row["worst_ms"] else ""
    return ("*" if row["rank"] == 1 else "") + _figure(row["total_ms"]) + worst


def _crossovers(standings: Standings, details: bool) -> None:
    if changes := standings.crossovers():
        say("\nThe winner changes:")
        for change in changes if details else changes[:_MOST_CHANGES]:
            say(f"  {_title(change)}: {change['from']}, then {change['to']} from about {change['n']:,} points")
        if not details and len(changes) > _MOST_CHANGES:
            say(f"  and in {len(changes) - _MOST_CHANGES} more places, which --details lists")
    elif len({row["n"] for row in standings.rows}) > 1:
        say("\nNo winner changes with the size.")


def _threads(standings: Standings) -> None:
    if gains := standings.gains_from_threads():
        say("\nWith threads, over one thread:")
        print_table(
            ("case", "points", "index", "query", "build and query"),
            ((_title(g), f"{g['n']:,}", g["index"], f"{g['query_gain']:.2f}x", f"{g['gain']:.2f}x") for g in gains),
        )


def _changes(standings: Standings) -> None:
    if not standings.earlier:
        return
    rows = [row for row in standings.rows if row["over_old"]]
    say(f"\nThe earlier run shares {len(rows)} of {len(standings.rows)} rows{':' if rows else '.'}")
    if not rows:
        return
    if standings.earlier.points != standings.points:
        say("  its points may differ: it had another --seed, --snap or --at")
    if standings.earlier.machine != standings.machine:
        say(f"  it ran on {in_words(standings.earlier.machine)}")
    for name, own in grouped(rows, lambda row: row["index"]).items():
        say(f"  {name} takes {geometric_mean(row['over_old'] for row in own):.2f}x the time")
    if rows := sorted(rows, key=lambda row: min(row["over_old"], 1 / row["over_old"]))[:_MOST_CHANGES]:
        print_table(
            ("the largest changes", "points", "old ms", "new ms", "new over old"),
            (
                (
                    f"{r['index']}: {_title(r)}",
                    f"{r['n']:,}",
                    *(_figure(r[k]) for k in ("old_ms", "total_ms", "over_old")),
                )
                for r in rows
            ),
        )


def _faults(standings: Standings) -> None:
    faults = grouped((row for row in standings.rows if not row["rank"]), lambda row: (row["index"], row["status"]))
    own = {name: queries for name, queries in standings.lacking.items() if name not in BUILT_IN}
    lines = [f"{name} lacks {', '.join(queries)}" for name, queries in own.items() if queries]
    for (name, status), (first, *others) in faults.items():
        more = f" and {len(others)} more" if others else ""
        lines.append(f"{name}: {status}, and so not ranked, on {_title(first)}, {first['n']:,} points{more}")
        lines.append(f"  {first['note']}")
    if lines:
        say("\n" + "\n".join(lines))


def _title(row: Row) -> str:
    return ", ".join(filter(None, series_of(row)))


def _figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:#.3g}" if value >= 0.1 else f"{value:.3f}"
