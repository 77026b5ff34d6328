"""Team play in the window: the buttons for pings and gifts, the pings on the battlefield, and the gift dialog."""

import math
from functools import partial

from rts.client.art.palette import resource_colour
from rts.client.control.keys import Keys
from rts.client.control.notices import PINGS
from rts.client.hud import dialogs, theme, widgets
from rts.client.hud.painter import Painter
from rts.client.hud.space import Space
from rts.client.hud.theme import Layout, Rect
from rts.client.session import Session
from rts.content.resources import resource_title

_PING_SECONDS = 6.0
_PING_GLYPHS = {"look": "rally", "attack": "attack", "defend": "danger"}
_AMOUNTS = (50, 100, 500)
_PITCH = 34
_MOST_RESOURCES = 6  # on a page of the dialog


def team_buttons(paint: Painter, space: Space, session: Session, keys: Keys) -> None:
    """At the bottom left, for a player who has allies."""
    if not (session.controller and session.controller.view.team_mates):
        return
    if rect := space.lowest(theme.MARGIN, 2 * 52 + theme.GAP, 24):
        tip = [(keys.tip("Mark a place for your allies", "ping"), theme.TEXT)]
        is_on = session.controller.is_pinging
        widgets.button(paint, rect._replace(width=52), "Ping", partial(keys.do, "ping"), tip, is_on=is_on)
        tip = [(keys.tip("Give resources to an ally", "gift"), theme.TEXT)]
        widgets.button(paint, rect._replace(left=rect.right - 52, width=52), "Give", partial(keys.do, "gift"), tip)


def pings(paint: Painter, session: Session) -> None:
    """Mark the team's latest pings where they are on the battlefield, each with its sender's name."""
    for ping in session.controller.view.pings if session.controller else ():
        if ping.age < _PING_SECONDS:
            x, y = session.camera.to_screen(ping.at).tolist()
            side = 34 + 2 * round(2 * math.sin(7 * ping.age))
            paint.glyph(Rect(x - side / 2, y - side / 2, side, side), _PING_GLYPHS[ping.purpose])
            words, colour = PINGS[ping.purpose]
            widgets.label(paint, f"{ping.player}: {words}", x, y + 36, colour, 12)


class GiftDialog:
    """One ally is chosen, and each click gives it an amount at once."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._ally = ""
        self._pages = widgets.Pages()

    def draw(self, paint: Painter, layout: Layout) -> None:
        session = self._session
        assert session.controller
        me = session.controller.view
        allies = me.team_mates
        if self._ally not in allies:
            self._ally = allies[0]
        resources = list(enumerate(me.resource_names))
        room = dialogs.box(paint, layout, 560, 196 + _PITCH * min(len(resources), _MOST_RESOURCES), "GIVE", theme.CYAN)
        rect = Rect(room.middle[0] - 120, room.top - 34, 240, 30)
        widgets.stepper(paint, rect, "ally", self._ally, allies, partial(setattr, self, "_ally"), "To {}".format)
        colour = session.field.visuals.rgb(session.game.players.index(self._ally))
        paint.fill(rect.inset(4)._replace(left=rect.left + 26, width=6), colour)
        turning = Rect(room.right - 110, room.bottom + 6, 110, 26)
        for line, (place, name) in enumerate(self._pages.in_view(paint, turning, resources, _MOST_RESOURCES), 1):
            self._resource(paint, Rect(room.left, rect.bottom - 12 - line * _PITCH, room.width, 28), place, name)
        dialogs.row(paint, room, {"Close": session.close_dialog})

    def _resource(self, paint: Painter, row: Rect, place: int, name: str) -> None:
        controller = self._session.controller
        assert controller
        y = row.middle[1]
        held = int(controller.view.resources[name] + 1e-6)
        paint.text(resource_title(name), row.left, y, bold=True, room=120)
        paint.text(f"{held:,}", row.left + 210, y, resource_colour(place), 16, bold=True, align="right", room=86)
        for index, (label, amount) in enumerate([*((f"{amount}", amount) for amount in _AMOUNTS), ("All", held)]):
            cell = row._replace(left=row.right - (len(_AMOUNTS) + 1 - index) * 70 + 6, width=64)
            answer = controller.view.can_give(self._ally, amount, name)
            widgets.tile(paint, cell, is_enabled=bool(answer))
            paint.text(label, *cell.middle, theme.TEXT if answer else theme.FAINT, bold=True, align="centre")
            tip = [] if answer else [(answer.reason, theme.BAD)]
            paint.spot(cell, f"give {label} {name}", partial(controller.give, self._ally, amount, name), tip)
