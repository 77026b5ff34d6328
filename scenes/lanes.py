"""The rules of lanes.toml. Copy both files, and override what you like: docs/lanes.md has examples."""

from rts.modes import lanes


class Lanes(lanes.Lanes):
    """`pick`, `lane`, `learn` and `brain` each decide one thing about one hero."""
