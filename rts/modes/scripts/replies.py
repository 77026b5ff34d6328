"""Running the steps behind buttons and choices, and taking the default of a choice that nobody makes."""

from collections.abc import Sequence

from rts.engine.constants import TICK_RATE
from rts.modes.scripts.runner import Runner
from rts.sim.core.world import World
from rts.sim.hud import commands
from rts.sim.hud.state import Call, StoredButton, StoredChoice

BOTS_PATIENCE = 10 * TICK_RATE
"""A choice that is put only to commanders takes its default after this many ticks, since most never answer."""


def run_replies(world: World, runners: Sequence[Runner]) -> None:
    mission = world.mission
    for question, choice in mission.choices.items():
        if _is_overdue(world, choice):
            commands.settle_choice(world, question, choice["default"], None)
    replies = mission.replies
    mission.replies = []
    for reply in replies:
        if runner := _runner_of(reply["then"], runners):
            mission.replying = reply["player"]
            runner.call(reply["then"]["method"], reply["then"]["args"])
            mission.replying = None


def awaits_player(world: World) -> bool:
    """Whether a script waits for a reply. A button may stay for ever, so it counts only before the first wave."""
    mission = world.mission
    if mission.replies or any(choice["then"] for choice in mission.choices.values()):
        return True
    return not world.waves.wave and any(button["then"] for button in mission.buttons.values())


def fit_to_reload(world: World, runners: Sequence[Runner]) -> None:
    """Drop the buttons and choices of scripts that are gone, or start again. A `ValueError` names a missing step."""
    mission = world.mission

    def stays(name: str, thing: StoredButton | StoredChoice) -> bool:
        then = thing["then"]
        if then is None:
            return True
        runner = _runner_of(then, runners)
        if runner is None or runner.script.restarts:
            return False
        if not callable(getattr(runner.script, then["method"], None)):
            raise ValueError(f"{name!r} is to call {then['method']}, which {runner.name} no longer has; put that back")
        return True

    mission.buttons = {name: button for name, button in mission.buttons.items() if stays(name, button)}
    mission.choices = {question: choice for question, choice in mission.choices.items() if stays(question, choice)}


def _is_overdue(world: World, choice: StoredChoice) -> bool:
    if world.is_dry_run or (choice["due"] is not None and world.tick >= choice["due"]):
        return True
    if world.tick < choice["asked"] + BOTS_PATIENCE:
        return False
    asked = [seat for number, seat in enumerate(world.scene.players) if commands.is_for(world, choice["team"], number)]
    return any(seat.commander for seat in asked) and not any(seat.name in world.humans for seat in asked)


def _runner_of(then: Call, runners: Sequence[Runner]) -> Runner | None:
    """After a reload, a new subclass may have taken the script's place."""
    for runner in runners:
        if any(cls.__name__ == then["script"] for cls in type(runner.script).__mro__):
            return runner
    return None
