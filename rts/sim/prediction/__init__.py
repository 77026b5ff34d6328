"""Predicting who would win a fight, from what a team knows of the two forces."""
