"""Finding and reading content files."""

import os
import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from rts.content.diagnostics import Diagnostics, SourceLocation, nearest
from rts.content.toml_types import TomlTable

LARGEST_FILE = 32 * 2**20

_PACKAGE = Path(__file__).parent.parent
# An installed copy has the data inside the package, and a checkout has it alongside.
_DATA = _PACKAGE if (_PACKAGE / "scenes").is_dir() else _PACKAGE.parent
SCENES = _DATA / "scenes"
PREFABS = _DATA / "prefabs"

_FILE_NAME = re.compile(r"[^\n]+\.(py(:\w+)?|toml|png|tmx|tmj|map|zip)", re.IGNORECASE)

_kept_texts: ContextVar[Mapping[Path, str] | None] = ContextVar("kept_texts", default=None)


def shipped_scenes() -> dict[str, Path]:
    return {path.stem: path for path in sorted(SCENES.glob("*.toml")) if "." not in path.stem}


def named_scenes() -> dict[str, Path]:
    """Every scene that a name alone finds: the shipped games, and the small battles for learners."""
    return shipped_scenes() | {path.stem: path for path in sorted(SCENES.glob("smax/*.toml"))}


def shipped_maps() -> dict[str, Path]:
    return {path.stem: path for path in sorted(SCENES.glob("maps/*.toml"))}


def shipped_commanders() -> dict[str, Path]:
    paths = [*PREFABS.glob("commanders/*.toml"), *SCENES.glob("*.commander.toml")]
    return {path.name.partition(".")[0]: path for path in sorted(paths)}


def is_named_as_stored(path: Path) -> bool:
    """Whether a name is a save's or a replay's, in any letter case. Windows ignores dots and spaces at its end."""
    return path.name.rstrip(". ").casefold().endswith((".save", ".replay"))


@contextmanager
def reading_as(texts: Mapping[Path, str]) -> Iterator[None]:
    """Within this, these files are read as these texts, even if they have been edited or are on another machine."""
    token = _kept_texts.set(texts)
    try:
        yield
    finally:
        _kept_texts.reset(token)


def names_in(folder: Path) -> frozenset[str]:
    """The names of a folder's files and folders, if it is one. Within `reading_as`, only the kept files exist."""
    if kept := _kept_texts.get():
        return frozenset(path.relative_to(folder).parts[0] for path in kept if folder in path.parents)
    try:
        return frozenset(os.listdir(folder))
    except (OSError, ValueError):
        return frozenset()


def read_text(path: Path, asked_at: SourceLocation, diagnostics: Diagnostics) -> str | None:
    """A file's text, or None with the reason reported at the place that named the file."""
    if (kept := _kept_texts.get()) and path in kept:
        return kept[path]
    try:
        if is_named_as_stored(path):  # every scene and script is read here, so no such file can run code
            diagnostics.add(
                asked_at, f"{path} is named as a save or a replay, so it is not read as a scene or a script"
            )
        elif path.exists() and not path.is_file():
            diagnostics.add(asked_at, f"{path} is not a file")
        elif path.stat().st_size > LARGEST_FILE:
            diagnostics.add(asked_at, f"{path} is over the limit of {LARGEST_FILE // 2**20} MB")
        else:
            diagnostics.files.add(path.resolve())
            return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        diagnostics.add(SourceLocation(str(path), f"line {line}"), "this is not UTF-8 text; save the file as UTF-8")
    except (OSError, ValueError) as error:
        diagnostics.add(asked_at, f"cannot read {path}: {getattr(error, 'strerror', error)}{look_alike(path)}")
    return None


def read_toml(
    path: Path, asked_at: SourceLocation, diagnostics: Diagnostics, *, defines_names: bool = False
) -> TomlTable | None:
    text = read_text(path, asked_at, diagnostics)
    try:
        if text is not None:
            table = tomllib.loads(text)
            return _with_slashes(table) if "\\" in text else table
    except (ValueError, RecursionError) as error:
        diagnostics.add(SourceLocation(str(path)), f"this is not valid TOML: {error}")
    if defines_names:
        diagnostics.skipped.append(text)
    return None


def _with_slashes(value: Any) -> Any:
    """A mod that was written on Windows, with backslashes in its files' names, has to open on other systems too."""
    if isinstance(value, dict):
        return {key: _with_slashes(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_with_slashes(item) for item in value]
    return value.replace("\\", "/") if isinstance(value, str) and _FILE_NAME.fullmatch(value) else value


def look_alike(path: Path) -> str:
    try:
        close = nearest(path.name, (other.name for other in path.parent.iterdir() if other.suffix == path.suffix))
    except (OSError, ValueError):
        return ""
    return f"; did you mean {close!r}?" if close and close != path.name else ""
