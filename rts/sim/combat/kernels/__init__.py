"""The compiled functions of `rts.sim.combat`. They take arrays, and know no world."""
