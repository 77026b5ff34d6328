"""What the commands that play many matches share: their options, the progress bar, and the files that they write."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from rts.cli.common import INTERRUPTED, print_json, require_distinct, say, user_errors

if TYPE_CHECKING:
    from rts.lab.batch.runner import OptionKeywords
    from rts.lab.duel import Duel
    from rts.lab.spatial.results import Standings
    from rts.lab.statistics import Estimate
    from rts.lab.sweep import Sweep
    from rts.lab.tournament import Tournament
    from rts.lab.tune import Tuning

ReportT = TypeVar("ReportT", bound="Duel | Tournament | Sweep | Tuning")

_MOST_FAULTS_SHOWN = 3

SceneArgument = Annotated[
    str, typer.Argument(metavar="SCENE", help="A shipped scene's name, or a scene's file, folder or zip file.")
]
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


@dataclass(frozen=True)
class Files:
    """The table and the chart that a command was asked for."""

    csv: Path | None
    chart: Path | None
    force: bool

    def check(self, *others: Path | None) -> None:
        """Refuse, before the work, what could not be written after it. `others` are the command's other files."""
        from rts.content import outputs
        from rts.lab import formats

        require_distinct(self.csv, self.chart, *others)
        with user_errors():
            if self.csv:
                outputs.check(self.csv, formats.TABLE, force=self.force)
            if self.chart:
                formats.chart_format(self.chart)
                outputs.check(self.chart, formats.CHART, force=self.force)

    def write(self, report: Duel | Tournament | Sweep | Tuning | Standings) -> None:
        from rts.lab import formats

        with user_errors():
            if self.csv:
                formats.write_csv(report.table(), self.csv, force=self.force)
            if self.chart:
                from rts.lab import charts

                charts.draw(report, self.chart, force=self.force)


@contextmanager
def progress_bar(noun: str) -> Iterator[Callable[[int, int], None]]:
    """Give a callback that shows how many of how many are done."""
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn, TimeRemainingColumn

    columns = BarColumn(), MofNCompleteColumn(), noun, TimeElapsedColumn(), TimeRemainingColumn()
    bar = Progress(
        *columns, console=Console(stderr=True), transient=True, refresh_per_second=2, disable=not sys.stderr.isatty()
    )
    task = bar.add_task("", total=None)
    with bar:
        yield lambda done, total: bar.update(task, completed=done, total=total)


@contextmanager
def running() -> Iterator[Callable[[int, int], None]]:
    """Give a callback that shows a batch's progress."""
    try:
        with user_errors(), progress_bar("games") as progress:
            yield progress
    except KeyboardInterrupt:
        say("Stopped. The finished games are kept, and the same command goes on from here.", err=True)
        raise typer.Exit(INTERRUPTED) from None


def options(
    workers: int | None,
    cluster: str | None,
    results: Path | None,
    seconds: float,
    think_limit: float,
    progress: Callable[[int, int], None],
) -> OptionKeywords:
    """The keywords that every experiment takes."""
    return {
        "workers": workers,
        "cluster": cluster,
        "results": results,
        "progress": progress,
        "seconds": seconds,
        "think_limit": think_limit,
    }


def deliver(report: ReportT, show: Callable[[ReportT], None], as_json: bool, files: Files) -> None:
    """Print the report first, so that a file that cannot be written does not lose it."""
    if as_json:
        print_json(report.as_data())
    else:
        show(report)
        say(f"Every result is in {report.results_file}")
    files.write(report)


def show_repeats(games: int, distinct_games: int) -> None:
    from rts.lab.pairing import repeats_note

    if note := repeats_note(games, distinct_games):
        say(note)


def show_faults(rows: Sequence[Mapping[str, object]]) -> None:
    faults = [(row[side], row["seed"], row[f"{side}_fault"]) for row in rows for side in "ab" if row[f"{side}_fault"]]
    if faults:
        say(f"\nA commander failed, and so lost, {len(faults)} times. The tracebacks are with the results.")
    for name, seed, fault in faults[:_MOST_FAULTS_SHOWN]:
        say(f"  {name}, seed {seed}: {str(fault).splitlines()[0]}")


def percent(estimate: Estimate) -> str:
    return f"{estimate.value:.0%} ({estimate.low:.0%} to {estimate.high:.0%})"
