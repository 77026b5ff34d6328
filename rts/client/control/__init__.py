"""A person's controls. Every order goes through the player's `View`, as a commander's does."""
