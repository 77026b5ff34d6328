"""What a scenario has to say: the waves, the objectives and the bosses' health."""

import math
from collections.abc import Iterable
from functools import partial

import numpy as np

from rts.api.waves import Upcoming
from rts.client.control.keys import Keys
from rts.client.hud import text_layout, theme, widgets
from rts.client.hud.painter import Painter
from rts.client.hud.space import Space
from rts.client.hud.theme import Ink, Rect
from rts.client.session import Session
from rts.content.to_json import clock
from rts.modes.waves.composition import prefabs_of
from rts.sim.waves import early_call

_WIDTH = 236
_PADDING = 10
_ICON = 40
_LINE = 18
_HEADING = 26
_BUTTON = 26
_BOSS_BAR = 440  # pixels wide, if there is room
_SOON = 10  # seconds
_FEW_LIVES = 5
_MOST_BOSSES = 3
_MOST_LINES = 8
_STATES: dict[str, Ink] = {"open": theme.GOLD, "done": theme.GOOD, "failed": theme.BAD}


def mission(paint: Painter, area: Rect, space: Space, session: Session, keys: Keys) -> None:
    """Paint the cards at the top left of an area, and the bosses' bars beside them."""
    below = _waves(paint, _lives(paint, area, session.game.lives), session, keys)
    below = _objectives(paint, below, session.game.objectives.values(), "OBJECTIVES")
    _take_cards(space, area, below)
    _bosses(paint, space, min(area.width - _WIDTH - 24, _BOSS_BAR), session)


def retold(
    paint: Painter,
    area: Rect,
    space: Space,
    wave: int,
    objectives: Iterable[tuple[str, str]],
    *,
    is_cleared: bool,
    lives: int | None,
) -> None:
    """Paint the mission's cards for a replay."""
    below = _lives(paint, area, lives)
    if wave:
        room, below = _card(paint, below, _HEADING + 2 * _PADDING - 4)
        _wave_heading(paint, room, wave, "" if is_cleared else "under way")
    _take_cards(space, area, _objectives(paint, below, objectives, "OBJECTIVES, AS ANNOUNCED"))


def entrances(paint: Painter, session: Session) -> None:
    """Mark on the minimap where the next wave comes from."""
    if wave := session.game.waves.upcoming:
        minimap = session.field.minimap
        within = Rect(*session.field.minimap.rect).inset(8)
        side = 16 + 2 * round(1 + math.sin(6 * session.field.now)) * _is_near(wave)
        for x, y in map(minimap.to_screen, wave.places):
            x, y = min(max(x, within.left), within.right), min(max(y, within.bottom), within.top)
            paint.glyph(Rect(x - side / 2, y - side / 2, side, side), "skull" if wave.has_boss else "danger")


def _card(paint: Painter, area: Rect, height: float) -> tuple[Rect, Rect]:
    """The room in a card at the top left of an area, and the area under it. Clicks go through a card."""
    rect = Rect(area.left + 6, area.top - 6 - height, _WIDTH, height)
    paint.fill(rect, (*theme.WELL, 215))
    paint.outline(rect, theme.EDGE)
    return rect.inset(_PADDING), area._replace(height=area.height - height - 6)


def _take_cards(space: Space, area: Rect, below: Rect) -> None:
    if below != area:
        space.take(Rect(area.left + 6, below.top, _WIDTH, area.top - below.top))


def _lives(paint: Painter, area: Rect, lives: int | None) -> Rect:
    if lives is None:
        return area
    room, below = _card(paint, area, _HEADING + 2 * _PADDING - 8)
    y = room.middle[1]
    paint.glyph(Rect(room.left, y - 11, 22, 22), "heart")
    paint.text("Lives", room.left + 28, y, size=18, bold=True)
    paint.text(
        f"{lives:,}", room.right, y, theme.BAD if lives <= _FEW_LIVES else theme.GOOD, 18, bold=True, align="right"
    )
    return below


def _wave_heading(paint: Painter, room: Rect, number: int, left: str) -> None:
    y = room.top - 8
    ink = theme.BAD if left else theme.GOOD
    paint.text(f"Wave {number}", room.left, y, size=18, bold=True)
    paint.text(left or "over", room.right, y, ink, 15, bold=True, align="right")


def _is_near(wave: Upcoming) -> bool:
    return wave.seconds is not None and wave.seconds <= _SOON


def _waves(paint: Painter, area: Rect, session: Session, keys: Keys) -> Rect:
    """A script's spawns count as waves, but they are shown only while the next is announced or they have a title."""
    waves = session.game.waves
    open_waves = session.game.world.waves.open_waves
    coming = waves.upcoming
    is_on = bool(waves.number and session.game.world.scene.mission.waves) or any(
        w["is_told"] for w in open_waves.values()
    )
    if not (coming or is_on):
        return area
    height = _HEADING * is_on + (22 + (_ICON + 6) * bool(coming.groups) if coming else 0)
    world = session.game.world
    has_button = bool(coming and session.controller and session.controller.view.can_send_next_wave())
    room, below = _card(paint, area, height + (_BUTTON + 4) * has_button + 2 * _PADDING - 4)
    if has_button:
        _call_button(paint, room._replace(height=_BUTTON), early_call.bonus_now(world), keys)
    if is_on:
        _wave_heading(paint, room, waves.number, f"{waves.left:,} left" if open_waves else "")
    if coming:
        _preview(paint, room._replace(height=room.height - _HEADING * is_on), session, coming)
    return below


def _call_button(paint: Painter, rect: Rect, bonus: float, keys: Keys) -> None:
    tip = [(keys.tip("Call the next wave now", "next_wave"), theme.TEXT)]
    label = f"Send now: +{bonus:,.0f}" if bonus else "Send now"
    widgets.tile(paint, rect)
    paint.text(label, *rect.middle, size=13, bold=True, align="centre")
    paint.spot(rect, "next wave", partial(keys.do, "next_wave"), tip)


def _preview(paint: Painter, room: Rect, session: Session, wave: Upcoming) -> None:
    y = room.top - 8
    left = room.left
    ink = theme.BAD if _is_near(wave) else theme.GOLD
    if wave.has_boss:
        paint.glyph(Rect(left, y - 9, 18, 18), "skull")
        left += 22
    when = "waiting" if wave.seconds is None else clock(math.ceil(wave.seconds))
    paint.text(f"Next: {wave.name or f'wave {wave.number}'}", left, y, size=13, room=room.right - left - 52)
    paint.text(when, room.right, y, ink, 12 if wave.seconds is None else 17, bold=True, align="right")
    catalog = session.game.world.catalog
    visuals = session.field.visuals
    attacker = next(iter(session.game.world.script_host.attackers()), visuals.nobody)
    groups = [(catalog.kind(name), count) for name, count in wave.groups.items() if count and name in catalog.names]
    step = min(_ICON + theme.GAP, (room.width - _ICON) / max(len(groups) - 1, 1))
    for index, (kind, count) in enumerate(groups):
        cell = Rect(room.left + index * step, y - 14 - _ICON, _ICON, _ICON)
        look = catalog.prefabs[kind].look
        widgets.tile(paint, cell, is_enabled=False)
        paint.icon(cell.inset(3), visuals.art[kind], int(visuals.colour[attacker]))
        paint.text(f"{count:,}", cell.right - 1, cell.bottom + 8, size=13, bold=True, align="right", shadow=True)
        tip = [(f"{catalog.title(kind)} x {count:,}", theme.GOLD), (look.description if look else "", theme.TEXT)]
        paint.spot(cell, f"coming {catalog.names[kind]}", tip=tip)


def _objectives(paint: Painter, area: Rect, given: Iterable[tuple[str, str]], heading: str) -> Rect:
    """In the order in which they were set, but where they do not all fit, the open ones first."""
    objectives = [(text_layout.wrapped(text, _WIDTH - 40, 13)[:3], state) for text, state in given]
    if sum(len(lines) for lines, _ in objectives) > _MOST_LINES:
        objectives.sort(key=lambda objective: objective[1] != "open")
    rows = [(line, state, not index) for lines, state in objectives for index, line in enumerate(lines)][:_MOST_LINES]
    if not rows:
        return area
    room, below = _card(paint, area, _LINE * (len(rows) + 1) + 2 * _PADDING - 4)
    paint.text(heading, room.left, room.top - 6, theme.FAINT, 11, bold=True)
    for index, (line, state, is_first) in enumerate(rows, 1):
        y = room.top - 6 - _LINE * index
        if is_first and state == "open":
            paint.outline(Rect(room.left + 1, y - 6, 11, 11), _STATES[state])
        elif is_first:
            paint.glyph(Rect(room.left - 1, y - 8, 15, 15), "tick" if state == "done" else "cancel")
        paint.text(line, room.left + 19, y, theme.TEXT if state == "open" else _STATES[state], 13)
    return below


def _boss_rows(session: Session) -> list[int]:
    """The rows of visible units that have the boss shape or tag, or that a wave names as its boss."""
    game = session.game
    visible_units = session.field.visible_units
    kinds = session.field.match_info.kinds
    is_boss = np.array([kind.shape == "boss" for kind in kinds])[visible_units.kind]
    if "boss" in game.world.tags:
        is_boss[visible_units.rows_of(game.units.tagged("boss").handle)] = True
    for wave in game.world.scene.mission.waves:
        for group in wave.groups:
            if group.boss and group.tag in game.world.tags:
                tagged = game.units.tagged(group.tag)
                is_boss[visible_units.rows_of(tagged.handle[np.isin(tagged.prefab, prefabs_of(group))])] = True
    return np.flatnonzero(is_boss & ~visible_units.remembered)[:_MOST_BOSSES].tolist()


def _bosses(paint: Painter, space: Space, width: float, session: Session) -> None:
    """Paint a health bar for each visible boss. Clicking one moves the camera to it."""
    visible_units = session.field.visible_units
    for index, row in enumerate(_boss_rows(session)):
        if not (rect := space.along_top(width, 22)):
            return
        widgets.bar(paint, rect, visible_units.health[row], (200, 44, 40))
        paint.outline(rect, theme.GOLD)
        paint.glyph(Rect(rect.left + 3, rect.bottom + 2, 18, 18), "skull")
        title = session.field.match_info.kinds[visible_units.kind[row]].title
        paint.text(title, *rect.middle, bold=True, align="centre", shadow=True, room=width - 110)
        share = f"{math.ceil(100 * visible_units.health[row] - 1e-6)}%"
        paint.text(share, rect.right - 5, rect.middle[1], size=13, bold=True, align="right", shadow=True)
        paint.spot(rect, f"boss {index}", partial(session.camera.look_at, visible_units.position[row]))
