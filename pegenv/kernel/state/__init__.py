"""The records that hold a board and its game."""
