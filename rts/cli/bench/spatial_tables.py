"""The spatial benchmark's results, as text. The answer comes last, where the eye is when the run ends."""

from statistics import geometric_mean

from rts.cli.common import print_table, say
from rts.lab.machine import in_words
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
        say("\n--details shows build and query apart, the spread and the memory.")
    _crossovers(standings)
    _changes(standings)
    _faults(standings)
    if lines := standings.overall():
        say("\nOverall, on the cases that each finished:")
        print_table(
            ("index", "time over the fastest's", "wins", "cases", "cut off"),
            ((e["index"], f"{e['over_best']:.2f}x", e["wins"], e["cases"], e["cut_off"]) for e in lines),
        )
        if len(ours := [line["index"] for line in lines if line["index"] in INDEX_NAMES]) > 1:
            say(f'Of the indexes that a scene can have, the fastest here is: index = "{ours[0]}"')
    if disturbed := standings.disturbed():
        say(f"Timings that spent much of their time waiting: {disturbed}. If the machine was busy, run this again.")
    say(in_words(standings.machine))


def _case(rows: list[Row], standings: Standings) -> None:
    found = next((f", {_figure(row['found'])} found a query" for row in rows if row["found"] is not None), "")
    say(f"\n{_title(rows[0])}, {rows[0]['n']:,} points{found}")
    table = []
    for row in sorted(rows, key=lambda row: row["rank"] or len(rows) + 1):
        if row["rank"]:
            times = (_figure(row[key]) for key in ("build_ms", "query_ms", "total_ms"))
            spread = f"{_figure(row['least_ms'])} to {_figure(row['most_ms'])}"
            table.append([row["index"], row["rank"], *times, spread, f"{row['peak_mb']:.1f}"])
        else:
            table.append([row["index"], row["status"]])
    table += [[name, "lacks it"] for name, lacks in standings.lacking.items() if rows[0]["query"] in lacks]
    print_table(("index", "rank", "build ms", "query ms", "both ms", "spread", "peak MB"), table)


def _workload(name: str, rows: list[Row], standings: Standings) -> None:
    say(f"\n{name}: ms to build and query; * is the fastest, and - lacks the query")
    has_one_reach = len({row["reach"] for row in rows if row["radius"] is not None}) <= 1
    table = []
    for series, members in grouped(rows, series_of).items():
        label = series.query if has_one_reach else f"{series.query} {series.reach}"
        for size, case in grouped(members, lambda row: row["n"]).items():
            cells = {row["index"]: _cell(row) for row in case}
            table.append([label, f"{size:,}", *(cells.get(index, "-") for index in standings.lacking)])
            label = ""
    print_table(("query", "points", *standings.lacking), table)


def _cell(row: Row) -> str:
    return ("*" if row["rank"] == 1 else "") + _figure(row["total_ms"]) if row["rank"] else row["status"]


def _crossovers(standings: Standings) -> None:
    if changes := standings.crossovers():
        say("\nThe winner changes:")
        for change in changes:
            say(f"  {_title(change)}: {change['from']}, then {change['to']} from about {change['n']:,} points")
    elif len({row["n"] for row in standings.rows}) > 1:
        say("\nNo winner changes with the size.")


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
    lines = [f"{name} lacks {', '.join(queries)}" for name, queries in standings.lacking.items() if queries]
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
