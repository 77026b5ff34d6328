"""Draws a replay picture by picture, with a clock and the totals."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from rts.client.hud import info_panels, theme, widgets
from rts.client.hud.painter import Painter
from rts.client.hud.theme import Rect
from rts.client.render import Overlay
from rts.client.render.textures import Surface
from rts.client.video.encoding import View
from rts.client.viewer.auto_camera import AutoCamera
from rts.client.viewer.playback import Playback
from rts.client.viewer.warnings import result
from rts.content.to_json import clock
from rts.engine.constants import TICK_RATE
from rts.engine.ecs.table import Array
from rts.match.replay.replay import Replay

_TALLEST = 720  # a taller film has the same layout, more finely drawn
_TILES_HIGH = 30
_LEAST_ZOOM = 14.0
_BOARD = 340
_PITCH = 18
_MARGIN = 10
_GLASS = (*theme.SHADE, 205)


def film(
    replay: Replay,
    ticks: Sequence[int],
    size: tuple[int, int],
    *,
    rate: float,
    speed: float,
    view: View,
    seat: int | None,
) -> Iterator[Array]:
    """A picture of each tick, as `Surface.pixels` gives it. `rate` is pictures a second."""
    scale = max(size[1] / _TALLEST, 1.0)
    area = Rect(0, 0, round(size[0] / scale), round(size[1] / scale))
    viewport = int(area.width), int(area.height)
    surface = Surface(*size)
    paint = Painter()
    playback = Playback(replay, viewport, 0)
    camera = playback.camera
    field = playback.field
    auto_camera = AutoCamera(playback)
    playback.game_clock.speed = speed
    playback.look_through(seat)
    playback.seek(ticks[0])
    playback.show()
    if view == "action":
        camera.zoom_by(max(area.height / _TILES_HIGH, _LEAST_ZOOM) / camera.zoom)
        auto_camera.cut()
    else:
        camera.zoom_by(0)
        # The map stands to the right, to leave the totals as much room as there is.
        camera.centre = camera.centre - ((area.width / camera.zoom - camera.map_size[0]) / 2, 0)
    side = round(area.height / 4)
    minimap = field.minimap.rect = Rect(_MARGIN, _MARGIN + 4, side, side)
    spare = Rect(0, 0, min(camera.to_screen((0, 0))[0], _BOARD + 2 * _MARGIN), _board(area, replay).bottom - 40)
    chart = _Chart(replay, ticks, spare.inset(2 * _MARGIN)) if view == "map" and min(spare[2:]) > 200 else None

    moving = max(ticks.index(ticks[-1]), 1)  # pictures; the rest linger on the result
    for number, tick in enumerate(ticks):
        if tick == playback.tick == ticks[-1]:
            playback.game_clock.coast(1 / rate)
        else:
            playback.skip(tick - playback.tick)
        playback.show()
        if view == "action":
            auto_camera.update(1 / rate)
        with surface.drawing():
            field.draw(camera, playback.blend, playback.selection.handles, Overlay())
            paint.begin(viewport, None)
            _captions(paint, area, playback, min(number / moving, 1))
            if chart:
                chart.draw(paint, playback)
            if view == "action":
                paint.fill(minimap.inset(-3), _GLASS)
            paint.flush()
            if view == "action":
                field.draw_minimap(camera)
        yield surface.pixels()


class _Chart:
    """Each player's supply so far, where the map leaves room for it."""

    def __init__(self, replay: Replay, ticks: Sequence[int], rect: Rect) -> None:
        totals = replay.totals()
        self._rect = rect._replace(height=min(rect.height - 30, 220))
        self._ticks = np.linspace(ticks[0], ticks[-1], int(rect.width // 2))
        supply = totals["supply_used"][totals["tick"].searchsorted(self._ticks, "right") - 1]
        self._heights = np.rint(supply / supply.max(initial=1) * (self._rect.height - 2)).astype(int)

    def draw(self, paint: Painter, playback: Playback) -> None:
        rect = self._rect
        paint.text("Supply", rect.left, rect.top + 14, theme.FAINT, 13)
        paint.fill(rect._replace(height=1), theme.EDGE)
        for seat, line in enumerate(self._heights[self._ticks <= playback.tick].T.tolist()):
            for step, (one, other) in enumerate(pairwise(line)):
                piece = Rect(rect.left + 2 * step, rect.bottom + min(one, other), 2, abs(one - other) + 2)
                paint.fill(piece, playback.field.visuals.rgb(seat))


def _board(area: Rect, replay: Replay) -> Rect:
    height = 66 + _PITCH * len(replay.match_info.seats)
    return Rect(_MARGIN, area.top - _MARGIN - height, _BOARD, height)


def _captions(paint: Painter, area: Rect, playback: Playback, done: float) -> None:
    replay = playback.replay
    seats = list(range(len(playback.replay.match_info.seats)))
    board = _board(area, replay)
    paint.fill(board, _GLASS)
    inner = board.inset(10)
    paint.text(clock(playback.tick / TICK_RATE), inner.left, inner.top - 10, size=22, bold=True)
    eyes = "" if playback.seat is None else f", as {replay.match_info.seats[playback.seat].name} saw it"
    paint.text(replay.match_info.title + eyes, inner.left + 76, inner.top - 11, theme.FAINT, room=inner.width - 120)
    paint.text(f"{playback.game_clock.speed:g}x", inner.right, inner.top - 11, theme.GOLD, bold=True, align="right")
    info_panels.scores(paint, inner._replace(height=inner.height - 30), playback.field, seats, _PITCH, 12)
    paint.fill(area._replace(height=4), _GLASS)
    paint.fill(Rect(0, 0, round(area.width * done), 4), theme.GOLD)
    if playback.is_at_end and replay.outcome:
        widgets.label(paint, result(replay), board.middle[0], board.bottom - 28, theme.GOLD, 30)
