"""Where one scene's files lie, and what they are called. No name is ever used twice."""

import hashlib
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Literal, NamedTuple

import platformdirs

from rts.content.scene import Scene
from rts.match.storage.container import writing
from rts.match.storage.scripts import scripts_of

Purpose = Literal["saved", "quick", "auto", "left"]

ROTATION = 3  # how many are kept of each purpose but "saved", which is kept for good
_SAVE_NAME = re.compile(r"(saved|quick|auto|left)-[\d-]+-at-(\d+)m(\d\d)s(-\d+)?\.save")


class Save(NamedTuple):
    written: float
    path: Path
    purpose: str
    seconds: int


def data_folder() -> Path:
    return platformdirs.user_data_path("rts-sandbox", appauthor=False)


def shortened(path: Path) -> str:
    """For the screen."""
    return str("~" / path.relative_to(Path.home()) if path.is_relative_to(Path.home()) else path)


class Shelf:
    """A scene is known by what stays the same under any seed and in a save: its title, seats, prefabs and scripts."""

    def __init__(self, scene: Scene) -> None:
        self._name = re.sub(r"[^a-z0-9]+", "-", scene.title.lower())[:32].strip("-") or "match"
        scripts = [script.path.name for script in scripts_of(scene)]
        traits = scene.title, [seat.name for seat in scene.players], sorted(scene.prefabs), scripts
        self.folder = data_folder() / "saves" / f"{self._name}-{hashlib.sha256(repr(traits).encode()).hexdigest()[:6]}"

    def saves(self, purpose: Purpose | None = None) -> list[Save]:
        """The newest first. A file that the user has renamed is theirs, and is left out."""
        found = []
        with suppress(OSError):
            for path in self.folder.iterdir():
                if (name := _SAVE_NAME.fullmatch(path.name)) and purpose in (None, name[1]) and path.stat().st_size:
                    found.append(Save(path.stat().st_mtime, path, name[1], int(name[2]) * 60 + int(name[3])))
        return sorted(found, reverse=True)

    @contextmanager
    def new_save(self, purpose: Purpose, seconds: float) -> Iterator[Path]:
        """A path to write to. Only once that has succeeded does the oldest of its rotation go."""
        stem = f"{purpose}-{_now()}-at-{int(seconds // 60)}m{int(seconds % 60):02}s"
        with _claimed(self.folder, stem, ".save") as path:
            yield path
        older = [save.path for save in self.saves(purpose) if save.path != path and purpose != "saved"]
        for stale in older[ROTATION - 1 :]:
            with suppress(OSError):
                stale.unlink()

    @contextmanager
    def new_replay(self) -> Iterator[Path]:
        with _claimed(data_folder() / "replays", f"{self._name}-{_now()}", ".replay") as path:
            yield path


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
