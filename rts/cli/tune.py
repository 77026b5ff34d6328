"""`rts tune`: search for a commander's best settings."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rts.cli import batches
from rts.cli.batches import Chart, Cluster, Csv, Results, SceneArgument, Seconds, Seed, ThinkLimit, Workers, percent
from rts.cli.common import ForceOption, JsonOption, SetOption, fail, overrides_of, print_table, say, user_errors

if TYPE_CHECKING:
    from rts.lab.tune import Tuning


def tune(
    scene: SceneArgument,
    commander: Annotated[
        str, typer.Argument(metavar="COMMANDER", help="The one to tune. Add @FACTION to choose its faction.")
    ],
    against: Annotated[list[str], typer.Option(metavar="COMMANDER", help="An opponent. Give it again for more.")],
    vary: Annotated[
        list[str] | None,
        typer.Option(metavar="KEY[=LOW:HIGH]", help="A setting, such as strike.first. [default range: half to twice]"),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The commander file to write. [default: tuned.toml]")
    ] = None,
    candidates: Annotated[int, typer.Option(help="About how many settings to try: 5 or more.")] = 40,
    games: Annotated[int, typer.Option(min=1, help="For each candidate, against each opponent.")] = 10,
    check_games: Annotated[int, typer.Option(min=1, help="On fresh seeds, against each opponent.")] = 40,
    brains: Annotated[bool, typer.Option("--brains", help="Tune a brain against brains, named as in `duel`.")] = False,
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
    """Search a commander's or a brain's numeric settings, check the best on fresh seeds, and write them to a file."""
    from rts.lab.pairing import Contender
    from rts.lab.tune import check_output, tune

    if out is None:
        out = Path("tuned.toml")
        if out.exists() and not force:
            fail(f"{out}: this is already there; name the file to write with --out, or replace it with --force")
    files = batches.Files(csv, chart, force)
    files.check(results, out)
    bounds = dict(map(_bounds, vary or ()))
    with batches.running() as progress:
        check_output(out, str(Contender.named(commander).commander), force=force)
        options = batches.options(workers, cluster, results, seconds, think_limit, progress)
        report = tune(
            scene,
            commander,
            against,
            bounds,
            games,
            brains=brains,
            candidates=candidates,
            check_games=check_games,
            seed=seed,
            overrides=overrides_of(settings),
            **options,
        )
    batches.deliver(report, _show, as_json, files)
    with user_errors():
        report.write(out, force=force)
    say(f"The tuned {report.tuned.specs[0].mind} is {out}", err=as_json)


def _bounds(text: str) -> tuple[str, tuple[float, float] | None]:
    key, equals, bounds = text.partition("=")
    try:
        low, high = map(float, bounds.split(":") if equals else (0, 0))
    except ValueError:
        fail(f"--vary {text}: write the range as LOW:HIGH, such as {key}=10:50")
    return key.strip(), (low, high) if equals else None


def _show(tuning: "Tuning") -> None:
    rows = [(key, f"{tuning.before[key]:g}", f"{value:g}") for key, value in tuning.settings.items()]
    rates = "win rate on fresh seeds", percent(tuning.original.win_rate), percent(tuning.tuned.win_rate)
    print_table(("setting", "original", "tuned"), [*rows, rates])
    say(f"\n{tuning.verdict} The gain is {percent(tuning.gain)}.")
    batches.show_repeats(len(tuning.tuned.results), tuning.distinct_games)
