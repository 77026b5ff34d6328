"""The compiled functions of `rts.sim.economy`. They take arrays, and know no world."""
