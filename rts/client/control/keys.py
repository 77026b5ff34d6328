"""What each key does, and the list of them that the help shows."""

import math
import time
from collections.abc import Callable

import numpy as np

from rts.client.control.card import Action, actions
from rts.client.control.mouse import DOUBLE_SECONDS
from rts.client.input_state import InputState
from rts.client.keymap import IN_MATCH
from rts.client.match_presenter import MatchPresenter
from rts.client.session import Session

LOOKING = (
    ("{scroll_up}  {scroll_down}, edge", "Scroll; or drag the middle button"),
    ("Wheel", "Zoom"),
    ("{go_to_base}", "Go to the base"),
    ("{full_screen}", "Full screen"),
)
HELP = {
    "Select": (
        ("Click, drag", "One thing, or all in a box"),
        ("Shift", "Add, or take out"),
        ("Double click", "All of that kind in view"),
        ("Ctrl 0-9", "Set a group; shift adds to it"),
        ("0-9", "Recall it; twice to go there"),
        ("{idle_worker}", "Next idle worker; shift for all"),
        ("{army}  {hero}", "The army; your hero, twice to follow"),
    ),
    "Order": (
        ("Right click", "Move, attack, gather, repair, rally"),
        ("Shift", "Queue the order"),
        ("{attack}  {move}  {patrol}", "Attack-move, move, patrol"),
        ("{stop}  {hold}", "Stop, hold"),
        ("{build}", "A worker's build menu"),
        ("{stance}  {formation}  {together}", "Stance, formation, march together"),
        ("{cancel}", "Cancel training or construction"),
        ("Ctrl, its key", "Learn an ability"),
    ),
    "Look": (*LOOKING, ("{last_alert}", "Go to the last alert"), ("{inspector}", "Why did it do that? And overlays")),
    "Match": (
        ("{pause}", "Pause; orders still work"),
        ("{faster}  {slower}", "Faster, slower"),
        ("{quick_save}  {quick_load}", "Quick save, quick load"),
        ("{next_seat}", "The next human seat"),
        ("Esc", "Cancel a mode, or open the menu"),
        ("{help}", "This help"),
    ),
}
_IN_DIALOGS = ("quick_save", "quick_load")


class CommonKeys:
    """The keys that a match and a replay share. The HUD's buttons call `do` too, so both always act alike."""

    among: tuple[str, ...]
    """The keymap's actions that apply."""

    def __init__(self, session: MatchPresenter, hands: InputState) -> None:
        self._showing = session
        self.hands = hands
        self.bindings: dict[str, Callable[[], object]] = {
            "escape": self._menu,
            "menu": self._menu,
            "help": lambda: setattr(session, "dialog", "help"),
            "pause": lambda: setattr(session.pace, "paused", not session.pace.paused),
            "faster": lambda: session.pace.change_speed(+1),
            "slower": lambda: session.pace.change_speed(-1),
            "go_to_base": session.go_home,
        }

    def press(self, key: str) -> None:
        session = self._showing
        action = self.hands.settings.keymap.action(key, self.among)
        if session.dialog and action not in _IN_DIALOGS:
            if key in ("ESCAPE", "ENTER") or action == session.dialog == "help":
                session.close_dialog()
        elif action in self.bindings:
            self.do(action)
        else:
            self._unbound(key)

    def do(self, action: str) -> None:
        self.bindings[action]()

    def tip(self, words: str, action: str) -> str:
        return f"{words} ({self.hands.labels.get(action, 'Esc')})"

    def _unbound(self, key: str) -> None:
        pass

    def _menu(self) -> None:
        self._showing.dialog = "menu"


class Keys(CommonKeys):
    among = IN_MATCH

    def __init__(self, session: Session, hands: InputState) -> None:
        super().__init__(session, hands)
        self._session = session
        self._last_recall = (-math.inf, "")
        self.bindings |= {
            "escape": self._escape,
            "army": self._army,
            "hero": self.hero,
            "idle_worker": self._idle_worker,
            "last_alert": self._last_alert,
            "next_seat": session.next_seat,
        }

    def offered(self) -> list[Action]:
        """What the card shows."""
        command = self._session.command
        return actions(command, self._session.game.world.catalog, self.hands.settings.keymap) if command else []

    def _unbound(self, key: str) -> None:
        if key.isdigit() and len(key) == 1:
            self._group(key)
        else:
            for action in self.offered():
                if action.key == key and (action.power or not self.hands.ctrl):
                    self.perform(action)

    def hero(self, handle: int | None = None) -> None:
        """Select a hero. If it is selected already, the camera follows it."""
        if (command := self._session.command) and command.select_hero(handle):
            self._session.follow(command.units.handle)

    def perform(self, action: Action) -> None:
        if action.power and self.hands.ctrl and self._session.command:
            self._session.command.learn(action.power.name)
        elif self._session.notices.report_result(action.answer):
            action.do(self.hands.shift)

    def _escape(self) -> None:
        if not (self._session.command and self._session.command.cancel_mode()):
            self._menu()

    def _menu(self) -> None:
        self._session.dialog = "end" if self._session.game.outcome else "menu"

    def _group(self, digit: str) -> None:
        session = self._session
        choice = self._session.choice
        if self.hands.ctrl or self.hands.shift:
            choice.set_group(digit, add=self.hands.shift)
        elif len(members := choice.members(digit)):
            choice.select(members)
            if session.command:
                session.command.set_mode()
            then, last = self._last_recall
            self._last_recall = (time.monotonic(), digit)
            if last == digit and time.monotonic() - then < DOUBLE_SECONDS:
                places = session.field.shown.position[choice.rows]
                # A split group's middle is empty ground, so go to the member that is nearest to it.
                session.camera.look_at(places[np.hypot(*(places - places.mean(axis=0)).T).argmin()])

    def _army(self) -> None:
        if self._session.command:
            self._session.command.select_army()

    def _idle_worker(self) -> None:
        command = self._session.command
        if command and (workers := command.next_idle_worker(every=self.hands.shift)):
            self._session.camera.look_at(workers.position[0])

    def _last_alert(self) -> None:
        if (place := self._session.notices.last_alert) is not None:
            self._session.camera.look_at(place)
        else:
            self._session.notices.post("There has been no alert", "refusal")
