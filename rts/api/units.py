"""Selections that take orders."""

from numbers import Integral
from typing import get_args

import numpy as np
from numpy.typing import ArrayLike

from rts.api import arguments, influence
from rts.api.areas import Areas
from rts.api.arguments import Where
from rts.api.influence import Kind as InfluenceKind
from rts.api.known_structures import KnownStructures, handles_of
from rts.api.powers import Powers
from rts.api.records import Records
from rts.api.selection import Selection
from rts.api.sightings import Candidates, Sightings
from rts.api.think_cache import cached_per_think
from rts.content.diagnostics import quote
from rts.engine.constants import POSITION_EPSILON
from rts.engine.ecs.table import Array
from rts.sim.core import commands, nearby
from rts.sim.core.result import CommandResult
from rts.sim.core.vectors import lengths
from rts.sim.economy import commands as economy_commands
from rts.sim.movement import nearest
from rts.sim.movement.formations import Formation
from rts.sim.movement.navigation import STANCES, Stance
from rts.sim.orders import commands as order_commands
from rts.sim.orders.kinds import AI_LAYER, ATTACK, ATTACK_MOVE, ENGAGE, FOCUS, FOLLOW, HOLD, MOVE, NO_ORDER, PATROL
from rts.sim.targeting import commands as targeting_commands
from rts.sim.targeting.components import PREFERENCES, Preference

Targets = Selection | Sightings | KnownStructures

_LONGEST_HIT_LIST = 32
_MOST_QUEUED = 50_000  # a large army gets shorter lists


class Units(Powers):
    """A selection, with verbs.

    Orders to an empty selection do nothing, and so do orders to units that cannot carry them out or that belong to
    another player. `queue=True` puts an order behind those that a unit has. In a `UnitBehaviour`, an order is the
    brain's own wish, which yields to any direct order.
    """

    _nearest: tuple[object, Sightings] | None = None

    @property
    def nearest_enemy(self) -> Sightings:
        """The nearest enemy within each unit's own sight at its last scan, with its position as it is now."""
        moment = (self._world.units.version, self._world.tick, self._world.in_tick)
        if self._nearest is None or self._nearest[0] != moment:
            self._nearest = moment, Sightings.of_column(self._world, self._private_rows, "vision_enemy")
        return self._nearest[1]

    @cached_per_think
    def target(self) -> Sightings:
        """Whom each unit is shooting."""
        return Sightings.of_column(self._world, self._private_rows, "attack_target")

    @property
    def patient(self) -> Sightings:
        """Whom each healer is healing, or else the most hurt friend in its sight."""
        return Sightings.of_column(self._world, self._private_rows, "healer_patient")

    def enemies_within(self, gap: ArrayLike, *, bounded: bool = False) -> Records:
        """Every seen enemy whose body is at most this far from a unit's. The gap may differ from unit to unit.

        If `bounded`, a question with over 2 million pairs gives each unit only its 64 nearest, and is never refused.
        """
        gaps = arguments.amounts(gap, len(self), "the gap") + POSITION_EPSILON
        return Records(self._world, self._private_rows, gaps, bounded=bounded)

    def allies_within(self, gap: ArrayLike, *, bounded: bool = False) -> Candidates:
        """`enemies_within`, for a unit's own team. It is among them itself."""
        gaps = arguments.amounts(gap, len(self), "the gap") + POSITION_EPSILON
        return Candidates(self._world, self._private_rows, gaps, allies=True, bounded=bounded)

    def weakest_enemy(self, gap: ArrayLike) -> Sightings:
        """For each unit, the seen enemy with the least health whose body is at most this far from its own."""
        return self.enemies_within(gap).weakest()

    def weakest_ally(self, gap: ArrayLike) -> Sightings:
        return self.allies_within(gap).weakest()

    def best_area(
        self, reach: ArrayLike, radius: ArrayLike, *, lead: ArrayLike = 0.0, below: ArrayLike | None = None
    ) -> Areas:
        """Where each should aim to hit the most seen enemies, not counting buildings. See `Candidates.best_area`."""
        spans = [arguments.amounts(value, len(self), "a reach, radius or lead") for value in (reach, radius, lead)]
        foes = self.enemies_within(spans[0] + spans[1] + spans[2] * self._world.units.navigation_speed.max(initial=0))
        return foes.best_area(reach, radius, lead=lead, below=below, among=~foes.is_building)

    def influence(self, kind: InfluenceKind, at: Where | None = None) -> Array:
        """Each unit's own team's influence map, where the unit stands or at a point. See `View.influence`."""
        points = self.position if at is None else arguments.destination(self._world, at, len(self))
        return influence.for_units(self._world, self._private_rows, kind, np.broadcast_to(points, (len(self), 2)))

    def move(
        self,
        to: Where,
        *,
        queue: bool = False,
        formation: Formation | None = None,
        facing: ArrayLike | None = None,
        together: bool = False,
    ) -> None:
        """Walk to a point, or each to its own, without stopping to fight.

        A close group keeps its shape. `formation` arranges it instead, looking along `facing`, a direction that
        defaults to the way it came. `together` holds everyone to the slowest one's pace.
        """
        self._walk(MOVE, to, queue, formation, facing, together)

    def attack_move(
        self,
        to: Where,
        *,
        queue: bool = False,
        formation: Formation | None = None,
        facing: ArrayLike | None = None,
        together: bool = False,
    ) -> None:
        """`move`, but fight whatever comes in sight on the way. Unarmed units keep behind the armed ones."""
        self._walk(ATTACK_MOVE, to, queue, formation, facing, together)

    def patrol(self, to: Where, *, queue: bool = False, together: bool = False) -> None:
        """Attack-move there and back for ever. Queued patrol points make a loop."""
        self._forbid_in_brain("patrol")
        self._walk(PATROL, to, queue, None, None, together)

    def move_away(self, threat: Where, distance: ArrayLike, *, queue: bool = False) -> None:
        """Walk this much further from a point, or each from its own. One that stands on its point stays."""
        if self:
            here = self.position
            away = here - arguments.points(self._world, threat, len(self))
            scale = arguments.amounts(distance, len(self), "the distance") / np.maximum(lengths(away), POSITION_EPSILON)
            self.move(here + away * scale.repeat(2).reshape(-1, 2), queue=queue)

    def attack(self, targets: Targets, *, queue: bool = False) -> None:
        """Hunt down enemies. Sightings give each unit its own.

        Of a selection, each unit takes the nearest first. After 32 at most, it attack-moves to where the rest stood.
        If that was picked with a position for each unit, as in `foes[which]`, each starts with its own.
        """
        self._pursue(ATTACK, targets, queue)

    def attack_each(self, targets: Selection | KnownStructures, which: ArrayLike, *, queue: bool = False) -> None:
        """Give each unit one target: unit `i` attacks `targets[which[i]]`, and nothing after it."""
        if not isinstance(targets, Selection | KnownStructures):
            raise TypeError(f"the targets should be a selection, not {quote(targets)}")
        arguments.require_same_game(self._world, targets)
        chosen = arguments.one_position_each(which, len(self), len(targets))
        if self:
            self._target_in_turn(ATTACK, targets, chosen[:, None], queue)

    def follow(self, targets: Targets, *, queue: bool = False) -> None:
        self._pursue(FOLLOW, targets, queue)

    def hold(self, *, queue: bool = False) -> None:
        """Stand firm, and shoot what comes in range. Nobody can push a unit that holds."""
        order_commands.stop_or_hold(self._world, self._authority, self._owned_handles(), HOLD, bool(queue))

    def stop(self, *, queue: bool = False) -> None:
        """Drop every order. Queued, it ends a patrol or a hold."""
        order_commands.stop_or_hold(self._world, self._authority, self._owned_handles(), NO_ORDER, bool(queue))

    def engage(self, targets: Targets | None = None) -> None:
        """For a brain: fight these targets, or the best enemy in sight, as far as the unit's stance and leash allow."""
        if self._authority.layer != AI_LAYER:
            raise PermissionError("only a brain can `engage`; use `attack_move` or `set_stance`")
        if targets is None:
            order_commands.stop_or_hold(self._world, self._authority, self._owned_handles(), ENGAGE, False)
        else:
            self._pursue(FOCUS, targets, False)

    def set_stance(self, stance: Stance, *, leash: float | None = None) -> None:
        stance_code = STANCES[arguments.one_of(stance, STANCES, "stance")]
        order_commands.set_stance(
            self._world,
            self._authority,
            self._owned_handles(),
            stance_code,
            None if leash is None else arguments.amount(leash, "the leash"),
        )

    def set_targeting(self, prefer: Preference) -> CommandResult:
        """Have those with `targeting` shoot the "first", "last", "strongest" or "nearest" enemy in range."""
        rule = PREFERENCES.index(arguments.one_of(prefer, PREFERENCES, "targeting"))
        return targeting_commands.set_targeting(self._world, self._authority, self._owned_handles(), rule)

    @property
    def targeting(self) -> Array:
        """Whom each prefers to shoot, or "" for one that has no `targeting`."""
        if not targeting_commands.is_built_in(self._world):
            return arguments.read_only(np.full(len(self), ""))
        names = np.array(PREFERENCES)[self.get("targeting", "rule")]
        return arguments.read_only(np.where(self.has("targeting"), names, ""))

    def gather(self, near: Where, *, queue: bool = False) -> CommandResult:
        """Work the fields round a point, or round the nearest of some by the walk, spread over the least busy."""
        self._forbid_in_brain("gather")
        if not self or (isinstance(near, Selection | KnownStructures) and not near):
            return CommandResult("There is no field there" if self else "Nobody is selected")
        if isinstance(near, Selection | KnownStructures):
            near = near[[self._nearest_by_walk(near)]]
        return economy_commands.gather(
            self._world, self._authority, self._owned_handles(), arguments.destination(self._world, near), bool(queue)
        )

    def repair(self, building: Selection, *, count: int | None = None, queue: bool = False) -> CommandResult:
        """Mend the nearest of these buildings by the walk, or help to put it up.

        With a `count`, only so many workers go: those with the shortest walks.
        """
        self._forbid_in_brain("repair")
        if not len(handles_of(self._world, building)) or not self:
            return CommandResult("There is nothing to repair" if self else "Nobody is selected")
        job = building[[self._nearest_by_walk(building)]]
        crew = self._owned_handles()
        if count is not None:
            rows = commands.rows_with(self._world, crew, "has_worker")[0]
            walks = nearest.for_units(self._world, rows, job.position, job.radius)[1]
            crew = self._world.units.handle[rows[walks.argsort(kind="stable")[: arguments.whole(count, "the count")]]]
        return economy_commands.repair(self._world, self._authority, crew, job._table_handles, bool(queue))

    def _nearest_by_walk(self, places: Selection | KnownStructures) -> int:
        """Which of the places is nearest for the most central of these units that can get to any."""
        arguments.require_same_game(self._world, places)
        if len(places) == 1:
            return 0
        chosen = nearest.for_units(self._world, self._rows, places.position, places.radius)[0]
        chosen = chosen[self.distance_to(self).argsort(kind="stable")]
        chosen = chosen[chosen >= 0]
        return int(chosen[0] if len(chosen) else places.distance_to(self).argmin())

    def rally(self, to: Where) -> None:
        """Send what these buildings train to a point. Workers sent to a field gather there."""
        if self:
            economy_commands.rally(
                self._world, self._authority, self._owned_handles(), arguments.destination(self._world, to)
            )

    def cancel(self, place: int = -1) -> CommandResult:
        """Cancel foundations, or upgrades, or an item in the longest queue: by default its last. It is refunded."""
        if not isinstance(place, Integral):
            raise ValueError(f"a place in a queue should be a whole number, not {quote(place)}")
        return economy_commands.cancel(self._world, self._authority, self._owned_handles(), int(place))

    def _forbid_in_brain(self, verb: str) -> None:
        if self._authority.layer == AI_LAYER:
            raise PermissionError(f"a brain cannot `{verb}`; that order has to come from a player or a script")

    def _walk(
        self, kind: int, to: Where, queue: bool, formation: str | None, facing: ArrayLike | None, together: bool
    ) -> None:
        if not self:
            return
        goal = arguments.destination(self._world, to, len(self))
        if formation is not None and arguments.one_of(formation, get_args(Formation), "formation") == "loose":
            formation = None
        goal = goal[self._is_owned()] if goal.ndim == 2 else goal
        facing = None if facing is None else arguments.direction(facing)
        handles = self._owned_handles()
        order_commands.move(
            self._world, self._authority, handles, kind, goal, bool(queue), formation, facing, bool(together)
        )

    def _pursue(self, kind: int, targets: Targets, queue: bool) -> None:
        if not isinstance(targets, Targets):
            raise TypeError(f"a target should be a selection, not {targets!r}; to go to a point, use `attack_move`")
        arguments.require_same_game(self._world, targets)
        if not self or not len(targets):
            return
        if isinstance(targets, Sightings):
            if len(targets) != len(self):
                raise ValueError(f"there are {len(targets)} sightings for {len(self)} units; filter both with one mask")
            self._target_in_turn(kind, targets, np.arange(len(self))[:, None], queue)
            return
        own = None
        if isinstance(targets, Selection):
            own = self._own_targets(targets)
            targets = targets.distinct
        goes_on = kind == ATTACK and self._authority.layer != AI_LAYER
        count = min(len(targets), _LONGEST_HIT_LIST, max(_MOST_QUEUED // len(self), 1)) if goes_on else 1
        turns = nearby.nearest_few(self._world, targets.position, self.position, count)
        if own is not None:
            turns = _starting_with(own, turns)
        self._target_in_turn(kind, targets, turns, queue)
        if goes_on and count < len(targets):
            self.attack_move(targets, queue=True)

    def _own_targets(self, targets: Selection) -> Array | None:
        """If they were picked with a position for each unit, each one's target as a place in `targets.distinct`."""
        if not targets._is_picked:
            return None
        distinct = targets.distinct._rows
        if len(targets) == len(self):
            order = distinct.argsort()
            return order[distinct.searchsorted(targets._rows, sorter=order)]
        if len(distinct) < len(targets):
            raise ValueError(
                f"these {len(targets)} targets repeat a unit, as if there were one for each, but there are {len(self)} "
                "units; use `attack_each(foes, which)` with a position for each unit, or pass `targets.distinct`"
            )
        return None

    def _target_in_turn(self, kind: int, targets: Targets, turns: Array, queue: bool) -> None:
        """`turns` has a row for each unit, with the places among the targets of those that it takes, in order."""
        handles = targets._table_handles
        points = targets.position
        pursuers = self._owned_handles()
        issuer = self._issuer_for(targets)
        for turn, chosen in enumerate(turns[self._is_owned()].T):
            real = handles[chosen].nonzero()[0]  # only `NOBODY` is 0
            chosen = chosen[real]
            aims = handles[chosen], points.take(chosen, axis=0)
            order_commands.target_unit(self._world, issuer, pursuers[real], kind, *aims, bool(queue) or turn > 0)


def _starting_with(first: Array, turns: Array) -> Array:
    """Each row with its `first` in front, and the others in their order. The rows stay as long as they were."""
    others = np.take_along_axis(turns, (turns == first[:, None]).argsort(axis=1, kind="stable"), axis=1)
    return np.column_stack((first, others[:, :-1]))
