"""Environments for reinforcement learning, and the behaviours that bring a trained policy back into the game.

The environments need the `learn` extra, and the policies need only numpy. So names are imported on first use.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rts.envs.layout import FEATURES as FEATURES
    from rts.envs.parallel import parallel_env as parallel_env

_HOMES = {
    "parallel_env": "parallel",
    "FEATURES": "layout",
}
__all__ = list(_HOMES)


if not TYPE_CHECKING:  # or a type checker would accept any name at all

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'rts.envs' has no attribute {name!r}")
        try:
            return getattr(import_module(f"rts.envs.{_HOMES[name]}"), name)
        except ModuleNotFoundError as error:
            if error.name not in ("gymnasium", "pettingzoo"):
                raise
            advice = 'run `pip install ".[learn]"` in a clone of the project'
            raise ModuleNotFoundError(f"{name} needs {error.name}; {advice}", name=error.name) from None


def __dir__() -> list[str]:
    return __all__
