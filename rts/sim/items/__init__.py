"""Items: what units carry, buy, combine, use up, drop and have delivered."""
