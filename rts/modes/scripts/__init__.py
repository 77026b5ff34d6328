"""Missions in Python: scripts, what they wait for, and what runs them."""
