"""The screen of a replay."""

from collections.abc import Callable
from functools import partial

from rts.client.hud import dialogs, messages, mission_panel, text_layout, theme, widgets
from rts.client.hud.dialogs import Choices
from rts.client.hud.painter import Painter
from rts.client.hud.script_panel import ScriptPanel
from rts.client.hud.space import Space
from rts.client.hud.top_bar import top_bar
from rts.client.input_state import Button, InputState, Pixel
from rts.client.match_screen import MatchScreen
from rts.client.viewer import panels
from rts.client.viewer.keys import HELP, ReplayKeys
from rts.client.viewer.mission import ReplayMission
from rts.client.viewer.playback import Playback
from rts.client.viewer.timeline import Timeline
from rts.client.viewer.warnings import cautions, result
from rts.content.to_json import clock
from rts.engine.constants import TICK_RATE
from rts.match.replay.replay import Replay

_TIMELINE = 56  # pixels high
_BUTTONS_WIDTH = 276
_EYES_HEIGHT = 100


class ReplayScreen(MatchScreen[Playback]):
    def __init__(
        self,
        replay: Replay,
        size: tuple[int, int],
        input_state: InputState,
        paint: Painter,
        exits: Choices,
        take_over: Callable[[Playback, int], object],
        inspect: Callable[[Playback], object],
    ) -> None:
        playback = Playback(replay, (size[0], size[1] - theme.TOP_BAR), theme.CONSOLE)
        self.timeline = Timeline(playback)
        self.mission = ReplayMission(replay)
        self._script_panel = ScriptPanel(playback)
        self.cautions = cautions(replay)
        self._exits = exits
        self._take_over = partial(take_over, playback)
        self._keys = ReplayKeys(playback, input_state, self.timeline.fights, lambda: self._take_over(playback.tick))
        self._keys.bindings["inspector"] = partial(inspect, playback)
        super().__init__(playback, size, input_state, paint)

    def resize(self, size: tuple[int, int]) -> None:
        super().resize(size)
        console = self.layout.console.inset(theme.PADDING)
        self._buttons = console._replace(left=console.right - _BUTTONS_WIDTH, width=_BUTTONS_WIDTH)
        width = self.layout.console.width - _BUTTONS_WIDTH - 2 * theme.PADDING
        self._strip = self.layout.console._replace(width=width, height=_TIMELINE + 2 * theme.PADDING)
        self.timeline.place(self._strip.inset(theme.PADDING))

    def update(self, seconds: float) -> None:
        super().update(seconds)
        self.mission.go_to(self.session.tick)

    def key(self, name: str) -> None:
        self._keys.press(name)

    def press(self, at: Pixel, button: Button) -> None:
        if button == "left" and not self.session.dialog and self.timeline.rect.inset(-4).contains(at):
            self.session.is_held = True
            self.drag(at, (0, 0))
        else:
            super().press(at, button)

    def drag(self, at: Pixel, by: Pixel) -> None:
        if self.session.is_held:
            self.session.seek(self.timeline.tick_at(at[0]))
        super().drag(at, by)

    def release(self, at: Pixel, button: Button) -> None:
        self.session.is_held &= button != "left"
        super().release(at, button)

    def _panels(self, space: Space) -> None:
        playback = self.session
        paint = self.paint
        layout = self.layout
        top_bar(paint, layout.top_bar, playback, self._keys, "Replay")
        mission = self.mission
        area = layout.battlefield
        mission_panel.retold(
            paint,
            area,
            space,
            mission.wave,
            mission.objectives.values(),
            is_cleared=mission.is_cleared,
            lives=mission.lives,
        )
        space.take(area._replace(height=theme.CONSOLE))
        lines = [line for text in self.cautions for line in text_layout.wrapped(text, 800, 13)[:2]]
        for line in reversed(lines[:6]):
            messages.along_bottom(paint, space, line, theme.GOLD, 13)
        self._script_panel.draw(paint, space, area.left + 6, mission.hud)
        if playback.is_at_end:
            ending = result(playback.replay) if playback.replay.outcome else "The recording ends here"
            messages.along_top(paint, space, ending, theme.GOLD, 26)
        strip = self._strip
        widgets.panel(paint, strip)
        above = strip._replace(bottom=strip.top, height=theme.CONSOLE - strip.height)
        panels.details(paint, above, playback, self.input_state)
        widgets.panel(paint, self._buttons.inset(-theme.PADDING))
        panels.transport(paint, self._buttons, playback, self._keys)
        panels.eyes(paint, self._buttons._replace(height=_EYES_HEIGHT), playback, self._keys)
        self.timeline.draw(paint)

    def _dialog(self) -> None:
        playback = self.session
        paint = self.paint
        layout = self.layout
        if playback.dialog == "menu":
            dialogs.menu(paint, layout, playback, self._exits)
        elif playback.dialog == "help":
            dialogs.controls(paint, layout, playback, HELP, self.input_state.labels)
        else:
            choices: dict[str, Callable[[], object]] = {"Keep watching": playback.close_dialog}
            if (offer := playback.offer) is not None:
                choices[f"Take over at {clock(offer / TICK_RATE)}"] = partial(self._take_over, offer)
            dialogs.error(paint, layout, "CANNOT GO ON FROM HERE", playback.error, choices)
