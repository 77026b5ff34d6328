"""Opening a match, from a scene or from a save."""

import os
from collections.abc import Collection, Mapping
from pathlib import Path

from rts.api import arguments
from rts.content.diagnostics import ContentError, Diagnostic, quote
from rts.content.files import is_named_as_stored, named_scenes
from rts.content.finding import find_source
from rts.content.importing import ScriptFile
from rts.content.objects import SceneSource, scene_name
from rts.content.outputs import FileError
from rts.content.scene import Scene, load_scene
from rts.engine.ecs.plain_data import Stored
from rts.match.game import Game
from rts.match.registry import BUILT_IN
from rts.match.setup import MatchWorld, populate
from rts.match.storage import container, migrations, saves, validate_state
from rts.match.storage.scene_codec import scene_from_data
from rts.match.storage.scripts import NamedScripts, files_and_objects, named_by_user


def load(
    source: SceneSource,
    seed: int | None = None,
    overrides: Mapping[str, object] | None = None,
    *,
    autoplay: bool | None = None,
    scene: SceneSource | None = None,
    scripts: NamedScripts = (),
) -> Game:
    """Start a match of a shipped scene, by name, or of a scene's file or dict; or go on with a save.

    The seed defaults to 0. `overrides` maps dotted keys to values, as in `{"players.red.commander": "normal"}`.
    A human's seat is left to the caller, unless `autoplay` gives it to its stand-in; a save goes on as it was played.
    `scripts` adds classes, systems and hooks to a scene. A save of a match that used scripts or classes of its own
    needs them named, with `scene` or `scripts`.
    """
    if not isinstance(source, str | os.PathLike | Mapping):
        raise TypeError(f"a scene should be a name, a path or a dict, not {quote(source)}")
    if isinstance(source, Mapping) or not is_stored(source):
        files, objects = files_and_objects(scripts)
        if scene or files:
            message = "a scene names its own scripts; only a save needs them named"
            raise ContentError([Diagnostic(scene_name(source), "", message)])
        seed = arguments.whole(0 if seed is None else seed, "the seed")
        return begin(load_scene(find_source(source), BUILT_IN, seed, overrides, objects), seed, bool(autoplay))
    path = Path(source)
    setup, snapshot = saves.read(path)
    if overrides or seed is not None:
        raise FileError(path, "a save has its own seed and settings, which cannot be changed")
    return resume(setup, snapshot, path, named_by_user(scene, scripts), autoplay)


def is_stored(source: SceneSource) -> bool:
    """Whether this names a save or a replay, sound or not, and not a scene."""
    if isinstance(source, Mapping):
        return False
    path = Path(source)
    return is_named_as_stored(path) or (container.kind_of(path) is not None and source not in named_scenes())


def resume(
    setup: Stored, snapshot: Stored, source: Path, named: list[ScriptFile], autoplay: bool | None = None
) -> Game:
    """Make a match of a setup and a snapshot that came from a file."""
    with container.corrupt_on_error(source):
        scene = scene_from_data(migrations.upgraded_scene(setup["scene"]), source, named)
        humans = list(setup["humans"]) if autoplay is None else _humans(scene, autoplay)
        return restored(scene, setup["seed"], humans, snapshot)


def restored(scene: Scene, seed: object, humans: Collection[str], snapshot: Stored) -> Game:
    """A match of a scene, from a snapshot that cannot be trusted. Call it within `container.corrupt_on_error`."""
    game = Game(MatchWorld(scene, arguments.whole(seed, "the seed"), humans))
    snapshot = migrations.upgraded(snapshot)
    validate_state.check_shapes(game.world, snapshot["world"])
    game.world.public_handles = None  # unless the snapshot has them
    game.restore(snapshot, check=validate_state.check_values)
    return game


def _humans(scene: Scene, autoplay: bool) -> Collection[str]:
    return [seat.name for seat in scene.players if seat.is_human and not autoplay]


def begin(scene: Scene, seed: int, autoplay: bool) -> Game:
    world = MatchWorld(scene, seed, _humans(scene, autoplay))
    populate(world)
    world.terrain.prepare()
    game = Game(world)
    game.script_hooks.greet_placed_units()
    return game
