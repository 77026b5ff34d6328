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
    from rts.api.errors import ScriptError as ScriptError
    from rts.api.scenario import Scenario as Scenario
    from rts.api.units import Units as Units
    from rts.api.view import View as View
    from rts.content.checking import PrefabName as PrefabName
    from rts.content.report import ContentError as ContentError
    from rts.ecs.component import Component as Component
    from rts.ecs.schema import saved as saved
    from rts.ecs.schema import setting as setting
    from rts.ecs.system import system as system
    from rts.lab.duel import duel as duel
    from rts.lab.sweep import sweep as sweep
    from rts.lab.tournament import tournament as tournament
    from rts.lab.tune import tune as tune
    from rts.match.game import Game as Game
    from rts.match.loading import load as load
    from rts.match.replay.replay import Replay as Replay

_HOMES = {
    "Behaviour": "ai.behaviour",
    "Component": "ecs.component",
    "ContentError": "content.report",
    "Game": "match.game",
    "PrefabName": "content.checking",
    "Replay": "match.replay.replay",
    "Scenario": "api.scenario",
    "ScriptError": "api.errors",
    "UnitBehaviour": "ai.behaviour",
    "Units": "api.units",
    "View": "api.view",
    "consider": "ai.considerations",
    "curves": "ai",
    "duel": "lab.duel",
    "sweep": "lab.sweep",
    "tournament": "lab.tournament",
    "tune": "lab.tune",
    "load": "match.loading",
    "ramp": "ai.curves",
    "saved": "ecs.schema",
    "setting": "ecs.schema",
    "system": "ecs.system",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'rts' has no attribute {name!r}")
    return getattr(__import__(f"rts.{_HOMES[name]}", fromlist=[name]), name)


def __dir__() -> list[str]:
    return __all__
