"""The best score in each scene and at each difficulty. A scene has a score if it has a counter called Score."""

import json
import math
from pathlib import Path
from typing import NamedTuple

from rts.client.saves.save_folder import data_folder
from rts.content import outputs
from rts.content.ai_config import HUMAN
from rts.match.game import Game

COUNTER = "Score"


class Score(NamedTuple):
    points: float
    best_before: float | None

    @property
    def sentence(self) -> str:
        if self.best_before is None:
            return f"Score {self.points:,.0f}."
        if self.points > self.best_before:
            return f"Score {self.points:,.0f}: a new best!"
        return f"Score {self.points:,.0f}. Your best is {self.best_before:,.0f}."


def best_score(title: str, difficulty: float, people: int = 1) -> float | None:
    return _read(_path(title, difficulty, people))


def record(game: Game) -> Score | None:
    """Keep a finished match's score if it is the best. None for a match that has no score, or whose score cannot count.

    A `FileError` says that it could not be kept.
    """
    scene = game.world.scene
    points = game.counters.get(COUNTER)
    is_changed = not all(_is_fair(key, value) for key, value in scene.overrides.items())
    if not isinstance(points, int | float) or not game.humans or scene.keys.sandbox or is_changed:
        return None
    path = _path(scene.title, game.difficulty, len(game.humans))
    best = _read(path)
    if best is None or points > best:
        with outputs.writing(path):
            path.parent.mkdir(parents=True, exist_ok=True)
        outputs.write(path, outputs.OWN_FILE, json.dumps({"score": points}).encode())
    return Score(points, best)


def _is_fair(key: str, value: object) -> bool:
    """Whether an override only chooses the difficulty, or seats another person."""
    if key.startswith("players."):
        return key.endswith(".team") or (key.endswith(".commander") and value == HUMAN)
    return key == "difficulty"


def _path(title: str, difficulty: float, people: int) -> Path:
    """Each score has a file of its own, so that damage to one, or a second window, costs no other."""
    name = "".join(letter if letter.isalnum() else "-" for letter in title.lower())[:48]
    return data_folder() / "scores" / f"{name}-x{difficulty:g}-{people}p.json"


def _read(path: Path) -> float | None:
    try:
        best = float(json.loads(path.read_bytes())["score"])
    except (OSError, ValueError, TypeError, KeyError):
        return None
    return best if math.isfinite(best) else None
