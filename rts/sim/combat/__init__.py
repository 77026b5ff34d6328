"""Weapons, projectiles, healing and hit points."""
