"""Everything in the window, for a match or a replay alike: what is drawn over what, and who gets each input."""

from abc import abstractmethod
from typing import Generic, TypeVar

from rts.client.art.atlas import MOST_OWN
from rts.client.camera_input import CameraInput
from rts.client.control.mouse import Mouse
from rts.client.hud import dialogs, info_panels, messages, text_layout, theme, widgets
from rts.client.hud.painter import Painter
from rts.client.hud.space import Space
from rts.client.hud.theme import Layout, Rect
from rts.client.input_state import Button, InputState, Pixel
from rts.client.match_presenter import MatchPresenter
from rts.client.render import Overlay
from rts.client.screen import Screen
from rts.client.sound.cues import Sound

Subject = TypeVar("Subject", bound=MatchPresenter)


class MatchScreen(Screen, Generic[Subject]):
    def __init__(self, session: Subject, size: tuple[int, int], input_state: InputState, paint: Painter) -> None:
        super().__init__(input_state, paint, session.notices)
        self.session = session
        self._mouse = Mouse(session, input_state)
        self._camera_input = CameraInput(session.camera, session.field.minimap)
        self.resize(size)
        match_info = session.field.match_info
        names = match_info.title, *(seat.name for seat in match_info.seats), *(kind.title for kind in match_info.kinds)
        if not all(map(text_layout.can_show, names)):
            self.notices.post("No font here has all of this scene's letters (for Chinese, install Noto Sans CJK)")
        if unshown := session.field.visuals.unshown:
            self.notices.post(f"{unshown[0]} has a plain shape: a match can show {MOST_OWN} drawings and pictures")

    @abstractmethod
    def _panels(self, space: Space) -> None:
        """Paint the top bar, the panels beside the minimap, and what floats over the battlefield."""

    @abstractmethod
    def _dialog(self) -> None: ...

    def _over_the_minimap(self) -> None:
        pass

    def _overlay(self, pointer: Pixel | None) -> Overlay:
        return Overlay()

    @property
    def is_aiming(self) -> bool:
        return bool(
            self.session.controller
            and (self.session.controller.aiming or self.session.controller.casting)
            and not self.session.dialog
        )

    def show_error(self, message: str) -> None:
        self.session.error = message
        self.session.dialog = "error"

    def sounds(self) -> list[Sound]:
        due = [*super().sounds(), *self.session.sounds]
        self.session.sounds.clear()
        return due

    def resize(self, size: tuple[int, int]) -> None:
        self._size = size
        self.layout = Layout(size, self.session.camera.map_size)
        self.session.camera.resize((size[0], size[1] - theme.TOP_BAR))
        self.session.field.minimap.rect = self.layout.minimap.inset(2)

    def update(self, seconds: float) -> None:
        if self.session.dialog:
            self._mouse.let_go()
        else:
            self._camera_input.update(seconds, self.input_state, self._size)
        self.session.update(seconds)

    def key_up(self, name: str) -> None:
        if name in ("LSHIFT", "RSHIFT") and self.session.controller:
            self.session.controller.stop_queueing()

    def press(self, at: Pixel, button: Button) -> None:
        spot = self.paint.spot_at(at)
        on_minimap = self.session.field.minimap.contains(at)
        if self.session.dialog or (spot and not on_minimap):
            super().press(at, button)
        elif not self._mouse.press(at, button, on_minimap=on_minimap):
            self._camera_input.press(at, button)
        self.session.refresh()

    def drag(self, at: Pixel, by: Pixel) -> None:
        self._camera_input.drag(at, by)

    def release(self, at: Pixel, button: Button) -> None:
        self._camera_input.release(button)
        self._mouse.release(at, button)

    def scroll(self, at: Pixel, notches: float) -> None:
        if not self.session.dialog:
            self._camera_input.scroll(at, notches)

    def draw(self) -> None:
        session = self.session
        paint = self.paint
        layout = self.layout
        pointer = self.input_state.pointer
        is_on_ground = layout.battlefield.contains(pointer) and not session.dialog and not paint.spot_at(pointer)
        paint.begin(self._size, None if session.dialog or self._mouse.is_down else pointer)
        overlay = self._overlay(pointer if is_on_ground else None)
        session.field.draw(session.camera, session.blend, session.selection.handles, overlay)
        info_panels.levels(paint, session.field, session.camera)

        if pointer and (box := self._mouse.box(pointer)):
            (left, right), (bottom, top) = (sorted(map(round, ends)) for ends in zip(*box, strict=True))
            paint.fill(Rect(left, bottom, right - left, top - bottom), (*theme.GOOD, 36))
            paint.outline(Rect(left, bottom, right - left, top - bottom), theme.GOOD)
        widgets.panel(paint, layout.minimap.inset(-theme.PADDING))
        widgets.well(paint, layout.minimap)
        space = Space(layout.battlefield)
        self._panels(space)
        paint.flush()
        session.field.draw_minimap(session.camera)
        info_panels.heroes_on_minimap(paint, session.field, session.seat)
        self._over_the_minimap()
        if session.dialog:
            dialogs.cover(paint, layout, pointer)
            if session.dialog == "settings":
                dialogs.settings(paint, layout, session, self.input_state.settings)
            else:
                self._dialog()
            messages.notices_in_a_strip(paint, layout.window._replace(height=24), self.notices)
        else:
            if session.game_clock.paused:
                messages.along_top(paint, space, self._pause_message(), theme.CYAN, 16)
            messages.notices_at_the_side(paint, space, self.notices)
        widgets.tooltip(paint, layout)
        paint.flush()

    def _pause_message(self) -> str:
        return "PAUSED"
