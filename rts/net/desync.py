"""Saying how a guest's match differs from the host's, at the same tick."""

from collections.abc import Iterator

import numpy as np

from rts.content.to_json import clock
from rts.engine.ecs.handles import SLOT_BITS
from rts.match.game import Game
from rts.match.state import fingerprints

_MAX_UNITS = 5
_MAX_FIELDS = 20


def explain(own: Game, hosts: Game) -> str:
    """One line that names the tick, the first few units that differ with the field of each, and all the fields."""
    own_prints = fingerprints(own.snapshot())
    host_prints = fingerprints(hosts.snapshot())
    fields = [name for name in host_prints | own_prints if own_prints.get(name) != host_prints.get(name)]
    fields = [name.removeprefix("world.").replace(".columns", "") for name in fields]
    units = [text for text, _ in zip(_unit_differences(own, hosts), range(_MAX_UNITS), strict=False)]
    more = f" and {len(fields) - _MAX_FIELDS} more" if len(fields) > _MAX_FIELDS else ""
    listed = ", ".join(fields[:_MAX_FIELDS]) or "none"
    return " ".join([f"At tick {hosts.tick} ({clock(hosts.time)}):", *units, f"Fields that differ: {listed}{more}."])


def _unit_differences(own: Game, hosts: Game) -> Iterator[str]:
    ours, theirs = (game.world.units.snapshot()["columns"] for game in (own, hosts))
    for game, where, here, there in ((own, "here", ours, theirs), (hosts, "on the host", theirs, ours)):
        for row in np.flatnonzero(~np.isin(here["handle"], there["handle"])):
            yield f"{_name(game, row)} exists only {where}."
    _, our_rows, their_rows = np.intersect1d(ours["handle"], theirs["handle"], return_indices=True)
    for column in theirs if len(our_rows) else ():
        found = ours[column][our_rows]
        wanted = theirs[column][their_rows]
        differs = (found != wanted) & ((found == found) | (wanted == wanted))  # a script's column may hold NaN
        for place in np.flatnonzero(differs.reshape(len(found), -1).any(axis=1))[:1]:
            values = f"is {found[place].tolist()} here, and {wanted[place].tolist()} on the host"
            yield f"units.{column} of {_name(hosts, their_rows[place])} {values}."


def _name(game: Game, row: np.intp) -> str:
    units = game.world.units
    owner = [*game.players, "nobody"][units.owner[row]]
    return f"unit {units.handle[row] >> SLOT_BITS} ({owner}'s {game.world.catalog.names[units.kind[row]]})"
