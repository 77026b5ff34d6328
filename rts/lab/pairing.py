"""Paired games between two commanders: each seed is played twice, with the seats swapped."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from rts.content.factions import DEFAULT_FACTION
from rts.content.objects import Mind, SceneSource, scene_name
from rts.content.overrides import key_part
from rts.lab import statistics
from rts.lab.batch.jobs import BatchError, Bundle, MatchSpec, Result
from rts.lab.batch.runner import Runner
from rts.lab.statistics import Estimate


class Contender(NamedTuple):
    """A commander, as `--set` would name it, and changes to its settings: `{"strike.first": 20}`."""

    commander: Mind
    settings: Mapping[str, object] = {}
    faction: str | None = None
    """The one that it plays in either seat. With None, it plays the seat's."""

    @classmethod
    def named(cls, name: Mind, faction: str | None = None) -> "Contender":
        """Read `hard` or `hard@raiders`. `faction` is for a name that gives none."""
        if isinstance(name, str | Path) and (found := re.fullmatch(r"(.+)@([\w-]+)", str(name))):
            return cls(found[1], faction=found[2])
        return cls(name, faction=faction)


@dataclass(frozen=True)
class Arena:
    """A scene, and the two teams in it that two commanders take turns to play."""

    scene: SceneSource
    overrides: Mapping[str, object]
    teams: Mapping[str, list[str]]
    """Each team's players."""
    factions: Mapping[str, str | None] = field(default_factory=dict)
    """Each player's, or None where the scene names none."""
    mind: str = "commander"
    """The key of a seat that the two take turns in: this, or "brain"."""

    @classmethod
    def of(
        cls, scene: SceneSource, overrides: Mapping[str, object], bundle: Bundle, *, brains: bool = False
    ) -> "Arena":
        """Choose the first two teams that have a commander or a human, and make up the number from the others."""
        teams: dict[str, list[str]] = {}
        for name, player in bundle.players.items():
            teams.setdefault(player["keys"]["team"], []).append(name)
        if len(teams) < 2:
            raise BatchError(
                f"{scene_name(scene)} has fewer than two teams, so there is nobody to play against; add a player"
            )
        led = [team for team in teams if any(bundle.players[name]["commander"] for name in teams[team])]
        chosen = [*led, *(team for team in teams if team not in led)][:2]
        factions = {name: player["keys"].get("faction") for name, player in bundle.players.items()}
        playing = {team: names for team, names in teams.items() if team in chosen}
        return cls(scene, overrides, playing, factions, "brain" if brains else "commander")

    def side_factions(self) -> list[str | None]:
        """The faction of each of the two teams, if each has just one and they differ. Otherwise both are None."""
        first, second = ({self.factions.get(name) for name in names} for names in self.teams.values())
        if len(first) == len(second) == 1 and first != second:
            return [first.pop() or DEFAULT_FACTION, second.pop() or DEFAULT_FACTION]
        return [None, None]

    def paired_specs(
        self, a: Contender, b: Contender, seeds: Sequence[int], replays: Path | None = None
    ) -> list[MatchSpec]:
        """Two for each seed: first with A in the first seat, and then in the second."""
        first, second = self.teams
        seatings = []
        for teams in ((first, second), (second, first)):
            overrides = dict(self.overrides)
            for team, contender in zip(teams, (a, b), strict=True):
                for key in (f"players.{key_part(name)}.{self.mind}" for name in self.teams[team]):
                    if clash := next((old for old in self.overrides if f"{old}.".startswith(f"{key}.")), None):
                        advice = "put the setting in a commander's file, or in a sweep write it as A.KEY or B.KEY"
                        raise BatchError(f"{clash} would do nothing, because the two take turns in that seat; {advice}")
                    overrides[key] = contender.commander
                    overrides |= {f"{key}.{setting}": value for setting, value in contender.settings.items()}
                for name in self.teams[team] if contender.faction else ():
                    overrides[f"players.{key_part(name)}.faction"] = contender.faction
            seatings.append((overrides, teams))
        return [
            MatchSpec(self.scene, seed, overrides, teams, replays, mind=self.mind)
            for seed in seeds
            for overrides, teams in seatings
        ]


def seeds_for(games: int, first: int) -> range:
    """An odd number of games is rounded up, because they come in pairs."""
    if games < 1 or first < 0:
        raise BatchError("the number of games should be at least 1, and the seed at least 0")
    return range(first, first + (games + 1) // 2)


def score(result: Result, team: str, rival: str) -> float:
    """1 if `team` won, 0 if `rival` won, and otherwise a half, even if a third team won."""
    return 1.0 if result.winner == team else 0.0 if result.winner == rival else 0.5


def distinct(groups: Iterable[Sequence[Result]]) -> list[int]:
    """The positions of the groups of games that do not repeat an earlier group. A repeated match is no new evidence.

    A forfeit has no course to compare, so it always counts.
    """
    first: dict[tuple[str | int, ...], int] = {}
    for position, results in enumerate(groups):
        first.setdefault(tuple(result.course or position for result in results), position)
    return list(first.values())


def repeats_note(games: int, distinct_games: int) -> str:
    """What a report says about games that were the same match, if any were."""
    if distinct_games == games:
        return ""
    repeats = games - distinct_games
    return f"{repeats} of the {games} games repeat others exactly, so the statistics count only {distinct_games}."


@dataclass(frozen=True)
class Series:
    """The matches of `Arena.paired_specs` with their results. Scores are commander A's."""

    specs: Sequence[MatchSpec] = field(repr=False)
    results: Sequence[Result] = field(repr=False)

    @property
    def scores(self) -> list[float]:
        return [score(result, *spec.contenders) for spec, result in zip(self.specs, self.results, strict=True)]

    @property
    def distinct_scores(self) -> list[float]:
        """A score for each game that does not repeat an earlier one."""
        scores = self.scores
        return [scores[game] for game in distinct([result] for result in self.results)]

    @property
    def pairs(self) -> list[Sequence[Result]]:
        return [self.results[game : game + 2] for game in range(0, len(self.results), 2)]

    @property
    def pair_scores(self) -> list[float]:
        """A score for each pair that does not repeat an earlier one."""
        return self.scores_of(distinct(self.pairs))

    def scores_of(self, pairs: Iterable[int]) -> list[float]:
        scores = self.scores
        return [(scores[2 * pair] + scores[2 * pair + 1]) / 2 for pair in pairs]

    @property
    def distinct_games(self) -> int:
        """How many of the paired games count in the statistics."""
        return 2 * len(distinct(self.pairs))

    @property
    def wins(self) -> tuple[int, int]:
        return self.scores.count(1.0), self.scores.count(0.0)

    @property
    def draws(self) -> int:
        return self.scores.count(0.5)

    @property
    def win_rate(self) -> Estimate:
        """A draw counts as half."""
        return statistics.share(self.pair_scores)

    @property
    def first_seat(self) -> Estimate:
        """The win rate of whoever has the first seat."""
        scores = self.scores
        return statistics.share([(scores[2 * pair] + 1 - scores[2 * pair + 1]) / 2 for pair in distinct(self.pairs)])

    @property
    def mean_seconds(self) -> float:
        return fmean(result.seconds for result in self.results)

    @property
    def is_timed(self) -> bool:
        """Commanders' thinking is timed for each side. That of brains is not, since one brain may serve both."""
        return self.specs[0].mind == "commander"

    def thinking_ms(self, side: int) -> float:
        """The wall-clock milliseconds that A (0) or B (1) takes for each second of the game."""
        timed = [(f.contenders[side], r) for f, r in zip(self.specs, self.results, strict=True) if r.thinking]
        return 1000 * sum(r.thinking.get(team, 0) for team, r in timed) / (sum(r.seconds for _, r in timed) or 1)

    def rows(self, a: str, b: str) -> list[dict[str, object]]:
        """A row for each game."""
        return [
            {
                "a": a,
                "b": b,
                "seed": spec.seed,
                "a_team": spec.contenders[0],
                "a_score": points,
                "outcome": result.outcome,
                "seconds": result.seconds,
                "digest": result.digest,
                "a_fault": result.faults.get(spec.contenders[0]),
                "b_fault": result.faults.get(spec.contenders[1]),
            }
            for spec, result, points in zip(self.specs, self.results, self.scores, strict=True)
        ]


def play_series(runner: Runner, planned: Sequence[Sequence[MatchSpec]]) -> list[Series]:
    """Play several lists of matches as one batch, so that no worker waits between them."""
    results = iter(runner.play([spec for specs in planned for spec in specs]))
    return [Series(specs, list(islice(results, len(specs)))) for specs in planned]
