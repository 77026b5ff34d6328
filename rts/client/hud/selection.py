"""The selection panel: one thing's facts and queue, or a grid of many."""

import math
from functools import partial

import numpy as np

from rts.client.control.card import look_of
from rts.client.hands import Hands
from rts.client.hud import lettering, theme, widgets
from rts.client.hud.buttons import item_picture
from rts.client.hud.painter import Painter
from rts.client.hud.theme import Rect
from rts.client.session import Session
from rts.ecs.table import Array
from rts.kernels.codes import GIVEN
from rts.match.frame import TOTALS
from rts.sim import orders, production

_PORTRAIT, _CELL, _QUEUE_CELL = 116, 46, 38
_DOING = {
    "attack_move": "Advancing", "patrol": "Patrolling", "escort": "Escorting", "move": "Moving", "attack": "Attacking",
    "follow": "Following", "hold": "Holding", "gather": "Gathering", "build": "Going to build", "repair": "Working",
}  # fmt: skip


def selection(paint: Painter, rect: Rect, session: Session, hands: Hands) -> None:
    widgets.well(paint, rect)
    rows, inner = session.choice.rows, rect.inset(9)
    if len(rows) == 1:
        _one(paint, inner, session, int(rows[0]))
    elif len(rows):
        _many(paint, inner, session, rows, hands)
    elif session.seat is None:
        scores(paint, inner._replace(width=min(inner.width, 640)), session, list(range(len(session.game.players))), 16)
    else:
        x, y = rect.middle
        paint.text("Click or drag to select. Right-click to give an order.", x, y + 12, theme.FAINT, align="centre")
        paint.text("F1 shows the controls.", x, y - 12, theme.DIMMED, align="centre")


def scores(paint: Painter, rect: Rect, session: Session, seats: list[int], pitch: float) -> None:
    """A table of some players' totals."""
    field, y = session.field, rect.top - 8
    columns = {"Credits": "credits", "Earned": "earned", "Supply": "supply_used", "Kills": "kills", "Losses": "losses"}
    step = rect.width * 0.15
    for place, (heading, total) in enumerate(columns.items()):
        x = rect.right - (len(columns) - 1 - place) * step
        paint.text(heading, x, y, theme.FAINT, 13, align="right")
        for line, seat in enumerate(seats, 1):
            paint.text(f"{field.frame.totals[seat, TOTALS.index(total)]:,.0f}", x, y - line * pitch, align="right")
    for line, seat in enumerate(seats, 1):
        paint.fill(Rect(rect.left, y - line * pitch - 6, 6, 12), field.looks.rgb(seat))
        paint.text(session.game.players[seat], rect.left + 13, y - line * pitch, bold=True, room=rect.width / 4 - 14)


def _many(paint: Painter, rect: Rect, session: Session, rows: Array, hands: Hands) -> None:
    """A cell for each unit, or when they would not fit, for each kind."""
    shown, looks, choice = session.field.shown, session.field.looks, session.choice
    columns = max(int((rect.width + theme.GAP) // (_CELL + theme.GAP)), 1)
    room = columns * int((rect.height + theme.GAP) // (_CELL + theme.GAP))
    sorts = shown.kind[rows] * len(looks.colour) + shown.owner[rows]
    if len(rows) <= room:
        cells = list(rows[sorts.argsort(kind="stable"), None])
    else:
        cells = [rows[sorts == sort] for sort in np.unique(sorts)[:room]]

    def pick(handles: Array, alike: Array) -> None:
        choice.narrow(alike if hands.ctrl else handles, remove=hands.shift)
        if session.command:
            session.command.set_mode()

    for index, members in enumerate(cells):
        cell, kind = rect.cell(index, columns, _CELL), int(shown.kind[members[0]])
        health = float(shown.health[members].sum()) / len(members)
        widgets.tile(paint, cell)
        face = Rect(cell.left + 6, cell.bottom + 9, _CELL - 12, _CELL - 12)
        paint.icon(face, int(looks.shape[kind]), int(looks.colour[shown.owner[members[0]]]))
        widgets.bar(paint, Rect(cell.left + 2, cell.bottom + 2, _CELL - 4, 6), health, theme.health_ink(health))
        if len(members) > 1:
            paint.text(str(len(members)), cell.right - 1, cell.top - 9, size=13, bold=True, align="right", shadow=True)
        title = session.field.backdrop.kinds[kind].title
        tip = [(title, theme.GOLD), ("Click selects it, shift takes it out, ctrl selects its kind.", theme.FAINT)]
        alike = shown.handle[rows[shown.kind[rows] == kind]]
        paint.spot(cell, f"selected {index}", partial(pick, shown.handle[members], alike), tip)


def _one(paint: Painter, rect: Rect, session: Session, row: int) -> None:
    field, world = session.field, session.game.world
    shown, looks = field.shown, field.looks
    kind, owner = int(shown.kind[row]), int(shown.owner[row])
    # Of something remembered, nothing is read from the world: it may have changed or gone.
    live = [] if shown.remembered[row] else world.units.living(shown.handle[[row]]).tolist()
    frame = Rect(rect.left, rect.top - _PORTRAIT, _PORTRAIT, _PORTRAIT)
    paint.fill(frame, theme.PANEL)
    paint.sheen(frame, (*looks.rgb(owner), 70))
    paint.outline(frame, theme.EDGE)
    paint.icon(frame.inset(10), int(looks.shape[kind]), int(looks.colour[owner]))
    gauge, caption = Rect(rect.left, frame.bottom - 13, _PORTRAIT, 10), ""
    if looks.amount[kind]:
        widgets.bar(paint, gauge, shown.amount[row] / looks.amount[kind], theme.CYAN)
        caption = f"{shown.amount[row]:,.0f} credits"
    elif live and world.units.health_max[live[0]]:
        widgets.bar(paint, gauge, shown.health[row], theme.health_ink(shown.health[row]))
        caption = f"{math.ceil(world.units.health_current[live[0]] - 1e-6):,} / {world.units.health_max[live[0]]:,.0f}"
    paint.text(caption, gauge.middle[0], gauge.bottom - 11, size=13, bold=True, align="centre")

    body = Rect(frame.right + 14, rect.bottom, rect.width - _PORTRAIT - 14, rect.height)
    x = paint.text(field.backdrop.kinds[kind].title, body.left, body.top - 11, size=20, bold=True, room=body.width / 2)
    if owner not in (session.seat, looks.nobody):
        x = paint.text(session.game.players[owner], x + 8, body.top - 13, looks.rgb(owner), bold=True, room=80)
    is_told = field.team in (None, looks.team[owner])
    status = _status(session, row, live[0], is_told) if live else "As last seen"
    paint.text(status, x + 10, body.top - 13, theme.GOLD, room=body.right - x - 10)
    if shown.built[row] < 1:
        widgets.bar(paint, Rect(body.left, body.top - 52, min(body.width, 332), 14), shown.built[row], theme.CYAN)
    elif live and is_told and world.units.production_queue[live[0], 0] != production.EMPTY:
        _queue(paint, body, session, world.units.production_queue[live[0]].tolist(), row)
    else:
        look = look_of(world.catalog, kind)
        for line, text in enumerate(lettering.wrapped(look.description if look else "", body.width, 13)[:2]):
            paint.text(text, body.left, body.top - 38 - 17 * line, theme.FAINT, 13)
        columns, step = max(int(body.width // 104), 4), min(body.width / 4, 104)
        stats = _stats(session, live[0])[: 2 * columns] if live else []
        for index, (name, value) in enumerate(stats):
            x, y = body.left + index % columns * step, body.top - 82 - index // columns * 38
            paint.text(name, x, y, theme.FAINT, 11, room=step - 4)
            paint.text(
                value, x, y - 16, size=15, bold=True, room=step - 4 if index < len(stats) - 1 else body.right - x
            )


def _status(session: Session, row: int, live: int, is_told: bool) -> str:
    units, built = session.game.world.units, session.field.shown.built[row]
    if built < 1:
        return f"Under construction, {max(built, 0):.0%}"
    if not is_told or not units.has_navigation[live]:
        return ""
    doing, waiting = _DOING.get(orders.NAMES[units.order_kind[live, GIVEN]], "Idle"), units.order_queued[live]
    return f"{doing}, then {waiting} more" if waiting else doing


def _stats(session: Session, live: int) -> list[tuple[str, str]]:
    world = session.game.world
    units, prefab = world.units, world.catalog.prefabs[world.units.kind[live]]

    def stat(name: str, column: str, unit: str = "") -> tuple[str, str]:
        value = round(float(units[column][live]), 1)
        return name, f"{value:g}{unit}" if value else ""

    stats = [stat("DAMAGE", "attack_damage", f" / {units.attack_cooldown[live]:.2g} s"), stat("RANGE", "attack_range")]
    stats += [stat("ARMOUR", "health_armour"), stat("SPEED", "navigation_speed"), stat("HEALS", "healer_rate", " / s")]
    if prefab.attack:
        stats.append(("HITS", prefab.attack.targets.capitalize()))
    stats += [stat("EARNS", "income_rate", " / s"), stat("SUPPLY", "supply_provides"), stat("SIGHT", "vision_range")]
    if session.field.team in (None, units.team[live]):
        stats += [stat("CARRYING", "worker_load"), stat("KILLS", "kills")]
    if prefab.attack:  # last, where it has room to run on
        bonuses = [name for name, factor in prefab.attack.bonus.items() if factor > 1]
        stats.append(("BONUS AGAINST", ", ".join(bonuses).capitalize()))
    return [(name, value) for name, value in stats if value]


def _queue(paint: Painter, body: Rect, session: Session, items: list[int], row: int) -> None:
    catalog, shown, command = session.game.world.catalog, session.field.shown, session.command
    progress, width = max(shown.progress[row], 0.0), len(items) * (_QUEUE_CELL + theme.GAP) - theme.GAP
    paint.text(catalog.title(items[0]), body.left, body.top - 46, bold=True, room=width - 60)
    left = f"{math.ceil((1 - progress) * catalog.costs[items[0]].time - 1e-6)} s"
    paint.text(left, body.left + width, body.top - 46, theme.FAINT, align="right")
    widgets.bar(paint, Rect(body.left, body.top - 72, width, 14), progress, theme.CYAN)
    for place, item in enumerate(items):
        cell = body._replace(height=body.height - 82).cell(place, len(items), _QUEUE_CELL)
        if item == production.EMPTY:
            widgets.well(paint, cell)
            continue
        widgets.tile(paint, cell, is_on=place == 0)
        item_picture(paint, cell.inset(4), session, item)
        if command and shown.owner[row] == session.seat:
            tip = [(catalog.title(item), theme.GOLD), ("Click to cancel. Its whole price comes back.", theme.TEXT)]
            paint.spot(cell, f"queued {place}", partial(command.cancel_work, place), tip)
