"""What a team works out and remembers: where it last saw enemy units, and the lie of the land."""
