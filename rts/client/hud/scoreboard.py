"""The table of a match of heroes, which is both the scoreboard and the end screen.

Levels, kills, deaths and assists are known to all. Until the match ends, an enemy's gold is not, and its items are
those that it was last seen with.
"""

import math
from typing import NamedTuple

import numpy as np

from rts.api.standings import HeroDeath, Standing
from rts.client.control.powers import buff_glyph
from rts.client.hud import inventory, theme, widgets
from rts.client.hud.painter import Painter
from rts.client.hud.theme import Ink, Rect
from rts.client.session import Session

WIDTH = 800
_PITCH = 28
_HEADING = 26
_MOST_LINES = 10  # at full size; more share their room
_ITEM_SLOTS = 6


class Column(NamedTuple):
    heading: str
    field: str
    ink: Ink = theme.TEXT


_VERSUS = (
    Column("Level", "level"),
    Column("Kills", "kills"),
    Column("Deaths", "deaths"),
    Column("Assists", "assists"),
    Column("Last hits", "last_hits", theme.FAINT),
    Column("Gold", "gold", theme.GOLD),
)
_TOGETHER = (
    Column("Level", "level"),
    Column("Kills", "last_hits"),
    Column("Deaths", "deaths"),
    Column("Gold", "gold", theme.GOLD),
)


class HeroMatch:
    """What the window knows of a match whose players each have a hero, and nothing that produces."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.teams: dict[str, list[Standing]] = {}
        """It is empty in any other kind of match."""
        self.deaths: list[HeroDeath] = []
        self._frame: object = None
        self._items_seen: dict[tuple[int | None, int], tuple[str, ...]] = {}  # by the team that saw them, and handle

    def update(self) -> None:
        session = self.session
        world = session.game.world
        if self._frame is session.field.frame or not world.uses_abilities:
            return
        self._frame = session.field.frame
        standings = session.game.standings
        others = world.units.having("has_production")
        seats = {self.seat_of(one.player) for one in standings}
        heroes = len(world.units.having("has_hero")) + len(session.game.fallen)
        self.teams = {}
        if seats.isdisjoint(world.units.owner[others].tolist()) and heroes <= len(seats):
            self.deaths = session.game.hero_deaths
            for one in standings:
                self.teams.setdefault(one.team, []).append(one)
                if self.row_of(one) is not None:
                    self._items_seen[session.field.team, one.handle] = one.items

    @property
    def is_versus(self) -> bool:
        return len(self.teams) > 1

    def standing_of(self, player: str) -> Standing | None:
        return next((one for team in self.teams.values() for one in team if one.player == player), None)

    def seat_of(self, player: str) -> int:
        return self.session.game.players.index(player) if player else self.session.field.visuals.nobody

    def row_of(self, one: Standing) -> int | None:
        """Its hero's row among the visible units."""
        rows = self.session.field.visible_units.rows_of(np.array([one.handle]))
        return int(rows[0]) if len(rows) else None

    def name_of(self, player: str) -> str:
        session = self.session
        if not player:
            return "The wild"
        if self.seat_of(player) == session.last_seat:
            return "You"
        title = session.game.view(player).title
        return title.capitalize() if title == player else title

    def colour_of(self, player: str) -> Ink:
        """The player's, light enough for text."""
        red, green, blue = ((2 * part + 255) // 3 for part in self.session.field.visuals.rgb(self.seat_of(player)))
        return red, green, blue

    def is_open_to_us(self, one: Standing) -> bool:
        field = self.session.field
        return bool(self.session.game.outcome) or field.team in (None, field.visuals.team[self.seat_of(one.player)])

    def items_of(self, one: Standing) -> tuple[str, ...]:
        seen = self._items_seen.get((self.session.field.team, one.handle), ())
        return one.items if self.is_open_to_us(one) else tuple(name for name in seen if name in self.session.game.items)

    def title_of(self, hero: str) -> str:
        catalog = self.session.game.world.catalog
        return catalog.title(catalog.kind(hero))

    def paint_face(self, paint: Painter, rect: Rect, hero: str, player: str, ink: Ink = theme.WHITE) -> None:
        visuals = self.session.field.visuals
        kind = self.session.game.world.catalog.kind(hero)
        paint.icon(rect, visuals.art[kind], int(visuals.colour[self.seat_of(player)]), ink)


def table_height(match: HeroMatch) -> int:
    lines = sum(map(len, match.teams.values()))
    return len(match.teams) * (_HEADING + theme.GAP) + lines * _pitch(match)


def table(paint: Painter, rect: Rect, match: HeroMatch) -> None:
    """From the top of `rect` down: a heading for each team, and a line for each of its heroes."""
    columns = _VERSUS if match.is_versus else _TOGETHER
    pitch = _pitch(match)
    items_left = rect.right - _ITEM_SLOTS * _PITCH
    step = (items_left - rect.left - 240) / len(columns)
    middles = {column: rect.left + 240 + (place + 0.5) * step for place, column in enumerate(columns)}
    top = rect.top
    for team, standings in match.teams.items():
        band = Rect(rect.left, top - _HEADING, rect.width, _HEADING)
        y = band.middle[1]
        paint.fill(band, (*match.session.field.visuals.rgb(match.seat_of(standings[0].player)), 70))
        x = paint.text(team.capitalize(), band.left + 8, y, size=15, bold=True, room=130)
        if team == match.session.game.winner and match.is_versus:
            paint.text("Winners", x + 10, y, theme.GOLD, 13, bold=True)
        for column, x in middles.items():
            paint.text(column.heading, x, y, size=12, align="centre")
        paint.text("Items", items_left + 2, y, size=12)
        for index, one in enumerate(standings, 1):
            _line(paint, Rect(rect.left, band.bottom - index * pitch, rect.width, pitch), match, one, middles)
        top = band.bottom - len(standings) * pitch - theme.GAP


def _line(paint: Painter, rect: Rect, match: HeroMatch, one: Standing, middles: dict[Column, float]) -> None:
    session = match.session
    y = rect.middle[1]
    side = rect.height - 2
    size = min(14, int(side))
    is_down = one.back_in > 0 and not session.game.outcome
    if match.seat_of(one.player) == session.last_seat:
        paint.fill(rect, theme.RAISED)
    face = Rect(rect.left + 4, rect.bottom + 1, side, side)
    match.paint_face(paint, face, one.hero, one.player, theme.EDGE if is_down else theme.WHITE)
    if is_down:
        paint.text(f"{math.ceil(one.back_in)}", *face.middle, theme.BAD, size, bold=True, align="centre", shadow=True)
    paint.text(match.name_of(one.player), rect.left + 38, y, match.colour_of(one.player), size, bold=True, room=92)
    paint.text(match.title_of(one.hero), rect.left + 134, y, theme.FAINT, size - 1, room=106)
    for column, x in middles.items():
        is_secret = column.field == "gold" and not match.is_open_to_us(one)
        figure = "?" if is_secret else f"{int(getattr(one, column.field) + 1e-6):,}"
        paint.text(figure, x, y, theme.FAINT if is_secret else column.ink, size, bold=True, align="centre")
    items = match.items_of(one)
    for slot in range(_ITEM_SLOTS):
        cell = Rect(rect.right - (_ITEM_SLOTS - slot) * _PITCH + 1, rect.bottom + 1, side, side)
        widgets.well(paint, cell)
        if slot < len(items):
            paint.glyph(cell.inset(2), buff_glyph(session.game.items[items[slot]]))
            paint.spot(cell, f"{one.player}'s {items[slot]}", tip=inventory.item_tip(session, items[slot]))


def _pitch(match: HeroMatch) -> int:
    lines = sum(map(len, match.teams.values()))
    return min(_PITCH, _PITCH * _MOST_LINES // max(lines, 1))
