"""Geometry that several kernels use."""
