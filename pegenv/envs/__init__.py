"""The game as reinforcement-learning environments: one compiled batch step, and thin adapters over it."""
