"""Sprites that designers gave their prefabs, made to fit the atlas's cells."""

from collections.abc import Iterable

from PIL import Image

from rts.client.art import palette
from rts.client.art.canvas import Canvas
from rts.content import artwork

_PAINTS = dict(
    zip(
        artwork.COLOURS,
        (
            *(palette.TEAM, palette.TEAM_DARK, palette.WHITE, palette.PLATE, palette.STEEL, palette.IRON),
            *(palette.RUBBER, palette.HAZARD, palette.FIRE, palette.GLASS, palette.HEALING, palette.BONE, palette.HIDE),
        ),
        strict=True,
    )
)


def draw(canvas: Canvas, parts: Iterable[artwork.Part], height: float) -> None:
    """A drawing's parts, from the lowest. A mirrored one is also drawn on the other side of the x axis."""
    for form, numbers, colour, mirror, _ in parts:
        for side in (1, -1) if mirror else (1,):
            paint = _PAINTS[colour]
            if form == "plate":
                canvas.plate([(x, y * side) for x, y in numbers], paint, height=height)
            elif form == "rod":
                canvas.rod((numbers[0], numbers[1] * side), (numbers[2], numbers[3] * side), numbers[4], paint)
            elif form == "dome":
                canvas.dome(numbers[0], numbers[1] * side, numbers[2], paint)
            else:
                canvas.disc(numbers[0], numbers[1] * side, numbers[2], paint, height)


def fitted(shape: str, cell: int, side: int) -> Image.Image:
    """A picture, as large as fits in `side` pixels, in the middle of a cell. Pixel art stays sharp."""
    picture = artwork.picture_of(shape).convert("RGBa")
    scale = side / max(picture.size)
    size = max(round(picture.width * scale), 1), max(round(picture.height * scale), 1)
    picture = picture.resize(size, Image.Resampling.NEAREST if scale >= 2 else Image.Resampling.BILINEAR)
    sprite = Image.new("RGBa", (cell, cell))
    sprite.paste(picture, ((cell - picture.width) // 2, (cell - picture.height) // 2))
    return sprite
