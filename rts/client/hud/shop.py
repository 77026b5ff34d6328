"""The shop's panel: what is on sale, and one item's details with its recipe. The match goes on behind it."""

from collections import Counter
from collections.abc import Callable
from functools import partial

from rts.api.units import Units
from rts.client.control import item_words
from rts.client.control.powers import buff_glyph, title_of
from rts.client.control.shopping import Shopping, customer
from rts.client.hud import text_layout, theme, widgets
from rts.client.hud.inventory import item_tip
from rts.client.hud.painter import Painter
from rts.client.hud.space import Space
from rts.client.hud.theme import Layout, Rect
from rts.client.session import Session
from rts.content.diagnostics import CREDITS
from rts.sim.core.result import CommandResult
from rts.sim.items import shops

_CELL = 42
_COLUMNS = 8
_ROWS = 7
_HEADINGS = 78  # the width of their column
_DETAILS = 250
_TITLE = 36
_PART = 36
_MOST_PARTS = 6  # in a row of the details
_LINE = 16


class ShopPanel:
    def __init__(self, session: Session, shopping: Shopping) -> None:
        self._session = session
        self._shopping = shopping
        self._pages = widgets.Pages()

    def draw(self, paint: Painter, layout: Layout, space: Space) -> None:
        """In a scene with no shops it has only the details, from which an item can be dropped."""
        session = self._session
        controller = session.controller
        if not self._shopping.is_open or not controller or (hero := customer(controller)) is None:
            return
        has_shop = shops.scene_has_shops(session.game.world)
        shelves = _HEADINGS + theme.grid_length(_COLUMNS, _CELL) + 12 if has_shop else 0
        width = shelves + _DETAILS + 20
        height = _TITLE + theme.grid_length(_ROWS, _CELL) + 14
        panel = Rect(6, layout.battlefield.top - height - 6, width, height)
        widgets.panel(paint, panel)
        space.take(panel)
        y = panel.top - _TITLE / 2
        close = Rect(panel.right - 28, y - 10, 20, 20)
        paint.glyph(close, "cancel", theme.WHITE if close.contains(paint.pointer) else theme.DIMMED)
        paint.spot(close, "close the shop", self._shopping.toggle)
        body = Rect(panel.left + 10, panel.bottom + 10, width - 20, height - _TITLE - 10)
        if has_shop:
            x = paint.text("Shop", body.left, y, size=18, bold=True)
            x = paint.text(f"{controller.view.credits:,.0f}", x + 10, y, theme.CYAN, 16, bold=True)
            where = "" if not hero or hero.is_at_shop[0] else "You are away from the shop"
            paint.text(where, x + 12, y, theme.FAINT, 12)
            rows = self._rows(controller.view.items_on_sale, hero)
            rows = list(self._pages.in_view(paint, Rect(close.left - 130, y - 11, 120, 22), rows, _ROWS))
            self._shelves(paint, body, hero, rows)
        self._details(paint, body._replace(left=body.left + shelves, width=_DETAILS), hero)

    def _rows(self, on_sale: list[str], hero: Units) -> list[tuple[str, list[str]]]:
        """Each row's heading and items. The hero's own list comes first."""
        game = self._session.game
        settings = game.prefabs[(hero.prefab if hero else hero.fallen.prefab)[0]].hero
        groups = {"Suggested": [name for name in (settings.shopping if settings else []) if name in on_sale]}
        for name in on_sale:
            groups.setdefault(game.items[name].category or "Other", []).append(name)
        return [
            ("" if start else heading, names[start : start + _COLUMNS])
            for heading, names in groups.items()
            for start in range(0, len(names), _COLUMNS)
        ]

    def _shelves(self, paint: Painter, body: Rect, hero: Units, rows: list[tuple[str, list[str]]]) -> None:
        grid = body._replace(left=body.left + _HEADINGS)
        for line, (heading, names) in enumerate(rows):
            y = grid.cell(line * _COLUMNS, _COLUMNS, _CELL).middle[1]
            paint.text(heading, body.left, y, theme.FAINT, 13, room=_HEADINGS - 2)
            for column, name in enumerate(names):
                self._ware(paint, grid.cell(line * _COLUMNS + column, _COLUMNS, _CELL), hero, name, f"ware {name}")

    def _ware(self, paint: Painter, cell: Rect, hero: Units, name: str, spot: str, *, is_owned: bool = False) -> None:
        session = self._session
        assert session.controller is not None
        price = hero.price_of(name)
        is_lit = is_owned or price[CREDITS] <= session.controller.view.credits
        widgets.tile(paint, cell, is_on=name == self._shopping.shown, is_enabled=is_lit)
        icon = cell.inset(7)._replace(bottom=cell.bottom + 12)
        paint.glyph(icon, buff_glyph(session.game.items[name]), theme.WHITE if is_lit else theme.DIMMED)
        caption, ink = ("Owned", theme.GOOD) if is_owned else (f"{price[CREDITS]:.0f}", theme.CYAN)
        paint.text(
            caption, cell.middle[0], cell.bottom + 7, ink if is_lit else theme.FAINT, 10, bold=True, align="centre"
        )
        tip = []
        if cell.contains(paint.pointer):
            tip = [*item_tip(session, name, hero), (item_words.price(price), theme.CYAN)]
            refusal = hero.check_buy(name).reason
            tip.append((refusal, theme.BAD) if refusal else ("Right-click buys it.", theme.FAINT))
        paint.spot(cell, spot, partial(self._shopping.show, name), tip, partial(self._shopping.buy, hero, name))

    def _details(self, paint: Painter, room: Rect, hero: Units) -> None:
        game = self._session.game
        widgets.well(paint, room)
        room = room.inset(8)
        name = self._shopping.shown
        if name is None or name not in game.items:
            advice = "Click an item to see what it does and what it is made of. Right-click buys it."
            self._paragraph(paint, room, room.top - 10, advice, theme.FAINT)
            return
        item = game.items[name]
        paint.glyph(Rect(room.left, room.top - 40, 40, 40), buff_glyph(item))
        paint.text(title_of(name, item), room.left + 48, room.top - 11, theme.GOLD, 16, bold=True, room=room.width - 48)
        paint.text(item_words.price(hero.price_of(name)), room.left + 48, room.top - 31, theme.CYAN, 13, room=180)
        y = room.top - 54
        for text, ink in item_tip(self._session, name, hero)[1:]:
            y = self._paragraph(paint, room, y, text, ink)
        owned = Counter(one.name for one in hero.belongings)
        wholes = [whole for whole, other in game.items.items() if name in other.recipe]
        for heading, names in (("Made of", item.recipe), ("Goes into", wholes)):
            if names and y - _PART - _LINE > room.bottom + 32:
                paint.text(heading, room.left, y - 2, theme.FAINT, 12)
                for index, other in enumerate(names[:_MOST_PARTS]):
                    cell = Rect(room.left + index * (_PART + 3), y - 12 - _PART, _PART, _PART)
                    self._ware(paint, cell, hero, other, f"{heading.lower()} {other}", is_owned=owned[other] > 0)
                    owned[other] -= 1
                y -= _PART + 24
        self._buttons(paint, room._replace(height=28), hero, name)

    def _paragraph(self, paint: Painter, room: Rect, y: float, text: str, ink: theme.Ink) -> float:
        for line in text_layout.wrapped(text, room.width, 12)[:3]:
            paint.text(line, room.left, y, ink, 12)
            y -= _LINE
        return y

    def _buttons(self, paint: Painter, row: Rect, hero: Units, name: str) -> None:
        shopping = self._shopping
        alike = [one for one in hero.belongings if one.name == name]
        buttons: list[tuple[str, str, CommandResult, Callable[[], object]]] = []
        if shops.scene_has_shops(self._session.game.world):
            buttons.append(("Buy", "Buy", hero.check_buy(name), partial(shopping.buy, hero, name)))
            if alike:
                sold = next((one for one in reversed(alike) if one.where != "carried"), alike[-1])
                label = f"Sell {sold.sell_value:.0f}" if sold.where == "carried" else "Cancel"
                buttons.append(
                    ("Sell", label, hero.check_sell_item(name), lambda: shopping.report(hero.sell_item(name)))
                )
        if hero and name in hero.items:
            buttons.append(("Drop", "Drop", CommandResult(), lambda: shopping.report(hero.drop_item(name))))
        width = (row.width - 2 * theme.GAP) / 3
        for index, (spot, label, answer, click) in enumerate(buttons):
            rect = row._replace(left=row.left + index * (width + theme.GAP), width=width)
            widgets.tile(paint, rect, is_enabled=bool(answer))
            paint.text(label, *rect.middle, theme.TEXT if answer else theme.DIMMED, 13, bold=True, align="centre")
            paint.spot(rect, spot, click, [] if answer else [(answer.reason, theme.BAD)])
