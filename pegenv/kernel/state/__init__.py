"""A read-only level, and the small state of a game on it."""
