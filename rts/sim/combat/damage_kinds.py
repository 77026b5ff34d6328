"""The codes of the kinds of damage."""

# Kinds of damage. A hit of kind HEALING adds health.
PHYSICAL, MAGICAL, PURE, HEALING = range(4)
