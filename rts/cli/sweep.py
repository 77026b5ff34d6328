"""`rts sweep`: the outcome over a grid of settings."""

import math
import re
from typing import TYPE_CHECKING, Annotated

import typer

from rts.cli import batches
from rts.cli.batches import Chart, Cluster, Csv, Results, SceneArgument, Seconds, Seed, ThinkLimit, Workers, percent
from rts.cli.common import ForceOption, JsonOption, SetOption, fail, overrides_of, print_table
from rts.content.to_json import clock, figure

if TYPE_CHECKING:
    from rts.lab.sweep import Sweep

_MOST_STEPS = 10_000


def sweep(
    scene: SceneArgument,
    vary: Annotated[list[str], typer.Option(metavar="KEY=VALUES", help="A --set key, with 1,2,5 or FROM:TO:STEP.")],
    games: Annotated[int, typer.Option(min=1, help="At each point of the grid.")] = 10,
    team: Annotated[str | None, typer.Option(help="Whose win rate to report. [default: the first team's]")] = None,
    duel: Annotated[
        tuple[str, str] | None, typer.Option(metavar="A B", help="Play these two in pairs; A.KEY and B.KEY vary them.")
    ] = None,
    seed: Seed = 0,
    settings: SetOption = None,
    seconds: Seconds = 3600,
    think_limit: ThinkLimit = 10,
    workers: Workers = None,
    cluster: Cluster = None,
    results: Results = None,
    csv: Csv = None,
    chart: Chart = None,
    force: ForceOption = False,
    as_json: JsonOption = False,
) -> None:
    """Vary settings of a scene, a prefab or a behaviour over a grid, and show the outcome."""
    from rts.lab.sweep import sweep

    files = batches.Files(csv, chart, force)
    files.check(results)
    with batches.running() as progress:
        options = batches.options(workers, cluster, results, seconds, think_limit, progress)
        grid = dict(map(_axis, vary))
        report = sweep(scene, grid, games, team=team, duel=duel, seed=seed, overrides=overrides_of(settings), **options)
    batches.deliver(report, _show, as_json, files)


def _axis(text: str) -> tuple[str, list[object]]:
    from rts.content.overrides import parse_override

    key, _ = parse_override(text)
    values = text.partition("=")[2].strip()
    if not re.fullmatch(r"[-+.\deE\s]+(:[-+.\deE\s]+)+", values):
        whole = parse_override(f"{key}=[{values}]")[1]
        if isinstance(whole, list):
            return key, whole
        return key, [parse_override(f"{key}={part}")[1] for part in values.split(",")]
    numbers = [parse_override(f"{key}={part}")[1] for part in values.split(":")]
    is_sound = len(numbers) == 3 and all(type(number) in (int, float) for number in numbers) and numbers[2]
    start, stop, step = numbers if is_sound else (1, 0, 1)
    if not 0 <= (steps := (stop - start) / step) < _MOST_STEPS:
        fail(f"--vary {text}: write a range as FROM:TO:STEP, such as 10:50:10, with fewer than {_MOST_STEPS:,} steps")
    return key, [round(start + step * count, 10) for count in range(math.floor(steps + 1e-9) + 1)]


def _show(sweep: "Sweep") -> None:
    names = sweep.counter_names
    rows = [
        (
            *cell.values.values(),
            row["wins"],
            row["losses"],
            percent(cell.win_rate),
            clock(cell.series.mean_seconds),
            *(figure(cell.counters.get(name, "")) for name in names),
            row["faults"],
        )
        for cell, row in zip(sweep.cells, sweep.table(), strict=True)
    ]
    win_rate = f"{sweep.subject}'s win rate (95% interval)"
    print_table((*sweep.grid, "wins", "losses", win_rate, "mean length", *names, "faults"), rows)
    games = sum(len(cell.series.results) for cell in sweep.cells)
    batches.show_repeats(games, sum(cell.distinct_games for cell in sweep.cells))
