"""`rts replay`: watch a recorded match, or check that it still plays the same."""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rts.cli.common import JsonOption, SceneOption, ScriptOption, clock, print_json, say, user_errors

if TYPE_CHECKING:
    from rts.match.replay.replay import Replay

DIFFERS = 1


def replay(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A replay.")],
    verify: Annotated[bool, typer.Option("--verify", help="Simulate it again, and name the first difference.")] = False,
    scene: SceneOption = None,
    scripts: ScriptOption = None,
    as_json: JsonOption = False,
) -> None:
    """Watch a replay, or verify it."""
    from rts.match.replay.replay import Replay

    with user_errors(as_json):
        recorded = Replay(file, scene=scene, scripts=scripts or ())
    if verify:
        _verify(recorded, as_json)


def _verify(recorded: Replay, as_json: bool) -> None:
    from rts.kernels.codes import TICK_RATE
    from rts.match.storage.container import CutShortError

    with user_errors(as_json):
        if recorded.fault and not isinstance(recorded.fault, CutShortError):
            raise recorded.fault
        verdict, notes = recorded.verify(), recorded.changes()
    if recorded.fault:
        say(f"{recorded.fault}. It plays up to {clock(recorded.last_tick / TICK_RATE)}.", err=True)
    if as_json:
        whole = {"ticks": recorded.last_tick, "truncated": recorded.fault is not None, "changes": notes}
        print_json({"verified": bool(verdict), **whole, **asdict(verdict), "message": str(verdict)})
    else:
        say("\n".join([str(verdict), *(f"Note: {note}." for note in notes)]))
    raise typer.Exit(0 if verdict else DIFFERS)
