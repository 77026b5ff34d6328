"""Checks content files of any kind: scenes, prefabs, commanders, maps and scripts."""

import ast
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from rts.ai.desires import UseAbilities
from rts.content.ai_config import CommanderReader
from rts.content.diagnostics import ContentError, Diagnostic, Diagnostics, SourceLocation
from rts.content.extending import lineage
from rts.content.files import PREFABS, read_text, read_toml
from rts.content.finding import MAIN_SCENE, TOOLS_FILES, find_scene, is_scene, refuse_scene_saved_as_text
from rts.content.library import SECTIONS, Library, LibraryConfig
from rts.content.maps import TILED_SUFFIXES, read_map_file
from rts.content.outputs import FileError
from rts.content.packs import contents_of, is_pack
from rts.content.scene import Scene, read_scene
from rts.match.registry import BUILT_IN
from rts.match.scene_checks import check_prefabs
from rts.match.setup import MatchWorld, populate
from rts.modes.lanes import Lanes

_BY_SUFFIX = dict.fromkeys((".map", *TILED_SUFFIXES), "map") | {".py": "script"}
_MAP_KEYS = {"rows", "starts", "fields", "size", "generate"}


class _Source(NamedTuple):
    path: Path
    kind: str
    raw: dict[str, object]


class _Checked(NamedTuple):
    """A file that has been checked alone."""

    source: _Source
    diagnostics: Diagnostics

    def reads(self, source: _Source) -> bool:
        return source.path.resolve() in self.diagnostics.files


def check_paths(paths: Iterable[str]) -> tuple[list[Path], list[Diagnostic]]:
    """The files that the paths stand for, and everything that is wrong with them."""
    diagnostics = Diagnostics()
    named = []
    found = []
    for name in paths:
        try:
            if os.path.isdir(name):
                found += _files_in(Path(name))
            elif is_pack(Path(name)):
                found += _files_in(find_scene(name).parent)
            else:
                named.append(find_scene(name))
        except ContentError as error:
            diagnostics.problems += error.problems
    # Python files in a folder are run only by the scenes that use them, since the others are tests and tools.
    modules = [path for path in found if path.suffix == ".py"]
    content = [*(path for path in found if path.suffix != ".py"), *named]
    tables = {
        path: read_toml(path, SourceLocation(""), diagnostics) for path in content if path.suffix not in _BY_SUFFIX
    }
    sources = [_Source(path, _kind_of(raw, path), raw) for path, raw in tables.items() if raw is not None]
    sources += [_Source(path, _BY_SUFFIX[path.suffix], {}) for path in content if path.suffix in _BY_SUFFIX]
    checks = [_Checked(source, _check(*source)) for source in sources]
    for checked in checks:
        diagnostics.problems += _problems_among(checked, checks)
    for path in modules:
        if not any(path.resolve() in checked.diagnostics.files for checked in checks):
            _check_syntax(path, diagnostics)
    return [*content, *modules], list(dict.fromkeys(diagnostics.problems))


def check_scene_file(path: Path) -> Diagnostics:
    """What is wrong with one scene, and the files that it reads."""
    diagnostics = Diagnostics()
    raw = read_toml(path, SourceLocation(""), diagnostics)
    return diagnostics if raw is None else _check(path, "scene", raw)


def _files_in(folder: Path) -> list[Path]:
    refuse_scene_saved_as_text(folder)
    files = contents_of(folder).files
    content = [
        file for file in files if file.suffix in (".toml", ".map", *TILED_SUFFIXES) and file.name not in TOOLS_FILES
    ]
    content = [file for file in content if "tests" not in file.parts]
    if not content:
        raise FileError(folder, "this folder has no .toml, .map, .tmx or .tmj files")
    return [folder / file for file in (*content, *(file for file in files if file.suffix == ".py"))]


def _problems_among(checked: _Checked, checks: list[_Checked]) -> list[Diagnostic]:
    """What is wrong with a file, given that it may lean on the names that the files around it define."""
    source, own = checked
    if not own.problems:
        return []
    if any(other.reads(source) and not checked.reads(other.source) for other in checks):
        return own.problems if source.kind == "scene" and _is_complete(source) else []
    if _is_data(checked, checks):
        return []
    verdicts = [own.problems]
    for scene in (other.source for other in checks if other.source.kind == "scene"):
        if source.kind in ("prefabs", "commander") and source.path.is_relative_to(scene.path.parent):
            verdicts.append(_problems_beside(scene, source))
    return min(reversed(verdicts), key=len)


def _is_complete(scene: _Source) -> bool:
    """Whether a scene is meant to be played, and not only to be extended."""
    try:
        files = lineage(scene.raw, scene.path, {}, Diagnostics())
    except ContentError:
        return False
    return {"map", "players"} <= {key for file in files for key in file.table}


def _is_data(checked: _Checked, checks: list[_Checked]) -> bool:
    """Whether a TOML file is one that another file's script names, in order to read it for itself."""
    source = checked.source
    telling = {"map", "players", "extends", "behaviours", *SECTIONS} - {"items"}  # any data may have `items`
    if source.path.suffix != ".toml" or source.raw.keys() & telling:
        return False
    files = {file for other in checks for file in other.diagnostics.files} - checked.diagnostics.files
    texts = (read_text(file, SourceLocation(""), Diagnostics()) or "" for file in files if file.suffix == ".py")
    return any(re.search(rf"""["'/]{re.escape(source.path.name)}["']""", text) for text in texts)


def _problems_beside(scene: _Source, source: _Source) -> list[Diagnostic]:
    """What would be wrong with a commander or a file of prefabs if the scene used it."""
    diagnostics = Diagnostics()
    library = Library(BUILT_IN, diagnostics)
    with suppress(ContentError):
        read_scene(scene.raw, scene.path, library, diagnostics, 0, {})
    scenes_own = set(diagnostics.problems)
    if source.kind == "prefabs":
        library.pass_on()
        library.add_file(source.path, SourceLocation(""))
    definitions = library.definitions()
    if source.kind == "prefabs":
        check_prefabs(definitions, library, diagnostics)
    else:
        reader = CommanderReader(library.registry, diagnostics)
        reader.read(source.path.name, source.path.parent, SourceLocation(str(source.path)))
    return [problem for problem in diagnostics.problems if problem not in scenes_own]


def _check_syntax(path: Path, diagnostics: Diagnostics) -> None:
    try:
        ast.parse(read_text(path, SourceLocation(""), diagnostics) or "")
    except (SyntaxError, ValueError) as error:
        location = SourceLocation(str(path), f"line {getattr(error, 'lineno', None) or 1}")
        diagnostics.add(location, f"{type(error).__name__}: {getattr(error, 'msg', error)}")


def _kind_of(raw: dict[str, object], path: Path) -> str:
    if path.name == MAIN_SCENE or is_scene(raw, path.parent) or not raw:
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
            _check_scene(read_scene(raw, path, library, diagnostics, 0, {}), diagnostics)
        except ContentError as error:
            diagnostics.problems += error.problems
    else:
        if kind == "prefabs" and path.resolve().parent != PREFABS.resolve():
            library.add_file(path, SourceLocation(""))
        check_prefabs(library.definitions(), library, diagnostics)
        if kind == "commander":
            CommanderReader(BUILT_IN, diagnostics).read(path.name, path.parent, SourceLocation(str(path)))
    return diagnostics


def _check_scene(scene: Scene, diagnostics: Diagnostics) -> None:
    for cls in scene.registry.brains.named.values():
        for location, message in cls.slips(scene.abilities) if issubclass(cls, UseAbilities) else ():
            diagnostics.add(location, message)
    populate(world := MatchWorld(scene, 0, ()))
    if any(issubclass(part.cls, Lanes) for part in scene.mission.scripts):
        world.script_host.run()  # which holds the draft
        diagnostics.problems += [Diagnostic("", "", str(error)) for error in world.errors]
