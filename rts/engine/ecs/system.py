"""Systems that scripts add to the tick."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, overload

Step = Callable[[Any], object]


@dataclass(frozen=True)
class System:
    name: str
    run: Step
    after: str


@overload
def system(function: Step, /) -> System: ...
@overload
def system(*, after: str) -> Callable[[Step], System]: ...
def system(function: Step | None = None, /, *, after: str = "projectiles") -> System | Callable[[Step], System]:
    """Add a function of the game to every tick, after the named system.

    By default it runs just before this tick's hits land, so the damage that it deals lands with them.
    """
    if function is None:
        return lambda later: System(later.__name__, later, after)
    return System(function.__name__, function, after)
