"""Heroes, and the bounties that they gain experience from."""

from rts.sim.abilities.definitions import Bounty, Hero
from rts.sim.core.features import Feature
from rts.sim.heroes import death_log

HEROES = Feature(components=(Hero, Bounty), tables={death_log.TABLE: death_log.HeroDeathRow})
