"""The bits of the units' `states` column. `rts.sim.abilities.states` has the rules about them."""

STUNNED = 1 << 0
SILENCED = 1 << 1
ROOTED = 1 << 2
DISARMED = 1 << 3
MAGIC_IMMUNE = 1 << 4
INVULNERABLE = 1 << 5
HIDDEN = 1 << 6
DISPLACED = 1 << 7
CASTING = 1 << 8
CHANNELLING = 1 << 9
MORPHING = 1 << 10
CLOAKED = 1 << 11
REVEALED = 1 << 12
"""No cloak of such a unit's works."""
RUNS_MAZE = 1 << 16
"""Such a unit holds its fire, and its body touches only those of others that run the maze."""

UNHURT = INVULNERABLE | HIDDEN
"""Such a unit takes no damage."""
