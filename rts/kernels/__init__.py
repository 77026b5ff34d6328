"""Compiled functions: arrays in, arrays out. They know no world and keep no state."""
