"""The kernels of units' policies. They are compiled only for an environment, or a scene that has a policy."""
