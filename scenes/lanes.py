"""The rules of lanes.toml, and how its bots cast. Copy the scene and override what you like: see docs/lanes.md."""

from rts.ai import desires
from rts.modes import lanes


class Lanes(lanes.Lanes):
    """`pick`, `lane`, `learn` and `brain` each decide one thing about one hero."""


class UseAbilities(desires.UseAbilities):
    """A method such as `use_sunlance` decides when one ability is cast."""
