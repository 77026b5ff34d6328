"""The sandbox in the window: the toolbar, which tool has the pointer, and the clock's controls."""

from collections.abc import Callable
from functools import partial

import numpy as np

from rts.client.control.keys import Keys
from rts.client.hud import theme, widgets
from rts.client.hud.painter import Painter
from rts.client.hud.theme import Layout, Rect
from rts.client.input_state import Button, Pixel
from rts.client.render.overlay import YELLOW, Overlay
from rts.client.sandbox.ai_tool import AiTool
from rts.client.sandbox.brushes import Eraser, GroundBrush, UnitBrush
from rts.client.sandbox.tool import Bench, Tool
from rts.client.sandbox.tools import Places, Saving, Sides
from rts.client.session import Session
from rts.content.diagnostics import ContentError
from rts.engine.ecs.table import Array
from rts.match.game import Game

_TOOLS: dict[str, tuple[type[Tool] | None, str]] = {
    "Play": (None, "Select and give orders"),
    "Units": (UnitBrush, "Place any prefab, for any side"),
    "Ground": (GroundBrush, "Paint the map"),
    "Erase": (Eraser, "Take units out"),
    "Places": (Places, "Name points, for scripts and waves"),
    "Minds": (AiTool, "Swap and tune brains and commanders"),
    "Sides": (Sides, "Take over a side, or watch"),
    "Save": (Saving, "Write this as a scene file"),
}
_HISTORY = {"Undo": "Take back the last edit (Ctrl Z)", "Redo": "Make it again (Ctrl Shift Z)"}
_WIDTH = 80
_PITCH = 28
_REWIND = 5  # seconds


class Toolbar:
    """It is there while the scene allows it. A new sandbox starts paused."""

    def __init__(self, session: Session, keys: Keys) -> None:
        self._session = session
        self._keys = keys
        self._bench = Bench(session, side=session.seat or 0)
        self._made: dict[str, Tool] = {}
        self._chosen = "Play"
        self._held: Callable[[Pixel], None] | None = None
        session.before_tick = self._before_tick
        session.after_reload = self._bench.edits.clear  # undoing would take the file's edit back too
        keys.bindings |= {
            "step": partial(self._if_allowed, session.step),
            "rewind": partial(self._if_allowed, self._go_back, partial(self._bench.history.rewind, seconds=_REWIND)),
            "reset": partial(self._if_allowed, self._go_back, self._bench.history.reset),
        }
        if self.is_allowed and not session.game.tick:
            session.game_clock.paused = True
            session.notices.post(
                f"Set up a fight with the tools. {keys.input_state.labels['pause']} starts the clock.", "story"
            )

    @property
    def is_allowed(self) -> bool:
        return self._session.game.world.scene.keys.sandbox

    @property
    def tool(self) -> Tool | None:
        kind = _TOOLS[self._chosen][0]
        if not (kind and self.is_allowed):
            return None
        if self._chosen not in self._made:
            self._made[self._chosen] = kind(self._bench)
        return self._made[self._chosen]

    def key(self, name: str) -> bool:
        """Whether the key was the sandbox's."""
        self._end_gesture()
        state = self._keys.input_state
        is_history_key = name == "Z" or (name == "Y" and self.tool)  # in play, ctrl and Y may learn an ability
        if state.ctrl and is_history_key and self.is_allowed and not self._session.dialog:
            self._undo(is_redo=name == "Y" or state.shift)
            return True
        if not (tool := self.tool) or self._session.dialog:
            return False
        if name == "ESCAPE":
            self._choose("Play")
        return name == "ESCAPE" or tool.types(name)

    def press(self, at: Pixel, button: Button, *, on_ground: bool) -> bool:
        """Whether the press was a tool's. A right click on the map puts a brush down."""
        self._end_gesture()
        if not (tool := self.tool) or self._session.dialog or button == "middle":
            return False
        if on_ground and tool.uses_ground:
            if button == "right":
                self._choose("Play")
                return True
            tool.stroke(self._on_map(at), is_first=True)
            self._held = lambda at: tool.stroke(self._on_map(at), is_first=False)
        elif button == "left" and (grip := tool.grip(at)):
            grip(at)
            self._held = grip
        self._session.refresh()
        return self._held is not None

    def drag(self, at: Pixel) -> None:
        if self._held:
            self._held(at)
            self._session.refresh()

    def release(self) -> None:
        if self._held and self.tool:
            self.tool.release()
        self._held = None

    def update(self, seconds: float) -> None:
        if self.tool:
            self.tool.update(seconds)

    def preview(self, paint: Painter, overlay: Overlay, pointer: Pixel | None) -> None:
        """The places, while any tool is in hand, and what that would do."""
        if tool := self.tool:
            for name, at in self._session.game.places.items():
                overlay.circles(at, 0.5, YELLOW, bold=True)
                x, y = self._session.camera.to_screen(at).tolist()
                widgets.label(paint, name, x, y + 28, theme.GOLD, 12)
            tool.preview(overlay, self._on_map(pointer) if pointer and tool.uses_ground else None)

    def draw(self, paint: Painter, layout: Layout) -> Rect:
        """Return the part of the battlefield that is beside it."""
        area = layout.battlefield
        keys = self._keys
        clock = {
            "step": "Pause, and play one tick",
            "rewind": f"Back {_REWIND} seconds, keeping your edits",
            "reset": "Back to the set-up, keeping your edits",
        }
        height = _PITCH * (len(_TOOLS) + len(clock) + 1) + 20
        widgets.panel(paint, bar := Rect(area.left + 6, area.top - 6 - height, _WIDTH + 12, height))
        button = Rect(bar.left + 6, bar.top - 2, _WIDTH, _PITCH - 3)
        for name, (_, words) in _TOOLS.items():
            button = button._replace(bottom=button.bottom - _PITCH)
            widgets.button(
                paint, button, name, partial(self._choose, name), [(words, theme.TEXT)], is_on=name == self._chosen
            )
        button = button._replace(bottom=button.bottom - 10 - _PITCH)
        for index, (label, words) in enumerate(_HISTORY.items()):
            half = button._replace(left=button.left + index * (_WIDTH / 2 + 1), width=_WIDTH / 2 - 1)
            widgets.button(paint, half, label, partial(self._undo, is_redo=bool(index)), [(words, theme.TEXT)])
        for action, words in clock.items():
            button = button._replace(bottom=button.bottom - _PITCH)
            widgets.button(
                paint, button, action.capitalize(), partial(keys.do, action), [(keys.tip(words, action), theme.TEXT)]
            )
        if tool := self.tool:
            widgets.panel(paint, panel := tool.place(layout.console))
            widgets.well(paint, rect := panel.inset(theme.PADDING))
            tool.panel(paint, room := rect.inset(9))
            paint.text(tool.note, room.left, room.bottom + 4, theme.FAINT, 13, room=room.width)
        return area._replace(left=bar.right, width=area.right - bar.right)

    def _choose(self, name: str) -> None:
        self.release()
        self._chosen = name
        if self._session.controller:
            self._session.controller.set_mode()

    def _end_gesture(self) -> None:
        if not self._held:
            self._bench.is_mid_gesture = False

    def _undo(self, *, is_redo: bool) -> None:
        self.release()
        edits = self._bench.edits
        if game := (edits.redo if is_redo else edits.undo)(self._session.game):
            self._bench.history.start_from(game)
            self._session.go_back_to(game)
        else:
            self._session.notices.post(f"There is nothing to {'redo' if is_redo else 'undo'}", "refusal")

    def _on_map(self, at: Pixel) -> Array:
        return self._session.camera.to_world(at).clip(0, np.subtract(self._session.game.map_size, 1e-3))

    def _before_tick(self) -> None:
        if self.is_allowed:
            self._bench.history.before_tick(self._session.game)

    def _if_allowed(self, do: Callable[..., object], *arguments: object) -> None:
        if self.is_allowed:
            do(*arguments)
        else:
            self._session.notices.post("That is for scenes with sandbox = true", "refusal")

    def _go_back(self, way: Callable[[Game], Game | None]) -> None:
        try:
            if game := way(self._session.game):
                self._session.go_back_to(game)
            else:
                self._session.notices.post("There is nothing to go back to", "refusal")
        except ContentError as error:
            self._bench.refuse(error)
