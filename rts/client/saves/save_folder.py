"""Where one scene's files lie, and what they are called. No name is ever used twice."""

import glob
import hashlib
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Literal, NamedTuple

import platformdirs

from rts.client.saves.bookmark import bookmark_path
from rts.content.outputs import writing
from rts.content.scene import Scene
from rts.match.storage.scripts import scripts_of

Purpose = Literal["saved", "quick", "auto", "left"]

ROTATION = 3  # how many of a match's saves are kept for each purpose but "saved", which is kept for good
_SAVE_NAME = re.compile(r"(saved|quick|auto|left)-[\d-]+-at-(\d+)m(\d\d)s(-seed\d+)?(-\d+)?\.save")
_REPLAY_NAME = re.compile(r"(.+?)(-\d{8}-[\d-]+)?\.replay")
_PURPOSES = {"saved": "Saved", "quick": "Quick save", "auto": "Autosave", "left": "Left unfinished"}


class Entry(NamedTuple):
    """A file, as a list shows it."""

    written: float
    path: Path
    title: str
    detail: str


def data_folder() -> Path:
    return platformdirs.user_data_path("rts-sandbox", appauthor=False)


def scenes_folder() -> Path:
    return data_folder() / "scenes"


def shortened(path: Path) -> str:
    """A path, shortened for the screen."""
    return str("~" / path.relative_to(Path.home()) if path.is_relative_to(Path.home()) else path)


class SaveFolder:
    """A scene is known by what stays the same under any seed and in a save: its title, seats, prefabs and scripts."""

    def __init__(self, scene: Scene) -> None:
        self._name = re.sub(r"[\W_]+", "-", scene.title.lower())[:32].strip("-") or "match"
        scripts = [script.path.name for script in scripts_of(scene)]
        traits = scene.title, [seat.name for seat in scene.players], sorted(scene.prefabs), scripts
        self.folder = data_folder() / "saves" / f"{self._name}-{hashlib.sha256(repr(traits).encode()).hexdigest()[:6]}"

    def saves(self, purpose: Purpose | None = None) -> list[Entry]:
        """The newest first. A file that the user has renamed is theirs, and is left out."""
        return _entries(self.folder.glob(f"{purpose or ''}*.save"), _SAVE_NAME, _describe_save)

    @contextmanager
    def new_save(self, purpose: Purpose, seconds: float, seed: int) -> Iterator[Path]:
        """A path to write to. Only once that has succeeded does the oldest of its rotation go.

        Each seed has its own rotations, so playing a new match never removes the saves of an earlier one.
        """
        stem = f"{purpose}-{_now()}-at-{int(seconds // 60)}m{int(seconds % 60):02}s-seed{seed}"
        with _claimed(self.folder, stem, ".save") as path:
            yield path
        older = [save.path for save in self.saves(purpose) if save.path != path and purpose != "saved"]
        older = [save for save in older if f"seed{seed}" in save.stem.split("-")]
        for stale in older[ROTATION - 1 :]:
            with suppress(OSError):
                for part in stale, bookmark_path(stale), *self.folder.glob(f"{stale.stem}.*.charts"):
                    part.unlink(missing_ok=True)

    def charts_beside(self, save: Path, digest: str) -> Path:
        """The digest in its name is how a loaded match finds it, whichever way that was opened."""
        return save.with_suffix(f".{digest}.charts")

    def charts_of(self, save: Path | None, digest: str) -> Path | None:
        """The charts file beside a save, whatever its digest, or else the one with this digest, for a moved save."""
        beside = save.parent.glob(f"{glob.escape(save.stem)}.*.charts") if save else ()
        return max(beside, default=None) or max(self.folder.glob(f"*.{digest}.charts"), default=None)

    @contextmanager
    def new_replay(self) -> Iterator[Path]:
        with _claimed(data_folder() / "replays", f"{self._name}-{_now()}", ".replay") as path:
            yield path


def all_saves() -> list[Entry]:
    """The saves of every scene, the newest first."""
    saves = _entries(data_folder().glob("saves/*/*.save"), _SAVE_NAME, _describe_save)
    return [save._replace(title=f"{_words(save.path.parent.name[:-7])}: {save.title.lower()}") for save in saves]


def all_replays() -> list[Entry]:
    return _entries(data_folder().glob("replays/*.replay"), _REPLAY_NAME, lambda name: (_words(name[1]), ""))


def all_scenes() -> list[Entry]:
    """The scenes that the sandbox saved."""
    return _entries(scenes_folder().glob("*.toml"), re.compile(r"(.+)\.toml"), lambda name: (name[1], ""))


def _entries(
    paths: Iterator[Path], pattern: re.Pattern[str], describe: Callable[[re.Match[str]], tuple[str, str]]
) -> list[Entry]:
    found = []
    with suppress(OSError):
        for path in paths:
            with suppress(OSError):
                if (name := pattern.fullmatch(path.name)) and (facts := path.stat()).st_size:
                    found.append(Entry(facts.st_mtime, path, *describe(name)))
    return sorted(found, reverse=True)


def _describe_save(name: re.Match[str]) -> tuple[str, str]:
    return _PURPOSES[name[1]], f"at {name[2]}:{name[3]}"


def _words(slug: str) -> str:
    return slug.replace("-", " ").capitalize()


def _now() -> str:
    return time.strftime("%Y%m%d-%H%M%S")


@contextmanager
def _claimed(folder: Path, stem: str, suffix: str) -> Iterator[Path]:
    """An empty file holds the name, so that another window cannot take it. It goes if the writing fails."""
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        for number in count(1):
            path = folder / f"{stem}{f'-{number}' if number > 1 else ''}{suffix}"
            with suppress(FileExistsError):
                path.touch(exist_ok=False)
                break
    try:
        yield path
    except BaseException:
        with suppress(OSError):
            path.unlink()
        raise
