"""Changing a board until it is as hard as is wanted."""
