"""`rts tune`: search for a commander's best settings."""

from pathlib import Path
from typing import Annotated, Any

import typer

from rts.cli import batches
from rts.cli.batches import Chart, Cluster, Csv, Results, SceneArgument, Seconds, Seed, ThinkLimit, Workers, percent
from rts.cli.common import JsonOption, SetOption, fail, overrides_of, print_table, say


def tune(
    scene: SceneArgument,
    commander: Annotated[str, typer.Argument(metavar="COMMANDER", help="The one to tune.")],
    against: Annotated[list[str], typer.Option(metavar="COMMANDER", help="An opponent. Give it again for more.")],
    vary: Annotated[
        list[str] | None,
        typer.Option(metavar="KEY[=LOW:HIGH]", help="A setting, such as strike.first. [default range: half to twice]"),
    ] = None,
    out: Annotated[Path, typer.Option(metavar="FILE", help="The commander file to write.")] = Path("tuned.toml"),
    candidates: Annotated[int, typer.Option(help="About how many settings to try.")] = 40,
    games: Annotated[int, typer.Option(min=1, help="For each candidate, against each opponent.")] = 10,
    check_games: Annotated[int, typer.Option(min=1, help="On fresh seeds, against each opponent.")] = 40,
    seed: Seed = 0,
    settings: SetOption = None,
    seconds: Seconds = 3600,
    think_limit: ThinkLimit = 10,
    workers: Workers = None,
    cluster: Cluster = None,
    results: Results = None,
    csv: Csv = None,
    chart: Chart = None,
    as_json: JsonOption = False,
) -> None:
    """Search a commander's numeric settings, check the best on fresh seeds, and write a commander file."""
    from rts.lab.tune import tune

    if out.exists() or out.suffix != ".toml":
        reason = "this is already there" if out.exists() else "a commander file's name ends in .toml"
        fail(f"{out}: {reason}; choose another --out")
    bounds = dict(map(_bounds, vary or ()))
    with batches.running(csv, chart, out) as progress:
        options = batches.options(workers, cluster, results, seconds, think_limit, progress)
        options |= {"candidates": candidates, "check_games": check_games, "overrides": overrides_of(settings)}
        report = tune(scene, commander, against, bounds, games, seed=seed, **options)
    batches.deliver(report, _show, as_json, csv, chart)
    with batches.writing():
        report.write(out)
    say(f"The tuned commander is {out}", err=as_json)


def _bounds(text: str) -> tuple[str, tuple[float, float] | None]:
    key, equals, bounds = text.partition("=")
    try:
        low, high = map(float, bounds.split(":") if equals else (0, 0))
    except ValueError:
        fail(f"--vary {text}: write the range as LOW:HIGH, such as {key}=10:50")
    return key.strip(), (low, high) if equals else None


def _show(tuning: Any) -> None:
    rows = [(key, f"{tuning.before[key]:g}", f"{value:g}") for key, value in tuning.settings.items()]
    rates = "win rate on fresh seeds", percent(tuning.original.win_rate), percent(tuning.tuned.win_rate)
    print_table(("setting", "original", "tuned"), [*rows, rates])
    say(f"\n{tuning.verdict} The gain is {percent(tuning.gain)}.")
