"""Tower defence: building a maze, creeps that leak and cost lives, and how towers choose their targets."""
