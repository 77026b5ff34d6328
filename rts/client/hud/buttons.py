"""The command card's buttons, and the row of shortcuts above the minimap."""

from functools import partial

from rts.client.art.palette import resource_colour
from rts.client.control.card import SLOTS, Action
from rts.client.control.keys import Keys
from rts.client.control.workers import wasting_time
from rts.client.hud import heroes, theme, widgets
from rts.client.hud.painter import Painter, Tip
from rts.client.hud.theme import Ink, Layout, Rect
from rts.client.keymap import label
from rts.client.session import Session
from rts.engine.ecs.table import Array
from rts.sim.core.catalog import Catalog

_CHIP_WIDTH = 70
_RESEARCH_GLYPHS = {"attack": "research_weapons", "health": "research_armour"}


def card(paint: Painter, layout: Layout, session: Session, keys: Keys) -> Rect:
    """Paint as many rows as the actions need, and return their panel.

    The first row is the lowest, so that no button moves when another is added.
    """
    catalog = session.game.world.catalog
    offered = keys.offered()
    if not offered:
        return layout.card(0)
    orders = next((index for index, action in enumerate(offered) if action.power), len(offered))
    skipped = min(-orders % theme.CARD_COLUMNS, SLOTS - len(offered))  # abilities start a row, if there is room
    slots = {index + skipped * (index >= orders): action for index, action in enumerate(offered)}
    rows = max(slots) // theme.CARD_COLUMNS + 1
    panel = layout.card(rows)
    widgets.panel(paint, panel)
    for index, action in slots.items():
        row, column = divmod(index, theme.CARD_COLUMNS)
        place = (rows - 1 - row) * theme.CARD_COLUMNS + column
        cell = panel.inset(theme.PADDING).cell(place, theme.CARD_COLUMNS, theme.BUTTON)
        if action.power:
            heroes.ability(paint, cell, session, keys, action, action.power)
            continue
        ink = theme.WHITE if action.answer else theme.DIMMED
        widgets.tile(paint, cell, is_on=action.is_on, is_enabled=bool(action.answer))
        caption: str = action.caption
        caption_ink: Ink = theme.TEXT
        if isinstance(action.picture, str):
            paint.glyph(cell.inset(11)._replace(bottom=cell.bottom + (16 if caption else 10)), action.picture, ink)
        else:
            item_picture(
                paint, cell.inset(8)._replace(bottom=cell.bottom + 13), session, action.picture, session.seat or 0, ink
            )
            price = catalog.amounts_of(action.cost or catalog.costs[action.picture])
            caption = "Free" if action.cost and not price.any() else f"{price[0]:g}"
            _other_prices(paint, cell, price, is_lit=bool(action.answer))
            caption_ink = theme.CYAN if action.answer else theme.FAINT
        if caption:
            paint.fill(Rect(cell.left + 2, cell.bottom + 2, cell.width - 4, 13), (*theme.SHADE, 170))
            paint.text(caption, cell.middle[0], cell.bottom + 8, caption_ink, 11, bold=True, align="centre", room=48)
        key = label(action.key)
        key_ink = theme.GOLD if action.answer else theme.FAINT
        paint.text(key, cell.left + 4, cell.top - 9, key_ink, 12, bold=True, shadow=True)
        paint.spot(cell, action.title, partial(keys.perform, action), _tip(action, catalog))
    return panel


def _other_prices(paint: Painter, cell: Rect, price: Array, *, is_lit: bool) -> None:
    """Up the right of a button, the first two resources besides credits that it costs. Its tooltip has them all."""
    for line, place in enumerate((price[1:].nonzero()[0][:2] + 1).tolist()):
        y = cell.bottom + 21 + 12 * line
        paint.fill(Rect(cell.right - 27, y - 6, 25, 12), (*theme.SHADE, 190))
        ink = resource_colour(place) if is_lit else theme.FAINT
        paint.text(f"{price[place]:g}", cell.right - 3, y, ink, 11, bold=True, align="right")


def item_picture(paint: Painter, rect: Rect, session: Session, item: int, owner: int, ink: Ink = theme.WHITE) -> None:
    """A prefab in its owner's colour, or the sign of some research."""
    catalog = session.game.world.catalog
    visuals = session.field.visuals
    if catalog.is_research(item):
        study = catalog.research[item - len(catalog.prefabs)]
        paint.glyph(rect, _RESEARCH_GLYPHS.get(next(iter(study.add | study.multiply), ""), "research"), ink)
    else:
        paint.icon(rect, visuals.art[item], int(visuals.colour[owner]), ink)


def shortcuts(paint: Painter, layout: Layout, session: Session, keys: Keys, selection_top: float) -> None:
    """The army and idle workers above the minimap, and the control groups above the selection."""
    bottom = layout.console.top + 5
    controller = session.controller
    if controller and controller.view.army and not controller.has_lone_hero:
        rect = Rect(layout.minimap.left, bottom, 80, 24)
        tip = [(keys.tip("Select the whole army", "army"), theme.TEXT)]
        widgets.button(paint, rect, f"Army {len(controller.view.army)}", partial(keys.do, "army"), tip)
    if controller and (idle := wasting_time(controller.view)):
        rect = Rect(layout.minimap.right - 80, bottom, 80, 24)
        tip = [
            (keys.tip("Go to the next idle worker", "idle_worker"), theme.TEXT),
            ("Shift selects them all.", theme.FAINT),
        ]
        widgets.button(paint, rect, f"Idle {len(idle)}", partial(keys.do, "idle_worker"), tip, is_on=True)
    row = Rect(layout.selection.left + theme.GAP, selection_top + 5, layout.selection.width - theme.GAP, 24)
    _group_chips(paint, row, session, keys)


def _group_chips(paint: Painter, row: Rect, session: Session, keys: Keys) -> None:
    """Where there are too many for the row, they are narrower, and have no pictures."""
    selection = session.selection
    visible_units = session.field.visible_units
    groups = {
        digit: members
        for digit in "1234567890"
        if digit in selection.groups and len(members := selection.members(digit))
    }
    width = min(_CHIP_WIDTH, row.width // max(len(groups), 1) - theme.GAP)
    for index, (digit, members) in enumerate(groups.items()):
        rect = row._replace(left=row.left + index * (width + theme.GAP), width=width)
        widgets.tile(paint, rect, is_on=members.tobytes() == selection.handles.tobytes())
        paint.text(digit, rect.left + 5, rect.middle[1], theme.GOLD, 13, bold=True)
        if width == _CHIP_WIDTH:
            first = visible_units.rows_of(members)[0]
            picture = Rect(rect.left + 17, rect.bottom + 2, 20, 20)
            item_picture(paint, picture, session, visible_units.kind[first], visible_units.owner[first])
        paint.text(str(len(members)), rect.right - 3, rect.middle[1], size=12, align="right", room=width - 18)
        paint.spot(rect, f"group {digit}", partial(keys.press, digit), [(f"Group {digit}", theme.TEXT)])


def _tip(action: Action, catalog: Catalog) -> Tip:
    key = label(action.key)
    tip: list[tuple[str, Ink]] = [(f"{action.title} ({key})" if key else action.title, theme.GOLD)]
    if not isinstance(action.picture, str):
        cost = action.cost or catalog.costs[action.picture]
        others = ((amount, name.replace("_", " ")) for name, amount in cost.resources.items())
        prices = (cost.credits, "credits"), *others, (cost.supply, "supply"), (cost.time, "seconds")
        tip.append((",  ".join(f"{amount:g} {unit}" for amount, unit in prices if amount) or "Free", theme.CYAN))
    return [*tip, (action.note, theme.TEXT), (action.answer.reason, theme.BAD)]
