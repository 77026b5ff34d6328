"""The `rts` command. Each subcommand has a file, and imports the simulation only when it runs."""

import sys

import typer

from rts.cli import bench, check, duel, new, play, replay, run, sweep, tournament, tune, waves, why

app = typer.Typer(
    help="A real-time strategy sandbox with utility AI.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(play.play)
app.command()(run.run)
app.command()(check.check)
app.command()(new.new)
app.command()(waves.waves)
app.command()(replay.replay)
app.command()(why.why)
app.command()(duel.duel)
app.command()(tournament.tournament)
app.command()(sweep.sweep)
app.command()(tune.tune)
app.add_typer(bench.app, name="bench")


def main(arguments: list[str] | None = None) -> None:
    app(sys.argv[1:] if arguments is None else arguments, prog_name="rts")
