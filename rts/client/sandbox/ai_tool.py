"""The AI tool: swapping a brain or a commander, and dragging a behaviour's numbers while the fight runs."""

import math
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import numpy as np

from rts.ai.toml_behaviour import Curve
from rts.api.units import Units
from rts.client.hud import theme, widgets
from rts.client.hud.charts import graph
from rts.client.hud.painter import Painter
from rts.client.hud.theme import Rect
from rts.client.input_state import Pixel
from rts.client.sandbox.tool import Bench, Tool
from rts.content.ai_config import AgentConfig, BehaviourSpec
from rts.content.diagnostics import ContentError, Diagnostics, SourceLocation
from rts.content.files import PREFABS, shipped_commanders
from rts.content.scene import Scene
from rts.content.toml_types import TomlTable
from rts.content.validation import read
from rts.match.game import Game
from rts.match.sandbox import edits, tunables
from rts.match.sandbox.tunables import Tunable
from rts.sim.core import public_handles

_APPLY_EVERY = 0.35  # seconds, during a drag
_COLUMN = 186
_LINE = 24
_LINES = 4
_NONE = "none"
_OTHER = "its own"
_SAMPLES = 80

Span = tuple[float, float]


class AiTool(Tool):
    """It shows the brain of the selection's first unit, or with nothing selected, a side's commander."""

    def __init__(self, bench: Bench) -> None:
        super().__init__(bench)
        self.behaviour = ""
        self._tune: Callable[..., Game] | None = None
        self._subject: object = None
        self._named: tuple[Scene | None, str, str] = None, "", ""
        self._spans: dict[object, Span] = {}  # as they were first shown, so that a scale does not move under the hand
        self._grips: list[tuple[Rect, Callable[[Pixel], None]]] = []
        self._dragged: tuple[BehaviourSpec, Tunable, Callable[..., Game]] | None = None
        self._is_applied = True
        self._waited = 0.0
        self._commanders = [_NONE, *(n for n, path in shipped_commanders().items() if path.is_relative_to(PREFABS))]

    def panel(self, paint: Painter, room: Rect) -> None:
        self._grips = []
        head = room._replace(bottom=room.top - 24, height=24)
        everyone = self.session.game.units
        units = everyone[np.isin(everyone.handle, self.session.selection.handles)]
        agent = self._brain(paint, head, units) if units else self._commander(paint, head)
        if not agent or not agent.parts:
            words = "It has no behaviours. Choose some above, or select a unit."
            paint.text(words, room.middle[0], room.middle[1] - 12, theme.FAINT, align="centre")
            return
        part = next((part for part in agent.parts if part.name == self.behaviour), agent.parts[0])
        step = min(room.width // len(agent.parts), 120)
        for index, other in enumerate(agent.parts):
            tab = Rect(room.left + index * step, room.top - 50, step - 2, 22)
            widgets.tile(paint, tab, is_on=other is part)
            paint.text(other.name, *tab.middle, size=12, align="centre", room=tab.width - 4)
            paint.spot(
                tab, f"tune {other.name}", partial(setattr, self, "behaviour", other.name), [(other.name, theme.TEXT)]
            )
        numbers = tunables.settings_of(part)
        sliders = [partial(self._sliders, numbers[start : start + _LINES]) for start in range(0, len(numbers), _LINES)]
        columns = [*sliders[:1], *(partial(self._curve, *curve) for curve in tunables.curves_of(part)), *sliders[1:]]
        turning = head._replace(left=head.right - 104, width=104)
        for index, column in enumerate(self.pages.in_view(paint, turning, columns, int((room.width + 8) // _COLUMN))):
            column(paint, Rect(room.left + index * _COLUMN, room.bottom - 4, _COLUMN - 12, _LINES * _LINE), part)

    def grip(self, at: Pixel) -> Callable[[Pixel], None] | None:
        near = [(math.dist(rect.middle, at), n) for n, (rect, _) in enumerate(self._grips) if rect.contains(at)]
        return self._grips[min(near)[1]][1] if near else None

    def update(self, seconds: float) -> None:
        self._waited += seconds
        if self._waited >= _APPLY_EVERY:
            self._apply()

    def release(self) -> None:
        self._apply()
        self._dragged = None

    def _brain(self, paint: Painter, head: Rect, units: Units) -> AgentConfig | None:
        game = self.session.game
        kind = int(units.get("body", "kind")[0])
        row = public_handles.rows_of(game.world, units.handle[:1])[0]
        lender = tunables.owner_of_brain(game, kind, int(game.world.units.mind_brain[row]))
        paint.text(f"{len(units):,} selected. Their brain:", head.left, head.middle[1], bold=True, room=206)
        prefabs = [game.world.catalog.prefabs[kind], *game.prefabs.values()]
        lenders = {game.world.catalog.brains.index(one.brain): one.name for one in reversed(prefabs) if one.brain}
        choices = [_NONE, *(lenders[number] for number in sorted(lenders))]

        def swap(name: str) -> None:
            with self.bench.editing():
                units.set_brain(None if name == _NONE else name)
            self.bench.history.set_up()

        widgets.stepper(
            paint, head._replace(left=head.left + 210, width=170), "brain", lender or _NONE, choices, swap, str
        )
        if lender:
            _aside(paint, head, f"A drag changes every {lender}.")
            self._subject = lender
            self._tune = lambda game, *change: tunables.tune_brain(game, lender, *change)
        return game.prefabs[lender].brain if lender else None

    def _commander(self, paint: Painter, head: Rect) -> AgentConfig | None:
        game = self.session.game
        if not game.players:
            return None
        seat = game.world.scene.players[self.bench.side]
        self.bench.choose_side(paint, head._replace(width=120))
        paint.text("is led by", head.left + 132, head.middle[1], bold=True)
        name = self._name_of_commander(game.world.scene, seat.name)
        name = name if seat.commander and seat.commander.parts else _NONE

        def swap(chosen: str) -> None:
            self.bench.change(edits.set_commander, seat.name, None if chosen == _NONE else chosen)

        choices = list(dict.fromkeys([*self._commanders, name]))
        widgets.stepper(paint, head._replace(left=head.left + 210, width=170), "commander", name, choices, swap, str)
        words = "While you do not play it." if seat.name in game.world.humans else "Select a unit for its brain."
        _aside(paint, head, words)
        self._subject = seat.name
        self._tune = lambda game, *change: tunables.tune_commander(game, seat.name, *change)
        return seat.commander

    def _name_of_commander(self, scene: Scene, player: str) -> str:
        """It is in the scene's file, so it is read once."""
        if self._named[0] is not scene or self._named[1] != player:
            spec: object = None
            with suppress(ContentError, KeyError):
                spec = edits.commander_of(scene, player)[1]
            if isinstance(spec, dict) and "extends" in spec:
                spec = f"{spec['extends']}, tuned"
            self._named = scene, player, spec if isinstance(spec, str) else _OTHER
        return self._named[2]

    def _sliders(self, numbers: list[Tunable], paint: Painter, room: Rect, part: BehaviourSpec) -> None:
        for index, tunable in enumerate(numbers):
            rect = Rect(room.left, room.top - _LINE * (index + 1) + 2, room.width, _LINE - 3)
            value = self._value(part, tunable)
            low, high = self._spans.setdefault((self._subject, part.name, tunable.path), _span_of(tunable))
            widgets.bar(paint, rect, (value - low) / max(high - low, 1e-9), (44, 96, 132))
            paint.outline(rect, theme.GOLD if rect.contains(paint.pointer) else theme.EDGE)
            paint.text(tunable.path[0], rect.left + 6, rect.middle[1], size=12, room=rect.width - 56, shadow=True)
            paint.text(
                f"{value:g}", rect.right - 4, rect.middle[1], theme.GOLD, 12, bold=True, align="right", shadow=True
            )
            paint.spot(rect, f"dial {tunable.path[0]}", tip=[(tunable.path[0], theme.GOLD), (tunable.doc, theme.TEXT)])
            self._grips.append((rect, partial(self._drag, part, tunable, rect, 0, (low, high))))

    def _curve(
        self, name: str, table: TomlTable, ends: list[Tunable], paint: Painter, room: Rect, part: BehaviourSpec
    ) -> None:
        """Its ends slide along the input, and the corners of `points` go up and down."""
        plot = Rect(room.left + 4, room.bottom + 14, room.width - 8, room.height - 32)
        index = ends[0].path[1]
        xs = [x for x, _ in table["points"]] if "points" in table else [end.value for end in ends]
        wide = min(2 * min(xs), 0.0), 1.0 if 0 <= min(xs) <= max(xs) <= 1 else max(1.5 * max(xs), 1.0)
        low, high = span = self._spans.setdefault((self._subject, part.name, index), wide)
        if self._dragged and self._dragged[0].name == part.name and self._dragged[1].path[:2] == ends[0].path[:2]:
            table = tunables.turned(part, self._dragged[1].path, self._dragged[1].value)[index]
        paint.text(name, room.left + 4, room.top - 8, size=12, bold=True, room=room.width)
        paint.fill(plot, theme.PANEL)
        paint.outline(plot, theme.EDGE)
        diagnostics = Diagnostics()
        curve = read(
            Curve, {key: table[key] for key in table if key in Curve.declared}, SourceLocation(""), diagnostics
        )
        if curve and not diagnostics.problems:
            scores = np.asarray(curve.score(np.linspace(low, high, _SAMPLES)), float)
            graph(paint, plot, np.linspace(0, 1, _SAMPLES), scores[:, None], [theme.CYAN])
        for place, (end, x) in enumerate(zip(ends, xs, strict=True)):
            value = self._value(part, end)
            is_upright = "points" in table
            x = x if is_upright else value
            score = float(curve.score(x)) if curve and not diagnostics.problems else 0.5
            knob = Rect(
                plot.left + plot.width * (x - low) / (high - low) - 5, plot.bottom + plot.height * score - 5, 10, 10
            )
            paint.fill(knob, theme.WHITE if knob.inset(-6).contains(paint.pointer) else theme.GOLD)
            paint.text(f"{x:g}", knob.middle[0], room.bottom + 3, theme.GOLD, 11, align="centre")
            paint.spot(knob, f"curve {name} {place}")
            self._grips.append(
                (knob.inset(-6), partial(self._drag, part, end, plot, int(is_upright), (0, 1) if is_upright else span))
            )

    def _value(self, part: BehaviourSpec, tunable: Tunable) -> float:
        is_dragged = self._dragged and (self._dragged[0].name, self._dragged[1].path) == (part.name, tunable.path)
        return self._dragged[1].value if self._dragged and is_dragged else tunable.value

    def _drag(self, part: BehaviourSpec, tunable: Tunable, rect: Rect, axis: int, span: Span, at: Pixel) -> None:
        low, high = span
        value = low + (high - low) * min(max((at[axis] - rect[axis]) / rect[axis + 2], 0.0), 1.0)
        value = (
            round(value) if tunable.is_whole else round(value, 2 - math.floor(math.log10(max(high - low, 1e-9)) + 0.3))
        )
        if self._tune and value != self._value(part, tunable):
            self._dragged = (part, tunable._replace(value=value), self._tune)
            self._is_applied = False

    def _apply(self) -> None:
        if self._dragged and not self._is_applied:
            part, tunable, tune = self._dragged
            self._is_applied = True
            self._waited = 0.0
            self.bench.change(tune, part, tunable.path, tunable.value)


def _aside(paint: Painter, head: Rect, words: str) -> None:
    paint.text(words, head.left + 390, head.middle[1], theme.FAINT, 13, room=head.width - 500)


def _span_of(tunable: Tunable) -> Span:
    """What a slider runs over: a good way to each side of its value."""
    if tunable.most is None:
        return tunable.least, max(2 * tunable.value, tunable.least + 1, 4 * tunable.is_whole)
    return tunable.least, min(tunable.most, max(4 * tunable.value, 1))
