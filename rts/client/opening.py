"""Opens a window with OpenGL 3.3, or says in one line why it cannot. Importing this needs no display."""

import sys
from typing import Any

import pyglet

from rts.client.hud.theme import LEAST_SIZE

_SIZE = (1440, 900)
_SHARE_OF_SCREEN = 0.9


class NoWindowError(RuntimeError):
    """Its message has the cause and the remedy."""


def open_window(size: tuple[int, int] | None = None, *, visible: bool = True) -> Any:
    """A pyglet window, by default as large as suits the screen."""
    pyglet.options.shadow_window = pyglet.options.debug_gl = False
    pyglet.options.dpi_scaling = "stretch"
    try:
        screen = pyglet.display.get_display().get_default_screen()
        fitting = (int(side * _SHARE_OF_SCREEN) for side in (screen.width, screen.height))
        width, height = size or map(max, LEAST_SIZE, map(min, _SIZE, fitting))
        config = pyglet.gl.Config(major_version=3, minor_version=3, double_buffer=True)  # type: ignore[abstract]
        window = pyglet.window.Window(width, height, resizable=True, visible=visible, config=config)
    except Exception as error:  # pyglet has a different one for each thing that can be absent
        raise NoWindowError(_explain(error)) from error
    if not window.context.get_info().have_version(3, 3):
        window.close()
        raise NoWindowError(_explain(None))
    if visible:
        window.set_minimum_size(*LEAST_SIZE)
    return window


def open_unseen() -> Any:
    """A window that is only there for its OpenGL. With no display it uses EGL, so call this before drawing anything."""
    if sys.platform == "linux" and not _has_x_display():
        pyglet.options.headless = True
    return open_window((64, 64), visible=False)


def _has_x_display() -> bool:
    try:
        from pyglet.libs.x11 import xlib
    except ImportError:
        return False
    if connection := xlib.XOpenDisplay(None):
        xlib.XCloseDisplay(connection)
    return bool(connection)


def _explain(error: BaseException | None) -> str:
    cause = error
    while cause:
        if type(cause).__name__ == "NoSuchDisplayException":
            return "There is no display (run this on a desktop, or set DISPLAY)"
        if isinstance(cause, ImportError | OSError) and "librar" in str(cause).lower():
            return "A graphics library is missing (on Debian or Ubuntu: apt install libgl1 libegl1 libgl1-mesa-dri)"
        cause = cause.__context__
    return "OpenGL 3.3 is not available (update the graphics driver; on Debian or Ubuntu: apt install libgl1-mesa-dri)"
