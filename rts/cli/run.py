"""`rts run`: one match with no window."""

from __future__ import annotations

import math
import sys
import time
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from rts.cli.common import (
    ForceOption,
    JsonOption,
    SceneArgument,
    SceneOption,
    ScriptOption,
    SetOption,
    WaveOption,
    fail,
    overrides_of,
    print_json,
    print_table,
    require_distinct,
    say,
    user_errors,
)
from rts.content.to_json import clock, figure

if TYPE_CHECKING:
    from rts.match.game import Game


def run(
    scene: SceneArgument,
    seed: Annotated[int | None, typer.Option(min=0, help="The same seed gives the same match. [default: 0]")] = None,
    seconds: Annotated[
        float | None, typer.Option(min=0, help="Play this much game time. [default: until minute 60]")
    ] = None,
    settings: SetOption = None,
    save: Annotated[Path | None, typer.Option(metavar="FILE", help="Save the match where it stops.")] = None,
    record: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a replay.")] = None,
    force: ForceOption = False,
    wave: WaveOption = None,
    ai_report: Annotated[
        bool, typer.Option("--ai-report", help="List each behaviour's wins and time, and flag the suspicious ones.")
    ] = False,
    scripts_scene: SceneOption = None,
    scripts: ScriptOption = None,
    as_json: JsonOption = False,
) -> None:
    """Play one match with no window. An AI takes a human's seat."""
    from rts.content import outputs
    from rts.match import interrupts
    from rts.match.loading import load
    from rts.match.reloading import jump_to_wave
    from rts.match.storage.container import OUTPUTS, REPLAY, SAVE

    if seconds is not None and not math.isfinite(seconds):
        fail(f"--seconds should be a finite number, not {seconds}")
    with user_errors(as_json):
        require_distinct(save, record)
        require_distinct(Path(scene), record)
        for path, kind in ((save, SAVE), (record, REPLAY)):
            if path:
                outputs.check(path, OUTPUTS[kind], force=force)
        game = load(scene, seed, overrides_of(settings), autoplay=True, scene=scripts_scene, scripts=scripts or ())
        game = jump_to_wave(game, wave) if wave else game
        usage = game.ai_report() if ai_report else None
        started = time.perf_counter()
        first_tick = game.tick
        with interrupts.held() as interrupt, game.record(record, force=force) if record else nullcontext():
            try:
                game.run(seconds)
                speed = (game.tick - first_tick) * game.dt / max(time.perf_counter() - started, 1e-9)
            finally:  # an error or Ctrl-C stops the match, and does not lose it
                if save:
                    with user_errors(as_json):  # so that a failure is told even after Ctrl-C
                        game.save(save, force=force)
                if interrupt.is_pending or (save and sys.exception()):
                    kept = f", and saved in {save}" if save else ""
                    say(f"Stopped at {clock(game.time)} (tick {game.tick}){kept}.", err=True)
        report: dict[str, Any] = (
            summary(game) | {"speed": round(speed, 1)} | ({"ai_report": usage.as_data()} if usage else {})
        )
    if as_json:
        print_json(report)
    else:
        for message in report["messages"]:
            say(f"{clock(message['seconds']):>6}  {message['text']}")
        print_summary(report)
        say(f"{speed:,.0f}x real time; digest {report['digest']}")
        for agent in report.get("ai_report", ()):
            _print_agent(agent)


def _label(row: dict[str, Any]) -> str:
    return f"{row['name']} ({row['channel']})" if row["channel"] else row["name"]


def _print_agent(agent: dict[str, Any]) -> None:
    say(f"\n{agent['mind']}: {agent['decisions']:,} decisions")
    figures = (("win_share", ".1%"), ("starts", ","), ("seconds", ".3f"), ("time_share", ".0%"))
    print_table(
        ("behaviour", "wins", "took over", "CPU, s", "of its time", "flags"),
        (
            (_label(row), *(format(row[key], spec) for key, spec in figures), ", ".join(row["flags"]))
            for row in agent["behaviours"]
        ),
    )


def summary(game: Game) -> dict[str, Any]:
    from rts.match.frame import frame_of, match_info_of

    totals = frame_of(game.world).totals
    match_info = match_info_of(game.world)
    players = {
        name: {"team": game.view(name).team, "units": len(game.view(name).units), **match_info.report(row)}
        for name, row in zip(game.players, totals, strict=True)
    }
    return {
        "scene": game.title,
        "seed": game.seed,
        "ticks": game.tick,
        "seconds": game.time,
        "winner": game.winner,
        "outcome": game.outcome or "time-out",
        "digest": game.digest(),
        "players": players,
        "waves": {"begun": game.waves.number, "survived": game.waves.survived, "skipped": game.world.waves.skipped},
        "lives": game.lives,
        "lives_lost": game.waves.lives_lost,
        "counters": game.counters,
        "objectives": {name: objective._asdict() for name, objective in game.objectives.items()},
        "messages": [{"seconds": tick * game.dt, "text": text} for tick, text in game.world.mission.log],
    }


def print_summary(report: dict[str, Any]) -> None:
    result = f"{report['winner']} wins" if report["winner"] is not None else report["outcome"]
    say(f"{report['scene']}, seed {report['seed']}: {result} after {clock(report['seconds'])}")
    if report.get("lives") is not None:
        say(f"Lives left: {report['lives']:,}")
    for name, value in report.get("counters", {}).items():
        say(f"{name}: {figure(value)}")
    columns = ("units", "earned", "kills", "losses")
    players = report["players"]
    others = list(next(iter(players.values()))["resources"])[1:] if players else []
    rows = []
    for name, player in players.items():
        figures = [*(player[column] for column in columns), *(player["resources_earned"][other] for other in others)]
        rows.append((name, *(f"{amount:,.0f}" for amount in figures)))
    print_table(("player", *columns, *(f"{other} earned" for other in others)), rows)
