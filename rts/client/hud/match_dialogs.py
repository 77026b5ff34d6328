"""A live match's dialogs: the menu, the saves to load, surrender, an error and the result."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import NamedTuple

from rts.client.control.keys import HELP
from rts.client.hud import dialogs, scoreboard, theme, widgets
from rts.client.hud.charts import charts
from rts.client.hud.dialogs import BUTTON_HEIGHT, Choices
from rts.client.hud.info_panels import scores
from rts.client.hud.painter import Painter
from rts.client.hud.theme import Ink, Layout, Rect
from rts.client.jumping import first_wave_on_offer
from rts.client.saves.save_folder import data_folder, shortened
from rts.client.session import Session
from rts.content.to_json import clock

_PAGE = 8
_PITCH = 38


class MenuCallbacks(NamedTuple):
    """Callbacks that leave the match."""

    exits: Choices
    load: Callable[[Path], object]
    watch: Callable[[], object]


def dialog(
    paint: Painter,
    layout: Layout,
    session: Session,
    callbacks: MenuCallbacks,
    labels: Mapping[str, str],
    hero_match: scoreboard.HeroMatch,
) -> None:
    if session.dialog == "menu":
        more: dict[str, Callable[[], object]] = {
            "Save": partial(session.save_manager.save, "saved"),
            "Load": session.offer_saves,
        }
        if session.may_jump:
            more["Jump to a wave"] = session.offer_waves
        if session.may_surrender:
            more["Surrender"] = session.offer_surrender
        dialogs.menu(paint, layout, session, {**more, **callbacks.exits})
        note = f"Saves and replays are in {shortened(data_folder())}"
        widgets.label(paint, note, layout.window.middle[0], 40, theme.FAINT, 13)
    elif session.dialog == "help":
        dialogs.controls(paint, layout, session, HELP, labels)
    elif session.dialog == "load":
        _saves(paint, layout, session, callbacks)
    elif session.dialog == "wave":
        _waves(paint, layout, session)
    elif session.dialog == "surrender":
        _surrender(paint, layout, session)
    elif session.dialog == "error":
        dialogs.error(paint, layout, "ERROR", session.error, {"Continue": session.close_dialog, **callbacks.exits})
    else:
        _result(paint, layout, session, callbacks, hero_match)


def verdict(session: Session) -> tuple[str, str, Ink]:
    """A heading, a sentence and a colour."""
    game = session.game
    seat = session.last_seat
    after = f"after {clock(game.time)}"
    if game.world.scene.mission.waves:
        after += f", with {game.waves.survived} {'wave' if game.waves.survived == 1 else 'waves'} survived"
    if not game.outcome:
        others = "Your allies" if session.team_fights_on else "The others"
        return "YOU ARE OUT", f"You are out {after}. {others} fight on.", theme.BAD
    if game.outcome == "defeat":
        return "DEFEAT", f"The match is lost {after}", theme.BAD
    if game.winner is None:
        return "DRAW", f"{game.outcome.capitalize()} {after}", theme.TEXT
    sentence = f"{game.winner} won {after}"
    if seat is None:
        return "GAME OVER", sentence, theme.GOLD
    has_won = game.view(game.players[seat]).team == game.winner
    return ("VICTORY", sentence, theme.GOLD) if has_won else ("DEFEAT", sentence, theme.BAD)


def _surrender(paint: Painter, layout: Layout, session: Session) -> None:
    room = dialogs.box(paint, layout, 520, 190, "SURRENDER?", theme.BAD)
    note = "You give up this match. If others fight on, you may watch."
    paint.text(note, room.middle[0], room.top - 20, align="centre")
    dialogs.row(paint, room, {"Surrender": session.surrender, "Cancel": session.close_dialog})


def _waves(paint: Painter, layout: Layout, session: Session) -> None:
    room = dialogs.box(paint, layout, 460, 250, "JUMP TO A WAVE", theme.CYAN)
    number = session.wanted_wave
    rect = Rect(room.middle[0] - 90, room.top - 44, 180, 34)
    choose = session.want_wave
    widgets.stepper(
        paint,
        rect,
        "wave",
        number,
        range(max(number - 1, first_wave_on_offer(session.game)), number + 2),
        choose,
        "Wave {}".format,
    )
    for left, step in (rect.left - 62, -5), (rect.right + 8, +5):
        widgets.button(paint, rect._replace(left=left, width=54), f"{step:+}", partial(choose, number + step))
    has_begun = number <= session.game.waves.number
    note = "The match starts again, at that wave." if has_begun else "Earlier waves count as cleared, and pay."
    paint.text(note, room.middle[0], rect.bottom - 30, theme.GOLD if has_begun else theme.FAINT, align="centre")
    dialogs.row(paint, room, {"Jump": session.jump, "Cancel": session.close_dialog})


def _saves(paint: Painter, layout: Layout, session: Session, callbacks: MenuCallbacks) -> None:
    """Paint the first page of the saves. Turning the page moves its saves to the end of the list."""
    saves = session.saves[:_PAGE]
    room = dialogs.box(paint, layout, 600, 176 + _PITCH * max(len(saves), 1), "LOAD", theme.CYAN)
    for index, save in enumerate(saves):
        rect = Rect(room.left, room.top - _PITCH * (index + 1) + 4, room.width, _PITCH - 6)
        dialogs.file_row(paint, rect, save, [save.detail], f"save {index}", callbacks.load)
    note = "The match in hand is saved first." if saves else "This scene has no save yet."
    paint.text(note, room.middle[0], room.bottom + BUTTON_HEIGHT + 22, theme.FAINT, 13, align="centre")
    more = {"More": partial(setattr, session, "saves", session.saves[_PAGE:] + saves)} if session.saves[_PAGE:] else {}
    dialogs.row(paint, room, {"Cancel": session.close_dialog, **more})


def _result(
    paint: Painter, layout: Layout, session: Session, callbacks: MenuCallbacks, hero_match: scoreboard.HeroMatch
) -> None:
    game = session.game
    field = session.field
    replay = session.save_manager.replay
    heading, sentence, ink = verdict(session)
    if score := session.save_manager.score:
        sentence = f"{sentence}. {score.sentence}"
    if hero_match.teams:
        room = dialogs.box(paint, layout, 900, 230 + scoreboard.table_height(hero_match), heading, ink, 48)
        scoreboard.table(paint, room._replace(height=room.height - 26), hero_match)
    else:
        seats = [seat for seat in range(len(game.players)) if game.outcome or field.visuals.team[seat] == field.team]
        pitch = min(24, 170 // max(len(seats), 1))
        room = dialogs.box(paint, layout, 940, 450 + pitch * len(seats), heading, ink, 48)
        scores(paint, room._replace(height=room.height - 26), field, seats, pitch, min(pitch - 1, 14))
        colours = {seat: field.visuals.rgb(seat) for seat in seats}
        plots = room._replace(bottom=room.bottom + BUTTON_HEIGHT + 40, height=180)
        charts(paint, plots, session.save_manager.score_history, colours)
    paint.text(sentence, room.middle[0], room.top - 4, size=16, align="centre", room=room.width)
    if replay:
        x, y = room.middle[0], room.bottom + BUTTON_HEIGHT + 22
        paint.text(f"Replay: {shortened(replay)}", x, y, theme.FAINT, 12, align="centre", room=room.width)
    stay = {"See the map" if game.outcome else "Keep watching": session.close_dialog}
    watch = {"Watch the replay": callbacks.watch} if replay and session.is_decided else {}
    dialogs.row(paint, room, {**stay, **watch, **callbacks.exits})
