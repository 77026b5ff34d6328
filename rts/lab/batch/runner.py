"""Plays a batch of matches. Each result is journalled as it comes, and no match is played twice."""

import hashlib
import json
import math
import os
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self, TypedDict

import platformdirs

from rts.content import outputs
from rts.content.objects import SceneSource, scene_name, with_names
from rts.engine.threads import usable_cores
from rts.lab.batch.jobs import BatchError, Bundle, Job, MatchSpec, Result
from rts.lab.batch.journal import Journal
from rts.lab.batch.pools import BundleRequest, ClusterPool, LocalPool
from rts.match.storage.container import OUTPUTS, REPLAY

MOST_GAMES = 1_000_000
MOST_WORKERS = 1024


@dataclass(frozen=True)
class Options:
    """How to run a batch. Of these, only `seconds` and `think_limit` can change a result."""

    workers: int | None = None
    """Local processes. The default is one a core."""
    cluster: str | None = None
    """A Dask scheduler's address."""
    results: str | Path | None = None
    """A file to append results to, and to take earlier ones from. By default one is kept in the user's data folder."""
    seconds: float = 3600.0
    """The game time at which a match is a draw."""
    think_limit: float = 10.0
    """The wall-clock seconds after which one decision counts as a hang."""
    progress: Callable[[int, int], object] | None = None
    """Called with the number of games done, and the number asked for so far."""

    def __post_init__(self) -> None:
        if self.workers is not None and not 1 <= self.workers <= MOST_WORKERS:
            raise BatchError(f"workers should be from 1 to {MOST_WORKERS}, not {self.workers}")
        if not (0 <= self.seconds < math.inf and 0 < self.think_limit <= 1e6):
            raise BatchError("seconds should be finite, and the think limit above 0 and at most a million")


class OptionKeywords(TypedDict, total=False):
    """The fields of `Options`, as the keywords that every experiment takes."""

    workers: int | None
    cluster: str | None
    results: str | Path | None
    seconds: float
    think_limit: float
    progress: Callable[[int, int], object] | None


class Runner:
    """Use it in a `with` block. `task` says what the batch is, so that the same one finds its results again."""

    def __init__(self, task: object, options: Options, games: int) -> None:
        check_size(games)
        self._options = options
        self._done = 0
        self._asked = 0
        self._bundles: dict[str, Bundle] = {}
        self._distinct: dict[Bundle, Bundle] = {}
        self.replays: list[Path | None] = []
        """Where the replay of each match of the latest `play` was kept."""
        name = hashlib.sha256(json.dumps([os.getcwd(), with_names(task)]).encode()).hexdigest()[:16]
        default = platformdirs.user_data_path("rts-sandbox", appauthor=False) / "results" / f"unfinished-{name}.jsonl"
        self.path = Path(options.results or default)
        with ExitStack() as opening:
            self._journal = opening.enter_context(closing(Journal(self.path)))
            workers = 1 if options.cluster else max(min(options.workers or usable_cores(), games), 1)
            self._local = opening.enter_context(closing(LocalPool(workers)))
            self._pool = (
                opening.enter_context(closing(ClusterPool(options.cluster))) if options.cluster else self._local
            )
            self._open = opening.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        """A finished batch's own file gets a dated name, so that the same command then plays afresh."""
        self._open.close()
        if self._options.results is None:
            with suppress(OSError):
                if not self._journal.results:
                    self.path.unlink()
                elif failure is None:
                    dated = self.path.name.replace("unfinished", time.strftime("%Y-%m-%d-%H%M%S"))
                    self.path = self.path.rename(self.path.with_name(dated))

    def inspect(self, scene: SceneSource, overrides: Mapping[str, object]) -> Bundle:
        """Load and check a scene."""
        return self._bundle([MatchSpec(scene, 0, overrides)])[0]

    def read(self, specs: Sequence[MatchSpec]) -> None:
        """Read now the files of games that will be played later."""
        self._bundle(specs)

    def play(self, specs: Sequence[MatchSpec]) -> list[Result]:
        """A result for each match, in order."""
        options = self._options
        known = self._journal.current
        jobs = [
            Job(bundle, spec.seed, spec.contenders, options.seconds, options.think_limit, bool(spec.replay))
            for spec, bundle in zip(specs, self._bundle(specs), strict=True)
        ]
        waiting: dict[str, list[MatchSpec]] = {}
        for job, spec in zip(jobs, specs, strict=True):
            if job.key not in known or (_keeps_replay(spec, known[job.key]) and not self._has_replay(spec, job)):
                waiting.setdefault(job.key, []).append(spec)
        self._advance(len(specs) - sum(map(len, waiting.values())), len(specs))
        for job, result, replay in self._pool.play(list({job.key: job for job in jobs if job.key in waiting}.values())):
            for spec in waiting[job.key]:
                if replay and _keeps_replay(spec, result):
                    _write_replay(self.replay_path(spec, job), replay)
            first = waiting[job.key][0]
            about = {"scene": scene_name(first.scene), "seed": first.seed, "set": with_names(first.overrides)}
            self._journal.add(job.key, result, about | ({"settings": first.settings} if first.settings else {}))
            self._advance(len(waiting[job.key]), 0)
        self.replays = [
            self.replay_path(spec, job) if _keeps_replay(spec, known[job.key]) and self._has_replay(spec, job) else None
            for job, spec in zip(jobs, specs, strict=True)
        ]
        return [known[job.key] for job in jobs]

    @staticmethod
    def replay_path(spec: MatchSpec, job: Job) -> Path:
        """The name holds the job's key, so a replay from before a change is never mistaken for this one."""
        assert spec.replay
        return spec.replay / f"seed-{spec.seed}-{job.key[:10]}.replay"

    def _has_replay(self, spec: MatchSpec, job: Job) -> bool:
        return self.replay_path(spec, job).exists()

    def _bundle(self, specs: Sequence[MatchSpec]) -> list[Bundle]:
        """Each scene is read once, so a file that is edited in mid-batch changes nothing.

        One whose map or starts follow from the seed is read once for each seed.
        """

        def load(wanted: list[BundleRequest]) -> list[Bundle]:
            keys = [json.dumps(with_names(request, id)) for request in wanted]
            missing = {key: request for key, request in zip(keys, wanted, strict=True) if key not in self._bundles}
            for key, bundle in zip(missing, self._local.bundle(list(missing.values())), strict=True):
                self._bundles[key] = self._distinct.setdefault(bundle, bundle)
            return [self._bundles[key] for key in keys]

        plain = load([(spec.scene, 0, dict(spec.overrides)) for spec in specs])
        seeds = [spec.seed if bundle.data["seeded"] else 0 for spec, bundle in zip(specs, plain, strict=True)]
        seeded = load([(spec.scene, seed, dict(spec.overrides)) for spec, seed in zip(specs, seeds, strict=True)])
        changed = (
            bundle.with_settings(spec.settings, spec.mind) if spec.settings else bundle
            for spec, bundle in zip(specs, seeded, strict=True)
        )
        return [self._distinct.setdefault(bundle, bundle) for bundle in changed]

    def _advance(self, done: int, asked: int) -> None:
        self._done = self._done + done
        self._asked = self._asked + asked
        if self._options.progress:
            self._options.progress(self._done, self._asked)


def check_size(games: int) -> None:
    if not 1 <= games <= MOST_GAMES:
        raise BatchError(f"a batch has from 1 to {MOST_GAMES:,} games, and this one would have {games:,}")


def _keeps_replay(spec: MatchSpec, result: Result) -> bool:
    return spec.replay is not None and result.winner not in (None, spec.contenders[0])


def _write_replay(path: Path, content: bytes) -> None:
    with outputs.writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
    outputs.write(path, OUTPUTS[REPLAY], content)
