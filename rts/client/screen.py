"""Everything in the window while a match is played: what is drawn over what, and who gets each input."""

from rts.client.control import plans
from rts.client.control.keys import Keys
from rts.client.control.mouse import Mouse
from rts.client.control.notices import SECONDS
from rts.client.hands import Button, Hands, Pixel
from rts.client.hud import buttons, theme, widgets
from rts.client.hud.dialogs import Choices, dialog
from rts.client.hud.painter import Painter
from rts.client.hud.selection import selection
from rts.client.hud.theme import Layout, Rect
from rts.client.hud.top_bar import top_bar
from rts.client.panning import Panning
from rts.client.render import Overlay
from rts.client.session import Session
from rts.match.game import Game
from rts.sim.answers import YES, Answer

_TONES = {"news": theme.TEXT, "refusal": theme.GOLD, "alert": theme.BAD}


class PlayScreen:
    """`exits` are the menu's ways out of the match, by their labels."""

    def __init__(self, game: Game, size: tuple[int, int], hands: Hands, paint: Painter, exits: Choices) -> None:
        self.hands, self.paint, self._exits = hands, paint, exits
        self.session = Session(game, (size[0], size[1] - theme.TOP_BAR), theme.CONSOLE)
        self._keys, self._mouse = Keys(self.session, hands), Mouse(self.session, hands)
        self._panning = Panning(self.session.camera, self.session.field.minimap)
        self.resize(size)

    @property
    def is_aiming(self) -> bool:
        return bool(self.session.command and self.session.command.aiming and not self.session.dialog)

    def resize(self, size: tuple[int, int]) -> None:
        self._size, self.layout = size, Layout(size, self.session.game.map_size)
        self.session.camera.resize((size[0], size[1] - theme.TOP_BAR))
        self.session.field.minimap.rect = self.layout.minimap.inset(2)

    def update(self, seconds: float) -> None:
        if self.session.dialog:
            self._mouse.let_go()
        else:
            self._panning.update(seconds, self.hands, self._size)
        self.session.update(seconds)

    def key(self, name: str) -> None:
        self._keys.press(name)
        self.session.refresh()

    def key_up(self, name: str) -> None:
        if name in ("LSHIFT", "RSHIFT") and self.session.command:
            self.session.command.stop_queueing()

    def press(self, at: Pixel, button: Button) -> None:
        spot, on_minimap = self.paint.spot_at(at), self.session.field.minimap.contains(at)
        if self.session.dialog or (spot and not on_minimap):
            if spot and spot.click and button == "left":
                spot.click()
        elif not self._mouse.press(at, button, on_minimap=on_minimap):
            self._panning.press(at, button)
        self.session.refresh()

    def drag(self, at: Pixel, by: Pixel) -> None:
        self._panning.drag(at, by)

    def release(self, at: Pixel, button: Button) -> None:
        self._panning.release(button)
        self._mouse.release(at, button)

    def scroll(self, at: Pixel, notches: float) -> None:
        if not self.session.dialog:
            self._panning.scroll(at, notches)

    def draw(self) -> None:
        session, paint, layout, pointer = self.session, self.paint, self.layout, self.hands.pointer
        on_field = pointer if layout.battlefield.contains(pointer) and not session.dialog else None
        overlay, placement = self._overlay(on_field)
        session.field.draw(session.camera, session.pace.blend, session.choice.handles, overlay)

        paint.begin(self._size, None if session.dialog or self._mouse.is_down else pointer)
        if pointer and (box := self._mouse.box(pointer)):
            (left, right), (bottom, top) = (sorted(map(round, ends)) for ends in zip(*box, strict=True))
            paint.fill(Rect(left, bottom, right - left, top - bottom), (*theme.GOOD, 36))
            paint.outline(Rect(left, bottom, right - left, top - bottom), theme.GOOD)
        if on_field and not placement:
            widgets.label(paint, placement.reason, on_field[0], on_field[1] + 40, theme.BAD, 13)
        self._messages()
        top_bar(paint, layout.top_bar, session, self._keys)
        widgets.panel(paint, Rect(-1, -1, layout.console.width + 2, layout.console.height + 1))
        widgets.well(paint, layout.minimap)
        selection(paint, layout.selection, session, self.hands)
        buttons.card(paint, layout.card, session, self._keys)
        buttons.shortcuts(paint, layout, session, self._keys)
        paint.flush()
        session.field.draw_minimap(session.camera)
        if session.dialog:
            paint.pointer = pointer
            dialog(paint, layout, session, self._exits)
        widgets.tooltip(paint, layout)
        paint.flush()

    def _overlay(self, pointer: Pixel | None) -> tuple[Overlay, Answer]:
        """The player's plans, and whether the building under the pointer, if any, may go there."""
        overlay, session, answer = Overlay(), self.session, YES
        command, world, field = session.command, session.game.world, session.field
        if command and field.team is not None:
            plans.draw_plans(overlay, world, command, field.looks, field.team)
            if command.placing and pointer:
                point = session.camera.to_world(pointer)
                answer = plans.draw_ghost(overlay, world, command, field.looks, command.placing, point)
        return overlay, answer

    def _messages(self) -> None:
        session, area = self.session, self.layout.battlefield
        x, y = area.middle[0], area.top - 26
        if session.pace.paused and not session.dialog:
            widgets.label(self.paint, "PAUSED", x, y, theme.CYAN, 20)
            y -= 34
        for index, notice in enumerate(reversed(session.notices.showing)):
            opacity = min(SECONDS - notice.age, 1.0)
            widgets.label(self.paint, notice.text, x, y - 30 * index, _TONES[notice.tone], 15, opacity)
        if session.command and session.command.wants_point:
            verb = (session.command.aiming or "build").capitalize()
            prompt = f"{verb}: click where. Shift queues, and Esc cancels."
            widgets.label(self.paint, prompt, x, area.bottom + 50, theme.TEXT, 13)
