"""The rules. Each folder is a feature, with its components, kernels, systems and commands."""
