"""Each player's totals, sampled every few seconds for the end screen."""

import json
from contextlib import suppress
from pathlib import Path

import numpy as np

from rts.client.income import SECONDS as INCOME_SECONDS
from rts.content import outputs
from rts.content.resources import resource_title
from rts.engine.constants import TICK_RATE
from rts.engine.ecs.table import Array
from rts.match.game import Game

_EVERY = 2 * TICK_RATE
_COMMON_ROWS = 4  # of a note; it has one more for each resource besides credits


class ScoreHistory:
    def __init__(self, game: Game) -> None:
        self._notes: dict[float, Array] = {}
        self.switch_game(game)

    def switch_game(self, game: Game) -> None:
        """Follow a game that has taken the last one's place. Whatever was noted after its time is forgotten."""
        self._game = game
        catalog = game.world.catalog
        self._prices = catalog.prices.sum(axis=1)
        height = _COMMON_ROWS + len(catalog.resources) - 1  # a reload may have added a resource
        self._notes = {
            time: np.pad(note[:height], ((0, max(height - len(note), 0)), (0, 0)))
            for time, note in self._notes.items()
            if time < game.time
        }
        self._note()

    def write(self, path: Path) -> None:
        text = json.dumps([list(self._notes), np.stack(list(self._notes.values())).tolist()])
        outputs.write(path, outputs.OWN_FILE, text.encode())

    def read(self, path: Path) -> None:
        """Take in what was noted before a save. A damaged file costs only that part of the charts."""
        with suppress(OSError, ValueError, TypeError):
            times, notes = (np.array(part, float) for part in json.loads(path.read_bytes()))
            fits = times.ndim == 1 and notes.shape == (len(times), *self._notes[self._game.time].shape)
            if fits and np.isfinite(notes).all() and (np.diff(times, prepend=-1) > 0).all():
                self._notes = dict(zip(times.tolist(), notes, strict=True))
                self.switch_game(self._game)

    def after_tick(self) -> None:
        if self._game.tick % _EVERY == 0 or self._game.outcome:
            self._note()

    @property
    def span(self) -> tuple[float, float]:
        """The clock at the first note, and at the last."""
        return min(self._notes), max(self._notes)

    def curves(self) -> tuple[Array, dict[str, Array]]:
        """The seconds played, and under each heading a (seconds, seats) array. An army that cost nothing is counted.

        The time that a jump to a wave skips was not played.
        """
        times = np.diff(list(self._notes), prepend=self.span[0]).clip(max=_EVERY / TICK_RATE).cumsum()
        worth, heads, credits, losses, *others = np.stack(list(self._notes.values()), 1)
        since = times.searchsorted(times - INCOME_SECONDS)

        def income(earned: Array) -> Array:
            gained = (earned - earned[since]).clip(min=0)  # a jump back to a wave starts the totals again
            return gained * 60 / np.maximum(times - times[since], _EVERY / TICK_RATE)[:, None]

        measure = "resources" if others else "credits"
        army = {f"Army, in {measure}": worth} if worth.any() else {"Army, in units": heads}
        incomes = {"Income, a minute": income(credits)}
        for name, earned in zip(self._game.world.catalog.resources[1:], others, strict=True):
            incomes[f"{resource_title(name)}, a minute"] = income(earned)
        return times, {**army, **incomes, "Losses": losses}

    def _note(self) -> None:
        game = self._game
        players = self._game.world.players
        armies = [game.view(name).army.get("body", "kind") for name in game.players]
        worth = [self._prices[kinds].sum() for kinds in armies]
        heads = list(map(len, armies))
        self._notes[game.time] = np.array(
            [worth, heads, players.earned[:-1], players.losses[:-1], *players.resources_earned[:-1].T], float
        )
