"""A puzzle's picture as something to fill in: with clues by a setter, or values by a player."""
