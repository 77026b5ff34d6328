"""Errors in content. Loading goes on past each one, so that a single run reports them all."""

import difflib
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeGuard

if TYPE_CHECKING:
    from rts.content.prefabs import Prefab
    from rts.engine.ecs.component import Component

CREDITS = "credits"
"""The resource that every scene has."""

_MOST_LISTED = 12
_LONGEST_QUOTE = 60
_PLAINLY_MISSPELT = 0.75  # how like a known name another has to be, from 0 to 1


class SourceLocation(NamedTuple):
    """A file, and a dotted key in it. `location / "health"` is one level down."""

    file: str
    key: str = ""

    def __truediv__(self, part: object) -> "SourceLocation":
        if isinstance(part, int):
            return SourceLocation(self.file, f"{self.key}[{part}]")
        return SourceLocation(self.file, f"{self.key}.{part}" if self.key else str(part))


class Diagnostic(NamedTuple):
    file: str
    key: str
    message: str

    def __str__(self) -> str:
        return ": ".join(part for part in self if part)


class ContentError(ValueError):
    """Everything that is wrong with a scene, a prefab, a commander or a map."""

    files: Collection[Path] = ()
    """The files that were read or looked for. Saving one of them may mend it."""

    def __init__(self, problems: Iterable[Diagnostic]) -> None:
        self.problems = list(problems)
        super().__init__(self.problems)

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


@dataclass
class Diagnostics:
    """The problems found so far, and what the checks need to know: the names in play, and the map."""

    problems: list[Diagnostic] = field(default_factory=list)
    names: dict[str, Collection[str]] = field(default_factory=lambda: {"resource": [CREDITS]})
    effects: Mapping[str, Any] = field(default_factory=dict)
    replaced_effects: Mapping[str, Any] = field(default_factory=dict)
    components: Mapping[str, type["Component"]] = field(default_factory=dict)
    prefabs: Mapping[str, "Prefab"] = field(default_factory=dict)
    """Those to check a commander's settings against. It is empty where they are not to be checked."""
    checks_jobs: bool = True
    """False for a scene from a save, where a user's settings cannot be told from a shipped commander's."""
    top_keys: Collection[str] = ()
    """Those of a scene's top level."""
    places: dict[str, tuple[float, float]] = field(default_factory=dict)
    map_size: tuple[int, int] | None = None
    files: set[Path] = field(default_factory=set)
    """Every file that has been read."""
    skipped: list[str | None] = field(default_factory=list)
    """The text of whatever could not be loaded, and might have defined names. None where even the text is lacking."""
    scene_folders: list[Path] = field(default_factory=list)
    """The folders of the scene and of those that it extends, from which scripts import."""
    origins: dict[SourceLocation, SourceLocation] = field(default_factory=dict)
    """Where the values that a scene inherits were written."""

    def add(self, location: SourceLocation, message: str) -> None:
        self.problems.append(Diagnostic(*origin_of(location, self.origins), message))

    def add_unknown(self, location: SourceLocation, kind: str, name: object, known: Collection[str]) -> None:
        if not self.excuses(name, known):
            self.add(location, unknown(kind, name, known))

    def excuses(self, name: object, known: Collection[str]) -> bool:
        """Whether a name may be unknown only because of a fault that is already reported."""
        return isinstance(name, str) and any(
            nearest(name, known, _PLAINLY_MISSPELT) is None if text is None else _folded(name) in _folded(text)
            for text in self.skipped
        )

    def is_table(self, value: object, location: SourceLocation) -> TypeGuard[dict[str, Any]]:
        """Whether a value is a table. If it is not, that is reported."""
        if not isinstance(value, dict):
            advice = "; for one that has only defaults, write `{}`" if value is True else ""
            self.add(location, f"should be a table of keys and values, not {quote(value)}{advice}")
        return isinstance(value, dict)

    def raise_if_any(self) -> None:
        if self.problems:
            error = ContentError(dict.fromkeys(self.problems))
            error.files = self.files
            raise error


def origin_of(location: SourceLocation, origins: Mapping[SourceLocation, SourceLocation]) -> SourceLocation:
    """The file and the key at which a value was written, which may be an ancestor's."""
    file, key = location
    ends = [len(key), *(index for index in reversed(range(len(key))) if key[index] in ".[")]
    for end in ends:
        if origin := origins.get(SourceLocation(file, key[:end])):
            written = SourceLocation(origin.file, origin.key + key[end:])
            return written if written.file == file else origin_of(written, origins)
    return location


def unknown(kind: str, name: object, known: Iterable[str]) -> str:
    """Say that there is no such name, and suggest the nearest one."""
    options = sorted(set(known))
    if close := nearest(name, options):
        advice = f"did you mean {close!r}?"
    elif options:
        advice = "choose from " + ", ".join(options[:_MOST_LISTED]) + (", ..." if len(options) > _MOST_LISTED else "")
    else:
        advice = "none is defined"
    return f"unknown {kind} {quote(name)}; {advice}"


def nearest(name: object, known: Iterable[str], likeness: float = 0.6) -> str | None:
    """The known name that this one is a misspelling of, if any."""
    by_lower = {option.lower(): option for option in sorted(known)}
    wanted = str(name)[:100].lower()
    if wanted in by_lower:  # comparing is slow, and nothing can be nearer
        return by_lower[wanted]
    close = difflib.get_close_matches(wanted, by_lower, 1, likeness)
    return by_lower[close[0]] if close else None


def _folded(text: str) -> str:
    """A class `HeatSink` defines the name `heat_sink`."""
    return text.lower().replace("_", "")


def quote(value: object) -> str:
    text = repr(value)
    return text if len(text) <= _LONGEST_QUOTE else text[: _LONGEST_QUOTE - 3] + "..."
