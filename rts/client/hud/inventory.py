"""A hero's item slots, the buttons for the shop, the courier and buyback, and the items that others show."""

import math
from functools import partial

from rts.api.items import Belonging
from rts.api.units import Units
from rts.client.control import item_words
from rts.client.control.keys import Keys
from rts.client.control.player_controller import PlayerController
from rts.client.control.powers import buff_glyph, title_of
from rts.client.control.shopping import carried_in, customer
from rts.client.hud import theme, widgets
from rts.client.hud.painter import Painter, Tip
from rts.client.hud.theme import Layout, Rect
from rts.client.session import Session
from rts.sim.core import public_handles
from rts.sim.core.result import CommandResult
from rts.sim.items import shops, tables

_SLOT = 44
_COLUMNS = 3
_BUTTON = (92, 28)
_SMALL = 28
_COMING = {"shop": "It is waiting at the shop.", "called": "The courier will fetch it.", "courier": "It is on its way."}


def item_tip(session: Session, name: str, hero: Units | None = None) -> Tip:
    item = session.game.items[name]
    abilities = session.game.abilities
    return [
        (title_of(name, item), theme.GOLD),
        (item_words.bonuses(item), theme.GOOD),
        (item.description, theme.TEXT),
        (item_words.upgrades(item, abilities, hero.abilities) if hero else "", theme.CYAN),
        (item_words.active_cost(item, abilities), theme.MANA),
    ]


def inventory(paint: Painter, layout: Layout, session: Session, keys: Keys) -> None:
    """It lies beside the selection's panel or, in a narrow window, on top of it."""
    controller = session.controller
    world = session.game.world
    if not controller or not world.uses_abilities or (hero := customer(controller)) is None:
        return
    belongings = hero.belongings
    has_shop = shops.scene_has_shops(world)
    if not (belongings or has_shop or not hero):
        return
    slots = max([*hero.item_slots.tolist(), *(one.slot + 1 for one in belongings), 0 if hero else 2 * _COLUMNS])
    rows = max(-(-slots // _COLUMNS), 2)
    grid_width = theme.grid_length(_COLUMNS, _SLOT)
    width = grid_width + 2 * theme.PADDING + (_BUTTON[0] + theme.PADDING if has_shop or not hero else 0)
    panel = Rect(layout.selection.right, 0, width, theme.grid_length(rows, _SLOT) + 2 * theme.PADDING)
    if panel.right > layout.card(1).left:
        panel = panel._replace(left=layout.selection.right - width, bottom=layout.selection.top)
    widgets.panel(paint, panel)
    inside = panel.inset(theme.PADDING)
    for slot in range(slots):
        _slot(paint, inside.cell(slot, _COLUMNS, _SLOT), session, keys, controller, hero, belongings, slot)
    place = Rect(inside.right - _BUTTON[0], inside.top - _BUTTON[1], *_BUTTON)
    below = place._replace(bottom=place.bottom - _BUTTON[1] - theme.GAP)
    if has_shop:
        tip = [(keys.tip("Shop", "build"), theme.GOLD), ("Buy from anywhere, if your team has a courier.", theme.TEXT)]
        widgets.button(paint, place, "Shop", keys.shopping.toggle, tip, is_on=keys.shopping.is_open)
    if not hero:
        _buyback(paint, below._replace(bottom=inside.bottom, height=below.top - inside.bottom), keys, hero)
    elif has_shop and shops.has_courier(world, world.team_of.item(session.seat or 0)):
        _courier(paint, below, keys, hero, belongings)


def _slot(
    paint: Painter,
    cell: Rect,
    session: Session,
    keys: Keys,
    controller: PlayerController,
    hero: Units,
    belongings: list[Belonging],
    slot: int,
) -> None:
    coming = next((one for one in belongings if one.slot == slot and one.where != "carried"), None)
    held = carried_in(belongings, slot)
    if not (shown := held or coming):
        widgets.well(paint, cell)
        return
    item = session.game.items[shown.name]
    active = item.active if held and hero else None
    is_ready = bool(held and hero and (not active or hero.check_cast(active)))
    widgets.tile(paint, cell, is_on=bool(active and controller.casting == active), is_enabled=is_ready)
    paint.glyph(cell.inset(5), buff_glyph(item), theme.WHITE if is_ready else theme.EDGE)
    if active and (cooling := float(hero.cooldown_left(active)[0])):
        paint.text(f"{math.ceil(cooling)}", *cell.middle, size=18, bold=True, align="centre", shadow=True)
    if shown.charges:
        paint.text(f"{shown.charges}", cell.right - 2, cell.bottom + 8, size=13, bold=True, align="right", shadow=True)
    if coming:
        paint.fill(cell.inset(2)._replace(height=3), theme.CYAN)
    has_key = active and str(slot + 1) not in session.selection.groups
    if has_key:
        paint.text(f"{slot + 1}", cell.left + 3, cell.top - 9, theme.GOLD, 12, bold=True, shadow=True)
    news = f"{title_of(coming.name, session.game.items[coming.name])}: {_COMING[coming.where]}" if coming else ""
    tip = [*item_tip(session, shown.name, hero), (news, theme.CYAN), ("Right-click to sell or drop it.", theme.FAINT)]
    use = partial(keys.shopping.use_slot, controller, slot)
    paint.spot(cell, f"slot {slot + 1}", use, tip, partial(keys.shopping.show, shown.name))


def _courier(paint: Painter, rect: Rect, keys: Keys, hero: Units, belongings: list[Belonging]) -> None:
    places = [one.where for one in belongings if one.where != "carried"]
    answer = hero.check_call_courier() if places else CommandResult("Nothing is waiting at the shop")
    is_waiting = "shop" in places
    widgets.tile(paint, rect, is_on=is_waiting and bool(answer), is_enabled=bool(answer))
    label = "On its way" if places and not is_waiting else "Courier"
    paint.text(label, *rect.middle, theme.TEXT if answer else theme.DIMMED, 13, bold=True, align="centre")
    tip = [
        (keys.tip("Call the courier", "gather"), theme.GOLD),
        ("It brings what you have bought from afar. If it is shot down, its load is back at the shop.", theme.TEXT),
        (answer.reason, theme.BAD),
    ]
    paint.spot(rect, "Courier", lambda: keys.shopping.report(hero.call_courier()), tip)


def _buyback(paint: Painter, rect: Rect, keys: Keys, hero: Units) -> None:
    if math.isinf(price := hero.buyback_price):
        return
    answer = hero.check_buy_back()
    widgets.tile(paint, rect, is_on=bool(answer), is_enabled=bool(answer))
    x, y = rect.middle
    paint.text("Buy back", x, y + 9, theme.TEXT if answer else theme.DIMMED, 15, bold=True, align="centre")
    paint.text(f"{price:,.0f}", x, y - 11, theme.CYAN if answer else theme.FAINT, 13, bold=True, align="centre")
    tip = [("Buy back", theme.GOLD), ("Pay to be back at once.", theme.TEXT), (answer.reason, theme.BAD)]
    paint.spot(rect, "Buy back", lambda: keys.shopping.report(hero.buy_back()), tip)


def carried_width(unit: Units) -> float:
    return len(unit.items) * (_SMALL + 2)


def carried(paint: Painter, room: Rect, session: Session, unit: Units) -> None:
    """A row of small icons, which ends at the right of `room`."""
    names = unit.items
    for index, name in enumerate(names):
        cell = Rect(room.right - (len(names) - index) * (_SMALL + 2), room.bottom, _SMALL, _SMALL)
        widgets.well(paint, cell)
        paint.glyph(cell.inset(2), buff_glyph(session.game.items[name]))
        paint.spot(cell, f"carried {name}", tip=item_tip(session, name))


def on_the_ground(paint: Painter, session: Session) -> None:
    """Over each dropped item that is in sight, its icon; and its name, under the pointer."""
    world = session.game.world
    table = tables.table_of(world)
    visible_units = session.field.visible_units
    for entry in tables.entries_in(world, tables.ON_GROUND, tables.PUT_DOWN).tolist() if table.size else ():
        for row in visible_units.rows_of(public_handles.of(world, table.unit[[entry]])):
            x, y = session.camera.to_screen(visible_units.position[row]).tolist()
            item = table.item.item(entry)
            cell = Rect(x - _SMALL / 2, y + 14, _SMALL, _SMALL)
            paint.fill(cell, (*theme.SHADE, 190))
            paint.glyph(cell.inset(2), buff_glyph(tables.definition(world, item)))
            if cell._replace(bottom=y - 14, height=_SMALL + 28).contains(paint.pointer):
                widgets.label(paint, tables.title(world, item), x, cell.top + 14, theme.GOLD, 12)
