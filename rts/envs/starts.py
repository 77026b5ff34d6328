"""Where episodes come from: a scene, begun again with each new seed, and recorded if that was asked for."""

from collections.abc import Callable, Collection, Mapping
from numbers import Integral
from pathlib import Path

from rts.content.diagnostics import quote
from rts.content.objects import SceneSource
from rts.content.outputs import writing
from rts.match.game import Game
from rts.match.loading import is_stored, load
from rts.sim.movement.jitter import jitter
from rts.sim.vision import fog

_DEFAULT_JITTER = 0.5  # tiles, as in a batch

Overrides = Mapping[str, object]


def preview(scene: SceneSource, overrides: Overrides | None) -> Game:
    """A match of the scene, from which to learn who is in it."""
    if isinstance(scene, str | Path) and is_stored(scene):
        raise ValueError(f"{scene} is a save or a replay, and an environment needs a scene")
    return load(scene, 0, overrides)


def at_least(least: int, value: object, name: str) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} should be a whole number, {least} or more, not {quote(value)}")
    return int(value)


class Starts:
    """Loading a scene takes as long as many episodes. So where it can, this forks one that is at its opening."""

    def __init__(
        self,
        scene: SceneSource,
        overrides: Overrides,
        humans: Collection[str] = (),
        prepare: Callable[[Game], None] | None = None,
    ) -> None:
        """The `humans` seats have no commanders, and stand-ins play the rest. `prepare` is given each loaded game."""
        self._source = scene
        self._overrides = {**overrides, "jitter": 0}
        self._humans = humans
        self._prepare = prepare
        tiles = preview(scene, overrides).world.scene.keys.jitter
        self._jitter = _DEFAULT_JITTER if tiles is None else tiles
        self.opening = self._load(0)
        """It is never played."""
        self._minds = self.opening._minds()
        world = self.opening.world
        self.depends_on_seed = bool(world.scene.is_seeded or world.script_host.runners or world.scene.registry.hooks)

    def begin(self, seed: int, used: Game | None) -> Game:
        """A match with this seed, at its first tick. It may be the `used` one, which an earlier call gave."""
        if self.depends_on_seed:
            game = self._load(seed)
        else:
            game = self.opening._fork_into(used, self._minds) if used else self.opening.fork()
            game.seed = game.world.seed = seed
        self._scatter(game)
        return game

    def reseed(self, unplayed: Game, seed: int) -> None:
        """A quicker `begin`, for a fork of the opening in a scene that has no fog and does not depend on the seed."""
        units = unplayed.world.units
        units.position[:] = self.opening.world.units.position
        unplayed.seed = unplayed.world.seed = seed
        self._scatter(unplayed)

    def _scatter(self, game: Game) -> None:
        if self._jitter:
            jitter(game.world, game.world.units.spawn_order, self._jitter)
            fog.update_fog(game.world)

    def _load(self, seed: int) -> Game:
        game = load(self._source, seed, self._overrides, autoplay=True)
        if self._humans:
            game = game.fork(humans=self._humans)
        if self._prepare:
            self._prepare(game)
        return game


class Replays:
    """Records the first episode, and then one in every so many, into a folder. With no folder it records none."""

    def __init__(self, folder: str | Path | None, every: int) -> None:
        self._folder = None if folder is None else Path(folder).absolute()
        self._every = at_least(1, every, "record_every")
        self._episodes = 0
        self.is_on = folder is not None

    def note_start(self, game: Game) -> None:
        if self._folder and self._episodes % self._every == 0:
            with writing(self._folder):
                self._folder.mkdir(parents=True, exist_ok=True)
            game.record(self._folder / f"episode-{self._episodes}-seed-{game.seed}.replay")
        self._episodes += 1
