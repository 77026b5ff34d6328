"""Fog of war: what each team sees, has explored and remembers."""
