"""`rts run`: one match with no window."""

from __future__ import annotations

import math
import time
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from rts.cli.common import (
    JsonOption,
    SceneArgument,
    SceneOption,
    ScriptOption,
    SetOption,
    clock,
    fail,
    overrides_of,
    print_json,
    print_table,
    say,
    user_errors,
)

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
    scripts_scene: SceneOption = None,
    scripts: ScriptOption = None,
    as_json: JsonOption = False,
) -> None:
    """Play one match with no window. An AI takes a human's seat."""
    from rts.match.loading import load
    from rts.match.storage.container import check_writable

    if seconds is not None and not math.isfinite(seconds):
        fail(f"--seconds should be a finite number, not {seconds}")
    with user_errors(as_json):
        for path in filter(None, (save, record)):
            check_writable(path)
        if record and record.resolve() in (Path(scene).resolve(), save and save.resolve()):
            fail(f"{record}: the replay would be written over the save; choose another name")
        game = load(scene, seed, overrides_of(settings), autoplay=True, scene=scripts_scene, scripts=scripts or ())
        started, first_tick = time.perf_counter(), game.tick
        with game.record(record) if record else nullcontext():
            try:
                game.run(seconds)
                speed = (game.tick - first_tick) * game.dt / max(time.perf_counter() - started, 1e-9)
            finally:  # a script's error stops the match, and does not lose it
                if save and not game.world.in_tick:
                    game.save(save)
        report = summary(game) | {"speed": round(speed, 1)}
    if as_json:
        print_json(report)
    else:
        print_summary(report)
        say(f"{speed:,.0f}x real time; digest {report['digest']}")


def summary(game: Game) -> dict[str, Any]:
    from rts.match.frame import TOTALS, frame_of

    totals = frame_of(game.world).totals.tolist()
    players = {
        name: {"team": game.view(name).team, "units": len(game.view(name).units), **dict(zip(TOTALS, row, strict=True))}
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
    }


def print_summary(report: dict[str, Any]) -> None:
    result = f"{report['winner']} wins" if report["winner"] is not None else report["outcome"]
    say(f"{report['scene']}, seed {report['seed']}: {result} after {clock(report['seconds'])}")
    columns = ("units", "earned", "kills", "losses")
    print_table(
        ("player", *columns), ((name, *(f"{row[c]:,.0f}" for c in columns)) for name, row in report["players"].items())
    )
