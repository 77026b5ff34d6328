"""Changing a match in hand: reading its files again, and jumping to a wave.

Each gives a new `Game`, which takes over any recording. If it fails, the old one is as it was.
"""

import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from rts.api import arguments
from rts.content.diagnostics import ContentError, Diagnostic
from rts.content.scene import Scene, read_again
from rts.match import hot_reload_state
from rts.match.game import Game
from rts.match.loading import begin
from rts.match.registry import BUILT_IN
from rts.match.setup import MatchWorld, populate
from rts.modes.scripts.dry_run import DryRun
from rts.sim.vision import fog
from rts.sim.waves import wave_members, waves


class Watcher:
    """Notices when any of a scene's files is saved."""

    def __init__(self, scene: Scene) -> None:
        self._seen = self._acted_on = _stamps(scene.sources)

    def has_changed(self) -> bool:
        """True once for each change, at the second look, so that a file which is still being written is left alone."""
        before = self._seen
        self._seen = _stamps(self._seen)
        if self._seen != before or self._seen == self._acted_on:
            return False
        self._acted_on = self._seen
        return True

    def also(self, paths: Iterable[str | Path]) -> None:
        """Watch more files, such as those that a failed edit named."""
        more = _stamps(Path(path).resolve() for path in paths if path)
        self._seen = more | self._seen
        self._acted_on = more | self._acted_on


def _stamps(paths: Iterable[Path]) -> dict[Path, tuple[int, int] | None]:
    stamps: dict[Path, tuple[int, int] | None] = dict.fromkeys(paths)
    for path in stamps:
        with suppress(OSError):
            status = os.stat(path)
            stamps[path] = status.st_mtime_ns, status.st_size
    return stamps


def reload(game: Game, overrides: Mapping[str, object] | None = None) -> Game:
    """The same match under its files as they are now. Units, orders and `saved()` fields are kept.

    The edited scene has to be one that could be started, so a `ContentError` has whatever `rts check` would say.
    `overrides` take the place of those that the match had.
    """
    return change_scene(game, _read_again(game, overrides))


def change_seats(game: Game, humans: Iterable[str]) -> Game:
    """The same match with people in these seats, and every other played by its commander."""
    return _hand_over(game, game.fork(humans=humans))


def reattach(game: Game, original: Scene) -> None:
    """Tell a match that came from a save which files its scene was read from, so that it can be reloaded."""
    files = {name: getattr(original, name) for name in ("path", "whole_path", "files", "sources", "overrides")}
    game.world.scene = replace(game.world.scene, **files)


def change_scene(game: Game, edited: Scene) -> Game:
    old = game.world
    game.require_between_ticks("reloaded")
    _refuse(old.scene, hot_reload_state.reload_blockers(old, edited))
    populate(MatchWorld(edited, game.seed, ()))
    new = Game(MatchWorld(hot_reload_state.in_old_order(old.scene, edited), game.seed, old.humans))
    new.restore(hot_reload_state.reshaped(game.snapshot(), new.world))
    try:
        hot_reload_state.adapt(old, new.world)
        new.world.script_host.reloaded()
    except ValueError as error:
        _refuse(old.scene, [str(error)])
    return _hand_over(game, new)


def jump_to_wave(game: Game, number: int) -> Game:
    """The match just as a wave begins. Those before it count as cleared, and pay their rewards.

    The clock moves on, and nobody else does. For a wave that has begun already, the match starts again first.
    """
    if not arguments.whole(number, "a wave's number"):
        raise ValueError("waves are numbered from 1")
    if number > game.waves.number:
        new = game.fork()
    else:
        new = begin(hot_reload_state.in_old_order(game.world.scene, _read_again(game)), game.seed, True)
        new.world.tick = new.world.last_activity = game.tick  # a replay's clock cannot go back
        new.world.waves.began = game.time
        new = new.fork(humans=game.world.humans)
    world = new.world
    if not any(world.waves.wave >= number for _ in DryRun(world, world.script_host)):
        _refuse(world.scene, [f"there is no wave {number}; this scene has {world.waves.wave}"])
    rows = wave_members.members(world)
    waves.dismiss(world, rows[world.units.wave[rows] < number])
    next(iter(DryRun(world, world.script_host)))  # in which those that were still out are found cleared
    world.script_host.wake()
    new.script_hooks.run_waiting()
    fog.update_fog(world)
    return _hand_over(game, new)


def require_files(scene: Scene) -> None:
    _refuse(scene, ["this match came from a save, so it has no files to read again"] * (not scene.sources))


def _read_again(game: Game, overrides: Mapping[str, object] | None = None) -> Scene:
    scene = game.world.scene
    if scene.table is None:
        require_files(scene)
    return read_again(scene, BUILT_IN, game.seed, overrides)


def _refuse(scene: Scene, reasons: Iterable[str]) -> None:
    if problems := [Diagnostic(str(scene.path), "", reason) for reason in reasons]:
        raise ContentError(problems)


def _hand_over(old: Game, new: Game) -> Game:
    if old.recorder:
        old.recorder.switch_game(new)
    old.world.replaced_at = old.tick
    old.world.units.invalidate()  # so that every kept selection finds out
    return new
