"""The compiled functions of `rts.sim.vision`. They take arrays, and know no world."""
