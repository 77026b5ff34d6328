"""Environments for reinforcement learning, and the behaviours that bring a trained policy back into the game.

The environments need the `learn` extra, and the policies need only numpy. So names are imported on first use.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rts.ai.policies.commanders import CommanderPolicy as CommanderPolicy
    from rts.ai.policies.layout import FEATURES as FEATURES
    from rts.ai.policies.units import UnitPolicy as UnitPolicy
    from rts.envs.commander import commander_env as commander_env
    from rts.envs.parallel import parallel_env as parallel_env
    from rts.envs.vector import commander_vector_env as commander_vector_env
    from rts.envs.vector import vector_env as vector_env

_HOMES = {
    "parallel_env": "envs.parallel",
    "vector_env": "envs.vector",
    "commander_env": "envs.commander",
    "commander_vector_env": "envs.vector",
    "FEATURES": "ai.policies.layout",
    "UnitPolicy": "ai.policies.units",
    "CommanderPolicy": "ai.policies.commanders",
}
__all__ = list(_HOMES)


if not TYPE_CHECKING:  # or a type checker would accept any name at all

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'rts.envs' has no attribute {name!r}")
        try:
            return getattr(import_module(f"rts.{_HOMES[name]}"), name)
        except ModuleNotFoundError as error:
            if error.name not in ("gymnasium", "pettingzoo"):
                raise
            advice = 'run `pip install ".[learn]"` in a clone of the project'
            raise ModuleNotFoundError(f"{name} needs {error.name}; {advice}", name=error.name) from None


def __dir__() -> list[str]:
    return __all__
