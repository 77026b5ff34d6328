"""A handle is a whole number. Its low bits are a slot in a table, and its high bits are a generation."""

SLOT_BITS = 24
SLOT_MASK = (1 << SLOT_BITS) - 1
NOBODY = 0
