"""The screen of a network match: a live match's, with the chat and with whoever is holding the game up."""

from collections.abc import Callable
from functools import partial

from rts.client.hud import dialogs, messages, theme, widgets
from rts.client.hud.match_dialogs import MenuCallbacks
from rts.client.hud.painter import Painter
from rts.client.hud.space import Space
from rts.client.hud.text_field import TextField
from rts.client.input_state import InputState
from rts.client.network import chat
from rts.client.network.session import NetworkSession
from rts.client.play_screen import PlayScreen
from rts.client.saves.save_manager import SaveManager
from rts.client.session import Session
from rts.content.to_json import clock
from rts.match.game import Game
from rts.net.host import Host
from rts.net.limits import MAX_CHAT_LENGTH
from rts.net.peer import Peer

_CHAT_WIDTH = 380
_CHAT_SECONDS = 12.0
_CHAT_LINES = 8
_FIELD_HEIGHT = 28


class NetworkScreen(PlayScreen):
    """`host_again` leads to the menu's Host page."""

    session: NetworkSession

    def __init__(
        self,
        peer: Peer,
        size: tuple[int, int],
        input_state: InputState,
        paint: Painter,
        save_manager: SaveManager,
        callbacks: MenuCallbacks,
        host_again: Callable[[], object],
    ) -> None:
        assert peer.game
        self.peer = peer
        self._host_again = host_again
        self._field: TextField | None = None
        self._to_allies = False
        self._last_heard = peer.clock()
        super().__init__(peer.game, size, input_state, paint, save_manager, callbacks)
        self._keys.bindings["quick_load"] = partial(self.notices.post, "To go on from a save, host it", "refusal")
        if peer.seat is not None:  # it would show what the computer's seats are thinking
            del self._keys.bindings["inspector"]
        self.notices.post("Enter opens the chat. With Shift, only your allies hear.")

    def _new_session(self, game: Game, save_manager: SaveManager, viewport: tuple[int, int]) -> Session:
        return NetworkSession(self.peer, save_manager, viewport, theme.CONSOLE)

    def update(self, seconds: float) -> None:
        super().update(seconds)
        if self.session.dialog:
            self._field = None
        if self.peer.chat and self.peer.chat[-1][0] > self._last_heard:
            self._last_heard = self.peer.chat[-1][0]
            self.notices.sounds.append("news")

    def key(self, name: str) -> None:
        if self._field and name in ("ENTER", "ESCAPE"):
            if name == "ENTER":
                self.peer.say(self._field.text, to_allies=self._to_allies)
            self._field = None
        elif name == "ENTER" and not (self.session.dialog or self.peer.is_closed):
            self._to_allies = self.input_state.shift
            self._field = TextField(
                "chat", MAX_CHAT_LENGTH, hint="To your allies" if self._to_allies else "To everyone"
            )
        elif not self._field:
            super().key(name)

    def type(self, letters: str) -> None:
        if self._field:
            self._field.type(letters)

    def _prompt(self, space: Space) -> None:
        self._stall_message(space)
        super()._prompt(space)
        self._chat(space)

    def _pause_message(self) -> str:
        return self.peer.stall_message or super()._pause_message()

    def _stall_message(self, space: Space) -> None:
        peer = self.peer
        is_away = peer.seat is not None and peer.seat not in self.session.game.world.humans and not peer.is_closed
        text = peer.stall_message or ("Your stand-in is playing until you have caught up" if is_away else "")
        if text and not self.session.game_clock.paused:
            messages.along_top(self.paint, space, text, theme.GOLD, 15)
        for name in peer.status.waiting_for:
            if isinstance(peer, Host) and name != peer.name and (rect := space.along_top(230, 26)):
                widgets.button(self.paint, rect, f"Go on without {name}", partial(peer.kick, name))

    def _chat(self, space: Space) -> None:
        peer = self.peer
        recent = (line for came, line in peer.chat if self._field or peer.clock() < came + _CHAT_SECONDS)
        lines = chat.lines_of(recent, _CHAT_WIDTH, _CHAT_LINES)
        below = _FIELD_HEIGHT if self._field else 0
        height = chat.LINE * len(lines) + 8 if lines else 0
        if not (height or below):
            return
        rect = space.lowest(theme.MARGIN, _CHAT_WIDTH, height + below) or space.along_bottom(
            _CHAT_WIDTH, height + below
        )
        if rect:
            log = rect._replace(bottom=rect.bottom + below, height=height)
            self.paint.fill(log, (*theme.SHADE, 190))
            chat.draw_lines(self.paint, log, lines)
            if self._field:
                self._field.draw(self.paint, rect._replace(height=below), True)

    def _dialog(self) -> None:
        session = self.session
        if session.dialog == "menu":
            self._match_menu()
        elif session.dialog == "error" and session.has_stopped:
            saved = f"The match is saved, at {clock(session.game.time)}. Any of its players can host it from there."
            text = f"{self.peer.error or 'The time is up.'}\n{saved if session.is_saved else 'It could not be saved.'}"
            choices = {"See the map": session.close_dialog, "Host it": self._host_again, **self._callbacks.exits}
            dialogs.error(self.paint, self.layout, "THE MATCH HAS STOPPED", text, choices)
        else:
            super()._dialog()

    def _match_menu(self) -> None:
        session = self.session
        peer = self.peer
        more: dict[str, Callable[[], object]] = {"Save": partial(session.save_manager.save, "saved")}
        if session.may_surrender:
            more["Surrender"] = session.offer_surrender
        is_running = not (session.game_clock.paused or session.has_stopped)
        heading = "THE MATCH GOES ON" if is_running else "MENU"
        dialogs.menu(self.paint, self.layout, session, {**more, **self._callbacks.exits}, heading)
        people = peer.lobby.people if peer.lobby else []
        trips = ", ".join(f"{one.name} {'hosts' if one.is_host else f'{one.round_trip} ms'}" for one in people)
        note = f"Orders take {1000 * peer.status.delay / peer.tick_rate:.0f} ms. {trips}"
        widgets.label(self.paint, note, self.layout.window.middle[0], 40, theme.FAINT, 13)
        if isinstance(peer, Host) and len(people) > 1:
            warning = "You are the host. If you leave, the match stops for everyone, and each keeps a save."
            widgets.label(self.paint, warning, self.layout.window.middle[0], 66, theme.GOLD, 13)
