"""What the subcommands share: their options, and how they report."""

import json
import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stdout
from itertools import combinations
from pathlib import Path
from typing import Annotated, NoReturn

import typer

BAD_INPUT = 2
INTERRUPTED = 130

SceneArgument = Annotated[
    str, typer.Argument(metavar="SCENE", help="A shipped scene's name, a scene's file, folder or zip file, or a save.")
]
SceneOption = Annotated[
    str | None,
    typer.Option("--scene", metavar="SCENE", help="For a save or a replay: the scene whose scripts it used."),
]
ScriptOption = Annotated[
    list[str] | None, typer.Option("--script", metavar="FILE", help="For a save or a replay: a script that it used.")
]
SetOption = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Change a value of the scene: players.red.commander=normal."),
]
WaveOption = Annotated[int | None, typer.Option(min=1, metavar="N", help="Jump to this wave first.")]
ForceOption = Annotated[bool, typer.Option("--force", help="Let an output replace a file of another kind.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON object, and nothing else.")]


def overrides_of(settings: list[str] | None) -> dict[str, object]:
    from rts.content.overrides import parse_override

    return dict(map(parse_override, settings or ()))


@contextmanager
def user_errors(as_json: bool = False) -> Iterator[None]:
    """Turn a fault in the user's files or code into a message and exit status 2.

    With `as_json`, whatever the user's scripts print goes to standard error.
    """
    from rts.api.errors import ScriptError, users_lines
    from rts.content.diagnostics import ContentError

    try:
        with redirect_stdout(sys.stderr if as_json else sys.stdout):
            yield
    except (ContentError, ScriptError) as error:
        fail(str(error))
    except KeyboardInterrupt as stop:
        if not (lines := users_lines(stop)):
            raise
        say(f"Stopped in your code, at:\n{lines}", err=True)
        raise typer.Exit(INTERRUPTED) from None


def require_distinct(*paths: Path | None) -> None:
    """Refuse a command that names one file for two purposes, such as two outputs."""
    from rts.content.outputs import is_same_file

    for one, other in combinations(filter(None, paths), 2):
        if is_same_file(one, other):
            fail(f"{other}: this file is named twice, so one would be written over the other; choose another name")


def fail(message: str) -> NoReturn:
    say(message, err=True)
    raise typer.Exit(BAD_INPUT)


def say(text: str, *, err: bool = False) -> None:
    typer.echo(printable(text), err=err)


def printable(text: str) -> str:
    """Names from users' files stay text: a control character in one cannot drive the terminal."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", lambda match: f"\\x{ord(match[0]):02x}", text)


def print_json(report: Mapping[str, object]) -> None:
    typer.echo(json.dumps(report, allow_nan=False))


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """The first column is names, and the rest are figures."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for index, heading in enumerate(headings):
        table.add_column(Text(printable(heading)), justify="right" if index else "left", overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(str(cell))) for cell in row))
    Console(width=None if sys.stdout.isatty() else 200).print(table)


def parse_time(option: str, text: str) -> float:
    if not (time := re.fullmatch(r"(?:(\d{1,6}):)?(\d{1,9}(?:\.\d*)?)", text.strip())):
        fail(f"{option} should be seconds, or minutes and seconds as in 2:30, not {text!r}")
    return 60 * int(time[1] or 0) + float(time[2])
