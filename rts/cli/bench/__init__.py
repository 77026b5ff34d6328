"""`rts bench`: benchmarks."""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from rts.cli.bench.spatial import spatial
from rts.cli.common import JsonOption, print_json, print_table, say, user_errors

app = typer.Typer(help="Benchmarks.", no_args_is_help=True, rich_markup_mode=None)
app.command()(spatial)

_MOST_FOR_BRUTE_FORCE = 10_000
_NAV_FIGURES = (
    ("full field, ms", "field_ms", ".2f"),
    ("scipy's Dijkstra, ms", "scipy_ms", ".2f"),
    ("speed-up", "speed_up", ".1f"),
    ("lone walks: walked over shortest", "walked_over_shortest", ".3f"),
    ("lone walks: the worst", "worst_walk", ".3f"),
    ("lone walks: arrived", "walks_arrived", ".0%"),
    ("march: tiles", "march_length", ".0f"),
    ("march: arrived", "march_arrived", ".1%"),
    ("march: over a lone unit's time", "march_over_lone_time", ".2f"),
    ("march: deepest overlap at rest", "march_overlap", ".0%"),
    ("march: worst tick, ms", "march_worst_tick_ms", ".1f"),
    ("errands: arrived", "errands_arrived", ".1%"),
    ("errands: worst tick, ms", "errands_worst_tick_ms", ".1f"),
)


class Index(StrEnum):
    kdtree = "kdtree"
    grid = "grid"
    brute = "brute"


@app.command()
def tick(
    units: Annotated[int, typer.Option(min=2, max=1_000_000, help="How many fight.")] = 10_000,
    ticks: Annotated[int, typer.Option(min=1, max=100_000, help="How many ticks to time.")] = 200,
    index: Annotated[
        list[Index] | None,
        typer.Option(help="Give it again to compare. [default: each; brute only up to 10,000 units]"),
    ] = None,
    repeats: Annotated[int, typer.Option(min=1, help="The median run is reported.")] = 3,
    threads: Annotated[int, typer.Option(min=1, help="How many the match may use.")] = 1,
    as_json: JsonOption = False,
) -> None:
    """Time the tick, and each of its systems, in a battle where brains are scored every tick."""
    from rts.lab import tick_bench

    indexes = index or [name for name in Index if name != Index.brute or units <= _MOST_FOR_BRUTE_FORCE]
    rows = [tick_bench.measure(units, ticks, name.value, repeats, threads) for name in indexes]
    table = [[name, *(f"{row['systems_ms'][name]:.3f}" for row in rows)] for name in rows[0]["systems_ms"]]
    totals = (
        ("whole tick", "tick_ms", ".3f"),
        ("worst tick", "worst_tick_ms", ".1f"),
        ("ticks a second", "ticks_per_second", ",.0f"),
        ("units alive, on average", "mean_alive", ",.0f"),
        ("with a target in range", "mean_with_target", ",.0f"),
        ("digest", "digest", ".8"),
    )
    _report(rows, ["ms a tick", *(row["index"] for row in rows)], table + _figures(rows, totals), as_json)


@app.command()
def nav(
    maps: Annotated[list[str], typer.Argument(metavar="MAP...", help="Moving AI .map files, or shipped maps' names.")],
    walks: Annotated[int, typer.Option(min=1, max=10_000, help="How many lone walks to measure.")] = 20,
    army: Annotated[int, typer.Option(min=1, max=100_000, help="How many march together.")] = 500,
    errands: Annotated[int, typer.Option(min=1, max=10_000, help="How many go each to a goal of its own.")] = 1000,
    seed: Annotated[int, typer.Option(min=0, help="Chooses the places.")] = 0,
    as_json: JsonOption = False,
) -> None:
    """Time flow fields beside scipy's Dijkstra, and measure how well units walk."""
    from rts.content.diagnostics import Diagnostics, SourceLocation
    from rts.content.files import shipped_maps
    from rts.content.maps import read_map_file
    from rts.lab import nav_bench

    with user_errors():
        diagnostics = Diagnostics()
        layouts = [
            read_map_file(shipped_maps().get(name, Path(name)), SourceLocation(""), diagnostics) for name in maps
        ]
        for name, layout in zip(maps, layouts, strict=True):
            if layout and not layout.open.any():
                diagnostics.add(SourceLocation(name), "this map has no open ground to walk on")
        diagnostics.raise_if_any()
    rows = [
        {"map": Path(name).stem, **nav_bench.measure(layout, walks, army, errands, seed)}
        for name, layout in zip(maps, layouts, strict=True)
        if layout
    ]
    _report(rows, ["", *(str(row["map"]) for row in rows)], _figures(rows, _NAV_FIGURES), as_json)


def _figures(rows: Sequence[Mapping[str, object]], figures: tuple[tuple[str, str, str], ...]) -> list[list[str]]:
    return [[label, *(format(row[key], spec) for row in rows)] for label, key, spec in figures]


def _report(rows: Sequence[Mapping[str, object]], headings: list[str], table: list[list[str]], as_json: bool) -> None:
    from rts.lab.machine import describe, in_words

    if as_json:
        print_json({"machine": describe(), "rows": rows})
    else:
        print_table(headings, table)
        say(in_words(describe()))
