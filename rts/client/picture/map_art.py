"""A Tiled map's own picture, over the ground."""

import numpy as np
from PIL import Image, ImageChops

from rts.client.picture.framing import size_of
from rts.client.picture.terrain import pixel_centres
from rts.client.render.rows import View
from rts.content.map_art import GridLayer, MapArt, StampLayer
from rts.engine.ecs.table import Array

_MOST_FINE = 1024  # pixels a side; a smaller picture is painted at twice its size, and shrunk


def paint(picture: Image.Image, art: MapArt, tiles: Array, view: View) -> None:
    """It is left off the tiles that differ from those which it shows."""
    fineness = 2 if max(picture.size) <= _MOST_FINE else 1
    fine = view._replace(pixel=view.pixel / fineness)
    sheet = art.sheet.convert("RGBA")
    texels = np.asarray(sheet)
    whole = Image.new("RGBA", size_of(fine))
    for layer in art.layers:
        painted = _grid(texels, art, layer, fine) if isinstance(layer, GridLayer) else _stamps(sheet, art, layer, fine)
        tint = Image.new("RGBA", whole.size, tuple(round(255 * part) for part in layer.tint))
        whole.alpha_composite(ImageChops.multiply(painted, tint))
    is_shown = _under_pixels(tiles == art.letters, *pixel_centres(fine))
    whole.paste(0, mask=Image.fromarray(~is_shown))
    whole = whole.reduce(fineness)
    picture.paste(whole, mask=whole)


def _under_pixels(grid: Array, xs: Array, ys: Array) -> Array:
    """The value of the tile under each pixel, and 0 off the map."""
    rows, columns = (
        np.floor(places).astype(np.intp).clip(-1, count) + 1 for places, count in zip((ys, xs), grid.shape, strict=True)
    )
    return np.pad(grid, 1).take(rows, 0).take(columns, 1)


def _grid(texels: Array, art: MapArt, layer: GridLayer, view: View) -> Image.Image:
    xs, ys = (places - offset for places, offset in zip(pixel_centres(view), layer.offset, strict=True))
    sprites = _under_pixels(layer.sprites, xs, ys)
    width, height = art.boxes[0, 2:]
    stride = texels.shape[1]
    corners = art.boxes[:, 1] * stride + art.boxes[:, 0]
    within = (ys % 1 * height).astype(np.int32)[:, None] * stride + (xs % 1 * width).astype(np.int32)
    colours = texels.view(np.uint32).take(corners.take(sprites) + within, mode="clip") * (sprites > 0)
    return Image.fromarray(colours[..., None].view(np.uint8))


def _stamps(sheet: Image.Image, art: MapArt, layer: StampLayer, view: View) -> Image.Image:
    painted = Image.new("RGBA", size_of(view))
    corner = (layer.stamps[:, 1:3] - (view.left, view.top)) / view.pixel
    sides = layer.stamps[:, 3:7].reshape(-1, 2, 2).astype(float) / view.pixel  # along its top, and down its side
    least = np.floor(corner + np.minimum(sides, 0).sum(axis=1)).clip(0, painted.size).astype(int)
    most = np.ceil(corner + np.maximum(sides, 0).sum(axis=1)).clip(0, painted.size).astype(int)
    covers_a_pixel = (most > least).all(axis=1) & (np.abs(np.linalg.det(sides)) >= 1)
    for row in np.flatnonzero(covers_a_pixel):
        left, top, width, height = art.boxes[int(layer.stamps[row, 0])].tolist()
        to_sprite = np.linalg.inv(sides[row].T) * [[width], [height]]
        affine = np.column_stack((to_sprite, to_sprite @ (least[row] - corner[row]))).ravel().tolist()
        sprite = sheet.crop((left, top, left + width, top + height))
        stamp = sprite.transform(tuple(most[row] - least[row]), Image.Transform.AFFINE, affine)
        painted.alpha_composite(stamp, tuple(least[row].tolist()))
    return painted
