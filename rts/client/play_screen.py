"""The screen of a match that is being played."""

from rts.client.control import plans
from rts.client.control.keys import Keys
from rts.client.hands import Hands, Pixel
from rts.client.hud import buttons, theme, widgets
from rts.client.hud.match_dialogs import Ways, dialog
from rts.client.hud.painter import Painter
from rts.client.hud.selection import selection
from rts.client.hud.top_bar import top_bar
from rts.client.keeping.keeper import Keeper
from rts.client.render import Overlay
from rts.client.screen import Screen
from rts.client.session import Session
from rts.match.game import Game


class PlayScreen(Screen[Session]):
    def __init__(
        self, game: Game, size: tuple[int, int], hands: Hands, paint: Painter, keeper: Keeper, ways: Ways
    ) -> None:
        super().__init__(Session(game, keeper, (size[0], size[1] - theme.TOP_BAR), theme.CONSOLE), size, hands, paint)
        self._keys, self._ways = Keys(self.session, hands), ways

    def key(self, name: str) -> None:
        """Quick save and quick load work in a dialog too."""
        if name == "F5":
            self.session.keeper.save("quick")
        elif name == "F9":
            self._quick_load()
        else:
            self._keys.press(name)
            self.session.refresh()

    def _quick_load(self) -> None:
        session = self.session
        if path := session.keeper.latest_quick_save():
            self._ways.load(path)
        elif session.keeper.shelf.saves():
            session.offer_saves()
        else:
            session.notices.post("This scene has no save yet. F5 makes one.", "refusal")

    def _panels(self) -> None:
        session, paint, layout = self.session, self.paint, self.layout
        if session.command and session.command.wants_point:
            prompt = f"{(session.command.aiming or 'build').capitalize()}: click where. Shift queues, and Esc cancels."
            widgets.label(paint, prompt, layout.battlefield.middle[0], layout.battlefield.bottom + 50, theme.TEXT, 13)
        top_bar(paint, layout.top_bar, session, self._keys.press)
        selection(paint, layout.selection, session, self.hands)
        buttons.card(paint, layout.card, session, self._keys)
        buttons.shortcuts(paint, layout, session, self._keys)

    def _dialog(self) -> None:
        dialog(self.paint, self.layout, self.session, self._ways)

    def _overlay(self, pointer: Pixel | None) -> Overlay:
        """The player's plans. A building that may not go where the pointer is says why."""
        overlay, session = Overlay(), self.session
        command, world, field = session.command, session.game.world, session.field
        if command and field.team is not None:
            plans.draw_plans(overlay, world, command, field.looks, field.team)
            if command.placing and pointer:
                point = session.camera.to_world(pointer)
                if not (answer := plans.draw_ghost(overlay, world, command, field.looks, command.placing, point)):
                    widgets.label(self.paint, answer.reason, pointer[0], pointer[1] + 40, theme.BAD, 13)
        return overlay
