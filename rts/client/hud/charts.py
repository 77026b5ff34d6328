"""The end screen's charts: a line for each player, over the time that this window saw."""

from functools import partial

import numpy as np
from PIL import Image, ImageDraw

from rts.client.art.palette import Colour
from rts.client.chronicle import Chronicle
from rts.client.hud import theme, widgets
from rts.client.hud.painter import Painter
from rts.client.hud.theme import Rect
from rts.ecs.table import Array

_SHRINK = 2  # Pillow's lines are jagged, so they are drawn larger


def charts(paint: Painter, room: Rect, chronicle: Chronicle, colours: dict[int, Colour]) -> None:
    """Side by side, for the seats that have a colour."""
    times, curves = chronicle.curves()
    step = (room.width + 16) // len(curves)
    for index, (heading, values) in enumerate(curves.items()):
        plot = Rect(room.left + index * step, room.bottom + 18, step - 16, room.height - 40)
        values = values[:, list(colours)]
        paint.text(heading, plot.left, plot.top + 12, bold=True)
        paint.text(f"up to {values.max(initial=0):,.0f}", plot.right, plot.top + 12, theme.FAINT, 12, align="right")
        widgets.well(paint, plot)
        for quarter in 1, 2, 3:
            paint.fill(plot._replace(bottom=plot.bottom + plot.height * quarter / 4, height=1), theme.PANEL)
        key = chronicle, len(times), heading, tuple(colours)
        paint.picture(plot.inset(2), key, partial(_lines, times, values, list(colours.values())))
        paint.text(theme.clock(times[0]), plot.left, plot.bottom - 10, theme.FAINT, 11)
        paint.text(theme.clock(times[-1]), plot.right, plot.bottom - 10, theme.FAINT, 11, align="right")


def _lines(times: Array, values: Array, colours: list[Colour], width: int, height: int) -> Image.Image:
    picture = Image.new("RGBa", (width * _SHRINK, height * _SHRINK))
    pen, thickness = ImageDraw.Draw(picture), max(picture.height // 70, 2)
    x = (times - times[0]) / max(np.ptp(times), 1e-9) * picture.width
    y = thickness + (1 - values / max(values.max(initial=0), 1e-9)) * (picture.height - 2 * thickness)
    for line, colour in zip(y.T, colours, strict=True):
        pen.line(np.column_stack((x, line)).ravel().tolist(), (*colour, 255), thickness)
    return picture.reduce(_SHRINK)
