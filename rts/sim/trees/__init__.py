"""Trees that fall, and what each team knows of that."""
