"""The compiled functions of `rts.sim.movement`. They take arrays, and know no world."""
