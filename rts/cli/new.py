"""`rts new`: a scene and a script to start from."""

import json
import shlex
from pathlib import Path
from typing import Annotated

import typer

from rts.cli.batches import writing
from rts.cli.common import JsonOption, fail, print_json, say

_STARTER = Path(__file__).with_name("starter")


def new(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A folder, which is made if it is not there.")],
    as_json: JsonOption = False,
) -> None:
    """Write a short scene and a script that run as they are, and a JSON Schema for editors to complete from."""
    from rts.match.schema import scene_schema

    texts = {name: (_STARTER / name).read_text(encoding="utf-8") for name in ("scene.toml", "script.py")}
    texts["scene.schema.json"] = json.dumps(scene_schema(), indent=1) + "\n"
    with writing():
        if taken := [name for name in texts if (folder / name).exists()]:
            fail(f"{folder} already has {' and '.join(taken)}, so nothing was written; choose another folder")
        folder.mkdir(parents=True, exist_ok=True)
        for name, text in texts.items():
            (folder / name).write_text(text, encoding="utf-8")
    scene = str(folder / "scene.toml")
    if as_json:
        print_json({"scene": scene, "files": [str(folder / name) for name in texts]})
    else:
        say(f"Wrote {', '.join(texts)} in {folder}. Next:")
        say(f"  rts waves {shlex.quote(scene)}\n  rts play {shlex.quote(scene)}")
