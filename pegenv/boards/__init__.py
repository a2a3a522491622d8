"""What a board is, and its files."""

from pegenv.boards.board import BOARD_SUFFIXES, Board, board_files, load_board
from pegenv.boards.bodies import Body, Peg
from pegenv.boards.units import sub_units

__all__ = ["BOARD_SUFFIXES", "Board", "Body", "Peg", "board_files", "load_board", "sub_units"]
