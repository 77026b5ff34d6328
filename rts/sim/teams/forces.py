"""Whether a player is still in the match."""

from rts.sim.core.world import World
from rts.sim.economy import accounts


def has_forces(world: World, player: int) -> bool:
    """Whether a player has a unit, a building, or one that is off the map and may come back."""
    return len(accounts.owned(world, player)) > 0 or player in world.off_map.owner
