"""How much something is wanted, by name."""


class Desire:
    """Plain numbers, so `Desire.HIGH * mask` is a desire for each."""

    NONE = 0.0
    VERY_LOW = 0.1
    LOW = 0.25
    MODERATE = 0.5
    HIGH = 0.75
    VERY_HIGH = 0.9
    ABSOLUTE = 1.0
