"""Kinds of match: how one is won."""
