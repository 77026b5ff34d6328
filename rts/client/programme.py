"""Which match or replay the window shows, and the ways from one to the next. A way that fails loses nothing."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

from rts.api.errors import ScriptError
from rts.client.hands import Hands
from rts.client.hud.dialogs import Choices
from rts.client.hud.lettering import plain
from rts.client.hud.match_dialogs import Ways
from rts.client.hud.painter import Painter
from rts.client.hud.theme import clock
from rts.client.keeping.keeper import Keeper
from rts.client.play_screen import PlayScreen
from rts.client.screen import Screen
from rts.client.viewer.playback import Playback
from rts.client.viewer.screen import ReplayScreen
from rts.content.report import ContentError
from rts.kernels.codes import TICK_RATE
from rts.match.game import Game
from rts.match.replay.replay import Replay


class Programme:
    def __init__(
        self,
        window: Any,
        hands: Hands,
        first: Game | Replay,
        again: Callable[[], Game] | None,
        close: Callable[[], object],
    ) -> None:
        window.switch_to()
        self._window, self._hands, self._paint = window, hands, Painter()
        self._exits: Choices = {**({"New match": partial(self._go_to, again)} if again else {}), "Quit": close}
        self._unsaved: Game | None = None  # one that could not be saved before a load, as its player has been told
        self.keeper = Keeper()
        self.show(first)

    def show(self, subject: Game | Replay) -> None:
        """In place of any other."""
        self._window.switch_to()
        stage = self._window.get_size(), self._hands, self._paint
        if isinstance(subject, Replay):
            self.screen: Screen[Any] = ReplayScreen(subject, *stage, self._exits, self._take_over)
            self._window.set_caption(f"Replay: {plain(subject.backdrop.title)[:100]}")
        else:
            ways = Ways(self._exits, self._load, partial(self._go_to, self.keeper.open_replay))
            self.screen = PlayScreen(subject, *stage, self.keeper, ways)
            self._window.set_caption(plain(subject.title)[:100])

    def _go_to(self, opening: Callable[[], Game | Replay]) -> None:
        with self._errors_shown():
            self.show(opening())

    def _load(self, path: Path) -> None:
        session = self.screen.session
        with self._errors_shown():
            game, left = self.keeper.load(path), session.game
            is_kept = not left.outcome and self.keeper.save("left")
            if not (is_kept or left.outcome or left is self._unsaved):
                self._unsaved = left
                session.notices.post("The match in hand could not be saved. Load again to leave it anyway.", "alert")
                return
            self.show(game)
            loaded = self.screen.session
            if loaded.seed == session.seed and loaded.seat == session.seat:
                self._keep_camera(session)
            kept = " The match that you left is under Load, in the menu." if is_kept else ""
            loaded.notices.post(f"Loaded, at {clock(game.time)}.{kept}")

    def _take_over(self, playback: Playback, tick: int) -> None:
        replay, seat = playback.replay, playback.seat
        if seat is None:
            playback.notices.post("To take over, first choose a player's eyes", "refusal")
            return
        if replay.outcome and tick == replay.last_tick:
            playback.notices.post("The match is over here. Go back a little to take over.", "refusal")
            return
        name, playback.offer = replay.backdrop.seats[seat].name, None
        playback.notices.post("Re-creating the match...")  # which may first have to compile the simulation
        self.screen.draw()
        self._window.flip()
        playback.notices.showing.pop()
        with self._errors_shown():
            try:
                game = replay.game_at(tick, humans=[name])
            except ContentError:
                playback.offer = _nearest_stored(replay, tick)
                raise
            self.show(game)
            self._keep_camera(playback)
            self.screen.session.pace.paused = True
            self.screen.session.notices.post(f"You are {name}, at {clock(tick / TICK_RATE)}. F3 starts the clock.")

    def _keep_camera(self, before: Any) -> None:
        camera = self.screen.session.camera
        camera.zoom_by(before.camera.zoom / camera.zoom)
        camera.look_at(before.camera.centre)

    @contextmanager
    def _errors_shown(self) -> Iterator[None]:
        try:
            yield
        except (ContentError, ScriptError) as error:
            self.screen.session.error, self.screen.session.dialog = str(error), "error"


def _nearest_stored(replay: Replay, tick: int) -> int | None:
    """The nearest tick that is stored whole and still in play, if that can be opened."""
    stored = [other for other in replay.snapshot_ticks if not (replay.outcome and other == replay.last_tick)]
    nearest = min(stored, key=lambda other: abs(other - tick), default=tick)
    with suppress(ContentError):
        replay.game_at(nearest)
        return nearest
    return None
