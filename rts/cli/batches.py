"""What the commands that play many matches share: their options, the progress bar, and the files that they write."""

import csv
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer

from rts.cli.common import INTERRUPTED, fail, print_json, say, user_errors

_CHART_SUFFIXES = (".png", ".svg", ".pdf")
_MOST_FAULTS_SHOWN = 3

SceneArgument = Annotated[str, typer.Argument(metavar="SCENE", help="A shipped scene's name, or a scene's file.")]
Seed = Annotated[int, typer.Option(min=0, help="The first seed.")]
Seconds = Annotated[float, typer.Option(min=0, help="The game time at which a match is a draw.")]
ThinkLimit = Annotated[float, typer.Option(help="The real seconds after which one decision counts as a hang.")]
Workers = Annotated[int | None, typer.Option(min=1, help="Local processes. [default: one a core]")]
Cluster = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Play on this Dask cluster instead.")]
Results = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Append results to this file, and reuse those in it.")
]
Csv = Annotated[Path | None, typer.Option("--csv", metavar="FILE", help="Write the results as CSV.")]
Chart = Annotated[Path | None, typer.Option(metavar="FILE", help="Draw a chart: .png, .svg or .pdf.")]


@contextmanager
def running(csv_path: Path | None, chart: Path | None, *other_outputs: Path) -> Iterator[Callable[[int, int], None]]:
    """Check the outputs before the work, and give a callback that shows its progress."""
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn, TimeRemainingColumn

    if chart and chart.suffix.lower() not in _CHART_SUFFIXES:
        fail(f"{chart}: a chart's name should end in {', '.join(_CHART_SUFFIXES)}")
    if csv_path and csv_path.exists() and csv_path.suffix in (".toml", ".py", ".jsonl", ".save", ".replay", ".map"):
        fail(f"{csv_path}: this is not a CSV file, so it was left alone; choose another name")
    for path in filter(None, (csv_path, chart, *other_outputs)):
        if path.is_dir() or not path.resolve().parent.is_dir():
            fail(f"{path}: cannot write this: {'it is a folder' if path.is_dir() else 'its folder does not exist'}")
    columns = BarColumn(), MofNCompleteColumn(), "games", TimeElapsedColumn(), TimeRemainingColumn()
    bar = Progress(
        *columns, console=Console(stderr=True), transient=True, refresh_per_second=2, disable=not sys.stderr.isatty()
    )
    task = bar.add_task("", total=None)
    try:
        with user_errors(), bar:
            yield lambda done, total: bar.update(task, completed=done, total=total)
    except KeyboardInterrupt:
        say("Stopped. The finished games are kept, and the same command goes on from here.", err=True)
        raise typer.Exit(INTERRUPTED) from None


def options(
    workers: int | None, cluster: str | None, results: Path | None, seconds: float, think_limit: float, progress: Any
) -> dict[str, Any]:
    """The keywords that every experiment takes."""
    running = {"workers": workers, "cluster": cluster, "results": results, "progress": progress}
    return running | {"seconds": seconds, "think_limit": think_limit}


def deliver(report: Any, show: Callable[[Any], None], as_json: bool, csv_path: Path | None, chart: Path | None) -> None:
    """Print the report first, so that a file that cannot be written does not lose it."""
    if as_json:
        print_json(report.as_data())
    else:
        show(report)
        say(f"Every result is in {report.results_file}")
    write_files(report, csv_path, chart)


def write_files(report: Any, csv_path: Path | None, chart: Path | None) -> None:
    with writing():
        if csv_path:
            write_csv(report.table(), csv_path)
        if chart:
            from rts.lab import charts

            charts.draw(report, chart)


@contextmanager
def writing() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        fail(f"{error.filename}: cannot write this: {error.strerror}")


def show_faults(rows: list[dict[str, Any]]) -> None:
    faults = [(row[side], row["seed"], row[f"{side}_fault"]) for row in rows for side in "ab" if row[f"{side}_fault"]]
    if faults:
        say(f"\nA commander failed, and so lost, {len(faults)} times. The tracebacks are with the results.")
    for name, seed, fault in faults[:_MOST_FAULTS_SHOWN]:
        say(f"  {name}, seed {seed}: {fault.splitlines()[0]}")


def percent(estimate: Any) -> str:
    return f"{estimate.value:.0%} ({estimate.low:.0%} to {estimate.high:.0%})"


def write_csv(rows: list[dict[str, Any]], path: Path) -> None:
    with path.open("w", newline="", encoding="utf-8-sig") as file:  # with the mark, a spreadsheet reads it as UTF-8
        writer = csv.writer(file)
        writer.writerows(map(_inert, row) for row in (rows[0], *(row.values() for row in rows)))


def _inert(cell: Any) -> Any:
    """A spreadsheet would run text that starts like a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip()[:1] in tuple("=+-@") else cell
