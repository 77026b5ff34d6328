"""Kinds of effect that a script adds."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from rts.api import arguments
from rts.api.arguments import read_only
from rts.api.errors import ScriptError
from rts.api.scenario import Scenario
from rts.api.units import Units
from rts.content.diagnostics import quote
from rts.engine.ecs.cache import cached, interchangeable
from rts.engine.ecs.table import Array
from rts.sim.abilities import effect, unit_effects
from rts.sim.abilities.effect import Impacts
from rts.sim.combat import health
from rts.sim.core.authority import SCENARIO
from rts.sim.core.world import World


class Hits:
    """One effect landing on some units. Each array has a value a hit, and a unit that is hit twice is there twice.

    So `targets` and `casters` can repeat a unit. Damage, healing, buffs and other amounts then add up, and of anything
    else, such as an order, the unit takes its last entry's.
    """

    def __init__(self, world: World, impacts: Impacts) -> None:
        self._world = world
        self._impacts = impacts
        self._is_landing = True
        self.targets = Units(world, impacts.target, SCENARIO)
        self.casters = Units(world, impacts.source, SCENARIO)
        """Those that are still alive. They line up with `targets[has_caster]`."""
        self.has_caster = read_only(world.units.rows_of(impacts.source) >= 0)
        self.level = read_only(impacts.level.copy())
        self.origin = read_only(impacts.origin.copy())

    def __len__(self) -> int:
        return self._impacts.size

    def value(self, setting: float | list[float] | None) -> Array:
        """A `ByLevel` setting's value for each hit."""
        levels = np.asarray(np.inf if setting is None else setting)
        if levels.dtype.kind not in "biuf" or levels.ndim > 1 or not levels.size:
            raise ValueError(f"this should be a number, or a list with one for each level, not {quote(setting)}")
        return self._impacts.value(levels.tolist())

    def damage(self, amount: ArrayLike, kind: str = "magical") -> None:
        """Damage the targets, to their casters' credit."""
        self._require_landing()
        code = health.DAMAGE_KINDS[arguments.one_of(kind, health.DAMAGE_KINDS, "kind of damage")]
        amounts = arguments.amounts(amount, len(self), "damage")
        on_units = (self._world.units.rows_of(self._impacts.target) >= 0).nonzero()[0]
        unit_effects.hurt(self._world, self._impacts.only(on_units), amounts[on_units], code)

    def run(self, effects: Sequence[effect.Effect], where: Array | None = None) -> None:
        """Pass the hits, or those of a mask, on to the effects of an `Effects` setting."""
        self._require_landing()
        if not all(isinstance(one, effect.Effect) for one in effects):
            raise ValueError("`run` takes the effects of an `Effects` setting, such as `self.then`")
        chosen = arguments.mask(True if where is None else where, len(self), "`where`")
        effect.run(self._world, effects, self._impacts.only(chosen.nonzero()[0]))

    def _require_landing(self) -> None:
        if not self._is_landing:
            raise RuntimeError("these hits are over; to act later, keep `hits.targets` or use a `delay`")


class Effect(effect.Effect):
    """`class Drain(Effect)` is written `{ drain = ... }` wherever effects are, so it needs a setting of that name."""

    def apply(self, game: Scenario, hits: Hits) -> None:
        """Called once for all the units that it lands on together."""
        raise NotImplementedError(f"{type(self).__name__} needs an `apply(self, game, hits)`")

    def land(self, world: World, impacts: Impacts) -> None:
        hits = Hits(world, impacts)
        try:
            self.apply(_scenario_of(world), hits)
        except (Exception, SystemExit) as error:
            world.errors.append(ScriptError.of(error, type(self).__name__, self.apply, world.tick))
        finally:
            hits._is_landing = False


@cached(agrees=interchangeable)
def _scenario_of(world: World) -> Scenario:
    return Scenario(world)
