"""`rts play`: open the game."""

from __future__ import annotations

import secrets
from typing import TYPE_CHECKING, Annotated

import typer

from rts.cli.common import SceneArgument, SetOption, clock, overrides_of, say, user_errors
from rts.cli.run import print_summary, summary

if TYPE_CHECKING:
    from rts.match.game import Game

_SEEDS = 100_000  # few enough digits to read off the screen


def play(
    scene: SceneArgument = "skirmish",
    seed: Annotated[
        int | None, typer.Option(min=0, help="The same seed gives the same match. [default: random; 0 with no window]")
    ] = None,
    settings: SetOption = None,
) -> None:
    """Open the game. Where no window can open, two AIs play it in the terminal."""
    from rts.client.opening import NoWindowError, open_window
    from rts.match.loading import load

    def new_match() -> Game:
        return load(scene, secrets.randbelow(_SEEDS) if seed is None else seed, overrides_of(settings))

    with user_errors():
        game = new_match()
        try:
            window = open_window()
        except NoWindowError as error:
            say(f"{error}, so the AI plays this match in the terminal.")
            _narrate(load(scene, seed or 0, overrides_of(settings), autoplay=True))
            return
    from rts.client.window import GameWindow

    GameWindow(window, game, new_match).run()


def _narrate(game: Game) -> None:
    from rts.match.game import TIME_LIMIT

    while not game.outcome and game.time < TIME_LIMIT:
        game.run(min(60, TIME_LIMIT - game.time))
        if not game.outcome:
            sides = (f"{name} has {len(game.view(name).units):,} units" for name in game.players)
            say(f"{clock(game.time):>5}  {', '.join(sides)}")
    print_summary(summary(game))
