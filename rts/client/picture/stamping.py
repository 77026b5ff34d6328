"""Paints rows with pillow, as the sprite and mark shaders would. Rows that look alike share one small picture."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np
from PIL import Image, ImageDraw

from rts.client.art import atlas
from rts.client.art.icons import tinted
from rts.client.render.rows import ALPHA, EXTRA, KIND, PHASE, SIZE, TINT, A, B, Mark, Rows, View
from rts.engine.ecs.table import Array

_ANGLES = 32
_STEPS = 10  # of opacity, of darkness, and of how much of a building is built
_FINENESS = 4  # a mark is drawn so many times too large, and shrunk
_LARGEST_KEPT = 128  # pixels a side
_SHADOW_OPACITY = 0.4
_PLAN_OPACITY = 0.22  # of the part of a building that is not yet built
_RIM = (0, 0, 0, 216)


def sprites(picture: Image.Image, batch: Rows, own: Sequence[atlas.Own], view: View) -> None:
    """Rows from `sprite_rows`."""
    names: list[str | atlas.Own] = [*atlas.SPRITES, *own]
    x, y = batch[:, B].T
    turn = np.rint(np.arctan2(y, x) / math.tau * _ANGLES) % _ANGLES
    shares = np.column_stack((np.floor(batch[:, PHASE] * _STEPS), batch[:, [ALPHA, EXTRA]] * _STEPS))
    side = np.maximum(2 * batch[:, SIZE] / view.pixel, 1)

    def stamp(shape: int, side: int, turn: int, built: int, opacity: int, light: int, *rgb: int) -> Image.Image:
        make = _sprite if side <= _LARGEST_KEPT else _sprite.__wrapped__
        return make(names[atlas.CELLS[shape]], side, turn, built, opacity, light, rgb)

    # A body that is larger than the picture is drawn no larger than would cover it.
    side = np.minimum(side, 2 * max(picture.size))
    _stamp_all(picture, batch, np.column_stack((batch[:, KIND], side, turn, shares, _rgb(batch))), stamp, view)


def dots(picture: Image.Image, batch: Rows, view: View) -> None:
    """Rows from `bodies.dots`."""
    is_turned = (batch[:, A] != batch[:, B]).any(axis=1)
    side = 2 * batch[:, SIZE] / view.pixel
    _stamp_all(picture, batch, np.column_stack((batch[:, KIND], side, is_turned, _rgb(batch))), _dot, view)


def bars(picture: Image.Image, batch: Rows, view: View) -> None:
    """Rows from `bodies.bars`."""
    half = batch[:, SIZE] / view.pixel
    width = np.rint((batch[:, B] - batch[:, A])[:, 0] / view.pixel + 2 * half)
    filled = np.ceil((width - 2) * batch[:, PHASE].clip(0, 1))
    middles = batch.copy()
    middles[:, A] = (batch[:, A] + batch[:, B]) / 2
    _stamp_all(picture, middles, np.column_stack((width, 2 * half, filled, _rgb(batch))), _bar, view)


def lines(picture: Image.Image, batch: Rows, view: View) -> None:
    """Rows of `Mark.LINE`. Pillow's lines are jagged, so they are drawn at twice the size and shrunk."""
    if not len(batch):
        return
    layer = Image.new("RGBA", (2 * picture.width, 2 * picture.height))
    pen = ImageDraw.Draw(layer)
    ends = 2 * (batch[:, :4] - (view.left, view.top) * 2) / view.pixel
    widths = np.rint(4 * batch[:, SIZE] / view.pixel).astype(int)
    inks = np.rint(batch[:, TINT] * 255).astype(int)
    for points, width, ink in zip(ends.tolist(), widths.tolist(), inks.tolist(), strict=True):
        pen.line(points, tuple(ink), width)
    layer = layer.reduce(2)
    picture.paste(layer, mask=layer)


def _rgb(batch: Rows) -> Array:
    return batch[:, TINT.start : ALPHA] * 255


def _stamp_all(picture: Image.Image, batch: Rows, looks: Array, make: Callable[..., Image.Image], view: View) -> None:
    """Centre a picture on each row, in order. `make` takes a row of `looks`, as whole numbers."""
    made: dict[tuple[int, ...], tuple[Image.Image, int, int]] = {}
    middles = (batch[:, A] - (view.left, view.top)) / view.pixel + 0.5
    for look, (x, y) in zip(map(tuple, np.rint(looks).astype(int).tolist()), middles.tolist(), strict=True):
        if look not in made:
            stamp = make(*look)
            made[look] = stamp, *stamp.size
        stamp, width, height = made[look]
        picture.paste(stamp, (math.floor(x - width / 2), math.floor(y - height / 2)), stamp)


@lru_cache(4096)
def _sprite(
    name: str | atlas.Own, side: int, turn: int, built: int, opacity: int, light: int, rgb: tuple[int, int, int]
) -> Image.Image:
    """With premultiplied alpha, and over its own shadow. `light` darkens it when it is below 0."""
    cell = _cell(name, min(2 * side, atlas.CELL), rgb).rotate(-360 * turn / _ANGLES, Image.Resampling.BILINEAR)
    texels = np.array(cell.resize((side, side), Image.Resampling.BICUBIC), np.float32)
    texels[..., :3] = np.minimum(texels[..., :3], texels[..., 3:]) * (1 + min(light, 0) / _STEPS)
    slant = max(round(0.03 * side), 1)
    shadow = np.pad(texels[..., 3], (slant, 0))[:side, :side] * _SHADOW_OPACITY
    texels[..., 3] += shadow * (1 - texels[..., 3] / 255)
    if built < _STEPS:  # it fills in from the bottom
        texels[: round(side * (0.92 - 0.84 * built / _STEPS))] *= _PLAN_OPACITY
    return Image.frombytes("RGBa", (side, side), (texels * opacity / _STEPS).astype(np.uint8).tobytes())


@lru_cache(256)
def _cell(name: str | atlas.Own, side: int, rgb: tuple[int, int, int]) -> Image.Image:
    """A sprite in its owner's colour. A designer's picture keeps its own."""
    cell = atlas.sprite(name).resize((side, side), Image.Resampling.BOX)
    if isinstance(name, atlas.Own) and name.is_picture:
        return cell
    return Image.frombytes("RGBa", cell.size, tinted(cell, rgb).tobytes())


@lru_cache(1024)
def _dot(kind: int, side: int, is_turned: int, *rgb: int) -> Image.Image:
    """A flat shape in a dark rim."""
    room = side + 2 * math.ceil(side / 4)  # for a turned square's corners
    mark = Image.new("RGBA", (room * _FINENESS,) * 2)
    pen = ImageDraw.Draw(mark)
    middle = (room * _FINENESS - 1) / 2
    outer = side * _FINENESS / 2
    rings = [(outer, _RIM), (max(outer - 0.9 * _FINENESS, 1), rgb)]
    if kind == Mark.HOOP:
        rings.append((0.35 * outer, _RIM))
    for radius, ink in rings:
        if kind == Mark.SQUARE:
            pen.regular_polygon((middle, middle, radius * math.sqrt(2)), 4, 45 * is_turned, ink)
        elif kind == Mark.WING:
            pen.regular_polygon((middle, middle, max(1.1 * outer - 2 * (outer - radius), 1)), 3, 0, ink)
        else:
            pen.ellipse((middle - radius, middle - radius, middle + radius, middle + radius), ink)
    return mark.reduce(_FINENESS)


@lru_cache(1024)
def _bar(width: int, height: int, filled: int, *rgb: int) -> Image.Image:
    bar = Image.new("RGBA", (width, height), _RIM)
    bar.paste(rgb, (1, 1, 1 + filled, height - 1))
    return bar
