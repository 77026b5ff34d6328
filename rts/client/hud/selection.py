"""The selection panel: one thing's stats and queue, or a grid of many."""

import math
from functools import partial

import numpy as np

from rts.api.units import Units
from rts.client.control.card import look_of
from rts.client.hud import heroes, inventory, text_layout, theme, widgets
from rts.client.hud.buttons import item_picture
from rts.client.hud.info_panels import grid_for, many, portrait, scores
from rts.client.hud.painter import Painter
from rts.client.hud.passengers import passengers
from rts.client.hud.theme import Rect
from rts.client.input_state import InputState
from rts.client.session import Session
from rts.engine.constants import TICK_RATE
from rts.match.frame import StatusFlag
from rts.sim.abilities import states
from rts.sim.core import public_handles
from rts.sim.core.authority import SCENARIO
from rts.sim.economy import production
from rts.sim.morphing import under_way
from rts.sim.orders import orders
from rts.sim.orders.kinds import PLAYER_LAYER

_PORTRAIT = 80
_QUEUE_CELL = 38
_SCORE_PITCH = 16
_DOING = {
    "attack_move": "Advancing", "patrol": "Patrolling", "escort": "Escorting", "move": "Moving", "attack": "Attacking",
    "follow": "Following", "hold": "Holding", "gather": "Gathering", "build": "Going to build", "repair": "Working",
    "cast": "Casting", "board": "Boarding", "unload": "Unloading", "load": "Waiting for passengers",
}  # fmt: skip


def selection(paint: Painter, most: Rect, session: Session, input_state: InputState) -> Rect:
    """Paint a panel that is no larger than its contents need, from the bottom left of `most`, and return it."""
    rows = session.selection.rows
    if len(rows) == 1:
        widgets.panel(paint, most)
        _one(paint, most.inset(8), session, int(rows[0]))
        return most
    if len(rows):
        grid = grid_for(most._replace(height=theme.CONSOLE).inset(theme.PADDING), session, rows)
        widgets.panel(paint, grid.inset(-theme.PADDING))
        many(paint, grid, session, rows, input_state)
        return grid.inset(-theme.PADDING)
    if session.seat is None:
        seats = list(range(len(session.game.players)))
        pitch = min(136 // max(len(seats), 1), _SCORE_PITCH)
        panel = most._replace(height=pitch * len(seats) + 34)
        widgets.panel(paint, panel)
        scores(paint, panel.inset(9), session.field, seats, pitch, min(pitch, 14))
        return panel
    return most._replace(height=0)


def _one(paint: Painter, rect: Rect, session: Session, row: int) -> None:
    field = session.field
    world = session.game.world
    visible_units = field.visible_units
    visuals = field.visuals
    kind = int(visible_units.kind[row])
    owner = int(visible_units.owner[row])
    # Of something remembered, nothing is read from the world: it may have changed or gone.
    live = [] if visible_units.remembered[row] else public_handles.rows_of(world, visible_units.handle[[row]]).tolist()
    frame = Rect(rect.left, rect.top - _PORTRAIT, _PORTRAIT, _PORTRAIT)
    portrait(paint, frame, field, row)

    body = Rect(frame.right + 14, rect.bottom, rect.width - _PORTRAIT - 14, rect.height)
    x = paint.text(field.match_info.kinds[kind].title, body.left, body.top - 9, size=18, bold=True, room=body.width / 2)
    if owner not in (session.seat, visuals.nobody):
        x = paint.text(
            session.game.view(session.game.players[owner]).title,
            x + 8,
            body.top - 10,
            visuals.rgb(owner),
            bold=True,
            room=80,
        )
    is_told = field.team in (None, visuals.team[owner])
    status = _status(session, row, live[0], is_told) if live else "As last seen"
    paint.text(status, x + 10, body.top - 10, theme.GOLD, room=body.right - x - 10)
    if visible_units.built[row] < 1:
        widgets.bar(
            paint, Rect(body.left, body.top - 52, min(body.width, 332), 14), visible_units.built[row], theme.CYAN
        )
    elif live and is_told and len(entries := under_way.entries_of(world, np.array(live))):
        _upgrade(paint, body, session, int(entries[0]), row)
    elif live and is_told and world.units.production_queue[live[0], 0] != production.EMPTY:
        _queue(paint, body, session, world.units.production_queue[live[0]].tolist(), row)
    else:
        look = look_of(world.catalog, kind)
        unit = Units.of_rows(world, np.array(live, int), SCENARIO)
        if unit.is_hero.any():
            _level(paint, frame, unit, is_told)
        if world.uses_abilities and owner != session.seat:
            inventory.carried(paint, body._replace(bottom=body.top - 52), session, unit)
        if is_told and unit.cargo_used.any():
            passengers(paint, body._replace(height=body.height - 20), session, unit, owner)
        elif world.uses_abilities and unit.buffs:
            room = body.width - (inventory.carried_width(unit) if owner != session.seat else 0)
            heroes.buffs(paint, body._replace(bottom=body.top - 52, width=room), session, unit)
        elif owner == session.seat or not unit.items:
            for line, text in enumerate(text_layout.wrapped(look.description if look else "", body.width, 12)[:2]):
                paint.text(text, body.left, body.top - 31 - 15 * line, theme.FAINT, 12)
        if live:
            _stat_lines(paint, body, _stats(session, live[0]))


def _stat_lines(paint: Painter, body: Rect, stats: list[tuple[str, str]]) -> None:
    """Three lines of names and values, along the bottom."""
    x = body.left
    y = body.bottom + 41
    for name, value in stats:
        width = text_layout.width_of(name, 10) + text_layout.width_of(value, 13, True) + 6
        if x + width > body.right and x > body.left:
            x = body.left
            y -= 17
        if y < body.bottom:
            break
        x = paint.text(name, x, y, theme.FAINT, 10)
        x = paint.text(value, x + 2, y, size=13, bold=True, room=body.right - x) + 12


def _level(paint: Painter, frame: Rect, hero: Units, is_told: bool) -> None:
    """Paint a hero's level along the top of its portrait."""
    rect = Rect(frame.left, frame.top - 15, frame.width, 15)
    share = float(hero.level_progress[0]) * is_told
    widgets.bar(paint, rect, share, (150, 110, 30))
    paint.text(f"Level {hero.level[0]}", *rect.middle, size=11, bold=True, align="centre", shadow=True)
    if is_told:
        tip = [
            (f"{share:.0%} of the way to the next", theme.GOLD),
            ("Enemies that die near it give experience.", theme.TEXT),
        ]
        paint.spot(rect, "experience", tip=tip)


def _status(session: Session, row: int, live: int, is_told: bool) -> str:
    units = session.game.world.units
    built = session.field.visible_units.built[row]
    if built < 1:
        return f"{'Growing' if units.building_grows[live] else 'Under construction'}, {max(built, 0):.0%}"
    if session.field.visible_units.signs[row] & StatusFlag.STUNNED:
        return "Stunned"
    if session.field.visible_units.signs[row] & StatusFlag.CASTING:
        return "Casting"
    if units.states[live] & states.MORPHING:
        return "Upgrading"
    if is_told and (most := units.production_reserve[live]):
        saved = production.reserves(session.game.world, np.array([live]))[0]
        return f"{int(saved)} of {most:g} s saved up"
    if not is_told or not units.has_navigation[live]:
        return ""
    doing = _DOING.get(orders.NAMES[units.order_kind[live, PLAYER_LAYER]], "Idle")
    waiting = units.order_queued[live]
    return f"{doing}, then {waiting} more" if waiting else doing


def _stats(session: Session, live: int) -> list[tuple[str, str]]:
    world = session.game.world
    units = world.units
    prefab = world.catalog.prefabs[world.units.kind[live]]

    def stat(name: str, column: str, unit: str = "") -> tuple[str, str]:
        value = round(float(units[column][live]), 1)
        return name, f"{value:g}{unit}" if value else ""

    stats = [stat("DAMAGE", "attack_damage", f" / {units.attack_cooldown[live]:.2g} s"), stat("RANGE", "attack_range")]
    if most := units.caster_mana[live]:
        stats.append(("MANA", f"{int(units.caster_current[live] + 1e-6)} / {int(most + 1e-6)}"))
    stats += _defence_stats(session, live)
    stats += [stat("ARMOUR", "health_armour"), stat("SPEED", "navigation_speed"), stat("HEALS", "healer_rate", " / s")]
    if prefab.attack:
        stats.append(("HITS", prefab.attack.targets.capitalize()))
    stats += [stat("EARNS", "income_rate", " / s"), stat("SUPPLY", "supply_provides"), stat("SIGHT", "vision_range")]
    if session.field.team in (None, units.team[live]):
        stats.append(stat("CARRYING", "worker_load"))
        if not prefab.hero:  # a hero's are on the scoreboard, which tells heroes from creeps
            stats.append(stat("KILLS", "kills"))
    if prefab.attack:  # last, where it has room to run on
        bonuses = [name for name, factor in prefab.attack.bonus.items() if factor > 1]
        stats.append(("BONUS AGAINST", ", ".join(bonuses).capitalize()))
    return [(name, value) for name, value in stats if value]


def _defence_stats(session: Session, live: int) -> list[tuple[str, str]]:
    world = session.game.world
    unit = Units.of_rows(world, np.array([live]), SCENARIO)
    stats = []
    if room := unit.cargo_room[0]:
        is_told = session.field.team in (None, world.units.team[live])
        stats.append(("ROOM", f"{unit.cargo_used[0]:g} / {room}" if is_told else str(room)))
    if most := unit.max_shield[0]:
        stats.append(("SHIELD", f"{math.ceil(world.units.shield_current[live] - 1e-6)} / {most:.0f}"))
    if reach := unit.detection_range[0]:
        stats.append(("DETECTS", f"{round(reach, 1):g}"))
    if unit.cloaked[0]:
        stats.append(("CLOAK", "On"))
    return stats


def _upgrade(paint: Painter, body: Rect, session: Session, entry: int, row: int) -> None:
    world = session.game.world
    morphs = under_way.table_of(world)
    width = min(body.width, 332)
    paint.text(f"Becoming {world.catalog.title(morphs.into[entry])}", body.left, body.top - 38, room=width - 60)
    left = f"{math.ceil((morphs.due[entry] - world.tick) / TICK_RATE)} s"
    paint.text(left, body.left + width, body.top - 38, theme.FAINT, align="right")
    progress = max(session.field.visible_units.progress[row], 0.0)
    widgets.bar(paint, Rect(body.left, body.top - 61, width, 12), progress, theme.CYAN)


def _queue(paint: Painter, body: Rect, session: Session, items: list[int], row: int) -> None:
    catalog = session.game.world.catalog
    visible_units = session.field.visible_units
    controller = session.controller
    progress = max(visible_units.progress[row], 0.0)
    width = len(items) * (_QUEUE_CELL + theme.GAP) - theme.GAP
    paint.text(catalog.title(items[0]), body.left, body.top - 38, bold=True, room=width - 60)
    left = f"{math.ceil((1 - progress) * catalog.costs[items[0]].time - 1e-6)} s"
    paint.text(left, body.left + width, body.top - 38, theme.FAINT, align="right")
    widgets.bar(paint, Rect(body.left, body.top - 61, width, 12), progress, theme.CYAN)
    for place, item in enumerate(items):
        cell = body._replace(height=body.height - 68).cell(place, len(items), _QUEUE_CELL)
        if item == production.EMPTY:
            widgets.well(paint, cell)
            continue
        widgets.tile(paint, cell, is_on=place == 0)
        item_picture(paint, cell.inset(4), session, item, int(visible_units.owner[row]))
        if controller and visible_units.owner[row] == session.seat:
            tip = [(catalog.title(item), theme.GOLD), ("Click to cancel. Its whole price comes back.", theme.TEXT)]
            paint.spot(cell, f"queued {place}", partial(controller.cancel_work, place), tip)
