"""The cost of a step from one tile to the next."""

# Path costs. 577/408 is the square root of 2 to 0.00015%, and whole numbers add up the same everywhere.
STEP = 408
DIAGONAL = 577
