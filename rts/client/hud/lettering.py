"""Text as pictures. It is always plain: no character in a name is markup."""

from bisect import bisect_right
from functools import cache, lru_cache

from PIL import Image, ImageDraw, ImageFont

Font = ImageFont.FreeTypeFont | ImageFont.ImageFont

# Regular and bold, on Windows, macOS and Linux. Pillow's own font is always there, but has few letters.
_FACES = (
    ("segoeui.ttf", "segoeuib.ttf"),
    ("Arial.ttf", "Arial Bold.ttf"),
    ("DejaVuSansCondensed.ttf", "DejaVuSansCondensed-Bold.ttf"),
    ("DejaVuSans.ttf", "DejaVuSans-Bold.ttf"),
    ("NotoSans-Regular.ttf", "NotoSans-Bold.ttf"),
    ("LiberationSans-Regular.ttf", "LiberationSans-Bold.ttf"),
)
_LONGEST = 1500  # characters; nothing on the screen has room for more
LINE, BASELINE = 1.5, 1.1  # a picture's height, and its baseline's depth, in font sizes


@cache
def _file(bold: bool) -> str | None:
    for face in _FACES:
        try:
            return str(ImageFont.truetype(face[bold]).path)
        except OSError:
            continue
    return None


@cache
def _font(size: int, bold: bool) -> Font:
    file = _file(bold)
    return (
        ImageFont.truetype(file, size, layout_engine=ImageFont.Layout.BASIC) if file else ImageFont.load_default(size)
    )


def plain(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text[:_LONGEST])


@lru_cache(4096)
def width_of(text: str, size: int, bold: bool = False) -> float:
    return _font(size, bold).getlength(plain(text))


@lru_cache(1024)
def fitted(text: str, room: float, size: int, bold: bool = False) -> str:
    """The text, cut short if it is too wide."""
    if width_of(text, size, bold) <= room:
        return text
    return text[: _letters_in(text, room - width_of("...", size, bold), size, bold)] + "..."


@lru_cache(256)
def wrapped(text: str, room: float, size: int) -> list[str]:
    """Lines that fit, broken at spaces where there are any."""
    lines, rest = [], plain(text).strip()
    while rest:
        end = max(_letters_in(rest, room, size, False), 1)
        if end < len(rest) and " " in rest[: end + 1]:
            end = rest.rindex(" ", 0, end + 1)
        lines.append(rest[:end])
        rest = rest[end:].lstrip()
    return lines


def picture(text: str, size: int, bold: bool) -> Image.Image:
    """White letters, with premultiplied alpha."""
    mask = Image.new("L", (int(width_of(text, size, bold)) + 2, round(size * LINE)))
    ImageDraw.Draw(mask).text((0, round(size * BASELINE)), plain(text), 255, _font(size, bold), anchor="ls")
    return Image.merge("RGBa", [mask] * 4)


def _letters_in(text: str, room: float, size: int, bold: bool) -> int:
    ends = range(1, min(len(text), _LONGEST) + 1)
    return bisect_right(ends, room, key=lambda end: width_of(text[:end], size, bold))
