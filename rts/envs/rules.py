"""The options that every environment has, checked."""

from dataclasses import dataclass
from pathlib import Path
from typing import TypedDict

from rts.api import arguments
from rts.content.objects import Mind
from rts.engine.constants import TICK_RATE
from rts.envs.starts import Overrides, Replays, Starts
from rts.match.game import Game


class Options(TypedDict, total=False):
    player: str | None
    opponent: Mind | None
    step_seconds: float
    max_steps: int
    overrides: Overrides | None
    record: str | Path | None
    record_every: int


@dataclass(frozen=True)
class Rules:
    """What all the matches of one environment share."""

    starts: Starts
    replays: Replays
    step_ticks: int
    max_steps: int

    @property
    def step_seconds(self) -> float:
        return self.step_ticks / TICK_RATE


def default_seat(game: Game, player: str | None) -> str:
    """The seat that was asked for, or else the human's, or else the first."""
    if not game.players:
        raise ValueError("this scene has no players")
    return game.view(next(iter([*game.humans, *game.players])) if player is None else player).name


def rivals(game: Game, seat: str) -> list[str]:
    return [name for name in game.players if game.view(name).team != game.view(seat).team]


def whole_ticks(seconds: float) -> int:
    ticks = arguments.amount(seconds, "step_seconds") * TICK_RATE
    if ticks < 1 or abs(ticks - round(ticks)) > 1e-6:
        raise ValueError(f"step_seconds should be a whole number of ticks of {1 / TICK_RATE} s, not {seconds}")
    return round(ticks)
