"""macOS has its own use for Cmd and for ctrl-click, and quits a program without closing its windows."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

from pyglet.window import BaseWindow, key, mouse

from rts.client.desktop.base import Desktop
from rts.client.input_state import Button
from rts.client.layouts import MAC_POSITIONS, key_name

_KEY_EVENTS = (10, 11)  # NSEventTypeKeyDown and NSEventTypeKeyUp
_SHIFT = 1 << 17
_COMMAND = 1 << 20


class Cocoa:
    """The calls into AppKit."""

    def __init__(self) -> None:
        self._objc = import_module("pyglet.libs.darwin.cocoapy")

    def key_code(self) -> int | None:
        """The key code of the event that is being handled, if that is a key's press or release."""
        event = self._event()
        return int(event.keyCode()) if event is not None and event.type() in _KEY_EVENTS else None

    def characters(self, modifier_flags: int) -> str:
        """What that key would type with these modifiers. Some versions of macOS do not always answer."""
        text = self._event().charactersByApplyingModifiers_(modifier_flags)
        return "" if text is None else self._objc.cfstring_to_string(text) or ""

    def before_termination(self, callback: Callable[[], None]) -> None:
        """Call this at most once, as it defines an Objective-C class."""

        def notified_(observer: object, notification: object) -> None:
            callback()

        # Both are kept here, because Objective-C keeps neither alive.
        self._definition = self._objc.ObjCSubclass("NSObject", "RtsTerminationObserver")
        self._definition.method("v@")(notified_)
        self._observer = self._objc.ObjCClass("RtsTerminationObserver").alloc().init()
        centre = self._objc.ObjCClass("NSNotificationCenter").defaultCenter()
        selector = self._objc.get_selector("notified:")
        name = self._objc.get_NSString("NSApplicationWillTerminateNotification")
        centre.addObserver_selector_name_object_(self._observer, selector, name, None)

    def _event(self) -> Any:
        return self._objc.ObjCClass("NSApplication").sharedApplication().currentEvent()


class MacOS(Desktop):
    def __init__(self, cocoa: Cocoa) -> None:
        self._cocoa = cocoa

    def scale(self, window: BaseWindow) -> float:
        """The window is measured in points, which the system has already enlarged."""
        return 1.0

    def key_name(self, symbol: int | None) -> str | None:
        code = self._cocoa.key_code()
        if code is None or code not in MAC_POSITIONS:
            return super().key_name(symbol)
        # With Cmd, a layout of another alphabet types Latin letters.
        characters = "".join(self._cocoa.characters(flags) for flags in (0, _SHIFT, _COMMAND))
        if not characters and symbol is not None and symbol < 128:
            characters = chr(symbol)
        return key_name(MAC_POSITIONS[code], characters)

    def is_shortcut(self, name: str, modifiers: int) -> bool:
        """Cmd stands in for ctrl only with digits and Z. If it learned abilities too, Cmd+Q would be an easy slip."""
        if modifiers & key.MOD_COMMAND and not (name.isdigit() or name == "Z"):
            return True
        return super().is_shortcut(name, modifiers)

    def button(self, code: int, modifiers: int) -> Button | None:
        if code == mouse.LEFT and modifiers & key.MOD_CTRL:
            return "right"
        return super().button(code, modifiers)

    def before_termination(self, callback: Callable[[], None]) -> None:
        """That is what Cmd+Q does, and Quit in the Dock, and logging out."""
        self._cocoa.before_termination(callback)
