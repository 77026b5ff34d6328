"""`rts new`: a scene, a script and a test to start from."""

import json
import os
import shlex
from contextlib import ExitStack
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from rts.cli.common import JsonOption, fail, print_json, say, user_errors

_TEMPLATES = Path(__file__).with_name("templates")
_FILES = ("scene.toml", "script.py", "test_scene.py")


class Template(StrEnum):
    WAVES = "waves"
    MAZE = "maze"
    FACTION = "faction"
    MISSION = "mission"


def new(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A folder, which is made if it is not there.")],
    template: Annotated[Template, typer.Option(help="The kind of game to start from.")] = Template.WAVES,
    force: Annotated[bool, typer.Option("--force", help="Replace files of the same names.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Write a short scene, a script and a test that run as they are, and a JSON Schema for editors."""
    from rts.match.json_schema import scene_schema

    texts = {name: (_TEMPLATES / template / name).read_text(encoding="utf-8") for name in _FILES}
    texts["scene.schema.json"] = json.dumps(scene_schema(), indent=1) + "\n"
    with user_errors():
        _write_all(folder, texts, force)
    scene = str(folder / "scene.toml")
    if as_json:
        print_json({"scene": scene, "files": [str(folder / name) for name in texts]})
    else:
        say(f"Wrote {', '.join(texts)} in {folder}. Next:")
        if template in (Template.WAVES, Template.MAZE):
            say(f"  rts waves {shlex.quote(scene)}")
        say(f"  rts play {shlex.quote(scene)}\n  pytest {shlex.quote(str(folder))}")


def _write_all(folder: Path, texts: dict[str, str], force: bool) -> None:
    """No file takes its place until all of them have been written."""
    from rts.content import outputs

    taken = [name for name in texts if os.path.lexists(folder / name)]
    if taken and not force:
        advice = "choose another folder, or replace them with --force"
        fail(f"{folder} already has {' and '.join(taken)}, so nothing was written; {advice}")
    with outputs.writing(folder), ExitStack() as drafts:
        folder.mkdir(parents=True, exist_ok=True)
        for name, text in texts.items():
            file = drafts.enter_context(outputs.replacing(folder / name, outputs.OWN_FILE))
            file.write(text.encode())
            file.flush()
