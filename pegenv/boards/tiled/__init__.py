"""Boards as maps of the Tiled editor: `.tmx` and `.tmj` files."""

from pegenv.boards.tiled.editing import edited
from pegenv.boards.tiled.reading import MAP_SUFFIXES, Drawing, linked_files
from pegenv.boards.tiled.writing import map_text

__all__ = ["MAP_SUFFIXES", "Drawing", "edited", "linked_files", "map_text"]
