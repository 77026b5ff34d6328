"""`rts replay --video`: a replay as an MP4 or a GIF."""

from __future__ import annotations

import math
import re
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple, TypedDict

from rts.cli.common import fail, parse_time
from rts.content.to_json import clock

if TYPE_CHECKING:
    from rts.match.replay.replay import Replay

_LEAST_SIZE = (360, 200)
_MOST_SIZE = (3840, 3840)
_SLOWEST = 0.1
_FASTEST = 1000
_LAST_LOOK = 1.5  # seconds for which a match's result stays


class VideoOptions(NamedTuple):
    """The options, as they were typed."""

    speed: float | None
    size: str | None
    start: str | None
    end: str | None
    player: str | None
    camera: Literal["action", "map"] | None


class Video(TypedDict):
    video: str
    """Its path."""
    frames: int
    seconds: float
    speed: float
    size: tuple[int, int]


def make_video(replay: Replay, path: Path, options: VideoOptions, force: bool) -> Video:
    """Write the video, and return a description of it."""
    from rich.console import Console
    from rich.progress import track

    from rts.client.gl_context import NoWindowError, open_unseen
    from rts.client.video.encoding import Encoder
    from rts.engine.constants import TICK_RATE

    encoder = Encoder(path, force=force)
    if path.resolve() == replay.path.resolve():
        fail(f"{path}: the video would be written over the replay; choose another name")
    defaults = encoder.format
    first, last = _span(replay, options)
    seat = _seat(replay, options.player)
    size = _size(options.size) if options.size is not None else defaults.size
    gaps = replay.gaps
    played = [tick for tick in range(first, last) if not any(before <= tick < after for before, after in gaps)]
    speed = max(math.ceil(len(played) / TICK_RATE / defaults.seconds), 1) if options.speed is None else options.speed
    if options.speed is not None and not _SLOWEST <= speed <= _FASTEST:
        fail(f"--speed should be from {_SLOWEST} to {_FASTEST}, not {speed:g}")
    stride = speed * TICK_RATE / defaults.rate
    ticks = [played[int(number * stride)] for number in range(math.ceil(len(played) / stride - 1e-9))]
    ticks += [last] * (round(_LAST_LOOK * defaults.rate) if replay.outcome and last == replay.last_tick else 1)
    try:
        window = open_unseen()
    except NoWindowError as error:
        fail(f"{error}, so no video can be drawn.")
    from rts.client.video.filming import film

    view = options.camera or defaults.camera
    console = Console(stderr=True)
    pictures = film(replay, ticks, size, rate=defaults.rate, speed=speed, view=view, seat=seat)
    encoder.write(track(pictures, "Filming", len(ticks), console=console, disable=not console.is_terminal), size)
    window.close()
    seconds = len(ticks) / defaults.rate
    return {"video": str(path), "frames": len(ticks), "seconds": seconds, "speed": speed, "size": size}


def _span(replay: Replay, options: VideoOptions) -> tuple[int, int]:
    from rts.engine.constants import TICK_RATE

    first = replay.first_tick if options.start is None else round(parse_time("--from", options.start) * TICK_RATE)
    last = replay.last_tick if options.end is None else round(parse_time("--to", options.end) * TICK_RATE)
    first, last = max(first, replay.first_tick), min(last, replay.last_tick)
    if first >= last:
        whole = " to ".join(clock(tick / TICK_RATE) for tick in (replay.first_tick, replay.last_tick))
        fail(f"there is nothing to film between --from and --to; this replay runs from {whole}")
    return first, last


def _size(text: str) -> tuple[int, int]:
    """An MP4's sides have to be even."""
    sides = re.fullmatch(r"(\d{1,5})x(\d{1,5})", text.strip().lower())
    width, height = map(int, sides.groups()) if sides else (0, 0)
    if not (_LEAST_SIZE[0] <= width <= _MOST_SIZE[0] and _LEAST_SIZE[1] <= height <= _MOST_SIZE[1]):
        fail("--size should be WIDTHxHEIGHT, from {}x{} to {}x{}, not {!r}".format(*_LEAST_SIZE, *_MOST_SIZE, text))
    return width - width % 2, height - height % 2


def _seat(replay: Replay, player: str | None) -> int | None:
    names = [seat.name for seat in replay.match_info.seats]
    if player is not None and player not in names:
        fail(f"--player should be one of {', '.join(names)}, not {player!r}")
    return None if player is None else names.index(player)
