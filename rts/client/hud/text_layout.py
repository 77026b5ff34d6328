"""Text as pictures. It is always plain: no character in a name is markup."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.util import find_spec
from itertools import groupby
from typing import cast
from unicodedata import normalize

from PIL import Image, ImageDraw, ImageFont

Font = ImageFont.FreeTypeFont

# Regular and bold, on Windows, macOS and Linux.
_FACES = (
    ("segoeui.ttf", "segoeuib.ttf"),
    ("Arial.ttf", "Arial Bold.ttf"),
    ("DejaVuSansCondensed.ttf", "DejaVuSansCondensed-Bold.ttf"),
    ("NotoSans-Regular.ttf", "NotoSans-Bold.ttf"),
    ("LiberationSans-Regular.ttf", "LiberationSans-Bold.ttf"),
)
# For Chinese, Japanese and Korean.
_EASTERN_FACES = (
    ("msyh.ttc", "msyhbd.ttc"),
    ("malgun.ttf", "malgunbd.ttf"),
    ("NotoSansCJK-Regular.ttc", "NotoSansCJK-Bold.ttc"),
    *((name, name) for name in ("Hiragino Sans GB.ttc", "Arial Unicode.ttf", "NotoSansCJK-VF.ttc")),
    *((name, name) for name in ("wqy-microhei.ttc", "wqy-zenhei.ttc", "DroidSansFallbackFull.ttf")),
)
_NO_LETTER = "\U0010ffff"  # every font draws it as it does whatever it lacks
_LONGEST = 1500  # characters; nothing on the screen has room for more
LINE, BASELINE = 1.5, 1.1  # a picture's height, and its baseline's depth, in font sizes


def _candidates(bold: bool) -> Iterator[str]:
    """Matplotlib's copy of DejaVu is there on any system."""
    yield from (face[bold] for face in _FACES)
    for folder in getattr(find_spec("matplotlib"), "submodule_search_locations", ()):
        yield f"{folder}/mpl-data/fonts/ttf/DejaVuSans{'-Bold' * bold}.ttf"
    yield from (face[bold] for face in _EASTERN_FACES)


@cache
def _font(file: str, size: int) -> Font | None:
    try:
        return ImageFont.truetype(file, size, layout_engine=ImageFont.Layout.BASIC)
    except OSError:
        return None


@lru_cache(4096)
def _file_for(letter: str, bold: bool) -> str | None:
    """The first font that has a letter."""
    for name in _candidates(bold):
        if (font := _font(name, 16)) and bytes(font.getmask(letter)) != bytes(font.getmask(_NO_LETTER)):
            return str(font.path)
    return _file_for(letter, False) if bold else None


def _runs(text: str, size: int, bold: bool) -> Iterator[tuple[str, Font]]:
    """Stretches of a text that each have one font."""
    usual = _file_for("A", bold) or ""
    for file, letters in groupby(plain(text), lambda letter: usual if letter.isascii() else _file_for(letter, bold)):
        yield "".join(letters), _font(file or usual, size) or cast(Font, ImageFont.load_default(size))


def plain(text: str) -> str:
    """An accent that was typed after its letter is joined to it."""
    return "".join(letter if letter.isprintable() else " " for letter in normalize("NFC", text[:_LONGEST]))


def can_show(text: str) -> bool:
    return all(letter.isascii() or _file_for(letter, False) for letter in plain(text))


@lru_cache(4096)
def width_of(text: str, size: int, bold: bool = False) -> float:
    return sum(font.getlength(run) for run, font in _runs(text, size, bold))


@lru_cache(1024)
def fitted(text: str, room: float, size: int, bold: bool = False) -> str:
    """The text, cut short if it is too wide."""
    if width_of(text, size, bold) <= room:
        return text
    return text[: _letters_in(text, room - width_of("...", size, bold), size, bold)] + "..."


@lru_cache(256)
def wrapped(text: str, room: float, size: int) -> list[str]:
    """Lines that fit, broken at spaces where there are any."""
    lines = []
    rest = plain(text).strip()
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
    pen = ImageDraw.Draw(mask)
    x = 0.0
    for run, font in _runs(text, size, bold):
        pen.text((round(x), round(size * BASELINE)), run, 255, font, anchor="ls")
        x += font.getlength(run)
    return Image.merge("RGBa", [mask] * 4)


def _letters_in(text: str, room: float, size: int, bold: bool) -> int:
    ends = range(1, min(len(text), _LONGEST) + 1)
    return bisect_right(ends, room, key=lambda end: width_of(text[:end], size, bold))
