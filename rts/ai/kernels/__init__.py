"""The compiled parts of the scheduler and of monsters."""
