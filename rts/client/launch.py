"""Opening a match for a person, from the command line and the main menu alike. Importing this needs no display."""

import secrets
from collections.abc import Mapping, Sequence
from pathlib import Path

from rts.client.control.workers import send_to_gather
from rts.match.game import Game
from rts.match.loading import is_stored, load

_SEEDS = 100_000  # few enough digits to read off the screen


def opened(
    source: str | Path,
    seed: int | None,
    overrides: Mapping[str, object],
    *,
    scene: str | Path | None = None,
    scripts: Sequence[str | Path] = (),
) -> Game:
    """A new match, with a random seed if none is given, or a save. The keywords are those of `rts.load`."""
    if not is_stored(source):
        game = load(
            source, secrets.randbelow(_SEEDS) if seed is None else seed, overrides, scene=scene, scripts=scripts
        )
        send_to_gather(game)
        return game
    game = load(source, seed, overrides, scene=scene, scripts=scripts)
    # A save with no human player was made headless, so it is loaded again with its human seats.
    return game if game.world.humans else load(source, autoplay=False, scene=scene, scripts=scripts)
