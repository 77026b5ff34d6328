"""`rts duel`: is A better than B?"""

from pathlib import Path
from statistics import median
from typing import TYPE_CHECKING, Annotated

import typer

from rts.cli import batches
from rts.cli.batches import Chart, Cluster, Csv, Results, SceneArgument, Seconds, Seed, ThinkLimit, Workers, percent
from rts.cli.common import ForceOption, JsonOption, SetOption, overrides_of, print_table, say
from rts.content.to_json import clock

if TYPE_CHECKING:
    from rts.lab.duel import Duel

_COMMANDER = "A shipped commander, a TOML file, or my_ai.py:Name. Add @FACTION to choose its faction."
_BRAINS = "A and B are the soldiers' brains: a prefab's, engage,kite, a TOML file, my_ai.py:Name, own or none."


def duel(
    scene: SceneArgument,
    a: Annotated[str, typer.Argument(metavar="A", help=_COMMANDER)],
    b: Annotated[str, typer.Argument(metavar="B", help=_COMMANDER)],
    games: Annotated[int, typer.Option(min=1, help="In all. They come in pairs, so an odd number is rounded up.")] = 20,
    brains: Annotated[bool, typer.Option("--brains", help=_BRAINS)] = False,
    seed: Seed = 0,
    settings: SetOption = None,
    keep_losses: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Keep replays of the games that A loses.")
    ] = None,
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
    """Play two commanders, or two brains, on paired seeds, and say whether the difference is real."""
    from rts.lab.duel import duel

    files = batches.Files(csv, chart, force)
    files.check(results)
    with batches.running() as progress:
        options = batches.options(workers, cluster, results, seconds, think_limit, progress)
        report = duel(
            scene,
            a,
            b,
            games,
            brains=brains,
            seed=seed,
            overrides=overrides_of(settings),
            keep_losses=keep_losses,
            **options,
        )
    batches.deliver(report, _show, as_json, files)


def _show(duel: "Duel") -> None:
    rate = duel.win_rate
    rates = rate, rate._replace(value=1 - rate.value, low=1 - rate.high, high=1 - rate.low)
    heads = [duel.specs[0].mind, "wins", "draws", "win rate (95% interval)"]
    rows = [[name, duel.wins[side], duel.draws, percent(rates[side])] for side, name in enumerate((duel.a, duel.b))]
    if duel.is_timed:
        heads.append("thinking, ms a game second")
        for side, row in enumerate(rows):
            row.append(f"{duel.thinking_ms(side):.2f}")
    print_table(heads, rows)
    lengths = [result.seconds for result in duel.results]
    bias = "the seat matters" if duel.first_seat.excludes(0.5) else "no seat bias shows"
    say(f"\n{duel.verdict}")
    say(f"Whoever plays {duel.specs[0].contenders[0]} wins {percent(duel.first_seat)}: {bias}.")
    say(f"The median game lasts {clock(median(lengths))}, from {clock(min(lengths))} to {clock(max(lengths))}.")
    batches.show_faults(duel.table())
    if kept := [replay for replay in duel.replays if replay]:
        say(f"Replays of {len(kept)} lost games are in {kept[0].parent}")
