"""What a board is, and its files."""

from pegenv.boards.board import BOARD_SUFFIXES, Board, board_files, load_board
from pegenv.boards.bodies import Body, Fixture, Peg
from pegenv.boards.motion import Motion
from pegenv.boards.settings import BallSpec
from pegenv.boards.units import sub_units

__all__ = [
    "BOARD_SUFFIXES",
    "BallSpec",
    "Board",
    "Body",
    "Fixture",
    "Motion",
    "Peg",
    "board_files",
    "load_board",
    "sub_units",
]
