"""Opening a match, from a scene or from a save."""

from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

from rts.api import arguments
from rts.content.diagnostics import ContentError, Diagnostic, Diagnostics
from rts.content.files import is_named_as_stored, shipped_scenes
from rts.content.finding import find_scene
from rts.content.importing import ScriptFile
from rts.content.outputs import FileError
from rts.content.prefabs import Library
from rts.content.scene import Scene, load_scene, read_scene
from rts.content.toml_types import TomlTable
from rts.engine.ecs.plain_data import Stored
from rts.match.game import Game
from rts.match.registry import BUILT_IN
from rts.match.setup import MatchWorld, populate
from rts.match.storage import container, migrations, saves, validate_state
from rts.match.storage.scene_codec import scene_from_data
from rts.match.storage.scripts import named_by_user


def load(
    source: str | Path,
    seed: int | None = None,
    overrides: Mapping[str, object] | None = None,
    *,
    autoplay: bool | None = None,
    scene: str | Path | None = None,
    scripts: Iterable[str | Path] = (),
) -> Game:
    """Start a match of a shipped scene, by name, or of a scene's file; or go on with a save.

    The seed defaults to 0. `overrides` maps dotted keys to values, as in `{"players.red.commander": "normal"}`.
    A human's seat is left to the caller, unless `autoplay` gives it to its stand-in; a save goes on as it was played.
    A save of a match that used scripts of its own needs them named, with `scene` or `scripts`.
    """
    path = source if isinstance(source, Path) else Path(source)
    if not is_stored(source):
        if scene or scripts:
            raise ContentError(
                [Diagnostic(str(source), "", "a scene names its own scripts; only a save needs them named")]
            )
        seed = arguments.whole(0 if seed is None else seed, "the seed")
        return begin(load_scene(find_scene(source), BUILT_IN, seed, overrides), seed, bool(autoplay))
    setup, snapshot = saves.read(path)
    if overrides or seed is not None:
        raise FileError(path, "a save has its own seed and settings, which cannot be changed")
    return resume(setup, snapshot, path, named_by_user(scene, scripts), autoplay)


def is_stored(source: str | Path) -> bool:
    """Whether this names a save or a replay, sound or not, and not a scene."""
    path = Path(source)
    return is_named_as_stored(path) or (container.kind_of(path) is not None and source not in shipped_scenes())


def load_table(table: TomlTable, seed: int = 0) -> Game:
    """Start a match of a scene that is given as the table that its file would hold."""
    report = Diagnostics()
    return begin(read_scene(table, Path("scene.toml"), Library(BUILT_IN, report), report, seed, {}), seed, True)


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
