"""Behaviours: things that an agent might do, each of which says how much it wants to."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from typing import Any, ClassVar

import numpy as np

from rts.ai.curves import Scores
from rts.api.events import handlers_of
from rts.api.squads import Squad
from rts.api.units import Units
from rts.api.view import View
from rts.content.ai_nodes import NodeReader
from rts.content.diagnostics import SourceLocation
from rts.content.tech_tree import TechTree
from rts.engine.ecs.component import not_numbers, saved_defaults
from rts.engine.ecs.frozen import fix_attributes
from rts.engine.ecs.schema import Schema, setting
from rts.engine.ecs.snapshot import capture, freeze, is_plain


class Stateful(Schema):
    """An annotated attribute is a setting, a `saved()` one is state, and there can be no other."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if "__init__" in vars(cls):
            raise TypeError(f"{cls.__name__} cannot have an __init__; declare its state as `name = saved(...)`")

    def __init__(self, **settings: object) -> None:
        super().__init__(**settings)
        fix_attributes(self, self.settings())

    def __setattr__(self, name: str, value: object) -> None:
        field = self.declared.get(name)
        if field is None or not field.is_saved:
            what = "is a setting" if field else "is not declared"
            raise AttributeError(
                f"{type(self).__name__}.{name} {what}, so a save would lose this change; "
                f"declare it in the class as `{name} = saved(...)`"
            )
        if not isinstance(value, (np.ndarray, Units)) and not is_plain(value):
            freeze(value)  # what cannot be saved fails here, at the line that is to blame
        vars(self)[name] = value

    def validate(self) -> Iterator[tuple[str, str]]:
        capture(self)
        return iter(())


class ScoredBehaviour(Stateful, ABC):
    """What every behaviour has."""

    multiplier: float = setting(1.0, "scales its weight")
    rank: int = setting(0, "it beats any behaviour of lower rank, whatever their weights", least=None)
    cooldown: float = setting(0.0, "seconds after it executes before it can win again")
    commitment: float = setting(0.05, "added to its score while it is the one running")
    confusion: float = setting(0.0, "seeded noise from 0 up to this is added to its score")
    channel: str = setting("", "the strongest behaviour of each channel runs; those that name none share one")

    may_wait: ClassVar[bool] = False
    """Giving no order is part of its job, so the AI report does not flag that."""
    may_rest: ClassVar[bool] = False
    """It is for an occasion that many matches never have, so the AI report does not flag it for never winning."""

    @property
    def is_instant(self) -> bool:
        """Whether it takes no time, so that a monster decides again at once."""
        return False

    @classmethod
    def read_terms(cls, settings: Mapping[str, object], reader: NodeReader, location: SourceLocation) -> dict[str, Any]:
        """Read the settings that name inputs and actions. Returns, by setting, the objects that replace the names."""
        return {}

    def validate(self) -> Iterator[tuple[str, str]]:
        super().validate()
        return not_numbers(self, [name for name in ScoredBehaviour.declared if name != "channel"])


class SeatBehaviour(ScoredBehaviour):
    """What a commander lists in `behaviours`: its own, and its squads'."""

    is_for_squads: ClassVar[bool] = False

    def settings_for(self, tree: TechTree) -> Mapping[str, object]:
        """Settings to use in place of its own, in a seat that has this tech tree. It is asked as the scene loads."""
        return {}


class Behaviour(SeatBehaviour):
    """One thing that a commander might do.

    A method marked `@on("died")` is called as `(me, event)` for each such event in `me.events`. Those and the two hooks
    below run before the behaviours are weighed, whether or not this one wins, and may give orders.
    """

    repeat_every: float = setting(0.0, "if above 0, having won it executes again this often until the next think")

    _handlers: ClassVar[list[tuple[str, tuple[str, ...]]]] = []

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls._handlers = handlers_of(cls)

    @abstractmethod
    def get_weight(self, me: View) -> float:
        """How much it wants to run, from 0 to 1. It only reads."""

    @abstractmethod
    def execute(self, me: View) -> None:
        """Called at each think that it wins."""

    def on_start(self, me: View) -> None:
        """Called once, at the commander's first think."""

    def on_think(self, me: View) -> None:
        """Called at every think. It is the place to update what the behaviour remembers."""


class SquadBehaviour(SeatBehaviour):
    """One thing that a squad might do. Each squad has its own values of the `saved()` fields."""

    is_for_squads: ClassVar[bool] = True

    squad: str = setting("", "the name of the squads that have it; default: all of the commander's squads")

    @abstractmethod
    def get_weight(self, squad: Squad) -> float:
        """How much it wants to run, from 0 to 1. It only reads."""

    @abstractmethod
    def execute(self, squad: Squad) -> None:
        """Called at each think that it wins."""


class UnitBehaviour(ScoredBehaviour):
    """One thing that a unit might do. It is called once for all the units that have it.

    Each `saved()` field is an array here, with a value for each of the units in the call.
    """

    needs_enemy: ClassVar[bool] = False
    """It weighs 0 while none of its units has an enemy in sight, so the scheduler need not ask it then."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        # The promise is about one `get_weight`, so it does not pass to a class that has another.
        promiser = next(base for base in cls.__mro__ if "needs_enemy" in vars(base))
        if getattr(promiser, "get_weight", None) is not cls.get_weight:
            cls.needs_enemy = False

    @abstractmethod
    def get_weight(self, units: Units) -> Scores:
        """A weight from 0 to 1 for each unit, or one for them all. It only reads."""

    @abstractmethod
    def execute(self, units: Units) -> None:
        """Called with the units that chose it."""

    def validate(self) -> Iterator[tuple[str, str]]:
        saved_defaults(type(self))
        return super().validate()
