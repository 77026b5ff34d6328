"""Matches on disk: the file format that saves and replays share, and the checks on what is read back."""
