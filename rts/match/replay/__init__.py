"""Replays: a track of what could be seen, and beside it what is needed to play the match again."""
