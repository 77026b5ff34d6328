"""Everything built in that content can name. Scripts add to a copy of this."""

from rts.ai.monsters.blackboard import MonsterBlackboard
from rts.ai.registries import BRAINS, COMMANDERS
from rts.content.registry import ClassRegistry, Registry
from rts.match.tick import TICK
from rts.modes.mission import read_mission
from rts.modes.scripts.script import Script
from rts.modes.waves.director import BEHAVIOURS, DirectorBehaviour
from rts.sim.abilities import area_effects, displacement, unit_effects
from rts.sim.abilities.definitions import Ability, Bounty, Buff, Caster, Hero
from rts.sim.abilities.effect import Effect
from rts.sim.abilities.states import StatusFlags
from rts.sim.combat.attack import Attack
from rts.sim.combat.healing import Healer
from rts.sim.combat.health import Health
from rts.sim.core.body import Body, Look
from rts.sim.core.mission_state import WaveMember
from rts.sim.core.ranges import LIST_LENGTHS
from rts.sim.core.spawning import Origin
from rts.sim.core.stats import Research
from rts.sim.economy.accounts import Cost, Income, Supply
from rts.sim.economy.construction import Building
from rts.sim.economy.gathering import Dropoff, Resource, Worker
from rts.sim.economy.production import Production
from rts.sim.movement.navigation import Navigation
from rts.sim.orders.orders import Orders
from rts.sim.vision.fog import Vision

COMPONENTS = (
    Body,
    Health,
    Navigation,
    Vision,
    Attack,
    Healer,
    Cost,
    Worker,
    Building,
    Production,
    Supply,
    Income,
    Dropoff,
    Resource,
    Caster,
    Hero,
    Bounty,
    Look,
)
EFFECTS = (
    unit_effects.Damage,
    unit_effects.Heal,
    unit_effects.Mana,
    unit_effects.Buff,
    unit_effects.Dispel,
    unit_effects.Interrupt,
    unit_effects.Summon,
    area_effects.Area,
    area_effects.Line,
    area_effects.Chain,
    area_effects.Delay,
    area_effects.Projectile,
    displacement.Dash,
    displacement.Charge,
    displacement.Knockback,
    displacement.Pull,
)

BUILT_IN = Registry(
    components={component.key: component for component in COMPONENTS},
    unit_state={Orders: "order_", WaveMember: "", StatusFlags: "", MonsterBlackboard: "mind_", Origin: ""},
    indexable=LIST_LENGTHS,
    brains=BRAINS,
    commanders=COMMANDERS,
    research=Research,
    ability=Ability,
    buff=Buff,
    effects=ClassRegistry(Effect, {effect.key: effect for effect in EFFECTS}),
    directors=ClassRegistry(DirectorBehaviour, BEHAVIOURS),
    plots=ClassRegistry(Script, {}),
    read_plot=read_mission,
    system_names=tuple(name for name, _ in TICK),
)
