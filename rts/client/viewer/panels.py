"""The viewer's console: the buttons that move through time, the totals, the selection and whose eyes to use."""

from functools import partial

from rts.client.hud import info_panels, theme, widgets
from rts.client.hud.painter import Painter
from rts.client.hud.theme import Rect
from rts.client.input_state import InputState
from rts.client.viewer.keys import ReplayKeys
from rts.client.viewer.playback import Playback

_HEIGHT = 26
_PORTRAIT = 58
_ITEM = 22


def transport(paint: Painter, rect: Rect, playback: Playback, keys: ReplayKeys) -> None:
    """Two rows of three buttons."""
    play = "Again" if playback.is_at_end else "Play" if playback.game_clock.paused else "Pause"
    buttons = (
        ("-10 s", "skip_back", "Back 10 seconds"),
        (play, "play", play),
        ("+10 s", "skip_on", "On 10 seconds"),
        ("< Fight", "previous_fight", "The previous fight"),
        ("Follow", "follow", "The camera follows the action"),
        ("Fight >", "next_fight", "The next fight"),
    )
    for index, (label, action, words) in enumerate(buttons):
        is_on = action == "follow" and playback.guide is not None
        tip = [(keys.tip(words, action), theme.TEXT)]
        widgets.button(paint, _cell(rect, index, 3, _HEIGHT), label, partial(keys.do, action), tip, is_on=is_on)


def eyes(paint: Painter, rect: Rect, playback: Playback, keys: ReplayKeys) -> None:
    """A button for each player's fog and for none, and under them the one that takes over."""
    seats = playback.replay.match_info.seats
    columns = 3 if len(seats) < 6 else -(-(len(seats) + 1) // 2)
    height = _HEIGHT if len(seats) >= columns else 2 * _HEIGHT + theme.GAP
    for index, seat in enumerate((None, *range(len(seats)))):
        cell = _cell(rect, index, columns, height)
        name = "No fog" if seat is None else seats[seat].name
        widgets.tile(paint, cell, is_on=seat == playback.seat)
        if seat is not None:
            paint.fill(cell.inset(3)._replace(height=3), playback.field.visuals.rgb(seat))
        paint.text(name if columns == 3 else str(index), *cell.middle, bold=True, align="centre", room=80)
        tip = (name if seat is None else f"See what {name} saw") + (f" ({index})" if index < 10 else "")
        paint.spot(cell, f"eyes {index}", partial(playback.look_through, seat), [(tip, theme.TEXT)])
    button = rect._replace(height=rect.height - 2 * (_HEIGHT + theme.GAP) - 4)
    is_ready = playback.seat is not None
    label = "Take over from here" if playback.seat is None else f"Take over as {seats[playback.seat].name}"
    widgets.tile(paint, button, is_enabled=is_ready)
    ink = theme.GOLD if is_ready else theme.DIMMED
    paint.text(label, *button.middle, ink, 15, bold=True, align="centre", room=button.width - 12)
    note = "Play on from this moment. The replay stays as it is." if is_ready else "First choose a player's eyes."
    heading = keys.tip("Take over", "take_over")
    paint.spot(button, "take over", partial(keys.do, "take_over"), [(heading, theme.GOLD), (note, theme.TEXT)])


def details(paint: Painter, rect: Rect, playback: Playback, input_state: InputState) -> None:
    """A panel of the totals, and beside it one of whatever is selected. They rise from the bottom left of `rect`."""
    field = playback.field
    rows = playback.selection.rows
    seats = list(range(len(field.match_info.seats)))
    pitch = min((rect.height - 26) / max(len(seats), 1), 18)
    totals = rect._replace(width=min(round(rect.width * 0.62), 460), height=round(pitch * len(seats)) + 26)
    widgets.panel(paint, totals)
    info_panels.scores(paint, totals.inset(6), field, seats, pitch, int(min(max(pitch, 8), 13)))
    beside = rect._replace(left=totals.right, width=rect.width - totals.width)
    if len(rows) == 1:
        widgets.panel(paint, panel := beside._replace(width=min(beside.width, 260), height=_PORTRAIT + 16))
        _one(paint, panel.inset(8), playback, int(rows[0]))
    elif len(rows):
        grid = info_panels.grid_for(beside.inset(theme.PADDING), playback, rows)
        widgets.panel(paint, grid.inset(-theme.PADDING))
        info_panels.many(paint, grid, playback, rows, input_state)


def _one(paint: Painter, rect: Rect, playback: Playback, row: int) -> None:
    field = playback.field
    visible_units = playback.field.visible_units
    frame = Rect(rect.left + 6, rect.top - _PORTRAIT, _PORTRAIT, _PORTRAIT)
    info_panels.portrait(paint, frame, field, row)
    x = frame.right + 12
    owner = int(visible_units.owner[row])
    paint.text(
        field.match_info.kinds[visible_units.kind[row]].title, x, rect.top - 10, size=17, bold=True, room=rect.right - x
    )
    if owner != field.visuals.nobody:
        name = field.match_info.seats[owner].name
        paint.text(name, x, rect.top - 32, field.visuals.rgb(owner), bold=True, room=rect.right - x)
    building = f"{max(visible_units.built[row], 0):.0%} built" if visible_units.built[row] < 1 else ""
    paint.text("As last seen" if visible_units.remembered[row] else building, x, rect.top - 52, theme.GOLD, 13)
    if not visible_units.remembered[row]:
        items = playback.replay.items(int(playback.tick)).get(int(visible_units.handle[row]), [])
        side = min((rect.right - x) / max(len(items), 1), _ITEM)
        for index, item in enumerate(items):
            cell = Rect(x + index * side, rect.bottom - 4, side, side)
            paint.glyph(cell.inset(1), item.icon)
            paint.spot(cell, f"carried {item.name}", tip=[(item.title, theme.GOLD)])


def _cell(rect: Rect, index: int, columns: int, height: int) -> Rect:
    row, column = divmod(index, columns)
    pitch = (rect.width + theme.GAP) // columns
    return Rect(rect.left + column * pitch, rect.top - height - row * (height + theme.GAP), pitch - theme.GAP, height)
