"""Every feature, in the order in which their hooks run. Their systems are in `rts.match.tick`."""

from rts.ai.monsters.feature import MONSTERS
from rts.ai.seat_brains import SEAT_BRAINS
from rts.modes.tower_defence.feature import LIVES, MAZING
from rts.sim.abilities.feature import ABILITIES
from rts.sim.brush.feature import BRUSH
from rts.sim.cargo.feature import CARGO
from rts.sim.cloaking.feature import CLOAKING
from rts.sim.combat.feature import COMBAT
from rts.sim.core.feature import CORE
from rts.sim.economy.feature import ECONOMY
from rts.sim.heroes.feature import HEROES
from rts.sim.intel.last_seen import LAST_SEEN
from rts.sim.items.feature import ITEMS
from rts.sim.morphing.feature import MORPHING
from rts.sim.movement.feature import MOVEMENT
from rts.sim.orders.feature import ORDERS
from rts.sim.shields.feature import SHIELDS
from rts.sim.targeting.feature import TARGETING
from rts.sim.trees.feature import TREES
from rts.sim.vision.feature import VISION
from rts.sim.waves.feature import WAVES

FEATURES = (
    CORE,
    ORDERS,
    MOVEMENT,
    VISION,
    LAST_SEEN,
    COMBAT,
    ECONOMY,
    WAVES,
    MAZING,
    LIVES,
    TARGETING,
    ABILITIES,
    HEROES,
    ITEMS,
    MORPHING,
    CLOAKING,
    BRUSH,
    SHIELDS,
    CARGO,
    TREES,
    MONSTERS,
    SEAT_BRAINS,
)
