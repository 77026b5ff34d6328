"""Windows gives letters and digits the same codes on every layout, but pyglet names other keys by what they type."""

import ctypes
import sys

from pyglet.window import BaseWindow

from rts.client.desktop.base import Desktop
from rts.client.layouts import PC_POSITIONS, key_name

_SIGN_KEYS = {0xBB: "+", 0xBC: ",", 0xBD: "-", 0xBE: "."}  # the virtual keys that bear these signs in any country
_MAPVK_VK_TO_VSC = 0


class Windows(Desktop):
    def __init__(self, user32: ctypes.CDLL) -> None:
        self._user32 = user32

    def prepare(self, window: BaseWindow) -> None:
        """Windows staggers new windows, which would put the bottom of a large one behind the taskbar."""
        screen = window.screen
        x = screen.x + (screen.width - window.width) // 2
        y = screen.y + (screen.height - window.height) // 2
        window.set_location(x, y)

    def key_name(self, symbol: int | None) -> str | None:
        if symbol is None:
            return None
        if symbol >> 32:  # pyglet has no name for it, and has shifted the virtual key
            virtual_key = symbol >> 32
            sign = ""
        elif ord("!") <= symbol <= ord("~") and not chr(symbol).isalnum():
            virtual_key = self._user32.VkKeyScanW(symbol) & 0xFF
            sign = chr(symbol)
        else:
            return super().key_name(symbol)
        position = PC_POSITIONS.get(self._user32.MapVirtualKeyW(virtual_key, _MAPVK_VK_TO_VSC))
        is_typing_key = 0xBA <= virtual_key <= 0xE2  # media keys share their scan codes with letters
        if position and is_typing_key:
            return key_name(position, _SIGN_KEYS.get(virtual_key, sign))
        return super().key_name(symbol)


def user32() -> ctypes.CDLL:
    if sys.platform == "win32":
        return ctypes.windll.user32
    raise OSError("user32 is a library of Windows")
