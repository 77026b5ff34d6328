"""Screen transitions among the menu, matches and replays. If one fails, the current screen stays."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, overload

from rts.api.errors import ScriptError
from rts.client.control.notices import Notice
from rts.client.hud.dialogs import Choices
from rts.client.hud.match_dialogs import MenuCallbacks
from rts.client.hud.painter import Painter
from rts.client.hud.text_layout import plain
from rts.client.input_state import InputState
from rts.client.launch import opened
from rts.client.match_presenter import MatchPresenter
from rts.client.menu.pages import Starts
from rts.client.menu.screen import MenuScreen
from rts.client.network.connection import Connection
from rts.client.network.lobby import LobbyScreen
from rts.client.network.screen import NetworkScreen
from rts.client.play_screen import PlayScreen
from rts.client.saves.bookmark import read_bookmark
from rts.client.saves.save_folder import all_replays
from rts.client.saves.save_manager import SaveManager
from rts.client.screen import Screen
from rts.client.viewer.playback import Playback
from rts.client.viewer.screen import ReplayScreen
from rts.content.diagnostics import ContentError
from rts.content.to_json import clock
from rts.engine.constants import TICK_RATE
from rts.match.game import Game
from rts.match.replay.replay import Replay
from rts.net.host import Host
from rts.net.link import NetworkError

if TYPE_CHECKING:
    from pyglet.window import BaseWindow

_NAME = "RTS Sandbox"


class App:
    """With no `first`, it opens on the main menu."""

    def __init__(
        self,
        window: BaseWindow,
        input_state: InputState,
        size: tuple[int, int],
        first: Game | Replay | None,
        again: Callable[[], Game] | None,
        close: Callable[[], object],
    ) -> None:
        window.switch_to()
        self._window = window
        self._input_state = input_state
        self._paint = Painter()
        self._size = size
        self._again = again
        self._close = close
        self._unsaved: Game | None = None  # one that could not be saved before leaving, as its player has been told
        self._connection: Connection | None = None
        self.save_manager = SaveManager()
        self.screen: Screen = self._menu if first is None else self._screen_for(first)
        self.resize(size)

    def resize(self, size: tuple[int, int]) -> None:
        self._size = size
        self.screen.resize(size)

    def before_closing(self) -> None:
        """Save a match that a person is still playing, as leaving it by the menu does."""
        if (
            isinstance(self.screen, PlayScreen)
            and not self.screen.session.is_decided
            and self.screen.session.controller
        ):
            self.save_manager.save("left")

    def connect(self, open_connection: Callable[[], Connection]) -> None:
        """Host or join, and show the lobby."""
        with self._showing_errors():
            self._connection = connection = open_connection()
            if isinstance(connection.peer, Host):
                _take_saved_seat(connection.peer)
            self.screen = LobbyScreen(
                connection,
                self._menu,
                self._input_state,
                self._paint,
                start=self._start_hosted_match,
                play=self._show_network_match,
                leave=self._leave_lobby,
            )
            self.screen.resize(self._size)

    def disconnect(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None

    @cached_property
    def _menu(self) -> MenuScreen:
        self._window.set_caption(_NAME)
        load, watch = (partial(self._open, loader) for loader in (self.save_manager.load, self.save_manager.replay_at))
        return MenuScreen(self._input_state, self._paint, Starts(self._start, load, watch, self._close, self.connect))

    @overload
    def _screen_for(self, subject: Game, exits: Choices | None = None) -> PlayScreen: ...

    @overload
    def _screen_for(self, subject: Replay, exits: Choices | None = None) -> ReplayScreen: ...

    def _screen_for(self, subject: Game | Replay, exits: Choices | None = None) -> PlayScreen | ReplayScreen:
        self._window.switch_to()
        common = self._size, self._input_state, self._paint
        again = {"New match": partial(self._go_to, self._again)} if self._again else {}
        exits = exits or {**again, "Main menu": self._go_to_menu, "Quit": self._close}
        if isinstance(subject, Replay):
            self._window.set_caption(f"Replay: {plain(subject.match_info.title)[:100]}")
            return ReplayScreen(subject, *common, exits, self._take_over, self._inspect)
        self._window.set_caption(plain(subject.title)[:100])
        callbacks = MenuCallbacks(exits, self._load, partial(self._go_to, self.save_manager.open_replay))
        return PlayScreen(subject, *common, self.save_manager, callbacks)

    def _go_to(self, load: Callable[[], Game | Replay]) -> None:
        is_first = isinstance(self.screen, MenuScreen) and not all_replays()
        self._show_busy_notice(
            "Loading... The very first match takes up to half a minute." if is_first else "Loading..."
        )
        with self._showing_errors():
            subject = load()
            if (note := "" if isinstance(subject, Replay) else self._save_before_leaving()) is not None:
                self.disconnect()
                self.screen = self._screen_for(subject)
                if note:
                    self.screen.notices.post(note)

    def _start(self, scene: str, seed: int | None, overrides: Mapping[str, object]) -> None:
        self._again = partial(opened, scene, seed, overrides)
        self._go_to(self._again)

    def _open(self, loader: Callable[[Path], Game | Replay], path: Path) -> None:
        self._again = None
        self._go_to(partial(loader, path))

    def _start_hosted_match(self) -> None:
        host = self._connection and self._connection.peer
        assert isinstance(host, Host)
        if host.start_blocker:
            self.screen.notices.post(host.start_blocker, "refusal")
            return
        self._show_busy_notice("Loading...")
        with self._showing_errors():
            host.start()
            self._show_network_match()

    def _show_network_match(self) -> None:
        assert self._connection and self._connection.peer.game
        self._again = None
        self._window.switch_to()
        self._window.set_caption(plain(self._connection.peer.game.title)[:100])
        exits = {"Main menu": self._go_to_menu, "Quit": self._close}
        callbacks = MenuCallbacks(exits, self._load, partial(self._go_to, self.save_manager.open_replay))
        common = self._size, self._input_state, self._paint
        self.screen = NetworkScreen(self._connection.peer, *common, self.save_manager, callbacks, self._host_again)

    def _host_again(self) -> None:
        self._return_to(self._menu)
        self._menu.offer_to_host_latest_save()

    def _leave_lobby(self, fault: str) -> None:
        self._go_to_menu()
        self._menu.show_error(fault)

    def _go_to_menu(self) -> None:
        if (note := self._save_before_leaving()) is not None:
            self._return_to(menu := self._menu)
            self._window.set_caption(_NAME)
            menu.open(menu.name)
            if note:
                menu.notices.post(note)

    def _load(self, path: Path) -> None:
        assert isinstance(self.screen, PlayScreen)
        left = self.screen.session
        with self._showing_errors():
            game = self.save_manager.load(path)
            if (note := self._save_before_leaving()) is not None:
                self.screen = screen = self._screen_for(game)
                if (
                    not self.save_manager.bookmark
                    and screen.session.seed == left.seed
                    and screen.session.seat == left.seat
                ):
                    screen.session.restore(left.bookmark().model_copy(update={"out": []}))
                screen.session.game_clock.paused |= left.game_clock.paused
                screen.notices.post(f"Loaded, at {clock(game.time)}. {note}".strip())

    def _save_before_leaving(self) -> str | None:
        """Save a match that is still going on, and return what to tell its player. None means that they should stay."""
        if not isinstance(self.screen, PlayScreen) or (game := self.screen.session.game).outcome:
            return ""
        if self.save_manager.save("left"):
            return "The match that you left is under Load, in the menu."
        if game is self._unsaved:
            return ""
        self._unsaved = game
        self.screen.notices.post("The match in hand could not be saved. Ask again to leave it anyway.", "alert")
        return None

    def _take_over(self, playback: Playback, tick: int) -> None:
        replay = playback.replay
        seat = playback.seat
        if seat is None:
            playback.notices.post("To take over, first choose a player's eyes", "refusal")
            return
        if replay.outcome and tick == replay.last_tick:
            playback.notices.post("The match is over here. Go back a little to take over.", "refusal")
            return
        name = replay.match_info.seats[seat].name
        playback.offer = None
        self._show_busy_notice("Re-creating the match...")
        with self._showing_errors():
            try:
                game = replay.game_at(tick, humans=[name])
            except ContentError:
                playback.offer = _nearest_stored(replay, tick)
                raise
            self.screen = screen = self._screen_for(game)
            _keep_camera(playback, screen.session)
            screen.session.game_clock.paused = True
            key = self._input_state.labels["pause"]
            screen.notices.post(f"You are {name}, at {clock(tick / TICK_RATE)}. {key} starts the clock.")

    def _inspect(self, playback: Playback) -> None:
        """Simulate the match again up to this tick, as a replay holds no AI state, and show it paused."""
        viewer = self.screen
        playback.offer = None
        if playback.replay.outcome and playback.is_at_end:
            playback.notices.post("The match is over here. Go back a little to inspect it.", "refusal")
            return
        self._show_busy_notice("Re-creating the match...")
        with self._showing_errors():
            game = playback.replay.game_at(playback.tick)
            self.save_manager.expect_copy(game)
            screen = self._screen_for(
                game, {"Back to the replay": partial(self._return_to, viewer), "Quit": self._close}
            )
            self.screen = screen
            session = screen.session
            session.set_local_player(None)
            session.selection.select(playback.selection.handles)
            _keep_camera(playback, session)
            session.game_clock.paused = playback.game_clock.paused = True
            screen.inspection.toggle()
            key = self._input_state.labels["pause"]
            screen.notices.post(f"This is a live copy. {key} runs it, and Esc leads back to the replay.", "story")

    def _return_to(self, screen: Screen) -> None:
        self.disconnect()
        self.save_manager.leave()
        self.screen = screen
        self._paint.spots.clear()
        screen.resize(self._size)

    def _show_busy_notice(self, text: str) -> None:
        """Show a notice for as long as the next step takes, which may have to compile the simulation."""
        self.screen.notices.active.append(Notice(text, "news"))
        self.screen.draw()
        self._window.flip()
        self.screen.notices.active.pop()

    @contextmanager
    def _showing_errors(self) -> Iterator[None]:
        try:
            yield
        except (ContentError, ScriptError, NetworkError) as error:
            self.screen.show_error(str(error))


def _take_saved_seat(host: Host) -> None:
    """One who hosts a save sits where they sat when they made it."""
    scene = host.settings.scene
    bookmark = read_bookmark(scene.path)
    if bookmark and bookmark.seat is not None and bookmark.seat in range(len(scene.players)):
        host.sit(scene.players[bookmark.seat].name)


def _keep_camera(before: MatchPresenter, after: MatchPresenter) -> None:
    after.camera.zoom_by(before.camera.zoom / after.camera.zoom)
    after.camera.look_at(before.camera.centre)


def _nearest_stored(replay: Replay, tick: int) -> int | None:
    """The nearest tick that is stored whole and still in play, if that can be opened."""
    stored = [other for other in replay.snapshot_ticks if not (replay.outcome and other == replay.last_tick)]
    nearest = min(stored, key=lambda other: abs(other - tick), default=tick)
    with suppress(ContentError):
        replay.game_at(nearest)
        return nearest
    return None
