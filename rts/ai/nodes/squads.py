"""Inputs and actions for squads' behaviours in TOML, which can name a commander's too."""

from abc import ABC, abstractmethod

from rts.api.squads import Squad
from rts.content.validation import Spot
from rts.engine.ecs.schema import Definition, setting


class SquadInput(Definition, ABC):
    """Something that a squad can measure."""

    @abstractmethod
    def read(self, squad: Squad) -> float:
        """A number, or a truth value. It only reads."""

    def at_last_think(self, squad: Squad) -> float | None:
        """For a clock, its value at the last think, so that a short window is not skipped. None for other inputs."""
        return None


class SquadAction(Definition, ABC):
    """Something that a squad can do."""

    def is_possible(self, squad: Squad) -> object:
        """While this is false, the behaviour's weight is zero."""
        return True

    @abstractmethod
    def perform(self, squad: Squad) -> None: ...


class SquadSize(SquadInput):
    """How many units a squad has."""

    def read(self, squad: Squad) -> float:
        return len(squad.units)


class SquadHealth(SquadInput):
    """The mean share of their health that a squad's units have."""

    def read(self, squad: Squad) -> float:
        return float(squad.units.health_fraction.mean())


class SquadAge(SquadInput):
    """Seconds since a squad was formed."""

    def read(self, squad: Squad) -> float:
        return squad.age


class GoalDistance(SquadInput):
    """From a squad's nearest unit to its goal, in a straight line; 0 if it has no goal."""

    def read(self, squad: Squad) -> float:
        return float(squad.units.distance_to(squad.goal).min()) if squad.goal else 0.0


class SquadChance(SquadInput):
    """The chance that a squad beats the enemies in sight near it; 1 if there are none."""

    radius: float = setting(14.0, "from the squad's centre")

    def read(self, squad: Squad) -> float:
        return squad.me.predict(squad.units, squad.enemies_within(self.radius)).win


class Advance(SquadAction):
    """Have a squad attack-move to its goal."""

    def is_possible(self, squad: Squad) -> bool:
        return squad.goal is not None

    def perform(self, squad: Squad) -> None:
        assert squad.goal is not None
        (squad.units.idle | squad.units.doing("move")).attack_move(squad.goal)


class FallBack(SquadAction):
    """Have a squad walk away without stopping to fight."""

    to: Spot | None = setting(None, "default: its player's start")

    def perform(self, squad: Squad) -> None:
        (squad.units - squad.units.doing("move")).move(self.to or squad.me.start)


class Disband(SquadAction):
    """End a squad. Its units keep their orders."""

    def perform(self, squad: Squad) -> None:
        squad.disband()


INPUTS = (SquadSize, SquadHealth, SquadAge, GoalDistance, SquadChance)
ACTIONS = (Advance, FallBack, Disband)
