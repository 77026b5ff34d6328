"""Checks content files of any kind: scenes, prefabs, commanders, maps and scripts."""

import os
from collections.abc import Iterable
from pathlib import Path

from rts.ai.desires import UseAbilities
from rts.ai.monsters.validation import hopeless_casts
from rts.content.ai_config import CommanderReader
from rts.content.diagnostics import ContentError, Diagnostic, Diagnostics, SourceLocation
from rts.content.files import PREFABS, read_toml
from rts.content.finding import find_scene, is_scene
from rts.content.maps import read_map_file
from rts.content.prefabs import SECTIONS, Definitions, Library, LibraryConfig
from rts.content.scene import Scene, read_scene
from rts.match.registry import BUILT_IN
from rts.match.setup import MatchWorld, populate
from rts.modes.lanes import Lanes
from rts.modes.waves.composition import prefabs_of

_NOT_CONTENT = ("pyproject.toml", "ruff.toml", "uv.toml")
_BY_SUFFIX = {".map": "map", ".py": "script"}
_MAP_KEYS = {"rows", "starts", "fields", "size", "generate"}


def check_paths(paths: Iterable[str]) -> tuple[list[Path], list[Diagnostic]]:
    """The files that the paths stand for, and everything that is wrong with them."""
    diagnostics = Diagnostics()
    files = []
    for name in paths:
        files += _files_at(name, diagnostics)
    tables = {path: read_toml(path, SourceLocation(""), diagnostics) for path in files if path.suffix not in _BY_SUFFIX}
    kinds = {path: _kind_of(raw, path.parent) for path, raw in tables.items() if raw is not None}
    kinds |= {path: _BY_SUFFIX[path.suffix] for path in files if path.suffix in _BY_SUFFIX}
    checks = {path: _check(path, kind, tables.get(path) or {}) for path, kind in kinds.items()}
    for path, own in checks.items():
        # A file that another one reads may lean on that one's names, so it is judged there and not alone.
        readers = [other for other in checks if other != path and own.files < checks[other].files]
        if kinds[path] == "scene" or not readers or not own.files:
            diagnostics.problems += own.problems
    return files, list(dict.fromkeys(diagnostics.problems))


def _files_at(name: str, diagnostics: Diagnostics) -> list[Path]:
    if os.path.isdir(name):
        found = (path for path in sorted(Path(name).rglob("*")) if path.suffix in (".toml", ".map"))
        files = [
            p
            for p in found
            if p.name not in _NOT_CONTENT and not any(part.startswith(".") for part in p.relative_to(name).parts)
        ]
        if not files:
            diagnostics.add(SourceLocation(name), "this folder has no .toml or .map files")
        return files
    try:
        return [find_scene(name)]
    except ContentError as error:
        diagnostics.problems += error.problems
        return []


def _kind_of(raw: dict[str, object], folder: Path) -> str:
    if is_scene(raw, folder) or not raw:
        return "scene"
    if raw.keys() & {"behaviours", "behaviors", "extends", "think_every"}:
        return "commander"
    if raw.keys() & _MAP_KEYS:
        return "map"
    return "prefabs" if raw.keys() & {*SECTIONS, *LibraryConfig.declared} else "scene"


def _check(path: Path, kind: str, raw: dict[str, object]) -> Diagnostics:
    diagnostics = Diagnostics(files={path.resolve()} if raw else set())
    library = Library(BUILT_IN, diagnostics)
    if kind == "map":
        read_map_file(path, SourceLocation(""), diagnostics)
    elif kind == "script":
        BUILT_IN.with_script(path, SourceLocation(""), diagnostics)
    elif kind == "scene":
        try:
            _check_scene(read_scene(raw, path, library, diagnostics, 0, {}), library, diagnostics)
        except ContentError as error:
            diagnostics.problems += error.problems
    else:
        if kind == "prefabs" and path.resolve().parent != PREFABS.resolve():
            library.add_file(path, SourceLocation(""))
        _check_casts(library.definitions(), library, diagnostics)
        if kind == "commander":
            CommanderReader(BUILT_IN, diagnostics).read(path.name, path.parent, SourceLocation(str(path)))
    return diagnostics


def _check_scene(scene: Scene, library: Library, diagnostics: Diagnostics) -> None:
    _check_casts(scene, library, diagnostics)
    for cls in scene.registry.brains.named.values():
        for location, message in cls.slips(scene.abilities) if issubclass(cls, UseAbilities) else ():
            diagnostics.add(location, message)
    for number, wave in enumerate(scene.mission.waves):
        for index, group in enumerate(wave.groups):
            for name in prefabs_of(group):
                for message in hopeless_casts(group.brain, scene.prefabs[name], scene):
                    diagnostics.add(scene.location_of("waves", number, "groups", index, "brain"), message)
    populate(world := MatchWorld(scene, 0, ()))
    if any(issubclass(part.cls, Lanes) for part in scene.mission.scripts):
        world.script_host.run()  # which holds the draft
        diagnostics.problems += [Diagnostic("", "", str(error)) for error in world.errors]


def _check_casts(defined: Definitions | Scene, library: Library, diagnostics: Diagnostics) -> None:
    """A prefab with no health is passed over, as it may be there only to lend its brain."""
    for name, location in library.leaves().items():
        if (prefab := defined.prefabs.get(name)) and prefab.health:
            for message in hopeless_casts(prefab.brain, prefab, defined):
                diagnostics.add(location / "brain", message)
