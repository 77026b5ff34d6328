"""Opening a match."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from rts.api import arguments
from rts.content.prefabs import Library
from rts.content.report import Report
from rts.content.scene import Scene, find_scene, load_scene, read_scene
from rts.match.game import Game
from rts.match.registry import BUILT_IN
from rts.match.setup import MatchWorld, populate


def load(
    source: str | Path, seed: int = 0, overrides: Mapping[str, Any] | None = None, *, autoplay: bool = False
) -> Game:
    """Start a match of a shipped scene, by name, or of a scene's file.

    `overrides` maps dotted keys to values, as in `{"players.red.commander": "normal"}`. A human's seat is left to
    the caller, unless `autoplay` gives it to its stand-in.
    """
    seed = arguments.whole(seed, "the seed")
    scene = load_scene(find_scene(source), BUILT_IN, seed, overrides)
    return _begin(scene, seed, autoplay)


def load_table(table: dict[str, Any], seed: int = 0) -> Game:
    """Start a match of a scene that is given as the table that its file would hold."""
    report = Report()
    return _begin(read_scene(table, Path("scene.toml"), Library(BUILT_IN, report), report, seed, {}), seed, True)


def _begin(scene: Scene, seed: int, autoplay: bool) -> Game:
    world = MatchWorld(scene, seed, [seat.name for seat in scene.players if seat.is_human and not autoplay])
    populate(world)
    return Game(world)
