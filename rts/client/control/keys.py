"""What each key does, and the list of them that the help shows."""

import math
import time
from collections.abc import Callable

import numpy as np

from rts.client.control.card import Action, actions
from rts.client.control.mouse import DOUBLE_SECONDS
from rts.client.hands import Hands
from rts.client.session import Session
from rts.client.showing import Showing

HELP = {
    "Select": (
        ("Click, drag", "One thing, or all in a box"),
        ("Shift", "Add, or take out"),
        ("Double click", "All of that kind in view"),
        ("Ctrl 0-9", "Set a group; shift adds to it"),
        ("0-9", "Recall it; twice to go there"),
        (". (period)", "Next idle worker; shift for all"),
        ("F2", "The whole army"),
    ),
    "Order": (
        ("Right click", "Move, attack, gather, repair, rally"),
        ("Shift", "Queue the order"),
        ("A  M  P", "Attack-move, move, patrol"),
        ("S  H", "Stop, hold"),
        ("B", "A worker's build menu"),
        ("V  F  T", "Stance, formation, march together"),
        ("X", "Cancel training or construction"),
    ),
    "Look": (
        ("Arrows, edge", "Scroll; or drag the middle button"),
        ("Wheel", "Zoom"),
        ("Space", "Go to the last alert"),
        ("Backspace", "Go to your base"),
        ("F11", "Full screen"),
    ),
    "Match": (
        ("F3, Pause", "Pause; orders still work"),
        ("+  -", "Faster, slower"),
        ("F5, F9", "Quick save, quick load"),
        ("Tab", "The next human seat"),
        ("Esc", "Cancel a mode, or open the menu"),
        ("F1", "This help"),
    ),
}
_ALIASES = {"PAUSE": "F3", "ADD": "EQUAL", "SUBTRACT": "MINUS"}


class CommonKeys:
    """Those that a match and a replay share. The HUD's buttons press them too, so the two cannot differ."""

    def __init__(self, session: Showing) -> None:
        self._showing = session
        self._bindings: dict[str, Callable[[], object]] = {
            "ESCAPE": self._menu,
            "F1": lambda: setattr(session, "dialog", "help"),
            "F10": self._menu,
            "F3": lambda: setattr(session.pace, "paused", not session.pace.paused),
            "EQUAL": lambda: session.pace.change_speed(+1),
            "MINUS": lambda: session.pace.change_speed(-1),
            "BACKSPACE": session.go_home,
            "HOME": session.go_home,
        }

    def press(self, key: str) -> None:
        session, key = self._showing, _ALIASES.get(key, key)
        if session.dialog:
            if key in ("ESCAPE", "ENTER", "RETURN") or (key, session.dialog) == ("F1", "help"):
                session.close_dialog()
        elif key in self._bindings:
            self._bindings[key]()
        else:
            self._unbound(key)

    def _unbound(self, key: str) -> None:
        pass

    def _menu(self) -> None:
        self._showing.dialog = "menu"


class Keys(CommonKeys):
    def __init__(self, session: Session, hands: Hands) -> None:
        super().__init__(session)
        self._session, self._hands = session, hands
        self._last_recall = (-math.inf, "")
        self._bindings |= {
            "ESCAPE": self._escape,
            "F2": self._army,
            "PERIOD": self._idle_worker,
            "SPACE": self._last_alert,
            "TAB": session.next_seat,
        }

    def _unbound(self, key: str) -> None:
        session = self._session
        if key.isdigit() and len(key) == 1:
            self._group(key)
        elif session.command and not self._hands.ctrl:
            for action in actions(session.command, session.game.world.catalog):
                if action.key == key:
                    self.perform(action)

    def perform(self, action: Action) -> None:
        if self._session.notices.heed(action.answer):
            action.do(self._hands.shift)

    def _escape(self) -> None:
        if not (self._session.command and self._session.command.cancel_mode()):
            self._menu()

    def _menu(self) -> None:
        self._session.dialog = "end" if self._session.game.outcome else "menu"

    def _group(self, digit: str) -> None:
        session, choice = self._session, self._session.choice
        if self._hands.ctrl or self._hands.shift:
            choice.set_group(digit, add=self._hands.shift)
        elif len(members := choice.members(digit)):
            choice.select(members)
            if session.command:
                session.command.set_mode()
            (then, last), self._last_recall = self._last_recall, (time.monotonic(), digit)
            if last == digit and time.monotonic() - then < DOUBLE_SECONDS:
                places = session.field.shown.position[choice.rows]
                # A split group's middle is empty ground, so go to the member that is nearest to it.
                session.camera.look_at(places[np.hypot(*(places - places.mean(axis=0)).T).argmin()])

    def _army(self) -> None:
        if self._session.command:
            self._session.command.select_army()

    def _idle_worker(self) -> None:
        command = self._session.command
        if command and (workers := command.next_idle_worker(every=self._hands.shift)):
            self._session.camera.look_at(workers.position[0])

    def _last_alert(self) -> None:
        if (place := self._session.notices.last_alert) is not None:
            self._session.camera.look_at(place)
