"""A game as a lit scene of characters: light, then cells, then escape codes, then the screen."""
