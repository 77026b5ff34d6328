"""Opens a window with OpenGL 3.3, or says in one line why it cannot. Importing this needs no display."""

from __future__ import annotations

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import pyglet

from rts.client.hud.theme import LEAST_SIZE

if TYPE_CHECKING:
    from pyglet.display.base import Screen
    from pyglet.window import BaseWindow as BaseWindow

_SIZE = (1440, 900)
_SHARE_OF_SCREEN = 0.9
_DESKTOP_BARS = 100  # the height of a title bar and a taskbar, before the desktop's scale

_OPENGL_ERRORS = {
    "NoSuchConfigException", "ConfigException", "ContextException", "GLException", "MissingFunctionException",
    "GLXInfoException", "WGLInfoException",
}  # fmt: skip
_OPENGL_ADVICE = {
    "linux": "update the graphics driver; on Debian or Ubuntu: apt install libgl1-mesa-dri",
    "win32": "install the driver from the graphics card's maker; Remote Desktop and virtual machines may have none",
    "darwin": "run this on the Mac's own desktop; a remote login or a virtual machine may have none",
}


class NoWindowError(RuntimeError):
    """Its message has the cause and the remedy."""


def open_window(size: tuple[int, int] | None = None, *, visible: bool = True) -> BaseWindow:
    """A pyglet window, by default as large as suits the screen."""
    pyglet.options.shadow_window = pyglet.options.debug_gl = False
    # macOS measures in points, and scales by itself. Elsewhere all is in the screen's pixels, and the HUD scales.
    pyglet.options["dpi_scaling"] = "stretch" if sys.platform == "darwin" else "platform"
    try:
        with _signal_handlers_kept():
            screen = pyglet.display.get_display().get_default_screen()
            width, height = _first_size(screen, size)
            config = pyglet.gl.Config(major_version=3, minor_version=3, double_buffer=True)  # type: ignore[abstract]
            window = pyglet.window.Window(width, height, resizable=True, visible=visible, screen=screen, config=config)
    except Exception as error:  # pyglet has a different one for each thing that can be absent
        raise NoWindowError(explain(error, sys.platform)) from error
    if not window.context.get_info().have_version(3, 3):
        window.close()
        raise NoWindowError(_no_opengl(sys.platform))
    if visible:
        from rts.client import desktop

        window.set_minimum_size(*LEAST_SIZE)
        desktop.current().prepare(window)
    return window


def open_unseen() -> BaseWindow:
    """A window that is only there for its OpenGL. With no display it uses EGL, so call this before drawing anything."""
    if sys.platform == "linux" and not _has_x_display():
        pyglet.options.headless = True
    return open_window((64, 64), visible=False)


def fitting_size(screen: tuple[int, int], scale: float) -> tuple[int, int]:
    """The usual size at the desktop's scale, or as much of that as the screen has room for."""
    width = min(_SIZE[0] * scale, screen[0] * _SHARE_OF_SCREEN)
    height = min(_SIZE[1] * scale, screen[1] * _SHARE_OF_SCREEN, screen[1] - _DESKTOP_BARS * scale)
    return max(int(width), LEAST_SIZE[0]), max(int(height), LEAST_SIZE[1])


def explain(error: BaseException, system: str) -> str:
    """Why a window did not open, with advice for that value of `sys.platform`."""
    cause: BaseException | None = error
    while cause:
        name = type(cause).__name__
        if name == "NoSuchDisplayException":
            if display := os.environ.get("DISPLAY"):
                return f"The display {display} does not answer (run this on a desktop, or set DISPLAY to another)"
            return "There is no display (run this on a desktop, or set DISPLAY; Wayland needs XWayland)"
        if system == "linux" and isinstance(cause, ImportError | OSError) and "librar" in str(cause).lower():
            advice = "on Debian or Ubuntu: apt install libgl1 libegl1 libgl1-mesa-dri"
            return f"A graphics library is missing ({_one_line(cause)}; {advice})"
        if name in _OPENGL_ERRORS:
            return _no_opengl(system)
        cause = cause.__context__
    return f"The window could not be opened ({type(error).__name__}: {_one_line(error)})"


def _no_opengl(system: str) -> str:
    return f"OpenGL 3.3 is not available ({_OPENGL_ADVICE.get(system, 'update the graphics driver')})"


def _one_line(error: BaseException) -> str:
    return " ".join(str(error).split()).rstrip(".")


def _first_size(screen: Screen, asked_for: tuple[int, int] | None) -> tuple[int, int]:
    if sys.platform == "linux" and not pyglet.options.headless:
        _allow_fractional_dpi(screen)
    if asked_for:
        return asked_for
    scale = 1.0 if sys.platform == "darwin" else screen.get_scale()
    return fitting_size((screen.width, screen.height), scale)


def _allow_fractional_dpi(screen: Any) -> None:
    """Desktops write an `Xft.dpi` such as 105.6 for a scale of 110%, and pyglet reads only whole numbers."""
    from pyglet.libs.x11 import xlib

    if text := xlib.XGetDefault(screen.display._display, b"Xft", b"dpi"):
        dpi = max(round(float(text)), 1)
        screen.get_dpi = lambda: dpi


@contextmanager
def _signal_handlers_kept() -> Iterator[None]:
    """On macOS, the first window makes Ctrl-C and SIGTERM end the process at once, which would finish no file."""
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            if signal.getsignal(number) is not handler:
                signal.signal(number, handler)


def _has_x_display() -> bool:
    try:
        from pyglet.libs.x11 import xlib
    except ImportError:
        return False
    if connection := xlib.XOpenDisplay(None):
        xlib.XCloseDisplay(connection)
    return bool(connection)
