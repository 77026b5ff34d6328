"""Transports and garrisons."""
