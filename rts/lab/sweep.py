"""How the outcome changes over a grid of settings."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Unpack

from rts.content.diagnostics import unknown
from rts.content.objects import Mind, SceneSource, code_in, mind_name, mind_names, scene_name
from rts.lab import counters, statistics
from rts.lab.batch.jobs import BatchError, MatchSpec
from rts.lab.batch.runner import OptionKeywords, Options, Runner
from rts.lab.pairing import Arena, Contender, Series, play_series, seeds_for
from rts.lab.statistics import Estimate

_SIDES = ("A.", "B.")


@dataclass(frozen=True)
class Cell:
    """One point of the grid."""

    values: dict[str, object]
    series: Series
    win_rate: Estimate
    distinct_games: int
    """How many games count in the win rate. The rest repeat those."""

    @property
    def counters(self) -> dict[str, float]:
        """The mean of each of the scripts' counters at the end of a match."""
        return counters.means(result.counters for result in self.series.results)


@dataclass(frozen=True)
class Sweep:
    scene: str
    subject: str
    """Whose win rate it is: a team, or commander A."""
    grid: dict[str, list[object]]
    cells: list[Cell]
    results_file: Path

    def __repr__(self) -> str:
        return f"<Sweep: {len(self.cells)} cells of {', '.join(self.grid)}>"

    def _repr_html_(self) -> str:
        from rts.notebook.reports import sweep_html

        return sweep_html(self)

    @property
    def counter_names(self) -> list[str]:
        return counters.names_in(cell.counters for cell in self.cells)

    def table(self) -> list[dict[str, object]]:
        names = self.counter_names
        return [
            {
                **cell.values,
                "games": len(cell.series.results),
                "wins": cell.series.wins[0],
                "losses": cell.series.wins[1],
                "win_rate": cell.win_rate.value,
                "low": cell.win_rate.low,
                "high": cell.win_rate.high,
                "mean_seconds": cell.series.mean_seconds,
                "faults": sum(bool(result.faults) for result in cell.series.results),
                "distinct_games": cell.distinct_games,
                **counters.columns(cell.counters, names),
            }
            for cell in self.cells
        ]

    def as_data(self) -> dict[str, object]:
        return {
            "scene": self.scene,
            "subject": self.subject,
            "grid": self.grid,
            "results_file": str(self.results_file),
            "rows": [row | {"counters": cell.counters} for row, cell in zip(self.table(), self.cells, strict=True)],
        }


def sweep(
    scene: SceneSource,
    grid: Mapping[str, Sequence[object]],
    games: int = 10,
    *,
    team: str | None = None,
    duel: tuple[Mind, Mind] | None = None,
    seed: int = 0,
    overrides: Mapping[str, object] | None = None,
    **options: Unpack[OptionKeywords],
) -> Sweep:
    """Play the same seeds at every point of a grid, whose keys are those of `overrides`.

    The scene's own commanders play, and the outcome is the win rate of `team`, by default the first. With `duel`, those
    two commanders play paired games instead, the outcome is A's win rate, and keys such as "A.strike.first" vary them.
    """
    axes = {key: list(values) for key, values in grid.items()}
    fixed = dict(overrides or {})
    if not axes or not all(axes.values()):
        raise BatchError("a sweep needs at least one key to vary, each with at least one value")
    if duel and team:
        raise BatchError("in a duel the seats are swapped, so the outcome is A's and no team's; give one or the other")
    if not duel and any(key.startswith(_SIDES) for key in axes):
        raise BatchError("keys that start with A. or B. vary the commanders of a duel; name those with --duel A B")
    seeds = seeds_for(games, seed) if duel else seeds_for(2 * games, seed)
    total = math.prod(map(len, axes.values())) * len(seeds) * (2 if duel else 1)
    with Runner(["sweep", scene, axes, fixed, duel], Options(**options), total) as runner:
        arena = Arena.of(scene, fixed, runner.inspect(scene, fixed))
        points = [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]
        if duel:
            subject = mind_name(duel[0])
            planned = [_paired(arena, duel, point, seeds) for point in points]
        else:
            teams = _teams(arena, team)
            subject = teams[0]
            planned = [[MatchSpec(scene, s, fixed | point, teams) for s in seeds] for point in points]
        series = play_series(runner, planned)
    cells = []
    labels = {key: _labels(values) for key, values in axes.items()}
    for values, played in zip(product(*labels.values()), series, strict=True):
        point = dict(zip(labels, values, strict=True))
        if duel:
            cells.append(Cell(point, played, played.win_rate, played.distinct_games))
        else:
            cells.append(Cell(point, played, statistics.share(played.distinct_scores), len(played.distinct_scores)))
    return Sweep(scene_name(scene), subject, labels, cells, runner.path)


def _labels(values: list[object]) -> list[object]:
    """The values as a report has them, with names for those that are or hold classes."""
    return [name if code_in(value) else value for value, name in zip(values, mind_names(values), strict=True)]


def _paired(arena: Arena, duel: Sequence[Mind], point: dict[str, object], seeds: range) -> list[MatchSpec]:
    own = [{key.removeprefix(side): value for key, value in point.items() if key.startswith(side)} for side in _SIDES]
    shared = {key: value for key, value in point.items() if not key.startswith(_SIDES)}
    a, b = (Contender(commander, settings) for commander, settings in zip(duel, own, strict=True))
    return Arena(arena.scene, {**arena.overrides, **shared}, arena.teams).paired_specs(a, b, seeds)


def _teams(arena: Arena, team: str | None) -> tuple[str, ...]:
    """The two teams, with the one in question first."""
    if team is not None and team not in arena.teams:
        raise BatchError(unknown("team", team, arena.teams))
    return tuple(sorted(arena.teams, key=lambda other: other != team))
