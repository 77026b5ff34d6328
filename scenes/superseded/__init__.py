"""Shipped scripts as an earlier release had them.

A save holds its own scene, so it goes on with the script that was made for that. These are found by their digests,
and so must never be edited.
"""
