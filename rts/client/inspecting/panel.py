"""The inspector's panel: which agent it shows, a bar for each behaviour's score, and the switches between them."""

from collections.abc import Callable
from functools import partial
from typing import get_args

import numpy as np

from rts.ai.inspector import Candidate, Consideration, Decision, Inspector, Option
from rts.ai.scheduler import STOOD_IN
from rts.client.hud import theme, widgets
from rts.client.hud.painter import Painter, Tip
from rts.client.hud.theme import Ink, Rect
from rts.client.inspecting.inspection import Inspection, Layer
from rts.client.inspecting.layers import Layers
from rts.client.inspecting.overlays import HEAT
from rts.content.to_json import clock
from rts.engine.constants import TICK_RATE
from rts.sim.core import public_handles

Line = Option | Consideration | Candidate | str

_WIDTH = 372
_LINE = 18
_HEAD = 80
_FOOT = 130
_PADDING = 10
_SPAN = 30 * TICK_RATE  # of the timeline
_INKS = (
    (86, 180, 233), (255, 170, 40), (60, 205, 150), (240, 228, 66), (225, 130, 190), (255, 104, 88), (150, 140, 255),
    (190, 225, 130), (30, 130, 210), (200, 160, 120), (110, 226, 236), (235, 235, 235),
)  # fmt: skip
_NOTES = {
    "targets": "Red to whom it shoots, yellow to whom it follows or chases, blue to where its brain sends it.",
    "ranges": "How far weapons reach, in red. For one unit, its sight too.",
    "flow": "The shortest way to where the selection is walking, from every tile, round the buildings that are shown.",
    "threat": "The damage a second that known enemies can bring to each place.",
    "strength": "The damage a second that the team can bring to each place.",
    "value": "What the known enemies near each place cost.",
}


def panel(paint: Painter, area: Rect, inspection: Inspection, layers: Layers) -> Rect:
    """Paint it at the top right of an area, and return where it lies."""
    inspector = inspection.inspector
    most = max(int((area.height - 12 - _HEAD - _FOOT) // _LINE), 1)
    lines = _lines(inspector, inspection.focus, most) if inspector else []
    inspection.scrolled = max(min(inspection.scrolled, len(lines) - most), 0)
    first = round(inspection.scrolled)
    inspection.longest = max(inspection.longest, len(lines))
    height = _HEAD + _FOOT + _LINE * min(inspection.longest, most)
    rect = Rect(area.right - _WIDTH - 6, area.top - height - 6, _WIDTH, height)
    widgets.panel(paint, rect)
    inner = rect.inset(_PADDING)
    _tabs(paint, inner._replace(bottom=inner.top - 22, height=22), inspection)
    _heading(paint, inner._replace(height=inner.height - 28), inspection)
    if inspector:
        options = [option for decision in (inspector.decision, *inspector.squads) for option in decision.options]
        inks: dict[str, Ink] = {option.name: _INKS[index % len(_INKS)] for index, option in enumerate(options)}
        best = max([1.0, *(option.score for option in options)])
        for index, line in enumerate(lines[first:][:most], 1):
            place = Rect(inner.left, rect.top - _HEAD - index * _LINE, inner.width, _LINE)
            if isinstance(line, Option):
                _option(paint, place, line, inks[line.name], best)
                fold = partial(setattr, inspection, "focus", None if inspection.focus == line.name else line.name)
                paint.spot(place, f"behaviour {line.name}", fold, _tip(line))
            elif isinstance(line, Consideration):
                _consideration(paint, place, line)
            elif isinstance(line, Candidate):
                _candidate(paint, place, line)
            else:
                paint.text(line, place.left, place.middle[1], theme.FAINT, 12, bold=True, room=place.width)
        if len(lines) > most:
            share = _LINE * most / len(lines)
            bottom = rect.top - _HEAD - (first + most) * share
            paint.fill(Rect(rect.right - 6, bottom, 3, round(most * share)), theme.FAINT)
        _timeline(paint, inner._replace(bottom=inner.bottom + 78, height=18), inspector, inks, inspection)
    _toggles(paint, inner, inspection, layers)
    return rect


def _lines(inspector: Inspector, focus: str | None, most: int) -> list[Line]:
    """The agent's behaviours by channel, and then each of its squads'. A text is a heading."""
    decisions = [inspector.decision, *inspector.squads]
    options = [option for decision in decisions for option in decision.options]
    has_room = sum(1 + len(option.considerations) for option in options) <= most
    lines: list[Line] = []
    for decision in decisions:
        if decision is not inspector.decision:
            lines.append(decision.agent)
        for channel in dict.fromkeys(sorted((option.channel for option in decision.options), key=bool)):
            if channel:
                lines.append(f"Channel {channel}")
            for option in decision.options:
                if option.channel == channel:
                    lines += _unfolded(option, decision, focus, has_room)
    return lines


def _unfolded(option: Option, decision: Decision, focus: str | None, has_room: bool) -> list[Line]:
    if option.name == (focus or decision.winner):
        return [option, *option.considerations, *option.candidates]
    return [option, *option.considerations] if has_room else [option]


def _tabs(paint: Painter, rect: Rect, inspection: Inspection) -> None:
    """One for each player's commander, and one for a director of waves."""
    session = inspection.session
    names = inspection.names
    if session.seat is not None:
        tip = [
            ("Reveal enemy minds", theme.GOLD),
            ("Shows what the other teams think and see, which gives away what is under your fog.", theme.TEXT),
        ]
        button = rect._replace(left=rect.right - 108, width=108)
        widgets.button(paint, button, "Reveal enemy", inspection.toggle_reveal, tip, is_on=inspection.is_revealed)
        rect = rect._replace(width=rect.width - 112)
    step = min((rect.width + 2) // max(len(names), 1), 84)
    for seat, name in enumerate(names):
        tab = rect._replace(left=rect.left + seat * step, width=step - 2)
        is_on = inspection.player == seat
        widgets.tile(paint, tab, is_on=is_on and inspection.unit is None, is_enabled=bool(inspection.may_see(seat)))
        paint.fill(tab.inset(3)._replace(height=2), session.field.visuals.rgb(seat))
        short = name if step > 36 else name[-1] if name[-1:].isdigit() else name[:1]
        paint.text(short, tab.middle[0], tab.middle[1] + 1, size=12, bold=True, align="centre", room=step - 4)
        tip = [(f"{name}'s mind" if name in session.game.players else "The waves' director", theme.TEXT)]
        paint.spot(tab, f"commander {name}", partial(inspection.show_player, seat), tip)


def _heading(paint: Painter, rect: Rect, inspection: Inspection) -> None:
    inspector = inspection.inspector
    game = inspection.session.game
    name = inspection.names[inspection.player]
    ink = theme.FAINT
    if not inspector:
        words = "It is gone." if inspection.may_see(inspection.player) else 'Only "Reveal enemy" shows this mind.'
    elif inspection.unit is None and name not in game.world.commanders and not inspection.is_on_director:
        words = "No AI commands this side. Select a unit to see its brain."
    else:
        decision = inspector.decision
        running = decision.note if len(inspector.channels) > 1 and decision.note else decision.winner
        words, ink = (f"Running {running}", theme.GOLD) if decision.winner else (decision.note, theme.FAINT)
        if inspection.unit is not None and not len(public_handles.rows_of(game.world, np.array([inspection.unit]))):
            words = "It is dead. This was its last decision."
            ink = theme.BAD
        elif decision.options and not inspector.switches:
            words = f"{words}. Its reasons show when it next thinks.".lstrip(". ")
        when = f"decided at {clock(decision.tick / TICK_RATE)}"
        paint.text(when, rect.right, rect.top - 11, theme.FAINT, 11, align="right")
    paint.text(inspection.title, rect.left, rect.top - 10, size=16, bold=True, room=rect.width - 96)
    paint.text(words, rect.left, rect.top - 30, ink, 12, room=rect.width)


def _option(paint: Painter, rect: Rect, option: Option, ink: Ink, best: float) -> None:
    y = rect.middle[1]
    has_won = option.status in ("won", STOOD_IN)
    if has_won:
        paint.fill(rect._replace(left=rect.left - 4, width=rect.width + 6), (*theme.GOLD, 40))
    paint.fill(Rect(rect.left, y - 5, 4, 10), ink)
    tone = theme.GOLD if has_won else theme.TEXT if option.score else theme.DIMMED
    paint.text(option.name, rect.left + 9, y, tone, 13, bold=has_won, room=114)
    is_waiting = option.weight > 0 and not option.score  # its bar is the weight that it would have
    share, colour = (option.weight, (ink[0], ink[1], ink[2], 70)) if is_waiting else (option.score / best, ink)
    widgets.bar(paint, Rect(rect.left + 126, y - 6, 106, 12), share, colour)
    paint.text(f"{option.score:.2f}", rect.left + 268, y, tone, 12, align="right", room=36)
    paint.text(option.status, rect.left + 274, y, theme.GOLD if has_won else theme.FAINT, 11, room=80)


def _consideration(paint: Painter, rect: Rect, line: Consideration) -> None:
    y = rect.middle[1]
    tone = theme.FAINT if line.score > 0 else theme.BAD
    paint.text(line.name, rect.left + 18, y, tone, 12, room=106)
    widgets.bar(paint, Rect(rect.left + 126, y - 3, 106, 7), line.score, theme.FAINT)
    paint.text(f"{line.score:.2f}", rect.left + 268, y, tone, 11, align="right", room=36)
    if line.input is not None:
        paint.text(f"from {_figure(line.input)}", rect.left + 274, y, theme.FAINT, 11, room=80)
    paint.spot(rect, f"consideration {line.name}", tip=[(line.name, theme.TEXT)])


def _candidate(paint: Painter, rect: Rect, line: Candidate) -> None:
    y = rect.middle[1]
    paint.text(f"> {line.name}", rect.left + 18, y, theme.FAINT, 12, room=190)
    paint.text(_figure(line.score), rect.left + 268, y, theme.FAINT, 11, align="right", room=56)


def _tip(option: Option) -> Tip:
    sums = f"Weight {option.weight:.2f}, score {option.score:.2f}, rank {option.rank}."
    rule = "A score is the weight times its multiplier, plus any commitment and confusion. A higher rank always wins."
    return [(option.name, theme.GOLD), (sums, theme.TEXT), (rule, theme.FAINT)]


def _timeline(paint: Painter, rect: Rect, inspector: Inspector, inks: dict[str, Ink], inspection: Inspection) -> None:
    """Paint the recent winning behaviours, with the present at the right. It stops when its unit dies.

    With channels, it is of the one whose behaviour is unfolded.
    """
    now = min(inspection.session.game.tick, inspector.decision.tick + _SPAN // 6)
    in_focus = (option.channel for option in inspector.decision.options if option.name == inspection.focus)
    switches = inspector.channels.get(next(in_focus, ""), inspector.switches)
    widgets.well(paint, rect)
    inner = rect.inset(1)
    end = now
    count = 0
    for switch in reversed(switches):
        start = max(switch.tick, now - _SPAN)
        left, right = (round(inner.right - inner.width * (now - tick) / _SPAN) for tick in (start, end))
        piece = inner._replace(left=left, width=max(right - left, 1))
        paint.fill(piece, inks.get(switch.winner or "", theme.RAISED))
        if piece.contains(paint.pointer):
            words = f"{switch.winner or 'Nothing'}, from {clock(switch.tick / TICK_RATE)}"
            paint.spot(piece, "switch", tip=[(words, theme.TEXT)])
        if (end := switch.tick) <= now - _SPAN:
            break
        count += switch is not switches[0]
    words = f"{count} {'switch' if count == 1 else 'switches'} in the last {_SPAN // TICK_RATE} s"
    paint.text(words, rect.left, rect.top + 9, theme.FAINT, 11)
    if len(switches) > 1:
        latest = " > ".join(switch.winner or "nothing" for switch in switches[-2:])
        paint.text(latest, rect.right, rect.top + 9, theme.FAINT, 11, align="right", room=190)


def _toggles(paint: Painter, rect: Rect, inspection: Inspection, layers: Layers) -> None:
    step = (rect.width + theme.GAP) // 3

    def toggle(column: int, height: int, name: str, click: Callable[[], object], is_on: bool) -> None:
        button = Rect(rect.left + column * step, rect.bottom + height, step - theme.GAP, 23)
        tip = [(name.capitalize(), theme.GOLD), (_NOTES[name], theme.TEXT)]
        widgets.button(paint, button, name.capitalize(), click, tip, is_on=is_on)

    for column, layer in enumerate(get_args(Layer)):
        flip = partial(inspection.layers.symmetric_difference_update, [layer])
        toggle(column, 45, layer, flip, layer in inspection.layers)
    for column, kind in enumerate(HEAT):
        is_on = inspection.influence == kind
        toggle(column, 18, kind, partial(setattr, inspection, "influence", None if is_on else kind), is_on)
    paint.text(_legend(paint, inspection, layers), rect.left, rect.bottom + 5, theme.FAINT, 12, room=rect.width)


def _legend(paint: Painter, inspection: Inspection, layers: Layers) -> str:
    session = inspection.session
    if not (influence := layers.influence):
        needs_walker = "flow" in inspection.layers and not layers.has_flow
        return "For its flow field, select a unit that is walking." if needs_walker else ""
    words = f"As {session.game.players[inspection.eyes]} knows it: up to {_figure(influence.grid.max())}"
    if paint.pointer and not paint.spot_at(paint.pointer):
        words += f", and {_figure(influence.at(session.camera.to_world(paint.pointer)))} at the pointer"
    return words


def _figure(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
