"""The compiled functions of `rts.sim.core`. They take arrays, and know no world."""
