"""Opening a match for a person, from the command line and the main menu alike. Importing this needs no display."""

import secrets
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from rts.client.control.workers import send_to_gather
from rts.match.game import Game
from rts.match.loading import is_stored, load

_SEEDS = 100_000  # few enough digits to read off the screen


def opened(source: str | Path, seed: int | None, overrides: Mapping[str, Any], **scripts: Any) -> Game:
    """A new match, with a random seed if none is given, or a save. `scripts` are those arguments of `rts.load`."""
    if not is_stored(source):
        game = load(source, secrets.randbelow(_SEEDS) if seed is None else seed, overrides, **scripts)
        send_to_gather(game)
        return game
    game = load(source, seed, overrides, **scripts)
    # With no human, it was made with no window. Any other keeps the seats that it had.
    return game if game.world.humans else load(source, autoplay=False, **scripts)
