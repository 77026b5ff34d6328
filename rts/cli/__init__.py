"""The `rts` command. Each subcommand has a file, and imports the simulation only when it runs."""

import atexit
import gc
import io
import sys

import typer

from rts.cli import (
    balance,
    bench,
    check,
    duel,
    network,
    new,
    pack,
    play,
    replay,
    run,
    sweep,
    tournament,
    tune,
    waves,
    why,
)

_OBJECTS_A_COLLECTION = 20_000

app = typer.Typer(
    help="A real-time strategy sandbox with utility AI.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(play.play)
app.command()(run.run)
app.command()(network.host)
app.command()(network.join)
app.command()(check.check)
app.command()(new.new)
app.command()(pack.pack)
app.command()(waves.waves)
app.command()(replay.replay)
app.command()(why.why)
app.command()(duel.duel)
app.command()(tournament.tournament)
app.command()(sweep.sweep)
app.command()(tune.tune)
app.command()(balance.balance)
app.add_typer(bench.app, name="bench")


def main(arguments: list[str] | None = None) -> None:
    # Starting makes half a million objects that last as long as the process, so searching them is wasted time.
    gc.set_threshold(_OBJECTS_A_COLLECTION)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # on Windows, a redirected one would have a small code page
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
    # Given None, typer reads the command line itself, and on Windows expands `*.toml` as other systems' shells do.
    app(arguments, prog_name="rts")
