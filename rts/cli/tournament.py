"""`rts tournament`: a round robin."""

from typing import TYPE_CHECKING, Annotated

import typer

from rts.cli import batches
from rts.cli.batches import Chart, Cluster, Csv, Results, SceneArgument, Seconds, Seed, ThinkLimit, Workers
from rts.cli.common import ForceOption, JsonOption, SetOption, overrides_of, print_table, say

if TYPE_CHECKING:
    from rts.lab.tournament import Tournament


def tournament(
    scene: SceneArgument,
    commanders: Annotated[
        list[str], typer.Argument(metavar="COMMANDER...", help="Two or more. Add @FACTION to choose one's faction.")
    ],
    maps: Annotated[
        list[str] | None, typer.Option("--map", help="Give it again for more. [default: the scene's]")
    ] = None,
    games: Annotated[int, typer.Option(min=1, help="For each two commanders, on each map.")] = 10,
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
    """Play every commander against every other, and rate them."""
    from rts.lab.tournament import tournament

    files = batches.Files(csv, chart, force)
    files.check(results)
    with batches.running() as progress:
        options = batches.options(workers, cluster, results, seconds, think_limit, progress)
        report = tournament(
            scene, commanders, games, maps=maps or (), seed=seed, overrides=overrides_of(settings), **options
        )
    batches.deliver(report, _show, as_json, files)


def _show(tournament: "Tournament") -> None:
    names = list(tournament.ratings)
    table = tournament.cross_table
    rows = [
        (
            a,
            f"{rating.value:.0f} ({rating.low:.0f} to {rating.high:.0f})",
            *("" if a == b else f"{table[a][b].value:.0%}" for b in names),
        )
        for a, rating in tournament.ratings.items()
    ]
    print_table(("commander", "Elo (95% interval)", *names), rows)
    say("\nEach cell is the row's win rate against the column, with a draw as half a win.")
    batches.show_repeats(len(tournament.table()), tournament.distinct_games)
    batches.show_faults(tournament.table())
