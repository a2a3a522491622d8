"""Playing many games, and what they say about an agent or a board."""
