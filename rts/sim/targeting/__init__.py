"""How a tower chooses its target. The system is in `rts.modes.tower_defence`, which knows the waves' ways."""
