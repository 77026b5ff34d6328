"""What authors touch: selections of units, a player's view, and a scenario's powers."""
