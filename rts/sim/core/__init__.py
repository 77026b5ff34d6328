"""What every feature builds on: the world, bodies, spawning and removal, stats, events and commands."""
