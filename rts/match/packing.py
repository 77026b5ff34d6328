"""Making one file of a mod's folder, once it is known that the mod will work from that file alone."""

import os
from collections.abc import Iterator
from pathlib import Path

from rts.content import outputs
from rts.content.diagnostics import ContentError, Diagnostic, Diagnostics, SourceLocation
from rts.content.files import PREFABS, SCENES, read_text
from rts.content.finding import MAIN_SCENE, find_scene
from rts.content.importing import file_that_names
from rts.content.outputs import FileError
from rts.content.packs import PACK, Contents, contents_of, is_pack, unpacked, write_pack
from rts.match.checking import check_scene_file

_NAME_FILES = (".toml", ".tmx", ".tmj", ".tsx", ".tsj", ".tx", ".tj")
"""The kinds of file that name others."""


def pack(folder: Path, path: Path, *, force: bool = False) -> Contents:
    """Check the mod's scene, which runs its scripts, and write the zip. Return what was packed and what was not."""
    if not os.path.isdir(folder):
        raise FileError(folder, "this is not a folder; name the folder that holds the mod's scene")
    if path.suffix.lower() != ".zip":
        raise FileError(path, "a packed mod's name has to end in .zip")
    outputs.check(path, PACK, force=force)
    scene = find_scene(folder)
    folder = scene.parent
    contents = _without_earlier_packs(contents_of(folder), folder, path)
    checked = check_scene_file(scene)
    checked.raise_if_any()
    if problems := list(_missing_files(checked.files, folder, contents.files)):
        raise ContentError(problems)
    # A scene that is found by having its folder's name needs that folder.
    top = scene.stem if scene.name != MAIN_SCENE and scene.stem == folder.resolve().name else ""
    write_pack({Path(top, file): folder / file for file in contents.files}, path, force=force)
    return contents


def _without_earlier_packs(contents: Contents, folder: Path, path: Path) -> Contents:
    """A zip file goes in only if one of the mod's TOML files names it, as a scene may that extends it."""

    def is_unused(file: Path) -> bool:
        is_named = any(file_that_names(folder / file, folder / parent) for parent in file.parents)
        return not is_named or outputs.is_same_file(folder / file, path)

    unused = [file for file in contents.files if is_pack(folder / file) and is_unused(file)]
    return Contents([file for file in contents.files if file not in unused], sorted([*contents.left_out, *unused]))


def _missing_files(needed: set[Path], folder: Path, packed: list[Path]) -> Iterator[Diagnostic]:
    """What the scene read that another person would not have."""
    home = folder.resolve()
    present = {(folder / file).resolve() for file in packed}
    elsewhere = [SCENES.resolve(), PREFABS.resolve(), *(unpacked(file).resolve() for file in present if is_pack(file))]
    for file in sorted(needed):
        if file.resolve() in present:
            text = read_text(file, SourceLocation(""), Diagnostics()) if file.suffix in _NAME_FILES else None
            if text and any(f"{quote}{home.as_posix()}/" in text for quote in "\"'"):
                yield Diagnostic(str(file), "", f"this names a file in {home} in full; give the path from here instead")
        elif file.is_relative_to(home):
            yield Diagnostic(str(file), "", "the scene needs this, but links and such names are not packed; rename it")
        elif not any(file.is_relative_to(other) for other in elsewhere):
            yield Diagnostic(str(file), "", f"the scene needs this, but it is outside {folder}; move it in")
