"""Heroes, and the bounties that they gain experience from."""

from rts.sim.abilities.definitions import Bounty, Hero
from rts.sim.core.features import Feature

HEROES = Feature(components=(Hero, Bounty))
