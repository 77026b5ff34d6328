"""A match as one team sees it, drawn from frames and event records. It serves a live game and a replay alike."""
