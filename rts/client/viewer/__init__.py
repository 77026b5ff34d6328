"""Watching a replay. It reads the track alone, so it runs no rule and no script."""
