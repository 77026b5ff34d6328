"""The inputs and actions that behaviours in TOML can name. A script adds one by subclassing the same bases."""

from abc import ABC, abstractmethod
from typing import ClassVar

from rts.ai.curves import Scores
from rts.api.units import Units
from rts.api.view import View
from rts.engine.ecs.schema import Definition


class Input(Definition, ABC):
    """Something that a commander can measure."""

    @abstractmethod
    def read(self, me: View) -> float:
        """A number, or a truth value. It only reads."""

    def at_last_think(self, me: View) -> float | None:
        """For a clock, its value at the last think, so that a short window is not skipped. None for other inputs."""
        return None


class Action(Definition, ABC):
    """Something that a commander can do."""

    def is_possible(self, me: View) -> object:
        """While this is false, the behaviour's weight is zero."""
        return True

    @abstractmethod
    def perform(self, me: View) -> None: ...


class UnitInput(Definition, ABC):
    """Something that units can measure."""

    is_share: ClassVar[bool] = False
    """It runs from 0 to 1, so a bound above that is refused."""
    in_points: ClassVar[str] = ""
    """For a share, the input that gives the amount itself."""

    @abstractmethod
    def read(self, units: Units) -> Scores:
        """A number or a truth value for each unit, or one for them all. It only reads."""

    def at_last_think(self, units: Units) -> Scores | None:
        """For a clock, its value at the last think, so that a short window is not skipped. None for other inputs."""
        return None


class UnitAction(Definition, ABC):
    """Something that units can do."""

    is_instant: ClassVar[bool] = False
    """It gives no order. After a rule that has only such actions, a monster decides again at once."""

    def is_possible(self, units: Units) -> Scores:
        """Where this is false, the behaviour's weight is zero."""
        return True

    @abstractmethod
    def perform(self, units: Units) -> None: ...

    def undo(self, units: Units) -> None:
        """Take back whatever lasts of it, when a monster is reset."""
