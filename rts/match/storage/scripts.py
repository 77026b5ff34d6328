"""Which scripts a stored match used, and finding them again.

A file holds only their names and digests. A script that is shipped, or that belongs to a mod in the mods folder, is
found by itself. Any other has to be named by the user, because opening a file must never run code that the user did
not choose.
"""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal, NotRequired, TypeAlias, TypedDict

from rts.content.diagnostics import ContentError, Diagnostic, Diagnostics, SourceLocation, quote
from rts.content.files import SCENES, read_text
from rts.content.finding import find_scene, find_source
from rts.content.importing import ScriptFile, digest_of, file_that_names, folders_for
from rts.content.objects import Code, Objects, SceneSource, is_code, scene_name
from rts.content.outputs import FileError
from rts.content.packs import contents_of, installed_mods
from rts.content.scene import Scene, load_scene
from rts.match.registry import BUILT_IN

NamedScripts: TypeAlias = Iterable[str | Path | Code] | str | Path | Code
"""Scripts' files, and classes, systems and hooks that are given as objects."""

_MATCHED_BY: tuple[tuple[Literal["digest", "name"], ...], ...] = (("digest", "name"), ("digest",), ("name",))


class StoredScript(TypedDict):
    name: str
    digest: str
    shipped: bool
    helpers: NotRequired[list[tuple[str, str]]]
    """The name and the digest of each."""


def scripts_of(scene: Scene) -> list[ScriptFile]:
    """The scene's own, and then its seats'."""
    return list(
        dict.fromkeys([*scene.registry.scripts, *(script for player in scene.players for script in player.scripts)])
    )


def describe(scripts: Sequence[ScriptFile]) -> list[StoredScript]:
    """A name has only as many of its folders as tell it from the others', because files get passed around."""
    shipped = [*_shipped().values(), *_superseded()]
    entries = []
    for script in scripts:
        entry = StoredScript(name=_name(script.path, scripts), digest=script.digest, shipped=script.path in shipped)
        if script.helpers:
            entry["helpers"] = [(script.name_of(helper), helper.digest) for helper in script.helpers]
        entries.append(entry)
    return entries


def _name(path: Path, scripts: Sequence[ScriptFile]) -> str:
    depth = 1
    others = [script.path for script in scripts if script.path != path and path not in _shipped().values()]
    while any(other.parts[-depth:] == path.parts[-depth:] for other in others):
        depth += 1
    return Path(*path.parts[-depth:]).as_posix()


def files_and_objects(scripts: NamedScripts) -> tuple[list[Path], list[Code]]:
    named = list(scripts) if isinstance(scripts, Iterable) and not isinstance(scripts, str) else [scripts]
    for script in named:
        if not (isinstance(script, str | os.PathLike) or is_code(script)):
            raise TypeError(f"a script should be a path, a script's class, a system or a hook, not {quote(script)}")
    files = [Path(script) for script in named if isinstance(script, str | os.PathLike)]
    return files, [script for script in named if not isinstance(script, str | os.PathLike)]


def named_by_user(scene: SceneSource | None, scripts: NamedScripts) -> list[ScriptFile]:
    diagnostics = Diagnostics()
    files, given = files_and_objects(scripts)
    found = []
    for path in files:
        if (source := read_text(path, SourceLocation(""), diagnostics)) is not None:
            found.append(ScriptFile(path.resolve(), digest_of(source)))
    diagnostics.raise_if_any()
    try:
        listed = scripts_of(load_scene(find_source(scene), BUILT_IN, scripts=given)) if scene else []
    except ContentError as error:
        advice = "only its scripts are needed here, so you can name those with --script instead"
        raise ContentError([*error.problems, Diagnostic(scene_name(scene or ""), "", advice)]) from None
    known = {script.path.name: script for script in listed if script.definition}
    objects = Objects(BUILT_IN.effects.base, diagnostics, known)
    return list(dict.fromkeys([*found, *listed, *(objects.scripts[objects.add(code)] for code in given)]))


def locate(stored: Sequence[StoredScript], named: list[ScriptFile], source: Path) -> list[ScriptFile]:
    """Each stored script as it is now. One that the user named matches by its content, or else by its file's name."""
    found = [_shipped_script(entry) for entry in stored]
    spare = [script for script in named if script.path not in [one.path for one in found if one]]
    for keys in _MATCHED_BY:
        for index, entry in enumerate(stored):
            match = next((script for script in spare if all(_matches(script, key, entry[key]) for key in keys)), None)
            if match and found[index] is None:
                found[index] = match
                spare.remove(match)
    if found.count(None) == len(spare) == 1 and not spare[0].definition:  # it has been both renamed and edited
        return [script or spare[0] for script in found]
    if None in found:
        found = _with_an_installed_mod(stored, found)
    if missing := [str(entry["name"]) for entry, script in zip(stored, found, strict=True) if script is None]:
        if objects := [name.strip("<>").split()[0] for name in missing if name.startswith("<") and name.strip("<> ")]:
            advice = f"in Python, give the scene's dict as `scene=`, or add `scripts=[{', '.join(objects)}]`"
            raise FileError(source, f"this match used {', '.join(missing)}, and no code is stored in it; {advice}")
        raise FileError(
            source,
            f"this match used {', '.join(missing)}, and opening a file runs no code that you have not named; add "
            f"`--scene SCENE.toml` or `--script {missing[0]}`, or in Python `scene=...` or `scripts=[...]`",
        )
    return [script for script in found if script]


def changed_files(stored: Sequence[StoredScript], found: Sequence[ScriptFile]) -> list[str]:
    """The names of the scripts and helpers that are not as they were. None of them is run."""
    changed = []
    earlier: list[ScriptFile] = []
    for entry, script in zip(stored, found, strict=True):
        if script.definition:
            changed += [entry["name"]] if script.digest != entry["digest"] else []
            continue
        folders = script.folders or folders_for(script.path, (), earlier)
        earlier.append(replace(script, folders=folders))
        if _digest_at(script.path) != entry["digest"]:
            changed.append(entry["name"])
        for name, digest in entry.get("helpers", []):
            if digest not in (_digest_at(folder / name) for folder in folders):
                changed.append(name)
    return changed


def _with_an_installed_mod(stored: Sequence[StoredScript], found: list[ScriptFile | None]) -> list[ScriptFile | None]:
    """Fill the gaps from the first mod in the mods folder that has all of those scripts and helpers, unchanged."""
    gaps = [entry for entry, script in zip(stored, found, strict=True) if script is None]
    for mod in installed_mods():
        listed = _listed_in(mod)
        matches = [next((one for one in listed if _is_same(one, entry)), None) for entry in gaps]
        scripts = [script for script in matches if script]
        if len(scripts) == len(gaps) and not changed_files(gaps, scripts):
            return [script or scripts.pop(0) for script in found]
    return found


def _listed_in(mod: Path) -> list[ScriptFile]:
    """The scripts that a mod's own TOML files name. Its other Python files may be tools, and are never run."""
    try:
        top = find_scene(mod).parent.resolve()
    except ContentError:
        return []
    paths = [top / file for file in contents_of(top).files if file.suffix == ".py"]
    return [
        ScriptFile(path, _digest_at(path))
        for path in paths
        if any(file_that_names(path, folder) for folder in path.parents if folder.is_relative_to(top))
    ]


def _digest_at(path: Path) -> str:
    return digest_of(read_text(path, SourceLocation(""), Diagnostics()) or "")


def _is_same(script: ScriptFile, entry: StoredScript) -> bool:
    return _matches(script, "digest", entry["digest"]) and _matches(script, "name", entry["name"])


def _matches(script: ScriptFile, key: str, value: str) -> bool:
    return (
        script.digest == value
        if key == "digest"
        else f"/{script.path.as_posix()}".endswith(f"/{value}".replace("//", "/"))
    )


def _shipped_script(entry: StoredScript) -> ScriptFile | None:
    if not entry["shipped"]:
        return None
    earlier = [path for path in _superseded() if path.name == entry["name"] and _digest_at(path) == entry["digest"]]
    path = earlier[0] if earlier else _shipped().get(entry["name"])
    return ScriptFile(path, entry["digest"], folders=(path.parent,)) if path else None


def _superseded() -> list[Path]:
    """Shipped scripts as earlier releases had them, for the matches that those stored."""
    return [path.resolve() for path in SCENES.glob("superseded/*.py")]


def _shipped() -> dict[str, Path]:
    return {path.name: path.resolve() for path in SCENES.glob("*.py")}
