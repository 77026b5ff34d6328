"""Cloaks and detectors."""
