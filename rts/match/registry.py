"""Everything built in that content can name. Scripts add to a copy of this."""

from rts.ai.repertoires import BRAINS, COMMANDERS
from rts.content.registry import Registry, Repertoire
from rts.match.tick import TICK
from rts.modes.plot import read_plot
from rts.modes.script import Script
from rts.modes.waves.director import BEHAVIOURS, DirectorBehaviour
from rts.sim.attack import Attack
from rts.sim.body import Body, Look
from rts.sim.construction import Building
from rts.sim.economy import Cost, Income, Supply
from rts.sim.gathering import Dropoff, Resource, Worker
from rts.sim.healing import Healer
from rts.sim.health import Health
from rts.sim.navigation import Navigation
from rts.sim.powers import displacement, landing, spreading
from rts.sim.powers.definitions import Ability, Bounty, Buff, Caster, Hero
from rts.sim.powers.effect import Effect
from rts.sim.production import Production
from rts.sim.stats import Research
from rts.sim.vision import Vision

COMPONENTS = (
    Body, Health, Navigation, Vision, Attack, Healer, Cost, Worker, Building, Production, Supply, Income, Dropoff,
    Resource, Caster, Hero, Bounty, Look,
)  # fmt: skip
EFFECTS = (
    landing.Damage, landing.Heal, landing.Mana, landing.Buff, landing.Dispel, landing.Interrupt, landing.Summon,
    spreading.Area, spreading.Line, spreading.Chain, spreading.Delay, spreading.Projectile,
    displacement.Dash, displacement.Charge, displacement.Knockback, displacement.Pull,
)  # fmt: skip

BUILT_IN = Registry(
    components={component.key: component for component in COMPONENTS},
    brains=BRAINS,
    commanders=COMMANDERS,
    research=Research,
    ability=Ability,
    buff=Buff,
    effects=Repertoire(Effect, {effect.key: effect for effect in EFFECTS}),
    directors=Repertoire(DirectorBehaviour, BEHAVIOURS),
    plots=Repertoire(Script, {}),
    read_plot=read_plot,
    system_names=tuple(name for name, _ in TICK),
)
