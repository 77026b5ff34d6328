"""What differs among X11, Windows and macOS. Import this only once `gl_context` has set pyglet's options."""

import sys

from rts.client.desktop.base import Desktop
from rts.client.desktop.macos import Cocoa, MacOS
from rts.client.desktop.windows import Windows, user32
from rts.client.desktop.x11 import X11


def current() -> Desktop:
    if sys.platform == "win32":
        return Windows(user32())
    if sys.platform == "darwin":
        return MacOS(Cocoa())
    return X11()
