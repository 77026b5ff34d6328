"""Trained policies as behaviours, and what they see and do. The environments in `rts.envs` show a learner the same."""
