"""Experience, levels, talents and coming back from death."""
