"""Graphs, and the end screen's charts: a line for each player, over the time that was played."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from PIL import Image, ImageDraw

from rts.client.art.palette import Colour
from rts.client.hud import theme, widgets
from rts.client.hud.painter import Painter
from rts.client.hud.theme import Rect
from rts.client.saves.score_history import ScoreHistory
from rts.content.to_json import clock
from rts.engine.ecs.table import Array

_SHRINK = 2  # Pillow's lines are jagged, so they are drawn larger
_MOST_CHARTS = 5


def charts(paint: Painter, room: Rect, score_history: ScoreHistory, colours: dict[int, Colour]) -> None:
    """Side by side, for the seats that have a colour."""
    times, curves = score_history.curves()
    first, last = map(clock, score_history.span)
    *firsts, losses = curves.items()
    curves = dict([*firsts[: _MOST_CHARTS - 1], losses])
    step = (room.width + 16) // len(curves)
    for index, (heading, values) in enumerate(curves.items()):
        plot = Rect(room.left + index * step, room.bottom + 18, step - 16, room.height - 40)
        values = values[:, list(colours)]
        paint.text(heading, plot.left, plot.top + 12, bold=True, room=plot.width)
        widgets.well(paint, plot)
        for quarter in 1, 2, 3:
            paint.fill(plot._replace(bottom=plot.bottom + plot.height * quarter / 4, height=1), theme.PANEL)
        shares = times / max(times[-1], 1e-9), values / max(values.max(initial=0), 1e-9)
        graph(paint, plot.inset(2), *shares, list(colours.values()))
        paint.text(
            f"up to {values.max(initial=0):,.0f}", plot.middle[0], plot.bottom - 10, theme.FAINT, 11, align="centre"
        )
        paint.text(first, plot.left, plot.bottom - 10, theme.FAINT, 11)
        paint.text(last, plot.right, plot.bottom - 10, theme.FAINT, 11, align="right")


def graph(paint: Painter, rect: Rect, x: Array, y: Array, colours: Sequence[Colour]) -> None:
    """A line for each column of `y`. Both run from 0 to 1."""
    paint.picture(rect, (x.tobytes(), y.tobytes(), *colours), partial(_lines, x, y, colours))


def _lines(x: Array, y: Array, colours: Sequence[Colour], width: int, height: int) -> Image.Image:
    picture = Image.new("RGBa", (width * _SHRINK, height * _SHRINK))
    pen = ImageDraw.Draw(picture)
    thickness = max(picture.height // 70, 2 * _SHRINK)
    for line, colour in zip((thickness + (1 - y) * (picture.height - 2 * thickness)).T, colours, strict=True):
        pen.line(np.column_stack((x * picture.width, line)).ravel().tolist(), (*colour, 255), thickness)
    return picture.reduce(_SHRINK)
