"""What a scene's waves will do: a preview from a dry run, and the odds from real matches."""
