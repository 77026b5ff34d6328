"""A match: from a scene to a world, the tick, and the `Game` that runs it."""
