"""The compiled functions of `rts.sim.orders`. They take arrays, and know no world."""
