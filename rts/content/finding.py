"""From what a user calls a scene to its file. It may be a shipped name, a file, a folder or a packed mod."""

import os
from collections.abc import Mapping
from pathlib import Path

from rts.content.diagnostics import ContentError, Diagnostic, Diagnostics, SourceLocation, nearest, unknown
from rts.content.files import named_scenes, read_toml, shipped_commanders
from rts.content.objects import SceneSource
from rts.content.outputs import FileError
from rts.content.packs import entries_of, is_pack, unpacked
from rts.content.toml_types import ReadOnlyTable

MAIN_SCENE = "scene.toml"
TOOLS_FILES = ("pyproject.toml", "ruff.toml", "uv.toml", "pixi.toml", "pytest.toml", "poetry.toml", "mise.toml")
_SCENE_KEYS = {"map", "players", "units", "title", "waves", "opening"}


def find_scene(name: str | Path, folder: Path = Path()) -> Path:
    """The file of a scene. A path is taken from `folder`, and a packed mod is unpacked first."""
    shipped = named_scenes()
    if isinstance(name, str) and name in shipped:
        return shipped[name]
    path = folder / name
    if os.path.isdir(path):
        return _scene_in(path, path)
    if is_pack(path):
        return _scene_in(unpacked(path), path)
    if not path.suffix and not os.path.exists(path):
        raise ContentError([Diagnostic("", "", unknown("scene", str(name), shipped))])
    return path


def find_source(source: SceneSource) -> Path | ReadOnlyTable:
    """What `load_scene` takes: a dict as it is, or else the scene's file."""
    return source if isinstance(source, Mapping) else find_scene(source)


def _scene_in(folder: Path, given_as: Path) -> Path:
    if os.path.isfile(folder / MAIN_SCENE):
        return folder / MAIN_SCENE
    refuse_scene_saved_as_text(folder)
    entries = entries_of(folder)
    paths = [path for path in entries if path.suffix == ".toml" and path.name not in TOOLS_FILES]
    inner = [path for path in entries if os.path.isdir(path) and not path.is_symlink()]
    if not paths and len(inner) == 1:  # Finder and Explorer add a folder when they compress or extract
        return _scene_in(inner[0], given_as)
    diagnostics = Diagnostics()
    tables = {path: read_toml(path, SourceLocation(""), diagnostics) for path in paths}
    scenes = {path: table for path, table in tables.items() if table and is_scene(table, folder)}
    parents = {folder / str(table.get("extends")) for table in scenes.values()}
    namesakes = [path for path in scenes if path.stem == folder.resolve().name]
    found = namesakes or [path for path in scenes if path not in parents] or list(scenes)
    if not namesakes:
        diagnostics.raise_if_any()  # a file that cannot be read may be the scene that is meant
    if not found:
        raise FileError(given_as, f"there is no scene in this folder or zip file; add a {MAIN_SCENE} at its top")
    if len(found) > 1:
        names = ", ".join(path.name for path in found)
        raise FileError(given_as, f"this has several scenes ({names}); call the main one {MAIN_SCENE}")
    return found[0]


def refuse_scene_saved_as_text(folder: Path) -> None:
    """Notepad and TextEdit may add `.txt` to a name, and Explorer and Finder then hide it."""
    text_file = folder / f"{MAIN_SCENE}.txt"
    if os.path.isfile(text_file) and not os.path.isfile(folder / MAIN_SCENE):
        raise FileError(text_file, f"an editor has added .txt to this file's name; rename it to {MAIN_SCENE}")


def is_scene(table: dict[str, object], folder: Path) -> bool:
    """Whether a file's table is a scene's. Commanders have `extends` too, so that key is followed to what it names."""
    seen = set()
    while not table.keys() & _SCENE_KEYS:
        parent = table.get("extends")
        if not isinstance(parent, str) or "behaviours" in table:
            return False
        path = folder / parent
        if path.suffix != ".toml":
            return _names_a_scene(parent, path, table)
        if os.path.realpath(path) in seen:
            return False
        seen.add(os.path.realpath(path))
        table = read_toml(path, SourceLocation(""), Diagnostics()) or {}
        folder = path.parent
    return True


def _names_a_scene(name: str, path: Path, table: dict[str, object]) -> bool:
    if name in shipped_commanders():  # `classic` is also a scene, and a commander's keys are mostly tables
        has_scene_keys = "prefabs" in table or any(isinstance(value, bool) for value in table.values())
        return name in named_scenes() and has_scene_keys
    is_like_a_scenes = nearest(name, [*named_scenes(), *shipped_commanders()]) in named_scenes()
    return is_like_a_scenes or os.path.isdir(path) or is_pack(path)
