"""`rts check`: report every error in content files."""

from typing import Annotated

import typer

from rts.cli.common import BAD_INPUT, JsonOption, print_json, say, user_errors


def check(
    paths: Annotated[
        list[str], typer.Argument(metavar="PATH...", help="Files, folders, zip files or shipped scenes' names.")
    ],
    as_json: JsonOption = False,
) -> None:
    """Report every error in scenes, prefabs, commanders, maps and scripts. It runs the scripts."""
    from rts.match.checking import check_paths

    with user_errors(as_json):
        files, problems = check_paths(paths)
    if as_json:
        print_json({"files": list(map(str, files)), "errors": [problem._asdict() for problem in problems]})
    else:
        for problem in problems:
            say(str(problem))
        say(f"{_counted(len(problems), 'error') if problems else 'No errors'} in {_counted(len(files), 'file')}.")
    raise typer.Exit(BAD_INPUT if problems else 0)


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
