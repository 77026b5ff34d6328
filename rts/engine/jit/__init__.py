"""How kernels are compiled, cached and given their arrays. All use of numba's internals is here."""
