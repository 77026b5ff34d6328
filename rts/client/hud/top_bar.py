"""The bar along the top: resources, supply, the match's name, the clock and the speed."""

from functools import partial

from rts.client import income
from rts.client.art.palette import resource_colour
from rts.client.control.keys import CommonKeys
from rts.client.hud import theme, widgets
from rts.client.hud.painter import Painter
from rts.client.hud.theme import Ink, Rect
from rts.client.match_presenter import MatchPresenter
from rts.content.resources import resource_title
from rts.content.to_json import clock
from rts.engine.constants import TICK_RATE
from rts.match.frame import TOTALS

_LAGGING = 0.9  # of the wanted speed
_RESOURCE_WIDTH = 92
_TOTALS_END = 356  # where the credits and the supply end
_INCOME_TIP = f"Under it is the income a minute, over the last {income.SECONDS} seconds.", theme.TEXT


def top_bar(
    paint: Painter,
    rect: Rect,
    session: MatchPresenter,
    keys: CommonKeys,
    idle: str = "Spectating",
    *,
    is_inspecting: bool = False,
) -> None:
    """`idle` stands in place of the credits when there is no seat."""
    widgets.panel(paint, Rect(rect.left - 1, rect.bottom, rect.width + 2, rect.height + 1))
    field = session.field
    game_clock = session.game_clock
    y = rect.middle[1]
    middle = rect.middle[0]
    taken = 0
    if session.seat is None:
        paint.text(idle, 14, y, theme.FAINT, 15, bold=True)
    else:
        taken = _resources(paint, session, session.seat, y, room=middle - 16 - _TOTALS_END)
    x = rect.right - theme.MARGIN

    def key_button(label: str, width: int, action: str, words: str, *, is_on: bool = False) -> None:
        nonlocal x
        x -= width + theme.GAP
        tip = [(keys.tip(words, action), theme.TEXT)]
        widgets.button(paint, Rect(x, y - 12, width, 24), label, partial(keys.do, action), tip, is_on=is_on)

    key_button("Menu", 54, "menu", "Menu")
    key_button("Help", 48, "help", "The controls")
    if "inspector" in keys.bindings:
        key_button("Why?", 50, "inspector", "Why did it do that? The inspector", is_on=is_inspecting)
    key_button("Pause", 56, "pause", "Pause", is_on=game_clock.paused)
    x -= 8
    key_button("+", 24, "faster", "Faster")
    is_slow = game_clock.kept < _LAGGING
    speed = f"{game_clock.speed * game_clock.kept:.1f}x" if is_slow else f"{game_clock.speed:g}x"
    paint.text(speed, x - 24, y, theme.GOLD if is_slow else theme.TEXT, bold=True, align="centre")
    if is_slow:
        paint.spot(
            Rect(x - 44, y - 12, 44, 24), "speed", tip=[(f"Too busy to keep up {game_clock.speed:g}x", theme.GOLD)]
        )
    x -= 44
    key_button("-", 24, "slower", "Slower")
    paint.text(clock(field.frame.tick / TICK_RATE), middle, y, size=18, bold=True, align="centre")
    if (room := middle - 48 - _TOTALS_END - taken) > 40:
        paint.text(field.match_info.title, middle - 48, y, theme.FAINT, align="right", room=room)
    paint.text(f"seed {session.seed}", middle + 48, y, theme.FAINT, room=x - middle - 56)


def _resources(paint: Painter, session: MatchPresenter, seat: int, y: float, room: float) -> int:
    """Returns the width taken by the resources besides credits. Those that `room` cannot hold are in the tooltip."""
    row = session.field.frame.totals[seat]
    totals = dict(zip(TOTALS, row.tolist(), strict=False))
    figures = {name: f"{int(amount + 1e-6):,}" for name, amount in session.field.match_info.stock(row).items()}
    listed = [
        (f"{resource_title(name)}: {figures[name]}", resource_colour(place)) for place, name in enumerate(figures)
    ]
    paint.fill(Rect(12, y - 7, 6, 14), session.field.visuals.rgb(seat))
    paint.text(session.field.match_info.seats[seat].name, 25, y, bold=True, room=78)
    paint.glyph(Rect(110, y - 11, 22, 22), "credits")
    incomes = session.income.a_minute(seat) or [0.0] * len(figures)
    _amount(paint, 136, y, figures["credits"], incomes[0], theme.CYAN, room=80)
    paint.spot(Rect(110, y - 12, 100, 24), "credits", tip=[("Credits", theme.CYAN), _INCOME_TIP])
    shown = list(figures)[1 : 1 + max(int(room // _RESOURCE_WIDTH), 1)]
    for place, name in enumerate(shown, 1):
        x = 118 + place * _RESOURCE_WIDTH
        paint.glyph(Rect(x, y - 11, 22, 22), "resource", resource_colour(place))
        rate = incomes[place] if place < len(incomes) else 0.0  # a reload may just have added it
        _amount(paint, x + 26, y, figures[name], rate, resource_colour(place), room=_RESOURCE_WIDTH - 28)
        paint.spot(
            Rect(x, y - 12, _RESOURCE_WIDTH, 24), f"resource {name}", tip=[listed[place], *listed[len(shown) + 1 :]]
        )
    taken = len(shown) * _RESOURCE_WIDTH
    used = totals["supply_used"]
    cap = totals["supply_cap"]
    if used or cap:
        paint.glyph(Rect(218 + taken, y - 11, 22, 22), "supply")
        supply = f"{used:g} / {cap:g}" if cap else f"{used:,g}"
        paint.text(supply, 246 + taken, y, theme.BAD if used >= cap > 0 else theme.TEXT, 17, bold=True, room=104)
        tip = [("Supply", theme.GOLD), ("What your units take up, and what your buildings provide.", theme.TEXT)]
        paint.spot(Rect(218 + taken, y - 12, 110, 24), "supply", tip=tip)
    return taken


def _amount(paint: Painter, x: float, y: float, amount: str, a_minute: float, ink: Ink, room: float) -> None:
    """What there is of a resource and, if any is coming in, the income under it."""
    if a_minute < 1:
        paint.text(amount, x, y, ink, 17, bold=True, room=room)
        return
    paint.text(amount, x, y + 6, ink, 17, bold=True, room=room)
    rounded = round(a_minute, -1 if a_minute >= 100 else 0)  # or it would flicker
    paint.text(f"+{rounded:,.0f}/min", x, y - 10, theme.FAINT, 11, room=room)
