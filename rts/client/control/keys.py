"""What each key does, and the list of them that the help shows."""

import math
import time
from collections.abc import Callable

import numpy as np

from rts.client.control.card import Action, actions
from rts.client.control.mouse import DOUBLE_SECONDS
from rts.client.control.player_controller import PlayerController
from rts.client.control.shopping import Shopping, customer
from rts.client.input_state import InputState
from rts.client.keymap import IN_MATCH
from rts.client.match_presenter import MatchPresenter
from rts.client.session import Session
from rts.sim.items import shops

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
        ("{army}  {hero}", "Army, hero; twice to go there"),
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
        ("1-6  {build}  {gather}", "A hero's items, shop and courier"),
    ),
    "Look": (
        *LOOKING,
        ("{last_alert}", "Go to the last alert"),
        ("{inspector}", "Why did it do that? And overlays"),
        ("{ping}  {gift}", "Ping for your allies; give resources"),
    ),
    "Match": (
        ("{pause}", "Pause; orders still work"),
        ("{faster}  {slower}", "Faster, slower"),
        ("{quick_save}  {quick_load}", "Quick save, quick load"),
        ("{next_wave}", "Call the next wave, in tower defence"),
        ("{next_seat}", "Scoreboard, or the next human seat"),
        ("Esc", "Cancel a mode, or open the menu"),
        ("{help}", "This help"),
    ),
}
_IN_DIALOGS = ("quick_save", "quick_load")


class CommonKeys:
    """The keys that a match and a replay share. The HUD's buttons call `do` too, so both always act alike."""

    among: tuple[str, ...]
    """The keymap's actions that apply."""

    def __init__(self, session: MatchPresenter, input_state: InputState) -> None:
        self._presenter = session
        self.input_state = input_state
        self.bindings: dict[str, Callable[[], object]] = {
            "escape": self._menu,
            "menu": self._menu,
            "help": lambda: setattr(session, "dialog", "help"),
            "pause": lambda: setattr(session.game_clock, "paused", not session.game_clock.paused),
            "faster": lambda: session.game_clock.change_speed(+1),
            "slower": lambda: session.game_clock.change_speed(-1),
            "go_to_base": session.go_home,
        }

    def press(self, key: str) -> None:
        session = self._presenter
        action = self.input_state.settings.keymap.action(key, self.among)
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
        return f"{words} ({self.input_state.labels.get(action, 'Esc')})"

    def _unbound(self, key: str) -> None:
        pass

    def _menu(self) -> None:
        self._presenter.dialog = "menu"


class Keys(CommonKeys):
    among = IN_MATCH

    def __init__(self, session: Session, input_state: InputState) -> None:
        super().__init__(session, input_state)
        self._session = session
        self._last_recall = (-math.inf, "")
        self.shopping = Shopping(session.notices)
        self.shows_scoreboard = False
        self.bindings |= {
            "escape": self._escape,
            "army": self._army,
            "hero": self.hero,
            "idle_worker": self._idle_worker,
            "last_alert": self._last_alert,
            "next_seat": self._next_seat,
            "next_wave": self._next_wave,
            "ping": self._ping,
            "gift": self._gift,
        }

    def offered(self) -> list[Action]:
        """What the card shows."""
        controller = self._session.controller
        return (
            actions(controller, self._session.game.world.catalog, self.input_state.settings.keymap)
            if controller
            else []
        )

    def _unbound(self, key: str) -> None:
        if key.isdigit() and len(key) == 1:
            self._group(key)
        elif actions := [action for action in self.offered() if action.key == key]:
            for action in actions:
                if action.power or not self.input_state.ctrl:
                    self.perform(action)
        else:
            self._shop_key(key)

    def _shop_key(self, key: str) -> None:
        """A hero neither builds nor gathers, so those keys open the shop and call the courier."""
        controller = self._session.controller
        hero = customer(controller) if controller and shops.scene_has_shops(self._session.game.world) else None
        action = self.input_state.settings.keymap.action(key, ("build", "gather"))
        if hero is not None and action == "build":
            self.shopping.toggle()
        elif hero is not None and action == "gather":
            self.shopping.report(hero.call_courier())

    def hero(self, handle: int | None = None) -> None:
        """Select a hero. If it is selected already, the camera follows it."""
        if (controller := self._session.controller) and controller.select_hero(handle):
            self._session.follow(controller.units.handle)

    def toggle_scoreboard(self) -> None:
        self.shows_scoreboard = not self.shows_scoreboard

    def _next_seat(self) -> None:
        if len(self._session.humans) > 1:
            self._session.next_seat()
        else:
            self.toggle_scoreboard()

    def perform(self, action: Action) -> None:
        controller = self._session.controller
        if action.power and self.input_state.ctrl and controller:
            controller.learn(action.power.name)
        elif action.power and action.power.definition.autocast is not None and self.input_state.shift and controller:
            controller.switch_autocast(action.power.name)
        elif self._session.notices.report_result(action.answer):
            action.do(self.input_state.shift)

    def _escape(self) -> None:
        if self._session.controller and self._session.controller.cancel_mode():
            return
        if self.shows_scoreboard:
            self.toggle_scoreboard()
        elif self.shopping.is_open:
            self.shopping.toggle()
        else:
            self._menu()

    def _menu(self) -> None:
        self._session.dialog = "end" if self._session.game.outcome else "menu"

    def _group(self, digit: str) -> None:
        session = self._session
        selection = self._session.selection
        if self.input_state.ctrl or self.input_state.shift:
            selection.set_group(digit, add=self.input_state.shift)
        elif len(members := selection.members(digit)):
            selection.select(members)
            if session.controller:
                session.controller.set_mode()
            self._go_there_if_twice(digit)
        elif session.controller and digit not in selection.groups:
            self.shopping.use_slot(session.controller, int(digit) - 1)

    def _army(self) -> None:
        if self._session.controller and self._session.controller.select_army():
            self._go_there_if_twice("army")

    def _go_there_if_twice(self, group: str) -> None:
        """A group has just been selected. If it also was a moment ago, the camera goes to it."""
        session = self._session
        then, last = self._last_recall
        self._last_recall = (time.monotonic(), group)
        places = session.field.visible_units.position[session.selection.rows]
        if last == group and time.monotonic() - then < DOUBLE_SECONDS and len(places):
            # A split group's middle is empty ground, so go to the member that is nearest to it.
            session.camera.look_at(places[np.hypot(*(places - np.median(places, axis=0)).T).argmin()])

    def _ping(self) -> None:
        if (controller := self._session.controller) and self._has_allies(controller):
            was_pinging = controller.is_pinging
            controller.cancel_mode()
            controller.is_pinging = not was_pinging

    def _gift(self) -> None:
        if (controller := self._session.controller) and self._has_allies(controller):
            self._session.dialog = "gift"

    def _has_allies(self, controller: PlayerController) -> bool:
        if not controller.view.team_mates:
            self._session.notices.post("You have no allies", "refusal")
        return bool(controller.view.team_mates)

    def _next_wave(self) -> None:
        if controller := self._session.controller:
            self._session.notices.report_result(controller.view.send_next_wave())

    def _idle_worker(self) -> None:
        controller = self._session.controller
        if controller and (workers := controller.next_idle_worker(every=self.input_state.shift)):
            self._session.camera.look_at(workers.position[0])

    def _last_alert(self) -> None:
        if (place := self._session.notices.last_alert) is not None:
            self._session.camera.look_at(place)
        else:
            self._session.notices.post("There has been no alert", "refusal")
