"""Is A better than B?"""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Unpack

from rts.content.objects import Mind, SceneSource, mind_names, scene_name
from rts.lab.batch.runner import OptionKeywords, Options, Runner
from rts.lab.pairing import Arena, Contender, Series, repeats_note, seeds_for


@dataclass(frozen=True)
class Duel(Series):
    scene: str
    a: str
    b: str
    replays: list[Path | None]
    """For each game, its replay if that was kept."""
    results_file: Path

    def __repr__(self) -> str:
        return f"<Duel: {self.a} against {self.b}, {self.wins[0]} to {self.wins[1]} in {self.games} games>"

    def _repr_html_(self) -> str:
        from rts.notebook.reports import duel_html

        return duel_html(self)

    @property
    def games(self) -> int:
        return len(self.results)

    @property
    def verdict(self) -> str:
        rate = self.win_rate
        if rate.excludes(0.5):
            better, worse = (self.a, self.b) if rate.value > 0.5 else (self.b, self.a)
            verdict = f"The difference is real: {better} is better than {worse}."
        else:
            verdict = f"No real difference shows in {self.games} games: this result could be chance."
        return f"{verdict} {repeats_note(self.games, self.distinct_games)}".rstrip()

    def table(self) -> list[dict[str, object]]:
        rows = zip(self.rows(self.a, self.b), self.replays, strict=True)
        return [row | {"replay": replay and str(replay)} for row, replay in rows]

    def as_data(self) -> dict[str, object]:
        rate = self.win_rate
        seat = self.first_seat
        lengths = [result.seconds for result in self.results]
        return {
            "scene": self.scene,
            "a": self.a,
            "b": self.b,
            "games": self.games,
            "distinct_games": self.distinct_games,
            "wins": list(self.wins),
            "draws": self.draws,
            "win_rate": rate.value,
            "interval": [rate.low, rate.high],
            "significant": rate.excludes(0.5),
            "verdict": self.verdict,
            "first_seat": {"team": self.specs[0].contenders[0], **seat._asdict(), "biased": seat.excludes(0.5)},
            "game_seconds": {"median": median(lengths), "least": min(lengths), "most": max(lengths)},
            "thinking_ms_a_game_second": [self.thinking_ms(0), self.thinking_ms(1)] if self.is_timed else None,
            "results_file": str(self.results_file),
            "results": self.table(),
        }


def duel(
    scene: SceneSource,
    a: Mind,
    b: Mind,
    games: int = 20,
    *,
    brains: bool = False,
    seed: int = 0,
    overrides: Mapping[str, object] | None = None,
    keep_losses: str | Path | None = None,
    **options: Unpack[OptionKeywords],
) -> Duel:
    """Play commander A against B on seeds counted from `seed`, each twice with the seats swapped.

    Each keeps its faction in both seats: the one that it names, as in `hard@union`, or else that of the scene's first
    team for A and that of its second for B.
    With `brains`, A and B are brains for the two sides' soldiers, and the commanders and factions stay in their seats.
    `keep_losses` is a folder for the replays of the games that A loses. For the other keywords, see `Options`.
    """
    names = mind_names((a, b))
    overrides = overrides or {}
    seeds = seeds_for(games, seed)
    with Runner(["duel", scene, a, b, overrides], Options(**options), 2 * len(seeds)) as runner:
        arena = Arena.of(scene, overrides, runner.inspect(scene, overrides), brains=brains)
        first, second = [None, None] if brains else arena.side_factions()
        specs = arena.paired_specs(
            Contender.named(a, first),
            Contender.named(b, second),
            seeds,
            None if keep_losses is None else Path(keep_losses),
        )
        results = runner.play(specs)
    return Duel(specs, results, scene_name(scene), names[0], names[1], runner.replays, runner.path)
