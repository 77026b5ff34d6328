"""One line of text that a person types."""

from collections.abc import Callable

from rts.client.hud import text_layout, theme, widgets
from rts.client.hud.painter import Painter
from rts.client.hud.theme import Rect

BACKSPACE = "\b"


class TextField:
    def __init__(self, name: str, longest: int, text: str = "", hint: str = "") -> None:
        self.name = name
        self.text = text
        self.hint = hint
        self._longest = longest

    def type(self, letters: str) -> None:
        for letter in letters:
            if letter == BACKSPACE:
                self.text = self.text[:-1]
            elif letter.isprintable() and len(self.text) < self._longest:
                self.text += letter

    def take(self) -> str:
        """Empty it, and return what it held."""
        text = self.text
        self.text = ""
        return text

    def draw(self, paint: Painter, rect: Rect, has_focus: bool, focus: Callable[[], object] | None = None) -> None:
        """A long text shows its end, where the caret is."""
        widgets.well(paint, rect)
        room = rect.width - 20
        shown = self.text
        while text_layout.width_of(shown, 14) > room:
            shown = shown[max(len(shown) // 10, 1) :]
        left = rect.left + 8
        end = paint.text(shown or self.hint, left, rect.middle[1], theme.TEXT if shown else theme.DIMMED, room=room)
        if has_focus:
            paint.outline(rect, theme.GOLD)
            paint.fill(Rect(end if shown else left - 2, rect.middle[1] - 8, 2, 16), theme.GOLD)
        paint.spot(rect, self.name, focus)
