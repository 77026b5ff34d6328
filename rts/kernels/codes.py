"""Numbers that kernels and rules agree on."""
