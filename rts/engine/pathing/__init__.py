"""Kernels that find paths and test clearance on a grid of tiles."""
