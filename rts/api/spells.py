"""What the units of a selection could cast now, as one batch, whatever their abilities are."""

import numpy as np

from rts.api.arguments import Index, plain_positions, read_only, require_same_game
from rts.api.sightings import Sightings
from rts.api.status import Status
from rts.content.diagnostics import quote
from rts.engine.ecs.cache import cached
from rts.engine.ecs.table import Array
from rts.engine.lazy import cached_property
from rts.sim.abilities import ability_summary, casting, mitigation
from rts.sim.abilities.ability_summary import Facts
from rts.sim.combat.health import DAMAGE_KINDS
from rts.sim.core import nearby
from rts.sim.core.world import World


class Spells:
    """Pairs of a unit and an ability. `unit` has each one's position in the selection, in order. Read it at once."""

    def __init__(self, world: World, rows: Array, unit: Array, abilities: Array, levels: Array) -> None:
        self._source = world
        self._rows = rows
        self._abilities = abilities
        self._levels = levels
        self._deaths = world.units.births - world.units.size
        self.unit = read_only(unit)

    @classmethod
    def castable_by(cls, world: World, rows: Array, may_repeat: bool) -> "Spells":
        """A unit that is among the rows twice has its spells twice."""
        if not may_repeat:
            return cls(world, rows, *casting.castable(world, rows))
        distinct, which = np.unique(rows, return_inverse=True)
        whose, abilities, levels = casting.castable(world, distinct)
        unit = np.arange(len(rows)).repeat(np.bincount(whose, minlength=len(distinct))[which])
        spells = whose.searchsorted(which[unit]) + nearby.rank_in_group(unit)
        return cls(world, rows, unit, abilities[spells], levels[spells])

    @property
    def _world(self) -> World:
        """A death moves rows."""
        if self._deaths != self._source.units.births - self._source.units.size:
            raise RuntimeError("these spells are out of date; ask the selection for them again")
        return self._source

    def __len__(self) -> int:
        return len(self.unit)

    def __getitem__(self, index: Index) -> "Spells":
        return self._take(plain_positions(index, len(self)))

    def _take(self, picked: Array) -> "Spells":
        return Spells(self._world, self._rows, self.unit[picked], self._abilities[picked], self._levels[picked])

    @cached_property
    def name(self) -> Array:
        return read_only(_ability_names(self._world).take(self._abilities))

    @cached_property
    def facts(self) -> Facts[Array]:
        """As `units.facts(name)` gives them."""
        return ability_summary.at(self._world, self._abilities, self._levels, self._rows.take(self.unit))

    def would_deal(self, targets: Sightings) -> Array:
        """The health that each would take from a target of its own, after armour, resistance, immunity and shields."""
        if not isinstance(targets, Status):
            raise TypeError(f"the targets should be sightings, not {quote(targets)}")
        require_same_game(self._world, targets)
        if len(targets) != len(self):
            raise ValueError(f"there are {len(targets)} sightings for {len(self)} spells; give each spell one")
        blows = {code: getattr(self.facts, kind) for kind, code in DAMAGE_KINDS.items()}
        return targets._read(lambda rows: mitigation.landing(self._world, rows, blows, self.facts.pierces))


@cached()
def _ability_names(world: World) -> Array:
    return np.array(world.ability_catalog.ability_names)
