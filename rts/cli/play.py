"""`rts play`: open the game."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from rts.cli.common import SceneOption, ScriptOption, SetOption, WaveOption, overrides_of, say, user_errors
from rts.cli.run import print_summary, summary
from rts.cli.window import show
from rts.content.to_json import clock

if TYPE_CHECKING:
    from rts.match.game import Game


def play(
    scene: Annotated[
        str | None,
        typer.Argument(
            metavar="SCENE", help="A shipped scene, a scene's file, folder or zip, or a save. [default: the menu]"
        ),
    ] = None,
    seed: Annotated[
        int | None, typer.Option(min=0, help="The same seed gives the same match. [default: random; 0 with no window]")
    ] = None,
    settings: SetOption = None,
    wave: WaveOption = None,
    scripts_scene: SceneOption = None,
    scripts: ScriptOption = None,
) -> None:
    """Open the menu, a scene or a save. Where no window can open, two AIs play it in the terminal."""
    from rts.client.gl_context import NoWindowError, open_window
    from rts.client.launch import opened
    from rts.match.loading import is_stored, load
    from rts.match.reloading import jump_to_wave

    wants_menu = (scene, seed, wave) == (None, None, None) and not (settings or scripts_scene or scripts)
    source = "skirmish" if scene is None else scene

    def at_wave(game: Game) -> Game:
        return jump_to_wave(game, wave) if wave else game

    def start() -> Game:
        return at_wave(opened(source, seed, overrides, scene=scripts_scene, scripts=scripts or ()))

    with user_errors():
        overrides = overrides_of(settings)
        game = None if wants_menu else start()
        try:
            window = open_window()
        except NoWindowError as error:
            say(f"{error}, so the AI plays this match in the terminal.")
            _narrate(at_wave(load(source, seed, overrides, autoplay=True, scene=scripts_scene, scripts=scripts or ())))
            return
    show(window, game, None if is_stored(source) else start)


def _narrate(game: Game) -> None:
    from rts.match.game import TIME_LIMIT

    while not game.outcome and game.time < TIME_LIMIT:
        game.run(min(60, TIME_LIMIT - game.time))
        if not game.outcome:
            sides = (f"{name} has {len(game.view(name).units):,} units" for name in game.players)
            say(f"{clock(game.time):>5}  {', '.join(sides)}")
    print_summary(summary(game))
