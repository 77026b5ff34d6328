"""The columns of a force: a table of floats with a row for each unit, or for several that are alike."""

# These add up over the units of a row.
COUNT = 0
HEALTH = 1  # what it has left, with shields

# These describe one unit.
KIND = 2
CLOAKED = 3  # 1, 0 or SHY
MAX_HEALTH = 4
ARMOUR = 5
RESISTANCE = 6
REGEN = 7
RADIUS = 8
SPEED = 9
FLYING = 10
HEIGHT = 11  # of the ground that it stands on
DETECTS = 12
KITES = 13
DAMAGE = 14
DAMAGE_CODE = 15
COOLDOWN = 16
RANGE = 17
MIN_RANGE = 18
SPLASH = 19
PROJECTILE = 20  # 1 if its shots take time to land
HEALING = 21  # a second
SPELL_BURST = 22  # the damage of one cast of each ability, to one enemy
SPELL_RATE = 23  # the same, a second
SPELL_SPREAD = 24  # how many more enemies a cast hits, in a crowd
STUNS = 25  # how many enemies it keeps stunned, on average
ON_THE_MOVE = 26  # 1 if it fires as it walks
HANDLED = 27  # 1 if a player steps it back between shots
WIDTH = 28

SHY = 0.5  # a cloak that lifts with each shot

# A group has these besides, while a fight is played out.
SIDE = 28
ALIVE = 29  # how many still stand
LEFT = 30  # their health
PLACE = 31  # along the line between the two forces
TAKEN = 32  # damage in this step
STEP = 33  # the distance walked in this step
ENGAGED = 34  # seconds for which it has been firing
GROUP_WIDTH = 35
