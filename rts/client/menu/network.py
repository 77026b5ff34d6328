"""The menu's Host and Join pages. Nothing listens, and nothing connects, until their buttons are pressed."""

import secrets
import time
from collections.abc import Callable
from functools import partial

from rts.client.hud import text_layout, theme, widgets
from rts.client.hud.painter import Painter
from rts.client.hud.text_field import TextField
from rts.client.hud.theme import Rect
from rts.client.menu.pages import Page, Starts, start_line
from rts.client.network.connection import Connection
from rts.client.saves.save_folder import all_saves
from rts.content.packs import installed_mods
from rts.net.guest import Guest
from rts.net.handshake import random_code
from rts.net.host import Host
from rts.net.limits import MAX_CODE_LENGTH, MAX_NAME_LENGTH
from rts.net.link import NetworkError
from rts.net.match_settings import SCENES, MatchSettings
from rts.net.websocket import PORT, Address, Client, Server

_PITCH = 64
_LABEL_WIDTH = 130
_FIELD_WIDTH = 400
_SEEDS = 100_000
_MOST_SAVES = 12
_REACHES = {"127.0.0.1": "Only this computer", "0.0.0.0": "Any computer that can reach this one"}


def name_field() -> TextField:
    return TextField("Your name", MAX_NAME_LENGTH, hint="What the others see")


class _Form(Page):
    """Typing goes to one of its fields. Tab or a click chooses another, and Enter presses its button."""

    def __init__(self, fields: list[TextField], starts: Starts, connect: Callable[[], Connection]) -> None:
        self._fields = fields
        self._focus = fields[0]
        self._submit = partial(starts.connect, connect)

    def key(self, name: str) -> None:
        if name == "ENTER":
            self._submit()
        elif name == "TAB":
            self._focus = self._fields[(self._fields.index(self._focus) + 1) % len(self._fields)]

    def type(self, letters: str) -> None:
        self._focus.type(letters)

    def _field(self, paint: Painter, room: Rect, line: int, field: TextField, note: str = "") -> None:
        rect = _labelled(paint, room, line, field.name, note)
        field.draw(paint, rect, field is self._focus, partial(setattr, self, "_focus", field))


class HostPage(_Form):
    """A window keeps one, and `refreshed` lists the mods and the saves again."""

    def __init__(self, name: TextField, starts: Starts) -> None:
        self._name = name
        self._port = TextField("Port", 5, str(PORT))
        self._code = TextField("Code", MAX_CODE_LENGTH, random_code())
        self._reach = next(iter(_REACHES))
        self._source = SCENES[0]
        self._sources: dict[str, str] = {}
        super().__init__([name, self._port, self._code], starts, self._host)

    def refreshed(self) -> "HostPage":
        self._sources = {name: name.capitalize() for name in SCENES}
        self._sources |= {str(path): f"Mod: {path.stem}" for path in installed_mods()}
        self._sources |= {str(save.path): f"{save.title} {save.detail}" for save in all_saves()[:_MOST_SAVES]}
        self._source = self._source if self._source in self._sources else SCENES[0]
        return self

    def choose_latest_save(self) -> None:
        self._source = next((str(save.path) for save in all_saves()), self._source)

    def draw(self, paint: Painter, room: Rect) -> None:
        self._field(paint, room, 0, self._name)
        rect = _labelled(paint, room, 1, "Match", "A scene, a mod or a save. The lobby has the map and the seats.")
        choose = partial(setattr, self, "_source")
        widgets.stepper(paint, rect, "match", self._source, list(self._sources), choose, self._sources.__getitem__)
        note = "For friends on your network, choose the other." if self._reach == "127.0.0.1" else "They need the code."
        rect = _labelled(paint, room, 2, "Who can join", note)
        choose = partial(setattr, self, "_reach")
        widgets.stepper(paint, rect, "reach", self._reach, list(_REACHES), choose, _REACHES.__getitem__)
        self._field(paint, room, 3, self._port)
        self._field(paint, room, 4, self._code, "Nobody gets in without it.")
        _paragraph(paint, room, 5, "Play with people that you trust: a modified game can see through the fog.")
        start_line(paint, room, "Up to eight players, and spectators.", self._submit, "Host")

    def _host(self) -> Connection:
        if not self._code.text.strip():
            self._code.text = random_code()
        if not self._port.text.isdecimal() or int(self._port.text) >= 2**16:
            raise NetworkError(f"The port should be a number up to 65535, such as {PORT}.")
        settings = MatchSettings(self._source, secrets.randbelow(_SEEDS), {})
        settings.make_room_for_two()
        server = Server(Address(self._reach, int(self._port.text)))
        return Connection(Host(settings, self._code.text, server.accept, time.monotonic, name=self._name.text), server)


class JoinPage(_Form):
    def __init__(self, name: TextField, starts: Starts) -> None:
        self._name = name
        self._address = TextField("Address", 200, hint=f"192.168.1.20:{PORT}, or wss://...")
        self._code = TextField("Code", MAX_CODE_LENGTH, hint="From the host")
        self._spectates = False
        super().__init__([name, self._address, self._code], starts, self._join)

    def draw(self, paint: Painter, room: Rect) -> None:
        self._field(paint, room, 0, self._name)
        self._field(paint, room, 1, self._address, "The host's lobby shows it, with the code.")
        self._field(paint, room, 2, self._code)
        rect = _labelled(paint, room, 3, "Join to")
        choose = partial(setattr, self, "_spectates")
        widgets.stepper(paint, rect, "role", self._spectates, (False, True), choose, ("Play", "Watch").__getitem__)
        _paragraph(paint, room, 4, "If you were dropped from a match, join again with the same name to get your seat.")
        start_line(paint, room, "No code of the host's runs on your computer.", self._submit, "Join")

    def _join(self) -> Connection:
        client = Client(Address.parse(self._address.text))
        name = self._name.text
        guest = Guest(
            client.connect, time.monotonic, self._code.text, name=name, spectates=self._spectates, has_window=True
        )
        return Connection(guest, client)


def _labelled(paint: Painter, room: Rect, line: int, label: str, note: str = "") -> Rect:
    rect = Rect(room.left + _LABEL_WIDTH, room.top - 32 - line * _PITCH, _FIELD_WIDTH, 30)
    paint.text(label, room.left, rect.middle[1], bold=True)
    if note:
        paint.text(note, rect.left, rect.bottom - 13, theme.FAINT, 12)
    return rect


def _paragraph(paint: Painter, room: Rect, line: int, text: str) -> None:
    for index, words in enumerate(text_layout.wrapped(text, room.width, 14)):
        paint.text(words, room.left, room.top - 20 - line * _PITCH - 20 * index, theme.FAINT)
