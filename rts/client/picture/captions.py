"""A strip above a picture, with the clock, the title, and each player's colour."""

from PIL import Image

from rts.client.art.palette import INDEXED_COLOURS, Colour, assign_colours
from rts.client.hud import text_layout
from rts.content.to_json import clock
from rts.engine.constants import TICK_RATE
from rts.match.frame import MatchInfo

_HEIGHT = 28
_LETTERS = 14
_GAP = 10
_SWATCH = 10
_PANEL = (23, 29, 39)
_TEXT = (232, 238, 245)
_FAINT = (146, 160, 180)
_GOLD = (255, 208, 92)


def captioned(picture: Image.Image, match_info: MatchInfo, tick: int, note: str, done: float = 0.0) -> Image.Image:
    """`note` follows the title, and `done` fills a bar along the strip. Players are named where there is room."""
    whole = Image.new("RGB", (picture.width, picture.height + _HEIGHT), _PANEL)
    whole.paste(picture, (0, _HEIGHT))
    whole.paste(_GOLD, (0, _HEIGHT - 2, round(whole.width * done), _HEIGHT))

    names = [seat.name for seat in match_info.seats]
    widths = [_SWATCH + 4 + round(text_layout.width_of(name, _LETTERS)) + _GAP for name in names]
    right = whole.width
    if sum(widths) <= whole.width / 2:
        left = right = whole.width - sum(widths)
        colours = assign_colours(names, [seat.colour for seat in match_info.seats])
        for name, colour, width in zip(names, colours, widths, strict=True):
            whole.paste(INDEXED_COLOURS[colour], (left, 9, left + _SWATCH, 9 + _SWATCH))
            _write(whole, name, left + _SWATCH + 4, right + sum(widths), _TEXT)
            left += width

    left = _write(whole, clock(tick / TICK_RATE), _GAP, right, _TEXT, bold=True)
    left = _write(whole, match_info.title, left, right - _GAP, _FAINT)
    _write(whole, note, left, right - _GAP, _GOLD)
    return whole


def _write(picture: Image.Image, text: str, left: int, right: int, ink: Colour, *, bold: bool = False) -> int:
    """Write as much as fits, and return where the next text may start."""
    if right - left < 2 * _LETTERS:
        return left
    letters = text_layout.picture(text_layout.fitted(text, right - left, _LETTERS, bold), _LETTERS, bold)
    picture.paste(ink, (left, 4), letters.split()[-1])
    return left + letters.width + _GAP
