"""Utility AI: behaviours, the scheduler that runs the strongest, and the stock behaviours."""
