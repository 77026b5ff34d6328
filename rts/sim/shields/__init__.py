"""Regenerating shields."""
