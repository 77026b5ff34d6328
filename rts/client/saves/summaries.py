"""What a list of replays says of each: its map, its length and its result."""

from functools import lru_cache
from typing import NamedTuple

from rts.client.saves.save_folder import Entry
from rts.client.viewer.warnings import result
from rts.content.diagnostics import ContentError
from rts.content.to_json import clock
from rts.engine.constants import TICK_RATE
from rts.match.replay.replay import Replay


class Summary(NamedTuple):
    map: str
    length: str
    result: str


@lru_cache(256)
def summary_of(entry: Entry) -> Summary:
    """This reads the file, so ask only about the entries in view. It runs no script."""
    try:
        replay = Replay(entry.path)
    except ContentError:
        return Summary("", "", "cannot be read")
    height, width = replay.match_info.tiles.shape
    skipped_ticks = sum(after - before for before, after in replay.gaps)
    return Summary(
        map=f"{replay.map_name} {width}x{height}".strip(),
        length=clock(replay.seconds - skipped_ticks / TICK_RATE),
        result=result(replay),
    )
