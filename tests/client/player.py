"""A person at the window, for tests. Input goes through pyglet's event dispatch, and time passes on request."""

import subprocess
import time

import numpy as np


class Player:
    """Every frame is laid out and sent to OpenGL, but only for one who `looks` are its pixels filled in."""

    def __init__(self, window, game, again=None, *, looks=False, system=None):
        from pyglet import gl

        from rts.client.window import GameWindow

        self.window, self.game, self._looks = window, game, looks
        window.switch_to()
        (gl.glDisable if looks else gl.glEnable)(gl.GL_RASTERIZER_DISCARD)
        self.app = GameWindow(window, game, again, system)
        self.settle()

    def leave(self):
        from pyglet import gl

        self.app.leave()
        gl.glDisable(gl.GL_RASTERIZER_DISCARD)

    @property
    def session(self):
        return self.app.screen.session

    @property
    def selected(self):
        return set(self.session.selection.handles.tolist())

    @property
    def notices(self):
        return [notice.text for notice in self.session.notices.active]

    def settle(self):
        self.window.dispatch_events()
        self.app.frame(0.0)

    def resize(self, width, height):
        from pyglet.libs.x11 import xlib

        self.window.set_size(width, height)
        xlib.XSync(self.window._x_display, False)
        self.settle()

    def wait(self, seconds, until=None):
        """Let time pass, a tick at a time. With `until`, it has to come true within that time."""
        for _ in range(round(seconds * 20)):
            if until and until():
                break
            self.app.screen.update(0.05)
        assert not until or until(), f"not done after {seconds} s; the notices are {self.notices}"
        self.settle()

    def pixel(self, where):
        """Of a selection, a point of the map, or a part of the HUD by its name."""
        if isinstance(where, str):
            return {spot.name: spot.rect.middle for spot in self.app.screen.paint.spots}[where]
        return tuple(self.session.camera.to_screen(getattr(where, "center", where)).tolist())

    def on_minimap(self, where):
        return tuple(self.session.field.minimap.to_screen(getattr(where, "center", where)).tolist())

    def hover(self, where):
        self.send("on_mouse_motion", *self.pixel(where), 0, 0)

    def click(self, where, button="left", hold=""):
        self.drag_pixels(self.pixel(where), None, button, hold)

    def drag(self, start, end, button="left", hold=""):
        self.drag_pixels(self.pixel(start), self.pixel(end), button, hold)

    def drag_pixels(self, start, end=None, button="left", hold=""):
        from pyglet.window import mouse

        code, modifiers = getattr(mouse, button.upper()), _modifiers(hold)
        self.window.dispatch_event("on_mouse_press", *start, code, modifiers)
        if end:
            self.window.dispatch_event("on_mouse_drag", *end, end[0] - start[0], end[1] - start[1], code, modifiers)
        self.send("on_mouse_release", *(end or start), code, modifiers)

    def press(self, *names, hold=""):
        from pyglet.window import key

        for name in names:
            for event in "on_key_press", "on_key_release":
                self.window.dispatch_event(
                    event, getattr(key, f"_{name}" if name.isdigit() else name), _modifiers(hold)
                )
        self.settle()

    def send(self, event, *arguments):
        self.window.dispatch_event(event, *arguments)
        self.settle()

    def screenshot(self):
        """(height, width, 3), top row first."""
        from pyglet import gl

        assert self._looks
        self.app.screen.draw()
        width, height = self.window.get_framebuffer_size()
        pixels = np.empty((height, width, 4), np.uint8)
        gl.glReadPixels(0, 0, width, height, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, pixels.ctypes.data)
        return pixels[::-1, :, :3]


def _modifiers(hold):
    from pyglet.window import key

    return sum(getattr(key, f"MOD_{name.upper()}") for name in hold.split())


class RealPlayer(Player):
    """The same person, with the X server's own mouse and keyboard."""

    def __init__(self, window, game, **more):
        super().__init__(window, game, **more)
        self._xdotool("windowfocus", window._window, "mousemove", "--window", window._window, 500, 300)

    def drag_pixels(self, start, end=None, button="left", hold=""):
        code = ("left", "middle", "right").index(button) + 1
        self._act(hold, *self._move(start), "mousedown", code, *self._move(end or start), "mouseup", code)

    def press(self, *names, hold=""):
        keys = (name if name[0] == "F" and name[1:].isdigit() else name.lower() for name in names)
        self._act(hold, *(word for key in keys for word in ("key", key)))

    def _move(self, pixel):
        return "mousemove", "--window", self.window._window, round(pixel[0]), self.window.height - 1 - round(pixel[1])

    def _act(self, hold, *words):
        self._xdotool(*(("keydown", hold, *words, "keyup", hold) if hold else words))

    def _xdotool(self, *words):
        """Events arrive in order, so once a last key that means nothing has come, all of them have."""
        from pyglet.window import key

        released = []
        self.window.push_handlers(on_key_release=lambda symbol, modifiers: released.append(symbol))
        subprocess.run(["xdotool", *map(str, words), "key", "Insert"], check=True, timeout=20)
        deadline = time.monotonic() + 20
        while key.INSERT not in released:
            assert time.monotonic() < deadline, "the X server sent no events"
            self.window.dispatch_events()
        self.window.pop_handlers()
        self.settle()
