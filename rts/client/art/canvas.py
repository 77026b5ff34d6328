"""The pen that gives all sprites one style: inked, bevelled plates, lit from the top left.

Coordinates are in body radii from the sprite's middle, with y downward. Later parts cover earlier ones.
"""

import cmath
import math
from collections.abc import Sequence

from PIL import Image, ImageDraw

from rts.client.art.palette import INK, Colour

Point = tuple[float, float]

_TO_LIGHT = complex(-0.6, -0.8)
_SHADOW = (0, 4, 12, 84)
_SHADOW_SLANT = complex(0.9, 1.35)


def shade(colour: Colour, light: float) -> Colour:
    """Mix towards white (up to 1) or black (down to -1)."""
    keep = 1 - abs(light)
    add = 255 * max(light, 0)
    return int(colour[0] * keep + add), int(colour[1] * keep + add), int(colour[2] * keep + add)


def mirrored(*half: Point) -> list[Point]:
    """A whole outline, from its half on one side of the x axis."""
    return [*half, *((x, -y) for x, y in reversed(half) if y)]


def around(count: int, radius: float, x: float = 0, y: float = 0, turn: float = 0.5) -> list[Point]:
    """A regular polygon's corners. The first is `turn` of a step past the x axis."""
    corners = (cmath.rect(radius, math.tau * (step + turn) / count) for step in range(count))
    return [(x + corner.real, y + corner.imag) for corner in corners]


class Canvas:
    """A square picture that spans `reach` radii each way from its middle, with outlines `ink` radii thick."""

    def __init__(self, pixels: int, reach: float, ink: float) -> None:
        self._colour = Image.new("RGB", (pixels, pixels))
        self._cover = Image.new("L", (pixels, pixels))
        self._pen = ImageDraw.Draw(self._colour)
        self._wash = ImageDraw.Draw(self._colour, "RGBA")
        self._stencil = ImageDraw.Draw(self._cover)
        self._scale = pixels / (2 * reach)
        self._middle = (pixels - 1) / 2
        self._ink = ink

    def image(self, shrink: int = 1) -> Image.Image:
        """The picture, with premultiplied alpha, `shrink` times smaller."""
        return Image.merge("RGBa", (*self._colour.reduce(shrink).split(), self._cover.reduce(shrink)))

    def plate(self, points: Sequence[Point], colour: Colour, bevel: float = 0.07, height: float = 0) -> None:
        """An outlined polygon with bevelled edges. With a height it shows a south wall and casts a shadow."""
        rim = [complex(*point) for point in points]
        if sum((a.conjugate() * b).imag for a, b in zip(rim, rim[1:] + rim[:1], strict=True)) < 0:
            rim.reverse()
        edges = list(zip(rim, rim[1:] + rim[:1], strict=True))
        normals = [(a - b) * 1j / abs(a - b) for a, b in edges]
        mitres = [
            (normals[i - 1] + normal) / max(1 + (normals[i - 1].conjugate() * normal).real, 0.4)
            for i, normal in enumerate(normals)
        ]
        outline = [corner + mitre * self._ink for corner, mitre in zip(rim, mitres, strict=True)]
        drop = height * 1j
        if height:
            self._wash.polygon(self._pixels([p + height * _SHADOW_SLANT for p in outline]), _SHADOW)
            self._solid([p + drop for p in outline], INK)
        self._solid(outline, INK)
        for (a, b), normal in zip(edges, normals, strict=True):
            if height and normal.imag > 0.05:
                self._solid([a, b, b + drop, a + drop], shade(colour, -0.52 - 0.16 * normal.real))
        face = [corner - mitre * bevel for corner, mitre in zip(rim, mitres, strict=True)]
        for i, normal in enumerate(normals if bevel else ()):
            light = (normal.conjugate() * _TO_LIGHT).real
            facet = [*edges[i], face[(i + 1) % len(face)], face[i]]
            self._pen.polygon(self._pixels(facet), shade(colour, 0.34 * light - 0.02))
        self._pen.polygon(self._pixels(face), colour)

    def box(
        self,
        left: float,
        top: float,
        right: float,
        bottom: float,
        colour: Colour,
        cut: float = 0,
        bevel: float = 0.05,
        height: float = 0,
    ) -> None:
        """A rectangular plate, with its corners cut off by `cut`."""
        points = [(left, top), (right, top), (right, bottom), (left, bottom)]
        if cut:
            points = [(left, top + cut), (left + cut, top), (right - cut, top), (right, top + cut)]
            points += [(left + right - x, top + bottom - y) for x, y in points]
        self.plate(points, colour, bevel, height)

    def rod(self, start: Point, end: Point, width: float, colour: Colour) -> None:
        """A barrel, limb or pipe."""
        a, b = complex(*start), complex(*end)
        side = (b - a) / abs(b - a) * 0.5j * width
        self.plate([(p.real, p.imag) for p in (a - side, b - side, b + side, a + side)], colour, width * 0.3)

    def disc(self, x: float, y: float, radius: float, colour: Colour, height: float = 0) -> None:
        """An outlined circle with a lit rim. With a height it is a drum."""
        centre = complex(x, y)
        outer = radius + self._ink
        if height:
            self._wash.ellipse(self._bounds(centre + height * _SHADOW_SLANT, outer), _SHADOW)
        wall = [centre + 1j * height * step / 3 for step in range(4 if height else 1)]
        for level in wall:
            self._stencil.ellipse(self._bounds(level, outer), 255)
            self._pen.ellipse(self._bounds(level, outer), INK)
        for level in wall[1:]:
            self._pen.ellipse(self._bounds(level, radius), shade(colour, -0.52))
        rim = min(radius * 0.1, self._ink)
        self._pen.ellipse(self._bounds(centre, radius), shade(colour, -0.28))
        self._pen.ellipse(self._bounds(centre + _TO_LIGHT * rim, radius - rim), shade(colour, 0.3))
        self._pen.ellipse(self._bounds(centre, radius - 2 * rim), colour)

    def dome(self, x: float, y: float, radius: float, colour: Colour) -> None:
        """A shiny half sphere."""
        self.disc(x, y, radius, shade(colour, -0.3))
        for size, light in (0.88, -0.14), (0.72, 0.0), (0.46, 0.16), (0.2, 0.6):
            centre = complex(x, y) + _TO_LIGHT * radius * (1 - size) * 0.6
            self._pen.ellipse(self._bounds(centre, radius * size), shade(colour, light))

    def paint(self, points: Sequence[Point], colour: Colour) -> None:
        """A flat polygon with no outline."""
        self._solid([complex(*point) for point in points], colour)

    def stripe(self, left: float, top: float, right: float, bottom: float, colour: Colour) -> None:
        """A flat rectangle with no outline."""
        self.paint([(left, top), (right, top), (right, bottom), (left, bottom)], colour)

    def _solid(self, corners: Sequence[complex], colour: Colour) -> None:
        pixels = self._pixels(corners)
        self._stencil.polygon(pixels, 255)
        self._pen.polygon(pixels, colour)

    def _pixels(self, corners: Sequence[complex]) -> list[Point]:
        return [(p.real * self._scale + self._middle, p.imag * self._scale + self._middle) for p in corners]

    def _bounds(self, centre: complex, radius: float) -> list[Point]:
        return self._pixels([centre - radius * (1 + 1j), centre + radius * (1 + 1j)])
