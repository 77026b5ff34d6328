"""What every tool of the sandbox is, and what they share."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TypeVarTuple

from rts.api.errors import ScriptError
from rts.client.hud import theme, widgets
from rts.client.hud.painter import Painter
from rts.client.hud.theme import Rect
from rts.client.input_state import Pixel
from rts.client.render import Overlay
from rts.client.session import Session
from rts.content.diagnostics import ContentError
from rts.engine.ecs.table import Array
from rts.match.game import Game
from rts.match.sandbox.undo import EditHistory, History, moment_of

Arguments = TypeVarTuple("Arguments")

ROW = 26
_LONGEST_NAME = 32


@dataclass
class Bench:
    session: Session
    history: History = field(default_factory=History)
    side: int = 0
    """The seat that units are placed for."""
    edits: EditHistory = field(default_factory=EditHistory)
    is_mid_gesture: bool = False
    """The click, drag or key in hand has made an edit already. All that it does is undone together."""

    @contextmanager
    def editing(self) -> Iterator[None]:
        """What is done in this block can be undone, unless it raises an error."""
        before = None if self.is_mid_gesture else moment_of(self.session.game)
        yield
        if before:
            self.edits.add(before)
            self.is_mid_gesture = True

    def change(self, make: Callable[[Game, *Arguments], Game], *arguments: *Arguments) -> bool:
        """Go on with the game that an edit makes of this one, or say why not."""
        try:
            with self.editing():
                self.session.switch_game(make(self.session.game, *arguments))
        except (ContentError, ScriptError) as error:
            self.refuse(error)
            return False
        return True

    def refuse(self, error: Exception) -> None:
        _, key, message = error.problems[0] if isinstance(error, ContentError) else ("", "", str(error))
        self.session.notices.post(f"{key}: {message}" if key else message[:1].upper() + message[1:], "refusal")

    def choose_side(self, paint: Painter, rect: Rect) -> None:
        players = self.session.game.players
        if players:
            widgets.stepper(paint, rect, "side", players[self.side], players, self._take_side, str)
            paint.fill(rect.inset(2)._replace(left=rect.left + 24, width=6), self.session.field.visuals.rgb(self.side))

    def _take_side(self, name: str) -> None:
        self.side = self.session.game.players.index(name)


class Tool:
    """Its panel takes the place of the selection and the card. Points are in tiles, and on the map."""

    note = ""
    uses_ground = False
    """Otherwise clicks select and order, as in play."""
    panel_size: tuple[float, float] = math.inf, theme.CONSOLE
    """The most room that its panel has a use for."""

    def __init__(self, bench: Bench) -> None:
        self.bench = bench
        self.session = bench.session
        self.pages = widgets.Pages()

    def place(self, console: Rect) -> Rect:
        """Where its panel lies."""
        width, height = self.panel_size
        return console._replace(width=min(width, console.width), height=height)

    def panel(self, paint: Painter, room: Rect) -> None:
        raise NotImplementedError

    def grip(self, at: Pixel) -> Callable[[Pixel], None] | None:
        """What follows the pointer, if a part of the panel that can be dragged is there."""
        return None

    def types(self, key: str) -> bool:
        """Whether a key was the tool's."""
        return False

    def stroke(self, point: Array, *, is_first: bool) -> None: ...

    def release(self) -> None: ...

    def update(self, seconds: float) -> None: ...

    def preview(self, overlay: Overlay, point: Array | None) -> None: ...


class Name:
    """A word that is typed. Until something is, a suggestion stands in."""

    def __init__(self, suggest: Callable[[], str]) -> None:
        self.typed = ""
        self._suggest = suggest

    def __str__(self) -> str:
        return self.typed or self._suggest()

    def types(self, key: str) -> bool:
        letter = "_" if key in ("MINUS", "SPACE") else key.lower() if len(key) == 1 else ""
        self.typed = self.typed[:-1] if key == "BACKSPACE" else (self.typed + letter)[:_LONGEST_NAME]
        return bool(letter) or key == "BACKSPACE"

    def draw(self, paint: Painter, rect: Rect) -> None:
        widgets.well(paint, rect)
        ink = theme.GOLD if self.typed else theme.FAINT
        end = paint.text(str(self), rect.left + 8, rect.middle[1], ink, bold=True, room=rect.width - 16)
        paint.fill(Rect(end if self.typed else rect.left + 6, rect.bottom + 5, 1, rect.height - 10), theme.TEXT)


def line(paint: Painter, room: Rect, index: int, label: str, width: float = 140) -> Rect:
    """Paint a label, and return the place beside it."""
    rect = Rect(room.left + 56, room.top - ROW - index * (ROW + 6), width, ROW)
    paint.text(label, room.left, rect.middle[1], bold=True)
    return rect
