"""A real-time strategy sandbox with utility AI."""
