"""X11 names a key by what it would type, which changes with the layout and with shift."""

from __future__ import annotations

from ctypes import byref
from typing import TYPE_CHECKING, Any

from pyglet.window import key

from rts.client.desktop.base import Desktop
from rts.client.layouts import PC_POSITIONS, key_name

if TYPE_CHECKING:
    from pyglet.libs.x11.xlib import XEvent, XKeyEvent

_FIRST_KEYCODE = 8  # a keycode is this much more than the PC's scan code
_KEYCODE_OF_F = 41  # on a Latin layout, this key of the home row has a letter
_SHIFT_BIT, _LAYOUT_BITS = 0x0001, 0x6000  # of an event's state


class X11(Desktop):
    def prepare(self, window: Any) -> None:
        """pyglet's events do not say where a key is, so the symbols are corrected at the place where it reads them.

        That also gives a key's press and release the same symbol, which pyglet needs to tell a press from a repeat.
        """
        read = window._event_text_symbol

        def read_for_any_layout(event: XEvent) -> tuple[str | None, int | None]:
            text, symbol = read(event)
            return text, _symbol(event.xkey) or symbol

        window._event_text_symbol = read_for_any_layout


def _symbol(event: XKeyEvent) -> int | None:
    """None for a key that types nothing, such as F1, and for a typing key that the desktop has turned into one."""
    position = PC_POSITIONS.get(event.keycode - _FIRST_KEYCODE)
    plain = _keysym(event, event.keycode, shift=False)
    if position is None or 0xFF00 <= plain <= 0xFFFF:
        return None
    characters = chr(plain) if plain < 128 else "\N{REPLACEMENT CHARACTER}"
    if (shifted := _keysym(event, event.keycode, shift=True)) < 128:
        characters += chr(shifted)
    is_latin = _keysym(event, _KEYCODE_OF_F, shift=False) < 128
    if not is_latin and len(position) == 1:
        characters = position
    name = key_name(position, characters)
    return int(getattr(key, f"_{name}" if name.isdigit() else name))


def _keysym(event: XKeyEvent, keycode: int, *, shift: bool) -> int:
    """What a key types in the layout that was active at an event. Below 128, it is the ASCII code."""
    from pyglet.libs.x11 import xlib

    question = xlib.XKeyEvent.from_buffer_copy(event)
    question.keycode = keycode
    question.state = (event.state & _LAYOUT_BITS) | (_SHIFT_BIT if shift else 0)
    answer = xlib.KeySym()
    xlib.XLookupString(question, None, 0, byref(answer), None)
    return answer.value
