"""A player's dealings with its allies: pings, gifts, and news of attacks on them."""

from typing import NamedTuple, get_args

from rts.api import arguments
from rts.api.arguments import Where
from rts.api.units import Units
from rts.content.diagnostics import CREDITS
from rts.content.validation import Point
from rts.engine.constants import TICK_RATE
from rts.sim.core import nearby
from rts.sim.core.authority import Authority
from rts.sim.core.command_record import CommandRecord
from rts.sim.core.commands import submit
from rts.sim.core.mission_state import Purpose
from rts.sim.core.result import CommandResult
from rts.sim.core.world import World
from rts.sim.teams import commands

_UNDER_ATTACK = 5 * TICK_RATE


class Ping(NamedTuple):
    player: str
    at: Point
    purpose: Purpose
    age: float
    """In seconds."""


class Gift(NamedTuple):
    player: str
    """Who gave it."""
    resource: str
    amount: float
    age: float
    """In seconds."""


class TeamPlay:
    _world: World
    _player: int
    _team: int
    team: str
    _authority: Authority

    @property
    def team_mates(self) -> list[str]:
        """The names of the other players in its team."""
        world = self._world
        return [
            seat.name
            for number, seat in enumerate(world.scene.players)
            if number != self._player and world.team_of[number] == self._team
        ]

    @property
    def human_enemies(self) -> list[str]:
        """The names of the players in other teams that people control."""
        world = self._world
        return [seat.name for seat in world.scene.players if seat.name in world.humans and seat.team != self.team]

    @property
    def human_mates(self) -> list[str]:
        """The names of its team mates that people control."""
        return [name for name in self.team_mates if name in self._world.humans]

    def surrender(self) -> CommandResult:
        """Give up. That ends the match or, if others still have it to decide, destroys all that the player has."""
        world = self._world
        return submit(world, CommandRecord(world.tick, self._authority, "surrender", {"player": self._player}))

    @property
    def allies_under_attack(self) -> Units:
        """Its team mates' units and buildings that have been damaged in the last 5 seconds."""
        world = self._world
        rows = nearby.team_rows(world, self._team)
        is_hit = (world.units.owner[rows] != self._player) & (world.tick - world.units.hit_at[rows] <= _UNDER_ATTACK)
        return Units.of_rows(world, rows[is_hit], self._authority)

    def ping(self, at: Where, purpose: Purpose = "look") -> CommandResult:
        """Mark a place for its team: to "look" at, to "attack" or to "defend". At most 5 times in 5 seconds."""
        arguments.one_of(arguments.text(purpose), get_args(Purpose), "purpose")
        point = arguments.destination(self._world, at)
        return commands.ping_team(self._world, self._authority, self._player, point, purpose)

    @property
    def pings(self) -> list[Ping]:
        """Its team's pings of the last 30 seconds, its own among them, the oldest first."""
        world = self._world
        return [
            Ping(world.scene.players[ping["player"]].name, ping["at"], ping["purpose"], _age(world, ping["tick"]))
            for ping in commands.recent(world, world.mission.pings)
            if world.team_of[ping["player"]] == self._team
        ]

    def can_give(self, to: str, amount: float, resource: str = CREDITS) -> CommandResult:
        return commands.can_give(self._world, self._player, *_terms(self._world, to, amount, resource))

    def give(self, to: str, amount: float, resource: str = CREDITS) -> CommandResult:
        """Hand some of a resource to a team mate."""
        terms = _terms(self._world, to, amount, resource)
        return commands.give_resource(self._world, self._authority, self._player, *terms)

    @property
    def gifts(self) -> list[Gift]:
        """What it has been given in the last 30 seconds, the oldest first."""
        world = self._world
        return [
            Gift(world.scene.players[gift["player"]].name, gift["resource"], gift["amount"], _age(world, gift["tick"]))
            for gift in commands.recent(world, world.mission.gifts)
            if gift["recipient"] == self._player
        ]


def _terms(world: World, to: str, amount: float, resource: str) -> tuple[int, str, float]:
    world.catalog.resource(resource)
    return arguments.player(world, to), str(resource), arguments.amount(amount, "the amount")


def _age(world: World, tick: int) -> float:
    return (world.tick - tick) / TICK_RATE
