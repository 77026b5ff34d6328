"""A search for a commander's or a brain's best numeric settings."""

from __future__ import annotations

import math
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, Unpack

from rts.content import outputs
from rts.content.diagnostics import Diagnostics, SourceLocation, unknown
from rts.content.files import read_toml
from rts.content.objects import Mind, SceneSource, mind_names
from rts.content.outputs import FileError, Kind
from rts.content.toml_types import TomlTable
from rts.lab import statistics
from rts.lab.batch.jobs import BatchError, MatchSpec
from rts.lab.batch.runner import OptionKeywords, Options, Runner
from rts.lab.pairing import Arena, Contender, Series, distinct, play_series, seeds_for
from rts.lab.statistics import Estimate

if TYPE_CHECKING:
    from rts.spatial.arrays import Floats

Bounds = tuple[float, float]

_TUNED = Kind("a tuned commander", rb"# Tuned\. On fresh seeds")
_SMALLEST_POPULATION = 5
_HASTE = 0.05  # of two settings that win as often, this prefers the one that wins sooner and loses later
_LONG_GAME = 1200.0


@dataclass(frozen=True)
class Tuning:
    commander: str
    opponents: list[str]
    before: dict[str, float]
    settings: dict[str, float]
    """The best that were found."""
    trials: list[dict[str, float]]
    """Each candidate's settings, and its win rate on the seeds of the search."""
    tuned: Series
    original: Series
    """`tuned` and `original` are played on seeds that the search did not use."""
    results_file: Path
    given: Mind | None = None
    """The original, as it was given."""

    def __repr__(self) -> str:
        return f"<Tuning: {self.commander} with {self.settings}>"

    def _repr_html_(self) -> str:
        from rts.notebook.reports import tuning_html

        return tuning_html(self)

    @property
    def best(self) -> TomlTable:
        """The tuned commander or brain as a table, which will do wherever one is wanted."""
        table: TomlTable = {"extends": self.given or self.commander}
        for key, value in sorted(self.settings.items(), key=lambda item: "." in item[0]):
            *tables, last = key.split(".")
            inner = table
            for part in tables:
                inner = inner.setdefault(part, {})
            inner[last] = value
        return table

    @property
    def gain(self) -> Estimate:
        """How much more often the tuned commander wins, on the fresh seeds."""
        pairs = self._distinct_pairs()
        return statistics.gain(self.tuned.scores_of(pairs), self.original.scores_of(pairs))

    @property
    def distinct_games(self) -> int:
        """How many of each one's games on the fresh seeds count in the gain. The rest repeat those."""
        return 2 * len(self._distinct_pairs())

    def _distinct_pairs(self) -> list[int]:
        return distinct(
            [*tuned, *original] for tuned, original in zip(self.tuned.pairs, self.original.pairs, strict=True)
        )

    @property
    def verdict(self) -> str:
        if not self.gain.excludes(0):
            return "On fresh seeds no real difference shows: the gain could be chance."
        mind = self.tuned.specs[0].mind
        return f"On fresh seeds the tuned {mind} really is {'better' if self.gain.value > 0 else 'worse'}."

    def table(self) -> list[dict[str, float]]:
        return list(self.trials)

    def as_data(self) -> dict[str, object]:
        rates = {"tuned": self.tuned.win_rate, "original": self.original.win_rate, "gain": self.gain}
        return {
            "commander": self.commander,
            "opponents": self.opponents,
            "before": self.before,
            "settings": self.settings,
            "fresh_seeds": {name: estimate._asdict() for name, estimate in rates.items()},
            "distinct_games": self.distinct_games,
            "verdict": self.verdict,
            "results_file": str(self.results_file),
            "trials": self.trials,
        }

    def write(self, path: str | Path, *, force: bool = False) -> None:
        """Write a commander file that extends the original with the best settings.

        It replaces an earlier tuned commander, but no other file unless `force` is given.
        """
        import tomlkit

        path = Path(path)
        if not isinstance(self.given or "", str | Path):
            raise FileError(path, f"a file cannot extend {self.commander}, which is in no file; use `best` instead")
        check_output(path, self.commander, force=force)
        document = tomlkit.document()
        file, colon, name = self.commander.rpartition(":") if ".py:" in self.commander else (self.commander, "", "")
        if Path(file).is_file():  # `extends` is read from the new file's folder
            file = _path_from(path.resolve().parent, Path(file).resolve())
        old, new = self.original.win_rate.value, self.tuned.win_rate.value
        document.add(tomlkit.comment(f"Tuned. On fresh seeds it wins {new:.0%}, where the original wins {old:.0%}."))
        document.update(self.best | {"extends": file + colon + name})
        outputs.write(path, _TUNED, tomlkit.dumps(document).encode(), force=force)


def check_output(path: Path, commander: str, *, force: bool = False) -> None:
    """Refuse a file that the tuned `commander` could not be written to."""
    if path.suffix != ".toml":
        raise FileError(path, "a commander file's name ends in .toml; choose another name")
    ancestor = Path(commander)
    seen = set()
    while ancestor.is_file() and ancestor.resolve() not in seen:
        if outputs.is_same_file(ancestor, path):
            raise FileError(path, "the tuned commander extends this file, so it was left alone; choose another name")
        seen.add(ancestor.resolve())
        table = read_toml(ancestor, SourceLocation(""), Diagnostics()) or {}
        ancestor = ancestor.parent / str(table.get("extends", ""))
    outputs.check(path, _TUNED, force=force)


def _path_from(folder: Path, file: Path) -> str:
    try:
        return Path(os.path.relpath(file, folder)).as_posix()
    except ValueError:  # on Windows, no relative path leads to another drive
        return file.as_posix()


def tune(
    scene: SceneSource,
    commander: Mind,
    against: Sequence[Mind] | Mind,
    vary: Mapping[str, Bounds | None] | Iterable[str],
    games: int = 10,
    *,
    brains: bool = False,
    candidates: int = 40,
    check_games: int = 40,
    seed: int = 0,
    overrides: Mapping[str, object] | None = None,
    **options: Unpack[OptionKeywords],
) -> Tuning:
    """Search by differential evolution, and then compare the best with the original on seeds that it has not met.

    `vary` maps settings, such as "strike.first", to their bounds; the default is from half to twice the present value.
    About `candidates` are tried, each in `games` games against each opponent, all on the same seeds.
    One that is named as `hard@union` plays that faction in either seat.
    With `brains`, the one that is tuned and its opponents are brains, as in `duel`.
    """
    fixed = dict(overrides or {})
    opponents: list[Mind] = [against] if isinstance(against, str | Path | type | Mapping) else list(against)
    wanted = dict(vary) if isinstance(vary, Mapping) else dict.fromkeys(vary)
    if not opponents:
        raise BatchError("tuning needs an opponent")
    if candidates < _SMALLEST_POPULATION:
        raise BatchError(f"tuning needs at least {_SMALLEST_POPULATION} candidates")
    own = Contender.named(commander)
    rivals = [Contender.named(opponent) for opponent in opponents]
    seeds = seeds_for(games, seed)
    fresh = seeds_for(check_games, seeds.stop)
    total = 2 * len(opponents) * (candidates * len(seeds) + 2 * len(fresh))
    with Runner(["tune", scene, commander, opponents, wanted, fixed], Options(**options), total) as runner:
        arena = Arena.of(scene, fixed, runner.inspect(scene, fixed), brains=brains)
        spec = arena.paired_specs(own, rivals[0], [0])[0]
        seat = arena.teams[spec.contenders[0]][0]
        present = _numeric(runner.inspect(scene, spec.overrides).players[seat].get(arena.mind, {}))
        bounds = _bounds(wanted, present)
        before = {key: present[key] for key in bounds}

        def specs_for(settings: Mapping[str, float], on: range) -> list[MatchSpec]:
            plain = [f for rival in rivals for f in arena.paired_specs(own, rival, on)]
            return [replace(f, settings=dict.fromkeys(arena.teams[f.contenders[0]], settings)) for f in plain]

        def play(candidates: Sequence[Mapping[str, float]], on: range) -> list[Series]:
            return play_series(runner, [specs_for(settings, on) for settings in candidates])

        for extreme in zip(*bounds.values(), strict=True):  # so that a bound which the setting refuses fails at once
            extreme_spec = arena.paired_specs(own._replace(settings=_rounded(before, extreme)), rivals[0], [0])[0]
            runner.inspect(scene, extreme_spec.overrides)
        runner.read(specs_for({}, range(seeds.start, fresh.stop)))
        best, trials = _search(lambda settings: play(settings, seeds), before, bounds, candidates, seed)
        tuned, original = play([best, {}], fresh)
    name, *rival_names = mind_names([own.commander, *opponents])
    return Tuning(name, rival_names, before, best, trials, tuned, original, runner.path, own.commander)


def _search(
    play: Callable[[Sequence[Mapping[str, float]]], list[Series]],
    before: dict[str, float],
    bounds: dict[str, Bounds],
    candidates: int,
    seed: int,
) -> tuple[dict[str, float], list[dict[str, float]]]:
    """The best settings, and every candidate's settings with its win rate."""
    import numpy as np
    from scipy.optimize import OptimizeResult, differential_evolution
    from scipy.stats import qmc

    trials: list[dict[str, float]] = []

    def losses(population: Floats) -> list[float]:
        settings = [_rounded(before, values) for values in population.T]
        series = play(settings)
        trials.extend({**each, "win_rate": games.win_rate.value} for each, games in zip(settings, series, strict=True))
        return [-_merit(games) for games in series]

    lows, highs = np.transpose(list(bounds.values()))
    size = max(_SMALLEST_POPULATION, min(4 * len(bounds) + 2, candidates // 3))
    population = qmc.scale(qmc.LatinHypercube(len(bounds), seed=seed).random(size), lows, highs)
    population[0] = np.clip(list(before.values()), lows, highs)
    search: Callable[..., OptimizeResult] = differential_evolution  # its stubs do not allow a vectorised function
    found = search(
        losses,
        list(bounds.values()),
        init=population,
        maxiter=math.ceil(candidates / size) - 1,
        integrality=[isinstance(value, int) for value in before.values()],
        tol=0,
        polish=False,
        vectorized=True,
        updating="deferred",
        seed=seed,
    )
    return _rounded(before, found.x), trials


def _merit(series: Series) -> float:
    lengths = [min(result.seconds / _LONG_GAME, 1.0) for result in series.results]
    return fmean(
        score - _HASTE * (2 * score - 1) * length for score, length in zip(series.scores, lengths, strict=True)
    )


def _rounded(before: Mapping[str, float], values: Iterable[float]) -> dict[str, float]:
    pairs = zip(before.items(), values, strict=True)
    return {key: round(value) if isinstance(old, int) else float(f"{value:.4g}") for (key, old), value in pairs}


def _numeric(table: Mapping[str, object], prefix: str = "") -> dict[str, float]:
    found: dict[str, float] = {}
    for key, value in table.items():
        if isinstance(value, dict):
            found |= _numeric(value, f"{prefix}{key}.")
        elif isinstance(value, int | float) and not isinstance(value, bool):
            found[prefix + key] = value
    return found


def _bounds(wanted: Mapping[str, Bounds | None], present: Mapping[str, float]) -> dict[str, Bounds]:
    if not wanted:
        raise BatchError(f"say which settings to vary; the numeric ones are {', '.join(present)}")
    bounds = {}
    for key, given in wanted.items():
        if key not in present:
            raise BatchError(unknown("numeric setting", key, present))
        low, high = given or sorted((present[key] / 2, present[key] * 2))
        if not -math.inf < low < high < math.inf:
            raise BatchError(f"{key} needs a range to search, with the lower bound first, as in {key}=0:10")
        bounds[key] = low, high
    return bounds
