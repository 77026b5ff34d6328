"""What is asked of a batch, and what comes back. All of it is plain data."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from rts.content.diagnostics import ContentError, Diagnostic
from rts.content.objects import SceneSource


class BatchError(ContentError):
    """A batch cannot start or go on, and no one bot is to blame."""

    def __init__(self, message: str) -> None:
        super().__init__([Diagnostic("", "", message)])
        self.args = (message,)


@dataclass(frozen=True)
class MatchSpec:
    """One match to play."""

    scene: SceneSource
    seed: int
    overrides: Mapping[str, object] = field(default_factory=dict)
    contenders: tuple[str, ...] = ()
    """The teams whose commanders are on trial. A fault in any other code stops the batch."""
    replay: Path | None = None
    """A folder to keep its replay in, if the first contender loses."""
    settings: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    """By player: numbers of its commander to change. Unlike other overrides, these need no file to be read again."""
    mind: str = "commander"
    """The key of the seats that `settings` are for: this, or "brain"."""


@dataclass(frozen=True)
class Bundle:
    """A scene as it was when the batch began, with its scripts' sources. It needs no file, so it can go anywhere."""

    text: str

    @cached_property
    def data(self) -> dict[str, Any]:
        return json.loads(self.text)

    @cached_property
    def digest(self) -> str:
        """A hash that changes when the scene, a commander, a script or the rules do.

        Where a script lies counts too, because copies of one may read different files beside them.
        """
        return hashlib.sha256(self.text.encode()).hexdigest()[:24]

    def with_settings(self, settings: Mapping[str, Mapping[str, float]], mind: str = "commander") -> "Bundle":
        """With numbers of players' commanders changed: `{"red": {"strike.first": 20}}`."""
        data = json.loads(self.text)
        for player, values in settings.items():
            for key, value in values.items():
                *tables, last = key.split(".")
                table = data["scene"]["players"][player][mind]
                for name in tables:
                    table = table[name]
                table[last] = value
        return Bundle(json.dumps(data))

    @property
    def players(self) -> dict[str, Any]:
        return self.data["scene"]["players"]


@dataclass(frozen=True)
class Job:
    bundle: Bundle
    seed: int
    contenders: tuple[str, ...]
    seconds: float
    think_limit: float
    records: bool

    @cached_property
    def key(self) -> str:
        """Jobs with equal keys have equal results, as long as no module or data file that a script uses has changed."""
        parts = [self.bundle.digest, self.seed, sorted(self.contenders), self.seconds, self.think_limit]
        return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:24]


@dataclass(frozen=True)
class Result:
    winner: str | None
    """The winning team's name."""
    outcome: str
    seconds: float
    digest: str | None = None
    thinking: dict[str, float] = field(default_factory=dict)
    """By team: the wall-clock seconds that its commanders took."""
    faults: dict[str, str] = field(default_factory=dict)
    """By team: how its commander failed, with the traceback."""
    wall_seconds: float = 0.0
    """How long it took to set up and play."""
    waves_survived: int = 0
    course: str | None = None
    """A hash of how the match began and ended. Unlike the digest, it is equal where the seed made no difference."""
    lives_lost: list[int] = field(default_factory=list)
    """In a scene that has `lives`, how many were lost to each wave that began."""
    counters: dict[str, float | str] = field(default_factory=dict)
    """The scripts' counters at the end."""
    wave_counters: list[dict[str, float | str]] = field(default_factory=list)
    """The same for each wave that began, as they stood just before the tick in which the next began, or at the end."""
    inputs: dict[str, str] = field(default_factory=dict, compare=False, repr=False)
    """The digests of the modules and data files that users' code used, on their way to the journal."""


def forfeit(job: Job, faults: dict[str, str], seconds: float, thinking: dict[str, float] | None = None) -> Result:
    """The result of a match that commanders' faults ended. If every contender failed at once, it is a draw."""
    if blameless := sorted(faults.keys() - {*job.contenders}):
        raise BatchError(f"{blameless[0] or 'the scene'} failed, with seed {job.seed}: {faults[blameless[0]]}")
    standing = [team for team in job.contenders if team not in faults]
    return Result(
        standing[0] if len(standing) == 1 else None, "forfeit", seconds, thinking=thinking or {}, faults=faults
    )
