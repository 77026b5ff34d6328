"""`rts pack`: make one file of a mod."""

from pathlib import Path
from typing import Annotated

import typer

from rts.cli.common import ForceOption, say, user_errors

_MOST_LISTED = 20


def pack(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The folder that holds the mod's scene.")],
    out: Annotated[
        Path | None, typer.Option(metavar="FILE.zip", help="The file to write. [default: the folder's name]")
    ] = None,
    force: ForceOption = False,
) -> None:
    """Make one zip file of a mod, which does wherever a scene is wanted. It runs the mod's scripts, to check them."""
    from rts.content.packs import mods_folder
    from rts.match import packing

    path = out or Path(f"{folder.resolve().name}.zip")
    with user_errors():
        files, left_out = packing.pack(folder, path, force=force)
    say(f"Packed {len(files)} {'file' if len(files) == 1 else 'files'} into {path}.")
    if left_out:
        names = [file.as_posix() for file in left_out[:_MOST_LISTED]]
        say(f"Left out: {', '.join(names)}{', and more' if len(left_out) > _MOST_LISTED else ''}.")
    say(f"To have it in the menu, copy it to {mods_folder()}")
