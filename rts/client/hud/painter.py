"""Paints rectangles, pictures and text in one draw call, and remembers where the clickable parts were."""

from collections.abc import Callable, Hashable, Sequence
from typing import Literal, NamedTuple

import numpy as np
from PIL import Image
from pyglet import gl

from rts.client import art
from rts.client.art.atlas import Own
from rts.client.art.icons import is_own
from rts.client.hud import text_layout, theme
from rts.client.hud.theme import Ink, Rect
from rts.client.input_state import Pixel
from rts.client.render.quads import Quads, blending, current_viewport
from rts.client.render.rows import WIDTH, View
from rts.client.render.textures import bind, texture

_FIRST_SHEET, _LARGEST_SHEET = 2048, 8192  # texels a side
_WORTH_CLEARING = 30_000  # pixels; a software renderer clears so large a panel much faster than it shades one
_ALIGNMENTS = {"left": 0.0, "centre": 0.5, "right": 1.0}

Tip = Sequence[tuple[str, Ink]]
"""A tooltip's paragraphs, the first of which is its heading."""


class Spot(NamedTuple):
    """A part of the HUD that answers to the pointer."""

    rect: Rect
    name: str
    click: Callable[[], object] | None
    tip: Tip
    right_click: Callable[[], object] | None = None


class Painter:
    """Pictures are made once, and kept on one sheet. When that is full, it starts again.

    A sheet that cannot hold the pictures of a single frame is replaced by a larger one.
    """

    def __init__(self) -> None:
        self._quads = Quads("picture", "picture")
        most = gl.GLint()
        gl.glGetIntegerv(gl.GL_MAX_TEXTURE_SIZE, most)
        self._largest_side = min(most.value, _LARGEST_SHEET)
        self._places: dict[Hashable, tuple[int, int, int, int]] = {}
        self._shelf = (0, 0, 0)  # the next free texel's x and y, and the row's height
        self._frames_since_full = 2
        self._rows: list[float] = []  # for each quad, its rectangle, its place on the sheet and its ink
        self._batches: dict[
            int, tuple[object, np.ndarray]
        ] = {}  # each flush of the last frame, which most frames repeat
        self._make_sheet(min(_FIRST_SHEET, self._largest_side))
        self.begin((1, 1), None)

    def begin(self, size: tuple[int, int], pointer: Pixel | None) -> None:
        self._size = size
        self.pointer = pointer
        self._flushes = 0
        self._frames_since_full += 1
        self._density = max(current_viewport()[2] / size[0], 1.0)
        self.spots: list[Spot] = []

    def flush(self) -> None:
        """Draw what has been painted so far."""
        if not self._rows:
            return
        self._flushes += 1
        if self._batches.get(self._flushes, ((), ()))[0] != (self._density, self._rows):
            batch = np.array(self._rows, np.float32).reshape(-1, WIDTH)
            batch[:, :2] = np.rint(batch[:, :2].round() * self._density) / self._density
            self._batches[self._flushes] = (self._density, self._rows), batch @ self._to_rows
        bind(self._sheet)
        with blending():
            self._quads.draw(self._batches[self._flushes][1], View(0, self._size[1], self._size[0], 0, 1))
        self._rows = []

    def spot(
        self,
        rect: Rect,
        name: str,
        click: Callable[[], object] | None = None,
        tip: Tip = (),
        right_click: Callable[[], object] | None = None,
    ) -> None:
        self.spots.append(Spot(rect, name, click, tip, right_click))

    def spot_at(self, at: Pixel | None) -> Spot | None:
        return next((spot for spot in reversed(self.spots) if spot.rect.contains(at)), None)

    def fill(self, rect: Rect, ink: Ink) -> None:
        if len(ink) == 3 and rect.width * rect.height > _WORTH_CLEARING and rect.width > 0:
            self._clear(rect, ink)
            return
        self._add(rect, self._solid(), ink)

    def sheen(self, rect: Rect, ink: Ink) -> None:
        """Ink at the top, which fades to nothing at the bottom."""
        x, y, _, height = self._place("fade", _fade)
        self._add(rect, (x + 2, y + 1, 0, height - 2), ink)

    def outline(self, rect: Rect, ink: Ink, width: float = 1) -> None:
        left, bottom, across, up = rect
        solid = self._solid()
        for y in bottom, bottom + up - width:
            self._add((left, y, across, width), solid, ink)
        for x in left, left + across - width:
            self._add((x, bottom + width, width, up - 2 * width), solid, ink)

    def icon(self, rect: Rect, shape: str | Own, colour: int, ink: Ink = theme.WHITE) -> None:
        side = round(rect.width * self._density)
        self._add(rect, self._place((shape, colour, side), lambda: art.icon(shape, colour, side)), ink)

    def glyph(self, rect: Rect, name: str, ink: Ink = theme.WHITE) -> None:
        """A designer's own icon keeps its colours, and takes only the ink's brightness."""
        if is_own(name):
            brightness = max(ink[:3])
            ink = brightness, brightness, brightness
        side = round(rect.width * self._density)
        self._add(rect, self._place((name, side), lambda: art.glyph(name, side)), ink)

    def picture(self, rect: Rect, key: Hashable, make: Callable[[int, int], Image.Image]) -> None:
        """`make` is given the size in texels, and is called only for a new key or size."""
        size = [min(max(round(side * self._density), 1), self._largest_side - 2) for side in rect[2:]]
        self._add(rect, self._place((key, *size, "picture"), lambda: make(*size)), theme.WHITE)

    def text(
        self,
        text: str,
        x: float,
        y: float,
        ink: Ink = theme.TEXT,
        size: int = 14,
        *,
        bold: bool = False,
        align: Literal["left", "centre", "right"] = "left",
        room: float = 900,
        shadow: bool = False,
    ) -> float:
        """One line, with the middle of its capitals at `y`. It returns where the line ends."""
        text = text_layout.fitted(text, room, size, bold)
        texels = round(size * self._density)
        place = self._place((text, texels, bold, "text"), lambda: text_layout.picture(text, texels, bold))
        width, height = place[2] / self._density, place[3] / self._density
        left, bottom = round(x - width * _ALIGNMENTS[align]), round(y - height / 2)
        if shadow:
            self._add(Rect(left + 1, bottom - 1, width, height), place, theme.SHADE)
        self._add(Rect(left, bottom, width, height), place, ink)
        return left + width

    def _clear(self, rect: Rect, ink: Ink) -> None:
        self.flush()
        gl.glEnable(gl.GL_SCISSOR_TEST)
        gl.glScissor(*(round(round(side) * self._density) for side in rect))
        gl.glClearColor(ink[0] / 255, ink[1] / 255, ink[2] / 255, 1)
        gl.glClear(gl.GL_COLOR_BUFFER_BIT)
        gl.glDisable(gl.GL_SCISSOR_TEST)

    def _add(self, rect: tuple[float, float, float, float], place: tuple[int, int, int, int], ink: Ink) -> None:
        self._rows += (*rect, *place, *ink) if len(ink) == 4 else (*rect, *place, *ink, 255)

    def _solid(self) -> tuple[int, int, int, int]:
        x, y, _, _ = self._places.get("white") or self._place("white", lambda: Image.new("RGBa", (4, 4), (255,) * 4))
        return x + 2, y + 2, 0, 0

    def _place(self, key: Hashable, make: Callable[[], Image.Image]) -> tuple[int, int, int, int]:
        """Where a picture is on the sheet: x, y, width and height."""
        if key not in self._places:
            most = self._largest_side - 2
            # A clear border, so that filtering reads nothing of a neighbour.
            pixels = np.pad(np.asarray(make().convert("RGBa"))[:most, :most], ((1, 1), (1, 1), (0, 0)))
            height, width, _ = pixels.shape
            x, y, row = self._shelf
            if x + width > self._side:
                x = 0
                y = y + row
                row = 0
            if y + height > self._side or width > self._side:
                self._start_again(max(width, height))
                x = 0
                y = 0
                row = 0
            bind(self._sheet)
            layout = gl.GL_RGBA, gl.GL_UNSIGNED_BYTE
            gl.glTexSubImage2D(gl.GL_TEXTURE_2D, 0, x, y, width, height, *layout, pixels.tobytes())
            self._places[key] = (x + 1, y + 1, width - 2, height - 2)
            self._shelf = (x + width, y, max(row, height))
        return self._places[key]

    def _start_again(self, least_side: int) -> None:
        """Empty the sheet. If it was last emptied within a frame of this, it is too small."""
        self.flush()
        self._places.clear()
        side = self._side * 2 if self._frames_since_full <= 1 else self._side
        while side < least_side:
            side *= 2
        self._frames_since_full = 0
        if (side := min(side, self._largest_side)) != self._side:
            self._make_sheet(side)

    def _make_sheet(self, side: int) -> None:
        self._side = side
        self._sheet = texture(np.zeros((side, side, 4), np.uint8))
        self._batches.clear()
        # From a quad's rectangle, place and ink to its row: two corners on the screen, two on the sheet, and a tint.
        self._to_rows = np.zeros((WIDTH, WIDTH), np.float32)
        self._to_rows[:4, :4] = (1, 0, 1, 0), (0, 1, 0, 1), (0, 0, 1, 0), (0, 1, 0, 0)
        self._to_rows[4:8, 4:8] = (np.eye(4) + np.eye(4, k=2)) / side
        self._to_rows[8:, 8:] = np.eye(4) / 255


def _fade() -> Image.Image:
    return Image.merge("RGBa", [Image.linear_gradient("L").rotate(180).resize((4, 32))] * 4)
