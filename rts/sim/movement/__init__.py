"""Terrain, path finding, steering, crowds and formations."""
