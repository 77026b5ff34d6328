"""Overrides: dotted keys that change a scene's values before it is checked."""

import copy
import json
import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from rts.content.diagnostics import (
    ContentError,
    Diagnostic,
    Diagnostics,
    SourceLocation,
    nearest,
    origin_of,
    quote,
    unknown,
)
from rts.content.library import SECTIONS, Library
from rts.content.maps import SOURCES
from rts.content.objects import Objects

ORIGIN = "override"


def parse_override(text: str) -> tuple[str, Any]:
    """Split `KEY=VALUE`. The value is TOML where it can be, and otherwise text, so `hard` needs no quotes."""
    key, equals, value = text.partition("=")
    if not equals or not key.strip():
        raise ContentError([Diagnostic(ORIGIN, text, "write KEY=VALUE, as in players.red.commander=normal")])
    try:
        return key.strip(), tomllib.loads(f"value = {value}")["value"]
    except ValueError:
        return key.strip(), {"True": True, "False": False}.get(value.strip(), value.strip())


def plain_overrides(overrides: Mapping[str, object], objects: Objects) -> dict[str, object]:
    """The same overrides, with names in place of objects."""
    return {key: objects.plain(value, _split(key), SourceLocation(ORIGIN, key)) for key, value in overrides.items()}


def apply_overrides(scene: dict[str, object], overrides: Mapping[str, object], diagnostics: Diagnostics) -> None:
    """Apply those that change the scene's own file."""
    for key, value in overrides.items():
        if not _is_in_library(path := _split(key)):
            with _reported(key, diagnostics):
                _prepare(scene, path)
                _assign(scene, path, _located(path, copy.deepcopy(value)))


def note_origins(overrides: Mapping[str, object], scene: SourceLocation, diagnostics: Diagnostics) -> None:
    """A scene's ancestor is not to blame for a value that an override has replaced."""
    for key in overrides:
        if origin_of(scene / key, diagnostics.origins) != scene / key:
            diagnostics.origins[scene / key] = SourceLocation(ORIGIN, key)


def apply_library_overrides(library: Library, overrides: Mapping[str, object], diagnostics: Diagnostics) -> None:
    """Apply those that change a prefab, research, an ability or a buff, whichever file defines it."""
    for key, value in overrides.items():
        if _is_in_library(path := _split(key)):
            with _reported(key, diagnostics):
                _assign(library.table_to_change(path[0], path[1]), path[2:], copy.deepcopy(value))


def key_part(name: str) -> str:
    """A name as it is written in a key: in double quotes if it has a dot or a bracket."""
    return json.dumps(name, ensure_ascii=False) if re.search(r'[.\[\]"]', name) else name


def _split(key: str) -> list[str]:
    parts = re.findall(r'"(?:[^"\\]|\\["\\])*"|[^.\[\]]+', key)
    return [json.loads(part, strict=False) if re.fullmatch('".*"', part) else part for part in parts] or [""]


def _is_in_library(path: list[str]) -> bool:
    return path[0] in SECTIONS and len(path) > 2


@contextmanager
def _reported(key: str, diagnostics: Diagnostics) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        diagnostics.add(SourceLocation(ORIGIN, key), str(error))


def _prepare(scene: dict[str, object], path: list[str]) -> None:
    """Reshape the scene so that a key can be set: drop the map's other source, or expand a commander's name."""
    section = scene.setdefault(path[0], {}) if len(path) > 1 else None
    if not isinstance(section, dict):
        return
    match path:
        case ["map", source, *_] if source in SOURCES and source not in section:
            scene["map"] = {}
        case ["players", name, _, *_] if name not in section and "opening" not in scene:
            raise ValueError(unknown("player", name, section))
        case ["players", name, _, *_] if name not in section and nearest(name, section):
            raise ValueError(f"{unknown('player', name, section)} To add a player of that name, set its whole table")
        case ["players", name, "commander" | "brain" as mind, _, *_] if isinstance(section.get(name), dict):
            if isinstance(section[name].get(mind), str):
                section[name][mind] = {"extends": section[name][mind]}


def _located(path: list[str], value: object) -> object:
    """A file named in an override is looked for in the working folder first, and then in the scene's."""
    value = str(value) if isinstance(value, Path) else value
    if path[-1] in ("commander", "stand_in", "brain", "file") and isinstance(value, str):
        file = value.rpartition(":")[0] if ".py:" in value else value
        if Path(file).suffix and Path(file).is_file():
            return str(Path.cwd() / value)
    return value


def _assign(node: object, path: list[str], value: object) -> None:
    for depth, part in enumerate(path):
        key: Any = part
        if isinstance(node, list):
            if not part.isdecimal() or int(part) >= len(node):
                raise ValueError(f"{'.'.join(path[:depth])} is a list of {len(node)}; give a position, from 0")
            key = int(part)
        elif not isinstance(node, dict):
            raise ValueError(f"{'.'.join(path[:depth])} is {quote(node)}, which has no keys; set it whole")
        if depth == len(path) - 1:
            if key == "behaviours" and isinstance(node, dict):
                _drop_unlisted(node, value)
            node[key] = value
        else:
            node = node[key] if isinstance(node, list) else node.setdefault(key, {})


def _drop_unlisted(agent: dict[str, object], listed: object) -> None:
    """A behaviour that an override takes off the list loses its settings, which would otherwise be an error."""
    before = agent.get("behaviours")
    if isinstance(before, list) and isinstance(listed, list):
        for name in before:
            if isinstance(name, str) and name not in listed and isinstance(agent.get(name), dict):
                del agent[name]
