"""Which scripts a stored match used, and finding them again.

A file holds only their names and digests. A shipped script is found by itself; any other has to be named by the
user, because opening a file must never run code that the user did not choose.
"""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Literal, TypedDict

from rts.content.diagnostics import ContentError, Diagnostic, Diagnostics, SourceLocation
from rts.content.files import SCENES, read_text
from rts.content.finding import find_scene
from rts.content.outputs import FileError
from rts.content.registry import ScriptFile, digest_of
from rts.content.scene import Scene, load_scene
from rts.match.registry import BUILT_IN

_MATCHED_BY: tuple[Literal["digest", "name"], ...] = ("digest", "name")


class StoredScript(TypedDict):
    name: str
    digest: str
    shipped: bool


def scripts_of(scene: Scene) -> list[ScriptFile]:
    """The scene's own, and then its commanders'."""
    commanders = [player.commander for player in scene.players if player.commander]
    return list(
        dict.fromkeys([*scene.registry.scripts, *(script for commander in commanders for script in commander.scripts)])
    )


def describe(scripts: Sequence[ScriptFile]) -> list[StoredScript]:
    """A name has only as many of its folders as tell it from the others', because files get passed around."""
    shipped = _shipped().values()
    return [{"name": _name(s.path, scripts), "digest": s.digest, "shipped": s.path in shipped} for s in scripts]


def _name(path: Path, scripts: Sequence[ScriptFile]) -> str:
    depth = 1
    others = [script.path for script in scripts if script.path != path and path not in _shipped().values()]
    while any(other.parts[-depth:] == path.parts[-depth:] for other in others):
        depth += 1
    return Path(*path.parts[-depth:]).as_posix()


def named_by_user(scene: str | Path | None, scripts: Iterable[str | Path] | str | Path) -> list[ScriptFile]:
    diagnostics = Diagnostics()
    found = []
    for path in map(Path, [scripts] if isinstance(scripts, str | Path) else scripts):
        if (source := read_text(path, SourceLocation(""), diagnostics)) is not None:
            found.append(ScriptFile(path.resolve(), digest_of(source)))
    diagnostics.raise_if_any()
    try:
        found += scripts_of(load_scene(find_scene(scene), BUILT_IN)) if scene else []
    except ContentError as error:
        advice = Diagnostic(
            str(scene), "", "only its scripts are needed here, so you can name those with --script instead"
        )
        raise ContentError([*error.problems, advice]) from None
    return list(dict.fromkeys(found))


def locate(stored: Sequence[StoredScript], named: list[ScriptFile], source: Path) -> list[Path]:
    """A path for each stored script. One that the user named matches by its content, or else by its file's name."""
    paths: list[Path | None] = [_shipped().get(entry["name"]) if entry["shipped"] else None for entry in stored]
    spare = [script for script in named if script.path not in paths]
    for key in _MATCHED_BY:
        for index, entry in enumerate(stored):
            match = next((script for script in spare if _matches(script, key, entry[key])), None)
            if match and paths[index] is None:
                paths[index] = match.path
                spare.remove(match)
    missing = [str(entry["name"]) for entry, path in zip(stored, paths, strict=True) if path is None]
    if len(missing) == len(spare) == 1:  # it has been both renamed and edited
        return [path or spare[0].path for path in paths]
    if missing:
        raise FileError(
            source,
            f"this match used {', '.join(missing)}, and opening a file runs no code that you have not named; add "
            f"`--scene SCENE.toml` or `--script {missing[0]}`, or in Python `scene=...` or `scripts=[...]`",
        )
    return [path for path in paths if path]


def _matches(script: ScriptFile, key: str, value: str) -> bool:
    return (
        script.digest == value
        if key == "digest"
        else f"/{script.path.as_posix()}".endswith(f"/{value}".replace("//", "/"))
    )


def _shipped() -> dict[str, Path]:
    return {path.name: path.resolve() for path in SCENES.glob("*.py")}
