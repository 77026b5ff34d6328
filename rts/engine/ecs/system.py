"""Systems that scripts add to the tick."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real
from typing import Any, overload

Step = Callable[[Any], object]


@dataclass(frozen=True)
class System:
    name: str
    run: Step
    after: str
    every: float | None = None
    """Seconds from one run to the next; None is every tick."""


@overload
def system(function: Step, /) -> System: ...
@overload
def system(*, after: str = ..., every: float | None = ...) -> Callable[[Step], System]: ...
def system(
    function: Step | None = None, /, *, after: str = "projectiles", every: float | None = None
) -> System | Callable[[Step], System]:
    """Add a function of the game to the tick, after the named system.

    By default it runs just before this tick's hits land, so the damage that it deals lands with them.
    With `every`, it runs at the first tick, and then once in that many seconds.
    """
    if every is not None and not (isinstance(every, Real) and 0 < every < math.inf):
        raise ValueError(f"`every` should be a number of seconds above 0, not {every!r}")
    if function is None:
        return lambda later: System(later.__name__, later, after, every)
    return System(function.__name__, function, after, every)
