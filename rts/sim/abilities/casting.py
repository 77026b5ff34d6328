"""Casting: walk into range, stand for the cast time, pay, take effect, and perhaps channel.

A cast is an order, which names its ability. Once it has begun, no brain can call it off: only a stun, a
silence, a shove or a new order from a player or a script. All of a tick's casts are settled before any takes effect, so
two units can stun each other.
"""

import numpy as np

from rts.content.resources import Amounts
from rts.engine.constants import EPSILON, POSITION_EPSILON, TICK_RATE
from rts.engine.ecs.cache import cached
from rts.engine.ecs.table import Array
from rts.sim.abilities import ability_summary, effect, kernels, states, tables, target_kernels
from rts.sim.abilities.definitions import Ability
from rts.sim.abilities.effect import Effect, Impacts, at_level
from rts.sim.abilities.states import CASTING, CHANNELLING
from rts.sim.core import events, nearby
from rts.sim.core.constants import SLOW_TICK_PERIOD
from rts.sim.core.result import YES, CommandResult
from rts.sim.core.vectors import directions
from rts.sim.core.world import NO_ROWS, World
from rts.sim.economy import accounts
from rts.sim.orders import orders
from rts.sim.orders.kernels import casts
from rts.sim.orders.kernels import orders as order_kernels
from rts.sim.orders.kinds import AI_LAYER, CAST, NO_ORDER, PLAYER_LAYER
from rts.sim.vision import fog

NO_TARGET = -1
"""In place of a handle: there is nothing to cast at, not even a point."""

# By the numbers that `rts.sim.abilities.kernels` gives them
_REASONS = (
    "", "That is no target for {}", "Not enough mana for {}", "{} is not ready", "It is already casting {}",
    "It is rooted", "It is silenced", "It cannot act", "{} works by itself", "It does not know {}",
)  # fmt: skip
_SHORT_OF = kernels.UNKNOWN + 1  # and then a number for each resource. It is given only where nothing else is wrong.

Landing = tuple[list[Effect], Impacts]


def cast_errors(world: World, rows: Array, ability: int, targets: Array | None = None, *, later: bool = False) -> Array:
    """For each unit, why it cannot cast, or 0. With `later`, reasons that will pass with time are ignored."""
    definition = world.ability_catalog.abilities[ability]
    skills = tables.skills_of(world, rows, ability)
    found = np.empty(len(rows), np.int64)
    skill_columns = world.skills.view(kernels.Skills)
    kernels.find_obstacles(
        world.columns, rows, *_casters(world), skill_columns, skills, _demands(world), world.tick, later, found
    )
    if targets is not None and definition.target != "none":
        _judge_targets(world, rows, definition, targets, found)
    if definition.cost and not later:
        is_short = _shortages(world, rows, ability)
        is_too_dear = (found == 0) & is_short.any(axis=1)
        found[is_too_dear] = _SHORT_OF + is_short.argmax(axis=1)[is_too_dear]
    return found


@cached()
def _prices(world: World) -> Array:
    """By ability, and then by resource."""
    return np.array(
        [world.catalog.amounts_of(ability.cost or Amounts()) for ability in world.ability_catalog.abilities]
    )


@cached()
def _any_has_price(world: World) -> bool:
    return bool(_prices(world).any())


@cached()
def _is_no_toggle(world: World) -> Array:
    """By ability."""
    return np.array([not ability.toggle for ability in world.ability_catalog.abilities])


def _shortages(world: World, rows: Array, abilities: int | Array) -> Array:
    """By unit and then by resource, whether its player has too little for the ability."""
    stocks = np.column_stack((world.players.credits, world.players.resources))
    return stocks[world.units.owner[rows]] + EPSILON < _prices(world)[abilities]


def castable(world: World, rows: Array) -> tuple[Array, Array, Array]:
    """Everything that these units could cast now, by unit: its place among the rows, the ability and its level."""
    if not world.skills.size:
        return NO_ROWS, NO_ROWS, NO_ROWS
    places = np.full(world.units.size, -1)
    places[rows] = np.arange(len(rows))
    found = np.empty((3, world.skills.size), np.int64)
    skills = world.skills.view(kernels.Skills)
    count = kernels.list_usable(world.columns, places, *_casters(world), skills, _demands(world), world.tick, found)
    whose = found[0, :count]
    abilities = found[1, :count]
    is_able = _is_no_toggle(world).take(abilities)  # a brain would only flick one on and off
    if _any_has_price(world):
        is_able &= ~_shortages(world, rows.take(whose), abilities).any(axis=1)
    order = np.lexsort((abilities, whose))
    found = found.take(order[is_able.take(order)], axis=1)
    return found[0], found[1], found[2]


def _casters(world: World) -> tuple[kernels.Casters, Array]:
    """Their side table, and each unit's place in it."""
    casters = world.units.side_tables["caster"]
    return casters.view(kernels.Casters), casters.links()


@cached()
def _demands(world: World) -> kernels.Demands:
    return kernels.Demands(*(ability_summary.by_level(world, fact) for fact in ("mana", "moves_caster", "passive")))


def answer(world: World, ability: int, found: Array) -> CommandResult:
    """Accept if any unit can cast. Otherwise, give the reason of the unit that is closest to being able to."""
    nearest = found.min(initial=kernels.UNKNOWN)
    if nearest and len(short := found[found >= _SHORT_OF]):
        is_short = np.arange(len(world.catalog.resources)) == short[0] - _SHORT_OF
        return accounts.too_dear(world, _prices(world)[ability], is_short, world.ability_catalog.title(ability))
    return CommandResult(_REASONS[nearest].format(world.ability_catalog.title(ability))) if nearest else YES


def _judge_targets(world: World, rows: Array, ability: Ability, targets: Array, errors: Array) -> None:
    target_kernels.judge_targets(
        world.columns,
        rows,
        targets,
        ability.target == "unit",
        target_kernels.SIDES[ability.affects],
        ability.buildings,
        ability.pierces_immunity,
        ability.needs_sight,
        len(world.teams),
        errors,
    )


def update(world: World) -> None:
    units = world.units
    if not world.skills.size:
        return
    if (world.tick + 1) % SLOW_TICK_PERIOD == 0:
        _regain_mana(world)
    found = world.scratch("casters", units.size)
    count, is_anyone_casting = casts.list_told_to_cast(world.columns, units.spawn_order, states.HALTED, found)
    if not count and not is_anyone_casting:
        return
    if count:
        rows = found[:count]
        layers = np.where(units.order_kind[rows, PLAYER_LAYER] == CAST, PLAYER_LAYER, AI_LAYER)
        for ability, places in effect.groups(units.order_ability[rows, layers]):
            _approach(world, rows[places], layers[places], ability)
    if count := kernels.list_due_casts(world.columns, units.spawn_order, *_casters(world), world.tick, found):
        for effects, impacts in _settle(world, found[:count]):
            effect.run(world, effects, impacts)


def _regain_mana(world: World) -> None:
    casters = world.units.side_tables["caster"]
    places = casters.claim(world.units.having("has_caster"))
    kernels.regain_mana(casters.view(kernels.Casters), places, SLOW_TICK_PERIOD)


def _settle(world: World, rows: Array) -> list[Landing]:
    units = world.units
    landings = []
    for ability, places in effect.groups(units.caster_ability[rows]):
        is_channelling = units.states[rows[places]] & CHANNELLING != 0
        landings += _pulse(world, rows[places[is_channelling]], ability)
        landings += _take_effect(world, rows[places[~is_channelling]], ability)
    return landings


def _approach(world: World, rows: Array, layers: Array, ability: int) -> None:
    units = world.units
    definition = world.ability_catalog.abilities[ability]
    targets = units.order_target[rows, layers]
    points = units.order_point[rows, layers]
    others = units.rows_of(targets)
    is_unit = others >= 0
    points[is_unit] = units.position[others[is_unit]]
    squares = units.half_extent[others] * is_unit
    gaps = nearby.gaps_to(world, rows, points, units.radius[others] * is_unit, squares)
    levels = tables.levels_of(world, tables.skills_of(world, rows, ability))
    is_near = (gaps <= at_level(definition.range, levels) + units.caster_reach[rows] + POSITION_EPSILON) | (
        definition.target == "none"
    )
    is_stuck = np.empty(len(rows), bool)
    order_kernels.find_arrived(world.columns, rows, points, is_stuck)
    found = cast_errors(world, rows, ability, targets)
    is_off = (found != 0) | (~is_near & is_stuck)
    begins = is_near & ~is_off
    walks = ~is_near & ~is_off
    if len(walkers := rows[walks]):
        order_kernels.head_for(world.columns, walkers, points[walks], squares[walks], ~is_unit[walks])
        units.navigation_pace[walkers] = orders.FULL_SPEED
        units.navigation_ignores_allies[walkers] = False
        units.order_at_work[walkers] = False
        world.movement_asleep = False
    if len(casters := rows[begins]):
        begin(world, casters, ability, targets[begins], points[begins], layers[begins] == PLAYER_LAYER)
    units.order_kind[rows[~walks & (layers == AI_LAYER)], AI_LAYER] = NO_ORDER
    if len(dropped := rows[is_off & (layers == PLAYER_LAYER)]):
        why = answer(world, ability, found[is_off & (layers == PLAYER_LAYER)]).reason
        events.emit(world, "refused", dropped, reason=why or "It cannot get in range")
        orders.finish(world, dropped)


def begin(world: World, rows: Array, ability: int, targets: Array, points: Array, is_told: Array) -> None:
    """Start the cast time of units that are able and in range. The order of one that `is_told` ends with its cast."""
    units = world.units
    definition = world.ability_catalog.abilities[ability]
    levels = tables.levels_of(world, tables.skills_of(world, rows, ability))
    units.states[rows] |= CASTING
    units.caster_began[rows] = world.tick
    units.caster_ability[rows] = ability
    units.caster_rank[rows] = levels
    units.caster_told[rows] = is_told
    units.caster_target[rows] = targets
    units.caster_point[rows] = points
    due = world.tick + at_level(definition.cast_time, levels) * TICK_RATE
    units.caster_due[rows] = units.caster_until[rows] = due
    if definition.target != "none":
        units.facing[rows] = directions(points - units.position[rows], units.facing[rows])


def _impacts(world: World, rows: Array, ability: int) -> Impacts:
    units = world.units
    definition = world.ability_catalog.abilities[ability]
    impacts = Impacts.by(world, rows, units.caster_rank[rows], definition.pierces_immunity)
    if definition.target == "none":
        return impacts
    others = units.rows_of(units.caster_target[rows])
    units.caster_point[rows[others >= 0]] = units.position[others[others >= 0]]
    return impacts._replace(target=units.caster_target[rows], point=units.caster_point[rows])


def _without_refused(world: World, rows: Array, ability: int) -> Array:
    """End the casts that one of the ability's effects refuses, such as a teleport into rock. Return the rest."""
    impacts = _impacts(world, rows, ability)
    effects = world.ability_catalog.abilities[ability].effects
    is_refused = np.zeros(len(rows), bool)
    for place, row in enumerate(rows):
        if reason := effect.refusal(world, effects, impacts.only(np.array([place]))):
            is_refused[place] = True
            if world.units.caster_told[row]:
                events.emit(world, "refused", rows[[place]], reason=reason)
    orders.end_casts(world, rows[is_refused])
    return rows[~is_refused]


def _take_effect(world: World, rows: Array, ability: int) -> list[Landing]:
    """The cast time is over. Those whose target has gone pay nothing."""
    if not len(rows):
        return []
    units = world.units
    definition = world.ability_catalog.abilities[ability]
    units.states[rows] &= ~CASTING
    for part in definition.effects:
        if part.can_be_refused:
            rows = _without_refused(world, rows, ability)
            break
    found = cast_errors(world, rows, ability, units.caster_target[rows])
    is_able = charge_players(world, rows, ability, found, units.caster_told[rows])
    if len(missed := rows[(found == kernels.BAD_TARGET) & units.caster_told[rows]]):
        events.emit(
            world, "refused", missed, reason=f"{world.ability_catalog.title(ability)} missed: it lost its target"
        )
    orders.end_casts(world, rows[~is_able] if definition.channel else rows)
    rows = rows[is_able]
    impacts = _impacts(world, rows, ability)
    spend_and_announce(world, rows, ability, impacts)
    if definition.channel:
        units.states[rows] |= CASTING | CHANNELLING
        units.caster_due[rows] = world.tick + definition.every * TICK_RATE
        units.caster_until[rows] = world.tick + impacts.value(definition.channel) * TICK_RATE
    return [(definition.effects, impacts)]


def spend_and_announce(world: World, rows: Array, ability: int, impacts: Impacts) -> None:
    """These units' casts take effect: they lose the mana, start the cooldown, and are seen to cast."""
    units = world.units
    definition = world.ability_catalog.abilities[ability]
    units.caster_current[rows] = np.maximum(units.caster_current[rows] - impacts.value(definition.mana), 0.0)
    rest = impacts.value(definition.cooldown) / (1 + units.caster_haste[rows])
    world.skills.ready[tables.skills_of(world, rows, ability)] = world.tick + rest * TICK_RATE
    radii, delays = _warnings(world)[:, ability, impacts.level]
    aim_seen_by = fog.teams_seeing(world, impacts.point, np.full(len(rows), POSITION_EPSILON)) | 1 << units.team[rows]
    aimed = {"target": impacts.target, "aim": impacts.point, "aim_seen_by": aim_seen_by}
    events.emit(
        world,
        "cast",
        rows,
        name=world.ability_catalog.ability_names[ability],
        radius=radii,
        delay=delays,
        **aimed,
    )


@cached()
def _warnings(world: World) -> Array:
    """The radius and the delay that a cast is seen to have, each by ability and then by level."""
    return np.array([ability_summary.by_level(world, fact) for fact in ("radius", "delay")])


def charge_players(world: World, rows: Array, ability: int, found: Array, is_told: Array) -> Array:
    """Charge each able caster's player in turn, since several casts may want the same money. Return who has paid."""
    if not world.ability_catalog.abilities[ability].cost:
        return found == 0
    price = _prices(world)[ability]
    has_paid = np.zeros(len(rows), bool)
    for place in ((found == 0) | (found >= _SHORT_OF)).nonzero()[0]:
        player = world.units.owner[rows[place]]
        if verdict := accounts.can_pay(world, player, price, world.ability_catalog.title(ability)):
            accounts.charge(world, player, price)
            has_paid[place] = True
        elif is_told[place]:
            events.emit(world, "refused", rows[[place]], reason=verdict.reason)
    return has_paid


def _pulse(world: World, rows: Array, ability: int) -> list[Landing]:
    """Run the pulses that are due. A channel at a unit ends when that unit stops being a valid target."""
    if not len(rows):
        return []
    units = world.units
    definition = world.ability_catalog.abilities[ability]
    holds = cast_errors(world, rows, ability, units.caster_target[rows], later=True) == 0
    due = units.caster_due[rows]
    until = units.caster_until[rows]
    impacts = _impacts(world, rows, ability)
    pulses = holds & (due <= np.minimum(world.tick, until) + EPSILON)
    is_over = until <= world.tick + EPSILON
    units.caster_due[rows[pulses]] += definition.every * TICK_RATE
    orders.end_casts(world, rows[is_over | ~holds])
    finished = impacts.only((holds & is_over).nonzero()[0])
    return [(definition.each_pulse, impacts.only(pulses.nonzero()[0])), (definition.on_finish, finished)]
