"""Which waves are out, and who is in them. `rts.modes.waves` decides what comes, and when."""
