"""A round robin over commanders and maps."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from pathlib import Path
from typing import Unpack

from rts.content.objects import Mind, SceneSource, mind_names, scene_name
from rts.lab import statistics
from rts.lab.batch.jobs import BatchError
from rts.lab.batch.runner import OptionKeywords, Options, Runner
from rts.lab.pairing import Arena, Contender, Series, play_series, seeds_for
from rts.lab.statistics import Estimate

MOST_COMMANDERS = 40


@dataclass(frozen=True)
class Tournament:
    scene: str
    commanders: list[str]
    maps: list[str]
    series: dict[tuple[int, int, int], Series]
    """By the two commanders' positions, the lower first, and the map's."""
    results_file: Path

    def __repr__(self) -> str:
        return f"<Tournament, the best first: {', '.join(self.ratings)}>"

    def _repr_html_(self) -> str:
        from rts.notebook.reports import tournament_html

        return tournament_html(self)

    def pair_scores(self, first: int, second: int) -> list[float]:
        """One commander's scores against another, on all the maps."""
        if first > second:
            return [1 - score for score in self.pair_scores(second, first)]
        return [
            score for key, series in self.series.items() if key[:2] == (first, second) for score in series.pair_scores
        ]

    @property
    def distinct_games(self) -> int:
        """How many games count in the statistics. The rest repeat those."""
        return sum(series.distinct_games for series in self.series.values())

    @cached_property
    def ratings(self) -> dict[str, Estimate]:
        """On the Elo scale, the best first."""
        pairs = combinations(range(len(self.commanders)), 2)
        found = statistics.ratings(len(self.commanders), {pair: self.pair_scores(*pair) for pair in pairs})
        return dict(sorted(zip(self.commanders, found, strict=True), key=lambda item: -item[1].value))

    @property
    def cross_table(self) -> dict[str, dict[str, Estimate]]:
        """Each commander's win rate against each other one."""
        place = self.commanders.index
        return {
            a: {b: statistics.share(self.pair_scores(place(a), place(b))) for b in self.ratings if b != a}
            for a in self.ratings
        }

    def table(self) -> list[dict[str, object]]:
        return [
            {"map": self.maps[board] if self.maps else None, **row}
            for (first, second, board), series in self.series.items()
            for row in series.rows(self.commanders[first], self.commanders[second])
        ]

    def as_data(self) -> dict[str, object]:
        return {
            "scene": self.scene,
            "maps": self.maps,
            "games": len(self.table()),
            "distinct_games": self.distinct_games,
            "ratings": {name: rating._asdict() for name, rating in self.ratings.items()},
            "cross_table": {a: {b: rate._asdict() for b, rate in row.items()} for a, row in self.cross_table.items()},
            "results_file": str(self.results_file),
            "results": self.table(),
        }


def tournament(
    scene: SceneSource,
    commanders: Sequence[Mind],
    games: int = 10,
    *,
    maps: Sequence[str | Path] = (),
    seed: int = 0,
    overrides: Mapping[str, object] | None = None,
    **options: Unpack[OptionKeywords],
) -> Tournament:
    """Play `games` paired games between every two commanders, on each map or else on the scene's own.

    One that is named as `hard@union` plays that faction in either seat.
    """
    commanders = list(commanders)
    names = mind_names(commanders)
    boards = list(map(str, maps))
    seeds = seeds_for(games, seed)
    if not 2 <= len(set(names)) == len(names) <= MOST_COMMANDERS or len(set(boards)) < len(boards):
        raise BatchError(f"a tournament needs 2 to {MOST_COMMANDERS} commanders, with no commander or map named twice")
    settings = [dict(overrides or {}) | {"map.file": board} for board in boards] or [dict(overrides or {})]
    keys = [(*pair, board) for pair in combinations(range(len(names)), 2) for board in range(len(settings))]
    contenders = [Contender.named(commander) for commander in commanders]
    each = 2 * len(seeds)
    with Runner(["tournament", scene, names, settings], Options(**options), each * len(keys)) as runner:
        arenas = [Arena.of(scene, setting, runner.inspect(scene, setting)) for setting in settings]
        planned = [arenas[board].paired_specs(contenders[a], contenders[b], seeds) for a, b, board in keys]
        series = play_series(runner, planned)
    return Tournament(scene_name(scene), names, boards, dict(zip(keys, series, strict=True)), runner.path)
