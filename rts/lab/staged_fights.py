"""Plays fights between given armies on open ground, with a scene's prefabs and scripts but not its map or mission.

A small match spends most of its time on each tick's overhead, so many fights share one match, each in a walled pen.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from rts.api.units import Units
from rts.content.diagnostics import Diagnostics
from rts.content.library import Library
from rts.content.scene import Scene, read_scene
from rts.content.tile_map import TileMap
from rts.engine.ecs.table import Array
from rts.match.game import Game
from rts.match.loading import begin
from rts.match.registry import BUILT_IN

Army = Mapping[str, int]
"""How many of each prefab."""

MOST_A_SIDE = 400
SECONDS = 90  # after which a fight is judged by what is left

_LULL = 14  # seconds in which nobody is hurt, after which a fight is over too
_PEN = 64  # tiles a side
_PENS_ACROSS = 8
_WALL = 7  # tiles on each side, so that nothing sees or shoots into the next pen
_DISTANCES = (9.0, 13.0)  # from a pen's middle to each army
_SCATTER = 2.0  # how far the groups of one army may start from its middle
_ORDER_PERIOD = 2  # seconds


class Fight(NamedTuple):
    one: Army
    other: Army


class Remains(NamedTuple):
    """What is left of the armies. Each is a (fights, 2) array."""

    worth: Array
    """As a share of the army's price. A hurt unit counts for its share of health."""
    survivors: Array


def play(
    scene: Scene,
    fights: Sequence[Fight],
    prices: Mapping[str, float],
    seed: int,
    progress: Callable[[int, int], object] | None = None,
) -> Remains:
    """The seed draws each fight's bearing, distance and grouping, and which army has the first seat."""
    across = min(math.isqrt(len(fights) - 1) + 1, _PENS_ACROSS)
    empty = begin(_with_pens(scene, across), seed, True)
    random = np.random.default_rng((seed, len(fights)))
    left = []
    for start in range(0, len(fights), across**2):
        batch = fights[start : start + across**2]
        is_swapped = random.random(len(batch)) < 0.5
        seated = [Fight(*fight[::-1]) if swaps else fight for fight, swaps in zip(batch, is_swapped, strict=True)]
        remains = _Pens(empty.fork(), across, prices).play(seated, random)
        left.append(np.where(is_swapped[:, None, None], remains[:, ::-1], remains))
        if progress:
            progress(start + len(batch), len(fights))
    return Remains(*np.moveaxis(np.concatenate(left), -1, 0))


def _with_pens(scene: Scene, across: int) -> Scene:
    """The scene's first two players keep their names, which its scripts may use."""
    names = list(dict.fromkeys([*(player.name for player in scene.players), "blue", "red"]))[:2]
    table = {"map": {"size": [_PEN, _PEN]}, "players": {name: {} for name in names}, "victory": "none"}
    report = Diagnostics()
    plain = read_scene(table, Path("scene.toml"), Library(BUILT_IN, report), report, 0, {})
    pen = np.pad(np.full((_PEN - 2 * _WALL,) * 2, ord(".")), _WALL, constant_values=ord("W"))
    layout = TileMap(np.tile(pen, (across, across)))
    return replace(scene, keys=plain.keys, layout=layout, players=plain.players, placements=(), mission=plain.mission)


class _Pens:
    """One match, with a fight in each pen."""

    def __init__(self, game: Game, across: int, prices: Mapping[str, float]) -> None:
        self._game = game
        self._across = across
        self._prices = prices
        self._worth: dict[int, float] = {}  # by handle, so that a morph changes none, and a summoned unit has none

    def play(self, fights: Sequence[Fight], random: np.random.Generator) -> Array:
        """(fights, 2, 2): for each army, the two figures of `Remains`."""
        game = self._game
        for pen, fight in enumerate(fights):
            self._place(pen, fight, random)
        left = self._census()
        paid = left[: len(fights), :, 0].copy()
        is_open = np.arange(len(left)) < len(fights)
        hurt_at = np.zeros(len(left))
        while is_open.any() and game.time < SECONDS:
            self._send_at_each_other()
            game.run(_ORDER_PERIOD)
            left[is_open] = self._census()[is_open]
            hurt_at[self._pens(game.units[game.units.since_hit <= _ORDER_PERIOD])] = game.time
            is_open &= left[..., 0].all(axis=1) & (game.time - hurt_at < _LULL)
            game.units[~is_open[self._pens(game.units)]].remove()
        left[: len(fights), :, 0] /= paid
        return left[: len(fights)]

    def _place(self, pen: int, fight: Fight, random: np.random.Generator) -> None:
        middle = (np.array(divmod(pen, self._across)[::-1]) + 0.5) * _PEN
        angle = random.uniform(0, math.tau)
        way = random.uniform(*_DISTANCES) * np.array((math.cos(angle), math.sin(angle)))
        for player, army, start in zip(self._game.players, fight, (middle - way, middle + way), strict=True):
            for name, count in army.items():
                units = self._game.spawn(name, count, at=start + random.uniform(-_SCATTER, _SCATTER, 2), player=player)
                self._worth |= dict.fromkeys(units.handle.tolist(), self._prices[name])

    def _pens(self, units: Units) -> Array:
        x, y = (units.position // _PEN).astype(int).T
        return y * self._across + x

    def _sums(self, units: Units, values: Array) -> Array:
        return np.bincount(self._pens(units), values, self._across**2)

    def _census(self) -> Array:
        """(pens, 2, 2): each army's worth, and its number."""
        sums = []
        for side in map(self._game.units.owned_by, self._game.players):
            worth = np.array([self._worth.get(handle, 0.0) for handle in side.handle.tolist()])
            sums.append([self._sums(side, worth * side.health_fraction), self._sums(side, worth > 0)])
        return np.array(sums, float).transpose(2, 0, 1)

    def _send_at_each_other(self) -> None:
        """Idle units attack-move to the oldest enemy in their pen, so armies that have slipped past turn round."""
        sides = [self._game.units.owned_by(player) for player in self._game.players]
        for side, foes in (sides, sides[::-1]):
            idle = side.idle
            pens, firsts = np.unique(self._pens(foes), return_index=True)
            if idle := idle[np.isin(self._pens(idle), pens)]:
                idle.attack_move(foes.position[firsts[np.searchsorted(pens, self._pens(idle))]])
