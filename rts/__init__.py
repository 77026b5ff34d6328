"""A real-time strategy sandbox with utility AI.

Names are imported on first use, so that `import rts` and `rts --help` are quick.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rts.ai import curves as curves
    from rts.ai.behaviour import Behaviour as Behaviour
    from rts.ai.behaviour import SquadBehaviour as SquadBehaviour
    from rts.ai.behaviour import UnitBehaviour as UnitBehaviour
    from rts.ai.considerations import consider as consider
    from rts.ai.curves import Scores as Scores
    from rts.ai.curves import ramp as ramp
    from rts.ai.nodes import Action as Action
    from rts.ai.nodes import Input as Input
    from rts.ai.nodes import UnitAction as UnitAction
    from rts.ai.nodes import UnitInput as UnitInput
    from rts.ai.nodes.squads import SquadAction as SquadAction
    from rts.ai.nodes.squads import SquadInput as SquadInput
    from rts.ai.targeted import Targeted as Targeted
    from rts.api.candidate_notes import best_of as best_of
    from rts.api.effects import Effect as Effect
    from rts.api.effects import Hits as Hits
    from rts.api.errors import ScriptError as ScriptError
    from rts.api.events import Event as Event
    from rts.api.events import Events as Events
    from rts.api.known_structures import KnownStructures as KnownStructures
    from rts.api.last_seen import SeenUnits as SeenUnits
    from rts.api.places import Expansion as Expansion
    from rts.api.records import Choice as Choice
    from rts.api.records import Records as Records
    from rts.api.scenario import Scenario as Scenario
    from rts.api.sightings import Sightings as Sightings
    from rts.api.squads import Squad as Squad
    from rts.api.units import Units as Units
    from rts.api.view import View as View
    from rts.api.wave_routes import WaveRoute as WaveRoute
    from rts.content.diagnostics import ContentError as ContentError
    from rts.content.effects import ByLevel as ByLevel
    from rts.content.effects import Effects as Effects
    from rts.content.job_names import BuildingToBuild as BuildingToBuild
    from rts.content.job_names import ResearchToBuy as ResearchToBuy
    from rts.content.job_names import SupplyToAdd as SupplyToAdd
    from rts.content.job_names import UnitMix as UnitMix
    from rts.content.job_names import UnitToTrain as UnitToTrain
    from rts.content.prefabs import Prefab as Prefab
    from rts.content.tech_tree import TechTree as TechTree
    from rts.content.validation import AbilityName as AbilityName
    from rts.content.validation import Amount as Amount
    from rts.content.validation import BuffName as BuffName
    from rts.content.validation import PrefabName as PrefabName
    from rts.content.validation import ResearchName as ResearchName
    from rts.content.validation import Spot as Spot
    from rts.engine.ecs.component import Component as Component
    from rts.engine.ecs.hook import modify_damage as modify_damage
    from rts.engine.ecs.hook import on_change_owner as on_change_owner
    from rts.engine.ecs.hook import on_remove as on_remove
    from rts.engine.ecs.hook import on_spawn as on_spawn
    from rts.engine.ecs.schema import saved as saved
    from rts.engine.ecs.schema import setting as setting
    from rts.engine.ecs.system import system as system
    from rts.engine.ecs.table import Array as Array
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
    from rts.modes.scripts.script import Script as Script
    from rts.modes.scripts.script import Wait as Wait
    from rts.modes.scripts.script import after as after
    from rts.modes.scripts.script import first_of as first_of
    from rts.modes.scripts.script import on as on
    from rts.modes.scripts.script import when as when
    from rts.modes.scripts.script import when_cleared as when_cleared
    from rts.modes.scripts.script import when_entered as when_entered
    from rts.modes.scripts.script import when_event as when_event
    from rts.modes.scripts.script import when_hurt as when_hurt
    from rts.modes.waves.director import DirectorBehaviour as DirectorBehaviour
    from rts.sim.core.result import CommandResult as CommandResult

_HOMES = {
    "curves": "ai",
    "Behaviour": "ai.behaviour",
    "UnitBehaviour": "ai.behaviour",
    "SquadBehaviour": "ai.behaviour",
    "SquadAction": "ai.nodes.squads",
    "SquadInput": "ai.nodes.squads",
    "Squad": "api.squads",
    "SeenUnits": "api.last_seen",
    "Expansion": "api.places",
    "best_of": "api.candidate_notes",
    "consider": "ai.considerations",
    "ramp": "ai.curves",
    "Scores": "ai.curves",
    "Targeted": "ai.targeted",
    "Action": "ai.nodes",
    "Input": "ai.nodes",
    "UnitAction": "ai.nodes",
    "UnitInput": "ai.nodes",
    "Effect": "api.effects",
    "Hits": "api.effects",
    "ScriptError": "api.errors",
    "Event": "api.events",
    "Events": "api.events",
    "Wait": "modes.scripts.script",
    "Prefab": "content.prefabs",
    "TechTree": "content.tech_tree",
    "BuildingToBuild": "content.job_names",
    "ResearchToBuy": "content.job_names",
    "SupplyToAdd": "content.job_names",
    "UnitMix": "content.job_names",
    "UnitToTrain": "content.job_names",
    "Sightings": "api.sightings",
    "CommandResult": "sim.core.result",
    "Records": "api.records",
    "Scenario": "api.scenario",
    "Units": "api.units",
    "View": "api.view",
    "WaveRoute": "api.wave_routes",
    "AbilityName": "content.validation",
    "BuffName": "content.validation",
    "PrefabName": "content.validation",
    "Spot": "content.validation",
    "ResearchName": "content.validation",
    "Amount": "content.validation",
    "KnownStructures": "api.known_structures",
    "Choice": "api.records",
    "Array": "engine.ecs.table",
    "ByLevel": "content.effects",
    "Effects": "content.effects",
    "ContentError": "content.diagnostics",
    "Component": "engine.ecs.component",
    "modify_damage": "engine.ecs.hook",
    "on_change_owner": "engine.ecs.hook",
    "on_remove": "engine.ecs.hook",
    "on_spawn": "engine.ecs.hook",
    "saved": "engine.ecs.schema",
    "setting": "engine.ecs.schema",
    "system": "engine.ecs.system",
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
    "Script": "modes.scripts.script",
    "after": "modes.scripts.script",
    "first_of": "modes.scripts.script",
    "on": "modes.scripts.script",
    "when": "modes.scripts.script",
    "when_cleared": "modes.scripts.script",
    "when_entered": "modes.scripts.script",
    "when_event": "modes.scripts.script",
    "when_hurt": "modes.scripts.script",
    "DirectorBehaviour": "modes.waves.director",
}
__all__ = list(_HOMES)


if not TYPE_CHECKING:  # or a type checker would accept any name at all

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'rts' has no attribute {name!r}")
        return getattr(__import__(f"rts.{_HOMES[name]}", fromlist=[name]), name)


def __dir__() -> list[str]:
    return __all__
