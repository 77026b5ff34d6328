"""`rts replay`: watch a recorded match, film it, or check that it still plays the same."""

from __future__ import annotations

from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rts.cli.common import ForceOption, JsonOption, SceneOption, ScriptOption, fail, print_json, say, user_errors
from rts.cli.run import print_summary
from rts.cli.video import VideoOptions, make_video
from rts.cli.window import show
from rts.content.to_json import clock

if TYPE_CHECKING:
    from rts.match.replay.replay import Replay

DIFFERS = 1


class CameraChoice(StrEnum):
    ACTION = "action"
    MAP = "map"


def replay(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A replay.")],
    verify: Annotated[bool, typer.Option("--verify", help="Simulate it again, and name the first difference.")] = False,
    video: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write an .mp4 or a .gif. This needs no screen.")
    ] = None,
    speed: Annotated[
        float | None, typer.Option(help="The video's speed. [default: enough to fit 40 s; a GIF, 24 s]")
    ] = None,
    size: Annotated[
        str | None, typer.Option(metavar="WxH", help="The video's size. [default: 1280x720; a GIF, 800x450]")
    ] = None,
    start: Annotated[str | None, typer.Option("--from", metavar="TIME", help="Film from here: 90 or 1:30.")] = None,
    end: Annotated[str | None, typer.Option("--to", metavar="TIME", help="Film up to here.")] = None,
    player: Annotated[str | None, typer.Option(metavar="NAME", help="Film with this player's fog.")] = None,
    camera: Annotated[
        CameraChoice | None, typer.Option(help="Follow the action, or show it all. [default: action; a GIF, map]")
    ] = None,
    force: ForceOption = False,
    scene: SceneOption = None,
    scripts: ScriptOption = None,
    as_json: JsonOption = False,
) -> None:
    """Watch a replay, film it or verify it. With --json alone, or with no display, summarise it."""
    from rts.client.viewer.warnings import cautions
    from rts.match.replay.replay import Replay

    options = VideoOptions(speed, size, start, end, player, camera.value if camera else None)
    if verify and video:
        fail("give either --verify or --video, not both")
    if not video and any(option is not None for option in options):
        fail("--speed, --size, --from, --to, --player and --camera describe a video; add --video FILE")
    with user_errors(as_json):
        recorded = Replay(file, scene=scene, scripts=scripts or ())
        for caution in () if verify else cautions(recorded):
            say(caution, err=True)
    if verify:
        _verify(recorded, as_json)
    elif video:
        _film(recorded, video, options, force, as_json)
    elif as_json:
        print_json(_summary(recorded, as_json))
    else:
        _watch(recorded)


def _watch(recorded: Replay) -> None:
    from rts.client.gl_context import NoWindowError, open_window

    try:
        window = open_window()
    except NoWindowError as error:
        say(f"{error}, so here is a summary. `--video out.mp4` needs no screen.")
        print_summary(_summary(recorded, False))
        return
    show(window, recorded)


def _film(recorded: Replay, path: Path, options: VideoOptions, force: bool, as_json: bool) -> None:
    with user_errors(as_json):
        made = make_video(recorded, path, options, force)
    if as_json:
        print_json(made)
    else:
        say("Wrote {video}: {seconds:.1f} s at {speed:g}x, {size[0]}x{size[1]}".format(**made))


def _summary(recorded: Replay, as_json: bool) -> dict[str, object]:
    """The last moment, in the shape that `rts run` reports."""
    from rts.engine.constants import TICK_RATE

    with user_errors(as_json):
        match_info = recorded.match_info
        frame = recorded.frame(recorded.last_tick)
        changes = recorded.changes()
    players = {
        seat.name: {"team": match_info.teams[seat.team], "units": int((frame.units.owner == number).sum())}
        | match_info.report(frame.totals[number])
        for number, seat in enumerate(match_info.seats)
    }
    return {
        "scene": match_info.title,
        "seed": recorded.seed,
        "first_tick": recorded.first_tick,
        "ticks": recorded.last_tick,
        "seconds": recorded.last_tick / TICK_RATE,
        "winner": recorded.winner,
        "outcome": recorded.outcome or "unfinished",
        "truncated": recorded.fault is not None,
        "changes": changes,
        "players": players,
    }


def _verify(recorded: Replay, as_json: bool) -> None:
    from rts.engine.constants import TICK_RATE
    from rts.match.storage.container import CutShortError

    with user_errors(as_json):
        if recorded.fault and not isinstance(recorded.fault, CutShortError):
            raise recorded.fault
        verdict = recorded.verify()
        notes = recorded.changes()
    if recorded.fault:
        say(f"{recorded.fault}. It plays up to {clock(recorded.last_tick / TICK_RATE)}.", err=True)
    if as_json:
        whole = {"ticks": recorded.last_tick, "truncated": recorded.fault is not None, "changes": notes}
        print_json({"verified": bool(verdict), **whole, **asdict(verdict), "message": str(verdict)})
    else:
        say("\n".join([str(verdict), *(f"Note: {note}." for note in notes)]))
    raise typer.Exit(0 if verdict else DIFFERS)
