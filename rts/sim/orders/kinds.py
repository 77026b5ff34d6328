"""The codes of orders, of their layers and of stances."""

# A unit has one order on each layer: from a player or a script, and from its own brain.
PLAYER_LAYER, AI_LAYER = 0, 1

# Orders. A brain may interrupt those below MOVE. The rest are direct, and those from GATHER up are chores.
# Only brains engage, and FOCUS is to engage with a target of the brain's own choosing.
NO_ORDER, ATTACK_MOVE, PATROL, ESCORT, MOVE, ATTACK, FOLLOW, HOLD, ENGAGE, FOCUS, GATHER, BUILD, REPAIR = range(13)

# Stances: how far a unit with no order goes for a fight
AUTO, AGGRESSIVE, DEFENSIVE, STAND, PASSIVE = range(5)
