"""Going back in time, and undoing edits."""

from collections import deque
from contextlib import suppress
from typing import NamedTuple

from rts.api.errors import ScriptError
from rts.content.scene import Scene
from rts.engine.constants import TICK_RATE
from rts.engine.ecs.plain_data import Snapshot
from rts.match.game import Game
from rts.match.reloading import change_scene
from rts.match.setup import MatchWorld

MOST_SECONDS = 300
MOST_EDITS = 100
MOST_ROWS = 100_000  # of units, over all the moments that are kept


class Moment(NamedTuple):
    tick: int
    size: int
    scene: Scene
    state: Snapshot


class History:
    """It keeps a moment a second. The units go back, while edits to the scene and the choice of seats stay.

    A game that it gives is not being recorded, as a replay's clock cannot go back.
    """

    def __init__(self) -> None:
        self._moments: deque[Moment] = deque(maxlen=MOST_SECONDS)
        self._set_up: Moment | None = None
        self._is_setting_up = True

    def set_up(self) -> None:
        """Say that units have been placed or removed, so that `reset` comes back to here."""
        self._is_setting_up = True

    def before_tick(self, game: Game) -> None:
        is_start = self._is_setting_up or bool(self._set_up and self._set_up.tick == game.tick)
        if (is_start or game.tick % TICK_RATE == 0) and (moment := moment_of(game)):
            if is_start:
                self._set_up = moment
            self._is_setting_up = False
            self._keep(moment)

    def start_from(self, game: Game) -> None:
        """Say that an undo or a redo has brought this game, so that nothing later is gone back to."""
        self._forget_from(game.tick)
        self.set_up()

    def rewind(self, game: Game, seconds: float) -> Game | None:
        """At least so far back, or else as far as is kept. None if nothing earlier is."""
        earlier = [moment for moment in self._moments if moment.tick < game.tick]
        far_enough = [moment for moment in earlier if moment.tick <= game.tick - seconds * TICK_RATE]
        return self._go_to(game, (far_enough or earlier[:1])[-1]) if earlier else None

    def reset(self, game: Game) -> Game | None:
        """To when the clock last started after `set_up`. None if that is now."""
        moment = None if self._is_setting_up else self._set_up
        return self._go_to(game, moment) if moment and moment.tick < game.tick else None

    def _keep(self, moment: Moment) -> None:
        self._forget_from(moment.tick)
        if moment.tick % TICK_RATE == 0 or not self._moments:
            self._moments.append(moment)
        while len(self._moments) > 2 and sum(one.size for one in self._moments) > MOST_ROWS:
            self._moments.popleft()

    def _forget_from(self, tick: int) -> None:
        while self._moments and self._moments[-1].tick >= tick:
            self._moments.pop()

    def _go_to(self, game: Game, moment: Moment) -> Game:
        then = _restored(game, moment)
        if moment.scene is not game.world.scene:
            then = change_scene(then, game.world.scene)
        self._forget_from(moment.tick + 1)
        self._is_setting_up = not self._set_up or self._set_up.tick > moment.tick
        return then


class EditHistory:
    """Undo and redo. Unlike `History`, it takes the scene back too. Only the choice of seats stays."""

    def __init__(self) -> None:
        self._undoable: list[Moment] = []
        self._redoable: list[Moment] = []

    def add(self, before: Moment) -> None:
        """Say that an edit has been made, and how things were just before it."""
        self._redoable.clear()
        self._undoable = [*self._undoable[1 - MOST_EDITS :], before]
        while len(self._undoable) > 2 and sum(one.size for one in self._undoable) > MOST_ROWS:
            del self._undoable[0]

    def clear(self) -> None:
        self._undoable.clear()
        self._redoable.clear()

    def undo(self, game: Game) -> Game | None:
        """The match as it was just before the latest edit. None if there is no edit to undo."""
        return _step(game, self._undoable, self._redoable)

    def redo(self, game: Game) -> Game | None:
        """The match as it was just before the latest undo. None if there has been an edit since, or no undo."""
        return _step(game, self._redoable, self._undoable)


def moment_of(game: Game) -> Moment | None:
    """None if a script's state cannot be saved."""
    with suppress(ScriptError):
        return Moment(game.tick, len(game.world.units), game.world.scene, game.snapshot())
    return None


def _restored(game: Game, moment: Moment) -> Game:
    then = Game(MatchWorld(moment.scene, game.seed, game.world.humans))
    then.restore(moment.state)
    return then


def _step(game: Game, ahead: list[Moment], behind: list[Moment]) -> Game | None:
    if not ahead:
        return None
    if now := moment_of(game):
        behind.append(now)
    return _restored(game, ahead.pop())
