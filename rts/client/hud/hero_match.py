"""What a match of heroes shows over the battlefield: teams' portraits, a kill feed, a death recap, a scoreboard."""

import math
from functools import partial

from rts.api.standings import HeroDeath, Standing
from rts.client import wounds
from rts.client.control.keys import Keys
from rts.client.hud import scoreboard, text_layout, theme, widgets
from rts.client.hud.painter import Painter
from rts.client.hud.scoreboard import HeroMatch
from rts.client.hud.space import Space
from rts.client.hud.theme import Ink, Layout, Rect

_FACE = 36
_SCORE_WIDTH = 84
_MOST_FACES = 8  # a side
_FEED_SECONDS = 12.0
_FEED_LINES = 5
_FEED_LINE = 26
_RECAP_WIDTH = 280
_RECAP_LINE = 26
_RECAP_LINES = 5


def team_portraits(paint: Painter, space: Space, match: HeroMatch, keys: Keys) -> None:
    """Two teams' heroes, on either side of how many each team has killed."""
    if len(match.teams) != 2:
        return
    left, right = (team[:_MOST_FACES] for team in match.teams.values())
    pitch = _FACE + 2
    wing = pitch * max(len(left), len(right))
    if not (rect := space.along_top(2 * wing + _SCORE_WIDTH, _FACE + 7)):
        return
    score = rect._replace(left=rect.left + wing, width=_SCORE_WIDTH)
    widgets.tile(paint, score, is_on=keys.shows_scoreboard)
    x, y = score.middle
    for team, side in (left, -1), (right, 1):
        enemies = {one.player for one in (right if team is left else left)}
        kills = sum(death.player in enemies for death in match.deaths)
        paint.text(f"{kills}", x + 20 * side, y, match.colour_of(team[0].player), 20, bold=True, align="centre")
    paint.fill(Rect(x, y - 10, 1, 20), theme.EDGE)
    heading = "Scoreboard" if len(match.session.humans) > 1 else keys.tip("Scoreboard", "next_seat")
    tip = [(heading, theme.GOLD), ("How many of the other's heroes have fallen to each team.", theme.TEXT)]
    paint.spot(score, "Scoreboard", keys.toggle_scoreboard, tip)
    for start, team in (score.left - pitch * len(left), left), (score.right + 2, right):
        for index, one in enumerate(team):
            _portrait(paint, rect._replace(left=start + index * pitch, width=_FACE), match, one)


def _portrait(paint: Painter, cell: Rect, match: HeroMatch, one: Standing) -> None:
    session = match.session
    seat = match.seat_of(one.player)
    row = match.row_of(one)
    paint.fill(cell, theme.PANEL)
    paint.sheen(cell, (*session.field.visuals.rgb(seat), 30 if row is None else 110))
    paint.outline(cell, theme.GOLD if seat == session.seat else theme.EDGE)
    face = Rect(cell.left + 2, cell.top - _FACE + 2, _FACE - 4, _FACE - 4)
    ink = theme.EDGE if one.back_in else theme.DIMMED if row is None else theme.WHITE
    match.paint_face(paint, face, one.hero, one.player, ink)
    look = None
    if one.back_in:
        paint.text(f"{math.ceil(one.back_in)}", *cell.middle, theme.BAD, 18, bold=True, align="centre", shadow=True)
        note = f"Back in {math.ceil(one.back_in)} s"
    elif row is None:
        note = "Out of sight"
    else:
        health = float(session.field.visible_units.health[row])
        widgets.bar(paint, Rect(cell.left + 1, cell.bottom + 1, _FACE - 2, 7), health, theme.health_ink(health))
        look = partial(session.camera.look_at, session.field.visible_units.position[row])
        note = "Click to look there."
    tip = [
        (f"{match.name_of(one.player)}: {match.title_of(one.hero)}", match.colour_of(one.player)),
        (f"Level {one.level}. Kills {one.kills}, deaths {one.deaths}, assists {one.assists}.", theme.TEXT),
        (note, theme.FAINT),
    ]
    paint.spot(cell, f"portrait of {one.player}", look, tip)


def kill_feed(paint: Painter, space: Space, match: HeroMatch) -> None:
    """Down the right side, the latest first."""
    now = match.session.game.time
    for death in reversed(match.deaths[-_FEED_LINES:]) if match.is_versus else ():
        if now - death.time < _FEED_SECONDS:
            _kill(paint, space, match, death)


def _kill(paint: Painter, space: Space, match: HeroMatch, death: HeroDeath) -> None:
    killer = match.standing_of(death.killer)
    victim = text_layout.fitted(match.name_of(death.player), 100, 13, True)
    slayer = text_layout.fitted(match.name_of(death.killer), 100, 13, True)
    helpers = [one for player in death.assists[:4] if (one := match.standing_of(player))]
    icons = (3 if killer else 2) * _FEED_LINE + 16 * len(helpers)
    width = text_layout.width_of(slayer + victim, 13, True) + icons + 26
    if not (rect := space.highest(space.area.right - width, width, _FEED_LINE)):
        return
    paint.fill(rect, (*theme.SHADE, 215))
    if match.session.seat in [match.seat_of(player) for player in (death.player, death.killer, *death.assists)]:
        paint.outline(rect, theme.GOLD)
    square = Rect(0, rect.bottom + 1, _FEED_LINE - 2, _FEED_LINE - 2)
    y = rect.middle[1]
    x = paint.text(slayer, rect.left + 7, y, match.colour_of(death.killer), 13, bold=True) + 3
    if killer:
        match.paint_face(paint, square._replace(left=x), killer.hero, killer.player)
        x += _FEED_LINE
    for one in helpers:
        match.paint_face(paint, Rect(x, y - 8, 16, 16), one.hero, one.player)
        x += 16
    paint.glyph(square._replace(left=x).inset(3), "attack", theme.FAINT)
    match.paint_face(paint, square._replace(left=x + _FEED_LINE), death.hero, death.player)
    paint.text(victim, x + 2 * _FEED_LINE + 2, y, match.colour_of(death.player), 13, bold=True)


def death_recap(paint: Painter, space: Space, match: HeroMatch) -> None:
    """While the player's hero is dead: what hurt it most, just before."""
    session = match.session
    mine = None if session.seat is None else match.standing_of(session.game.players[session.seat])
    if not (mine and mine.back_in and (recap := session.wounds.recap(mine.handle))):
        return
    shown = recap[:_RECAP_LINES]
    if not (rect := space.lowest(space.area.right - _RECAP_WIDTH, _RECAP_WIDTH, 58 + _RECAP_LINE * len(shown))):
        return
    widgets.panel(paint, rect)
    paint.spot(rect, "death recap")
    room = rect.inset(10)
    total = sum(amount for _, amount in recap)
    paint.text("What killed you", room.left, room.top - 7, theme.BAD, 15, bold=True)
    paint.text(f"{total:,.0f} damage in the last {wounds.SECONDS} seconds", room.left, room.top - 26, theme.FAINT, 12)
    visuals = session.field.visuals
    for index, (attacker, amount) in enumerate(shown, 1):
        line = Rect(room.left + _RECAP_LINE + 2, room.top - 38 - index * _RECAP_LINE, room.width - 28, _RECAP_LINE - 3)
        words = "Something unseen"
        colour: Ink = theme.EDGE
        if attacker:
            face = Rect(room.left, line.bottom, line.height, line.height)
            paint.icon(face, visuals.art[attacker.kind], int(visuals.colour[attacker.owner]))
            words = session.field.match_info.kinds[attacker.kind].title
            colour = (*visuals.rgb(attacker.owner), 130)
        paint.fill(line, theme.WELL)
        paint.fill(line._replace(width=line.width * amount / shown[0][1]), colour)
        paint.text(words, line.left + 6, line.middle[1], size=13, shadow=True, room=line.width - 60)
        paint.text(f"{amount:,.0f}", line.right - 5, line.middle[1], size=13, bold=True, align="right", shadow=True)


def open_scoreboard(paint: Painter, layout: Layout, match: HeroMatch) -> Rect:
    """It lies over the battlefield, and the match goes on."""
    height = scoreboard.table_height(match) + 2 * theme.MARGIN - theme.GAP
    top = layout.battlefield.top - _FACE - 20
    rect = Rect(round(layout.window.middle[0] - scoreboard.WIDTH / 2), top - height, scoreboard.WIDTH, height)
    widgets.panel(paint, rect)
    scoreboard.table(paint, rect.inset(theme.MARGIN), match)
    return rect
