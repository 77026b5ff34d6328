"""Pictures for the HUD: square RGBA images, top row first, on a clear background."""

import numpy as np
from PIL import Image

from rts.client.art import emblems, glyphs, powers
from rts.client.art.atlas import IS_FIXED, SHAPES, Own, sprite
from rts.client.art.canvas import Canvas
from rts.client.art.palette import INDEXED_COLOURS, WHITE, Colour
from rts.content.artwork import DRAWING, PICTURE

_PAINTERS = glyphs.PAINTERS | powers.PAINTERS | emblems.PAINTERS
GLYPHS = tuple(_PAINTERS)

_PORTRAIT_ANGLE = 45  # degrees; on the diagonal, a long gun leaves the most room for the body
_GLYPH_SHRINK = 4


def icon(shape: str | int | Own, colour: Colour | int, pixels: int) -> Image.Image:
    """A body's portrait. `shape` may be an index in `SHAPES`, and `colour` is RGB or a colour index."""
    name = SHAPES[shape] if isinstance(shape, int) else shape
    if not isinstance(name, Own) and name not in SHAPES:
        raise ValueError(f"There is no shape {name!r}. The shapes are: {', '.join(SHAPES)}.")
    picture = sprite(name)
    rgb = colour if isinstance(colour, tuple) else INDEXED_COLOURS[colour]
    if isinstance(name, Own) and name.is_picture:
        stand = tinted(sprite("plinth" if name.is_building else "ring").convert("RGBA"), rgb)
        return _framed(Image.alpha_composite(stand, picture.convert("RGBA")), pixels)
    if not (name.is_building if isinstance(name, Own) else IS_FIXED[SHAPES.index(name)]):
        # On the diagonal, the medic's cross would read as "cancel".
        picture = picture.rotate(90 if name == "medic" else _PORTRAIT_ANGLE, Image.Resampling.BILINEAR)
    picture = picture.convert("RGBA")
    if name == "turret":
        picture.alpha_composite(sprite("gun").rotate(_PORTRAIT_ANGLE, Image.Resampling.BILINEAR).convert("RGBA"))
    return _framed(tinted(picture, rgb), pixels)


def glyph(name: str, pixels: int) -> Image.Image:
    """The symbol for an order, a resource or an ability: one of `GLYPHS`, or a designer's own icon."""
    if is_own(name):
        return _own_icon(Own(name, is_building=True), pixels)
    if name not in GLYPHS:
        raise ValueError(f"There is no glyph {name!r}. The glyphs are: {', '.join(GLYPHS)}.")
    canvas = Canvas(pixels * _GLYPH_SHRINK, reach=1.0, ink=0.06)
    _PAINTERS[name](canvas)
    return canvas.image(_GLYPH_SHRINK).convert("RGBA")


def is_own(icon: str) -> bool:
    return icon.startswith((PICTURE, DRAWING))


def _own_icon(icon: Own, pixels: int) -> Image.Image:
    """An icon has no owner, so the parts of a drawing that would have the owner's colour are white."""
    picture = sprite(icon).convert("RGBA")
    return _framed(picture if icon.is_picture else tinted(picture, WHITE), pixels)


def _framed(picture: Image.Image, pixels: int) -> Image.Image:
    left, top, right, bottom = picture.getbbox() or (0, 0, *picture.size)
    x = (left + right) // 2
    y = (top + bottom) // 2
    half = max(right - left, bottom - top) // 2 + 4
    return picture.crop((x - half, y - half, x + half, y + half)).resize((pixels, pixels), Image.Resampling.LANCZOS)


def tinted(picture: Image.Image, colour: Colour) -> Image.Image:
    """Replace magenta with a colour, as the sprite shader does."""
    rgba = np.array(picture, dtype=np.float32)
    mask = np.maximum(np.minimum(rgba[..., 0], rgba[..., 2]) - rgba[..., 1], 0)
    rgba[..., :3] += mask[..., None] * (np.array(colour) / 255 - (1, 0, 1))
    return Image.fromarray(rgba.round().astype(np.uint8))
