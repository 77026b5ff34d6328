"""A game and a player's view as pictures, a replay as an animation, and selections and decisions as tables."""

import io
from contextlib import suppress

from rts.ai.inspector import Decision, Option
from rts.ai.report import AiReport
from rts.api.selection import Selection
from rts.api.view import View
from rts.client.picture import animation, stills
from rts.client.picture.captions import captioned
from rts.content.to_json import clock
from rts.engine.constants import TICK_RATE
from rts.match.frame import match_info_of
from rts.match.game import Game
from rts.match.replay.replay import Replay
from rts.notebook import markup
from rts.notebook.markup import Bar

_SIZE = 640  # pixels


def game_png(game: Game, player: str | None = None) -> bytes:
    notes = [f"{game.winner} wins" if game.winner else game.outcome, player and f"as {player} sees it"]
    still = stills.of_game(game, player, _SIZE, None, ())
    file = io.BytesIO()
    captioned(still, match_info_of(game.world), game.tick, ", ".join(filter(None, notes))).save(file, "PNG")
    return file.getvalue()


def view_png(view: View) -> bytes:
    game = getattr(view._world, "game", None)
    assert isinstance(game, Game)
    return game_png(game, view.name)


def replay_html(replay: Replay) -> str:
    fault = replay.fault and f"Note: {replay.fault.problems[0].message}."
    film = markup.image(animation.gif(replay, _SIZE), "gif", f"A replay of {replay.match_info.title}")
    return markup.page(film, markup.paragraph(fault or ""))


def selection_html(units: Selection) -> str:
    """It has only what the selection's holder may read, so a player sees no enemy's orders."""
    first = units[: markup.MOST_ROWS]
    healths = zip(first.health_fraction.tolist(), first.health.tolist(), first.max_health.tolist(), strict=True)
    columns = {
        "": list(range(len(first))),
        "prefab": first.prefab.tolist(),
        "owner": first.owner.tolist(),
        "x": first.position[:, 0].round(1).tolist(),
        "y": first.position[:, 1].round(1).tolist(),
        "health": [Bar(share, f"{now:,.0f} of {most:,.0f}") if most else None for share, now, most in healths],
    }
    with suppress(PermissionError):
        columns["order"] = first.order.tolist()
    rows = [dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True)]
    return markup.page(markup.heading(repr(units)[1:-1]), markup.table(rows, len(units)))


def decision_html(decision: Decision) -> str:
    best = max((option.score for option in decision.options), default=0.0)
    options = sorted(decision.options, key=lambda option: (option.status != "won", -option.score))
    title = f"{decision.agent} at {clock(decision.tick / TICK_RATE)}: {decision.winner or 'nothing runs'}"
    rows = [_option_row(option, best) for option in options]
    return markup.page(markup.heading(title), markup.paragraph(decision.note), markup.table(rows))


def ai_report_html(report: AiReport) -> str:
    parts = []
    for agent in report.as_data():
        rows: list[dict[str, object]] = [
            {
                "behaviour": row["name"],
                "channel": row["channel"],
                "wins": Bar(row["win_share"], f"{row['win_share']:.0%}"),
                "starts": row["starts"],
                "flips": row["flips"],
                "ms": round(1000 * row["seconds"], 1),
                "flags": ", ".join(row["flags"]),
            }
            for row in agent["behaviours"]
        ]
        parts += [markup.heading(f"{agent['mind']}: {agent['decisions']:,} decisions"), markup.table(rows)]
    return markup.page(*parts or [markup.paragraph("Nobody has decided anything since this report was begun.")])


def _option_row(option: Option, best: float) -> dict[str, object]:
    considerations = (
        f"{each.name} {each.score:.2f}" + ("" if each.input is None else f" (from {each.input:.3g})")
        for each in option.considerations
    )
    return {
        "behaviour": option.name,
        "channel": option.channel,
        "score": Bar(option.score / best if best > 0 else 0.0, f"{option.score:.2f}"),
        "status": option.status,
        "considerations": ", ".join(considerations),
        "candidates": ", ".join(f"{each.name} {each.score:.2f}" for each in option.candidates[:3]),
    }
