"""Those inside a transport or a garrison, in the selection panel."""

from functools import partial

from rts.api.units import Units
from rts.client.hud import theme, widgets
from rts.client.hud.buttons import item_picture
from rts.client.hud.painter import Painter
from rts.client.hud.theme import Rect
from rts.client.session import Session

_CELL = 36
_COUNT_WIDTH = 34


def passengers(paint: Painter, rect: Rect, session: Session, carrier: Units, owner: int) -> None:
    """A row of pictures along the top of `rect`, each with its health. Its player clicks one to let it out."""
    inside = carrier.passengers
    catalog = session.game.world.catalog
    controller = session.controller if owner == session.seat else None
    pitch = _CELL + theme.GAP
    count = len(inside)
    shown = count if count * pitch <= rect.width else max(int((rect.width - _COUNT_WIDTH) // pitch), 0)
    for place in range(shown):
        cell = Rect(rect.left + place * pitch, rect.top - _CELL, _CELL, _CELL)
        kind = catalog.kind(str(inside.prefab[place]))
        share = inside.health[place] / inside.max_health[place] if inside.max_health[place] else 1.0
        widgets.tile(paint, cell)
        item_picture(paint, cell.inset(5)._replace(bottom=cell.bottom + 8), session, kind, owner)
        widgets.bar(paint, Rect(cell.left + 2, cell.bottom + 2, _CELL - 4, 5), share, theme.health_ink(share))
        tip = [(catalog.title(kind), theme.GOLD), ("Click to let it out." if controller else "", theme.TEXT)]
        let_out = partial(controller.unload, int(inside.handle[place])) if controller else None
        paint.spot(cell, f"passenger {place}", let_out, tip)
    if shown < count:
        paint.text(f"+{count - shown}", rect.left + shown * pitch, rect.top - _CELL / 2, theme.FAINT, bold=True)
