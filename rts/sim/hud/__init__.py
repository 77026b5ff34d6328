"""What scripts put on the HUD: counters, buttons and choices."""
