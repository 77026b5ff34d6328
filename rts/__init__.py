"""A real-time strategy sandbox with utility AI.

Names are imported on first use, so that `import rts` and `rts --help` are quick.
"""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rts.ai import curves as curves
    from rts.ai.behaviour import Behaviour as Behaviour
    from rts.ai.behaviour import UnitBehaviour as UnitBehaviour
    from rts.ai.considerations import consider as consider
    from rts.ai.curves import ramp as ramp
    from rts.ai.targeted import Targeted as Targeted
    from rts.ai.words import Action as Action
    from rts.ai.words import Input as Input
    from rts.ai.words import UnitAction as UnitAction
    from rts.ai.words import UnitInput as UnitInput
    from rts.api.effects import Effect as Effect
    from rts.api.effects import Hits as Hits
    from rts.api.errors import ScriptError as ScriptError
    from rts.api.records import Records as Records
    from rts.api.scenario import Scenario as Scenario
    from rts.api.units import Units as Units
    from rts.api.view import View as View
    from rts.content.checking import AbilityName as AbilityName
    from rts.content.checking import BuffName as BuffName
    from rts.content.checking import PrefabName as PrefabName
    from rts.content.checking import Spot as Spot
    from rts.content.effects import ByLevel as ByLevel
    from rts.content.effects import Effects as Effects
    from rts.content.report import ContentError as ContentError
    from rts.ecs.component import Component as Component
    from rts.ecs.schema import saved as saved
    from rts.ecs.schema import setting as setting
    from rts.ecs.system import system as system
    from rts.lab.duel import duel as duel
    from rts.lab.sweep import sweep as sweep
    from rts.lab.tournament import tournament as tournament
    from rts.lab.tune import tune as tune
    from rts.lab.waves.trials import waves as waves
    from rts.match.game import Game as Game
    from rts.match.loading import load as load
    from rts.match.reloading import jump_to_wave as jump_to_wave
    from rts.match.reloading import reload as reload
    from rts.match.replay.replay import Replay as Replay
    from rts.modes.script import Script as Script
    from rts.modes.script import after as after
    from rts.modes.script import first_of as first_of
    from rts.modes.script import on as on
    from rts.modes.script import when as when
    from rts.modes.script import when_cleared as when_cleared
    from rts.modes.script import when_entered as when_entered
    from rts.modes.script import when_event as when_event
    from rts.modes.script import when_hurt as when_hurt
    from rts.modes.waves.director import DirectorBehaviour as DirectorBehaviour

_HOMES = {
    "curves": "ai",
    "Behaviour": "ai.behaviour",
    "UnitBehaviour": "ai.behaviour",
    "consider": "ai.considerations",
    "ramp": "ai.curves",
    "Targeted": "ai.targeted",
    "Action": "ai.words",
    "Input": "ai.words",
    "UnitAction": "ai.words",
    "UnitInput": "ai.words",
    "Effect": "api.effects",
    "Hits": "api.effects",
    "ScriptError": "api.errors",
    "Records": "api.records",
    "Scenario": "api.scenario",
    "Units": "api.units",
    "View": "api.view",
    "AbilityName": "content.checking",
    "BuffName": "content.checking",
    "PrefabName": "content.checking",
    "Spot": "content.checking",
    "ByLevel": "content.effects",
    "Effects": "content.effects",
    "ContentError": "content.report",
    "Component": "ecs.component",
    "saved": "ecs.schema",
    "setting": "ecs.schema",
    "system": "ecs.system",
    "duel": "lab.duel",
    "sweep": "lab.sweep",
    "tournament": "lab.tournament",
    "tune": "lab.tune",
    "waves": "lab.waves.trials",
    "Game": "match.game",
    "load": "match.loading",
    "jump_to_wave": "match.reloading",
    "reload": "match.reloading",
    "Replay": "match.replay.replay",
    "Script": "modes.script",
    "after": "modes.script",
    "first_of": "modes.script",
    "on": "modes.script",
    "when": "modes.script",
    "when_cleared": "modes.script",
    "when_entered": "modes.script",
    "when_event": "modes.script",
    "when_hurt": "modes.script",
    "DirectorBehaviour": "modes.waves.director",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'rts' has no attribute {name!r}")
    return getattr(__import__(f"rts.{_HOMES[name]}", fromlist=[name]), name)


def __dir__() -> list[str]:
    return __all__
