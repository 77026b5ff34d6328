"""The lobby: the match's settings, its seats, who is ready, and the chat."""

import socket
from collections.abc import Callable
from functools import partial

from rts.client.art.palette import NEUTRAL_COLOUR, PLAYER_COLOURS
from rts.client.control.notices import Notices
from rts.client.hud import messages, theme, widgets
from rts.client.hud.dialogs import BUTTON_HEIGHT
from rts.client.hud.painter import Painter
from rts.client.hud.text_field import TextField
from rts.client.hud.theme import Layout, Rect
from rts.client.input_state import InputState
from rts.client.menu.screen import MenuScreen
from rts.client.network import chat
from rts.client.network.connection import Connection
from rts.client.screen import Screen
from rts.content.files import shipped_maps, shipped_scenes
from rts.net.host import Host
from rts.net.limits import MAX_CHAT_LENGTH
from rts.net.match_settings import OWN_CHOICES, SCENES
from rts.net.messages import Choice, Lobby, Person, Seat
from rts.net.websocket import Server

_LARGEST = (1240, 720)
_SIDE = 270  # the width of the map and the chat
_ROW = 32
_CHOICE_WIDTHS = (112, 150)  # the least and the most


class LobbyScreen(Screen):
    """`start` is the host's button. `play` is called once there is a match, and `leave` with the reason, if any."""

    def __init__(
        self,
        connection: Connection,
        menu: MenuScreen,
        input_state: InputState,
        paint: Painter,
        *,
        start: Callable[[], object],
        play: Callable[[], object],
        leave: Callable[[str], object],
    ) -> None:
        super().__init__(input_state, paint, Notices())
        self.peer = connection.peer
        self._endpoint = connection.endpoint
        self._menu = menu
        self._start = start
        self._play = play
        self._leave = leave
        self._field = TextField("chat", MAX_CHAT_LENGTH, hint="Type to chat")

    def resize(self, size: tuple[int, int]) -> None:
        self._size = size
        self._layout = Layout(size, (1, 1))
        self._menu.resize(size)

    def update(self, seconds: float) -> None:
        self.notices.age(min(seconds, 1.0))
        self.peer.update()
        if self.peer.game:
            self._play()
        elif self.peer.is_closed:
            self._leave(self.peer.error)

    def key(self, name: str) -> None:
        if name == "ENTER":
            self.peer.say(self._field.take())

    def type(self, letters: str) -> None:
        self._field.type(letters)

    def show_error(self, message: str) -> None:
        self.notices.post(message, "alert")

    def draw(self) -> None:
        paint = self.paint
        window = self._layout.window
        paint.begin(self._size, self.input_state.pointer)
        self._menu.draw_scenery()
        width, height = min(window.width - 32, _LARGEST[0]), min(window.height - 48, _LARGEST[1])
        panel = Rect((window.width - width) // 2, (window.height - height) // 2 - 10, width, height)
        widgets.panel(paint, panel)
        paint.fill(Rect(panel.left, panel.top - 3, panel.width, 3), theme.CYAN)
        room = panel.inset(20)
        widgets.button(paint, room._replace(width=120, height=BUTTON_HEIGHT), "Leave", partial(self._leave, ""))
        if lobby := self.peer.lobby:
            self._lobby(room, lobby)
        else:
            paint.text("Connecting...", *panel.middle, theme.GOLD, 20, bold=True, align="centre")
        margin = window._replace(bottom=panel.top, height=window.top - panel.top - 2)
        messages.notices_in_a_strip(paint, margin, self.notices)
        widgets.tooltip(paint, self._layout)
        paint.flush()

    def _lobby(self, room: Rect, lobby: Lobby) -> None:
        paint = self.paint
        main = room._replace(width=room.width - _SIDE - 16)
        paint.text(lobby.title.upper(), main.left, main.top - 10, theme.CYAN, 22, bold=True, room=main.width)
        paint.text(self._invitation(), main.left, main.top - 38, theme.GOLD, room=main.width)
        width = (main.width + 8) // 4
        for index, (key, choice) in enumerate(lobby.choices.items()):
            rect = Rect(main.left + index * width, main.top - 104, width - 8, 28)
            paint.text(key.capitalize(), rect.left, rect.top + 11, theme.FAINT, 12)
            self._choice(rect, None, key, choice, isinstance(self.peer, Host))
        top = main.top - (120 if lobby.choices else 64)
        pitch = min((top - main.bottom - BUTTON_HEIGHT - 34) // max(len(lobby.seats), 1), _ROW + 6)
        for index, seat in enumerate(lobby.seats, 1):
            holder = next((person for person in lobby.people if person.seat == seat.name), None)
            self._seat(Rect(main.left, top - index * pitch, main.width, min(pitch - 3, 30)), seat, holder)
        if watching := [person.name for person in lobby.people if person.seat is None]:
            y = main.bottom + BUTTON_HEIGHT + 18
            paint.text(f"Watching: {', '.join(watching)}", main.left, y, theme.FAINT, 13, room=main.width)
        self._buttons(main)
        self._side(Rect(room.right - _SIDE, room.bottom, _SIDE, room.height), lobby)

    def _invitation(self) -> str:
        if not isinstance(self.peer, Host) or not isinstance(self._endpoint, Server):
            return "The host chooses the match. You choose your seat."
        address = self._endpoint.address
        if address.host in ("0.0.0.0", "::"):
            address = address._replace(host=socket.gethostname())
        where = " (from this computer only)" if address.is_loopback else ""
        return f"Join at {address}{where} with the code {self.peer.code}"

    def _seat(self, row: Rect, seat: Seat, holder: Person | None) -> None:
        paint = self.paint
        peer = self.peer
        is_host = isinstance(peer, Host)
        y = row.middle[1]
        colour = PLAYER_COLOURS.get(seat.colour) or PLAYER_COLOURS.get(seat.team, NEUTRAL_COLOUR)
        paint.fill(Rect(row.left, y - 8, 7, 16), colour)
        paint.text(seat.name.capitalize(), row.left + 14, y, bold=True, room=62)
        choices = {
            key: choice for key, choice in seat.choices.items() if key != "player" or is_host or not seat.is_open
        }
        keys = list(seat.choices)
        width = min(max(row.width // 6, _CHOICE_WIDTHS[0]), _CHOICE_WIDTHS[1])
        left = row.right - len(keys) * (width + 4) + 4
        for key, choice in choices.items():
            rect = row._replace(left=left + keys.index(key) * (width + 4), width=width)
            self._choice(rect, seat.name, key, choice, is_host or (seat.name == peer.seat and key in OWN_CHOICES))
        place = row._replace(left=row.left + 80, width=min(left - row.left - 88, 340))
        if holder:
            self._person(place, holder)
        elif seat.is_open:
            tip = [("Sit here", theme.TEXT), ("If nobody does, the computer plays this seat.", theme.FAINT)]
            widgets.tile(paint, place)
            paint.text("Empty: sit here", *place.middle, theme.FAINT, 13, align="centre")
            paint.spot(place, f"sit {seat.name}", partial(peer.sit, seat.name), tip)
        else:
            paint.text("Computer", place.left + 8, y, theme.FAINT)

    def _person(self, place: Rect, person: Person) -> None:
        paint = self.paint
        y = place.middle[1]
        widgets.well(paint, place)
        right = place.right - 8
        if isinstance(self.peer, Host) and not person.is_host:
            cross = Rect(place.right - 22, y - 9, 18, 18)
            paint.glyph(cross, "cancel", theme.WHITE if cross.contains(paint.pointer) else theme.DIMMED)
            paint.spot(cross, f"remove {person.name}", partial(self.peer.remove, person.name), [("Remove", theme.TEXT)])
            right -= 20
        state = "Host" if person.is_host else f"{person.round_trip} ms, {'ready' if person.is_ready else 'not ready'}"
        paint.text(state, right, y, theme.GOOD if person.is_ready else theme.BAD, 12, align="right")
        ink = theme.CYAN if person.name == self.peer.name else theme.TEXT
        paint.text(person.name, place.left + 8, y, ink, bold=True, room=right - place.left - 112)

    def _choice(self, rect: Rect, seat: str | None, key: str, choice: Choice, may_change: bool) -> None:
        if may_change and choice.value in choice.options:
            name = key if seat is None else f"{seat} {key}"
            choose = partial(self.peer.choose, seat, key)
            widgets.stepper(self.paint, rect, name, choice.value, choice.options, choose, partial(_words, seat, key))
        else:
            self.paint.outline(rect, theme.RAISED)
            self.paint.text(_words(seat, key, choice.value), *rect.middle, align="centre", room=rect.width - 8)

    def _buttons(self, main: Rect) -> None:
        paint = self.paint
        peer = self.peer
        button = Rect(main.right - 150, main.bottom, 150, BUTTON_HEIGHT)
        if peer.seat is not None:
            watch = Rect(main.left + 128, main.bottom, 120, BUTTON_HEIGHT)
            widgets.button(paint, watch, "Only watch", partial(peer.sit, None))
        note = "The host starts the match."
        if isinstance(peer, Host):
            note = peer.start_blocker
            widgets.button(paint, button, "Start", self._start, is_on=not note)
        elif peer.seat is not None and peer.me:
            is_ready = peer.me.is_ready
            label = "Not ready" if is_ready else "Ready"
            widgets.button(paint, button, label, partial(peer.set_ready, not is_ready), is_on=not is_ready)
        room = main.width - 420
        paint.text(note, button.left - 12, button.middle[1], theme.FAINT, 13, align="right", room=room)

    def _side(self, side: Rect, lobby: Lobby) -> None:
        paint = self.paint
        top = side.top
        if picture := _picture_of(lobby):
            widgets.well(paint, frame := Rect(side.left, side.top - 220, side.width, 220))
            self._menu.previews.may_make = True
            self._menu.previews.draw(paint, frame.inset(2), shipped_scenes()[picture[0]], 0, picture[1])
            top = frame.bottom - 8
        self._field.draw(paint, side._replace(height=30), True)
        widgets.well(paint, log := side._replace(bottom=side.bottom + 34, height=top - side.bottom - 34))
        said = (line for _, line in self.peer.chat)
        chat.draw_lines(paint, log, chat.lines_of(said, log.width, int((log.height - 8) // chat.LINE)))


def _words(seat: str | None, key: str, value: str) -> str:
    return "No team" if key == "team" and value == seat else value.replace("_", " ").capitalize()


def _picture_of(lobby: Lobby) -> tuple[str, dict[str, object]] | None:
    """A shipped scene, and the overrides for its map. What the host sends only picks among this machine's own."""
    values = {key: choice.value for key, choice in lobby.choices.items()}
    if values.get("map") in shipped_maps():
        return "skirmish", {"map": {"file": values["map"]}}
    return (values["scene"], {}) if values.get("scene") in SCENES and "map" not in values else None
