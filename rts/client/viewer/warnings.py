"""What the watcher of a replay should know about it. Importing this needs no display."""

from rts.content.to_json import clock
from rts.engine.constants import TICK_RATE
from rts.match.replay.replay import Replay


def cautions(replay: Replay) -> list[str]:
    """Warnings about a replay, as sentences for the screen or the terminal."""
    found = [f"Note: {change}. It still plays, but taking over may not work." for change in replay.changes()]
    if replay.fault:
        end = clock(replay.last_tick / TICK_RATE)
        found.insert(0, f"Note: {replay.fault.problems[0].message}. It plays up to {end}.")
    return found


def result(replay: Replay) -> str:
    return f"{replay.winner} wins" if replay.winner is not None else replay.outcome or "unfinished"
