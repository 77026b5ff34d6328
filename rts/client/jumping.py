"""Which waves the window offers to jump to. Importing this needs no display."""

from rts.api.errors import ScriptError
from rts.match.game import Game
from rts.modes.scripts.dry_run import DryRun
from rts.modes.waves.config import Trigger


def has_series_of_waves(game: Game) -> bool:
    """Whether waves come one after another. A mission's, which all wait for the player to do something, do not."""
    mission = game.world.scene.mission
    progress = game.world.waves
    if mission.waves:
        return not all(isinstance(wave.start, Trigger) and wave.total == 1 for wave in mission.waves)
    if not (mission.scripts and (progress.scripted or progress.wave or progress.upcoming)):
        return False
    try:
        world = game.fork().world
        dry_run = DryRun(world, world.script_host)
        for _ in dry_run:
            if world.waves.wave > progress.wave:
                return not dry_run.assumed
    except ScriptError:
        return False
    return False


def first_wave_on_offer(game: Game) -> int:
    """Going back starts the match again from its scene's files, which a save from another window does not have."""
    return 1 if game.world.scene.sources else game.waves.number + 1
