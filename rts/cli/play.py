"""`rts play`: open the game."""

from __future__ import annotations

import secrets
from typing import TYPE_CHECKING, Annotated

import typer

from rts.cli.common import SceneArgument, SceneOption, ScriptOption, SetOption, clock, overrides_of, say, user_errors
from rts.cli.run import print_summary, summary
from rts.cli.window import show

if TYPE_CHECKING:
    from rts.match.game import Game

_SEEDS = 100_000  # few enough digits to read off the screen


def play(
    scene: SceneArgument = "skirmish",
    seed: Annotated[
        int | None, typer.Option(min=0, help="The same seed gives the same match. [default: random; 0 with no window]")
    ] = None,
    settings: SetOption = None,
    scripts_scene: SceneOption = None,
    scripts: ScriptOption = None,
) -> None:
    """Open the game, or go on with a save. Where no window can open, two AIs play it in the terminal."""
    from rts.client.control.workers import send_to_gather
    from rts.client.opening import NoWindowError, open_window
    from rts.match.loading import is_stored, load

    def opened(seed: int | None, *, autoplay: bool | None = None) -> Game:
        return load(scene, seed, overrides_of(settings), autoplay=autoplay, scene=scripts_scene, scripts=scripts or ())

    def new_match() -> Game:
        game = opened(secrets.randbelow(_SEEDS) if seed is None else seed)
        send_to_gather(game)
        return game

    with user_errors():
        is_save = is_stored(scene)
        game = opened(seed) if is_save else new_match()
        if is_save and not game.world.humans:  # it was made with no window; any other keeps the seats that it had
            game = opened(seed, autoplay=False)
        try:
            window = open_window()
        except NoWindowError as error:
            say(f"{error}, so the AI plays this match in the terminal.")
            _narrate(opened(seed, autoplay=True))
            return
    show(window, game, None if is_save else new_match)


def _narrate(game: Game) -> None:
    from rts.match.game import TIME_LIMIT

    while not game.outcome and game.time < TIME_LIMIT:
        game.run(min(60, TIME_LIMIT - game.time))
        if not game.outcome:
            sides = (f"{name} has {len(game.view(name).units):,} units" for name in game.players)
            say(f"{clock(game.time):>5}  {', '.join(sides)}")
    print_summary(summary(game))
