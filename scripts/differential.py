"""Holds the kernel to other ways of playing, on many more shots than the tests can afford.

    python scripts/differential.py [--scale 0.01] [--seed 1]

Needs g++. A difference stops the run with status 1, and its board is saved for a test.
"""

import itertools
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated

import typer
from yardstick import yardstick

from pegenv import Board, Game, make_level

sys.path.append(str(Path(__file__).resolve().parents[1]))
from tests import agreement, nasty

LONG_GAME = 60  # Balls. Making a board costs far more than playing it.


def core_boards(seed: int) -> Iterator[Board]:
    if seed % 8 == 0:  # Volleys are slow.
        yield Board.from_dict(nasty.core_board(seed, balls=LONG_GAME))
    yield Board.from_dict(nasty.core_board(seed + 1, balls=LONG_GAME, volley=1))
    yield make_level("classic", seed)
    if seed % 8 == 0:
        yield Board.from_dict(nasty.brick_board(seed) | {"fixtures": [], "grip": 0, "balls": 10})


def lane_boards(seed: int) -> Iterator[Board]:
    for make in (
        nasty.core_board,
        nasty.full_board,
        nasty.clamped_board,
        nasty.brick_board,
        nasty.drawn_board,
        nasty.lively_board,
    ):
        yield Board.from_dict(make(seed) | {"balls": 10})
    yield Board.from_dict(nasty.drawn_board(seed + 1, balls=10))
    yield make_level("siege", seed)
    if seed % 50 == 0:
        yield Board.from_dict(nasty.crowded_board(seed))
        yield Board.from_dict(nasty.full_board(seed, volley=seed // 50 % 12 + 6))


def all_boards(seed: int) -> Iterator[Board]:
    yield Board.from_dict(nasty.full_board(seed))
    yield Board.from_dict(nasty.drawn_board(seed))
    yield Board.from_dict(nasty.lively_board(seed))
    if seed % 10 == 0:
        yield make_level("siege", seed)


def against_cpp(board: Board, seed: int) -> int:
    """Plays a few games on a board, comparing results and paths, by lanes and rules.

    Returns the number of shots."""
    board = board.replace(physics=1)  # The C++ has no rule for seams.
    dice, start, table, played = nasty.Dice(seed), Game(board), board.to_dict(), 0
    for _ in range(5):
        game, shots, ours = start.copy(), [], []
        while not game.terminated:
            shots.append(dice.shot(board.arc))
            in_lanes = [field[0] for field in game.simulate(shots[-1:])]
            ours.append((game.trace(*shots[-1]), game.shoot(*shots[-1])))
            assert in_lanes == list(ours[-1][1]), shots[-1]
        for shot, (path, result), theirs in zip(shots, ours, yardstick.play(table, shots), strict=True):
            agreement.assert_same_path(path, theirs.pop("path"), f"the trace of {shot}")
            assert {name: getattr(result, name) for name in theirs} == theirs, shot
        played += len(shots)
    return played


def players_for(seed: int) -> list[str] | None:
    return {0: ["heavy", "normal"], 1: ["normal", "heavy", "normal"]}.get(seed // 2 % 8)


def against_reference(board: Board, seed: int) -> int:
    return len(agreement.check_game(board, seed, players_for(seed)))


def lanes_against_rules(board: Board, seed: int) -> int:
    return agreement.check_lanes(board, seed, players_for(seed))


def compare(
    name: str,
    check: Callable[[Board, int], int],
    boards: Callable[[int], Iterator[Board]],
    shots: int,
    first: int,
) -> None:
    played = 0
    cases = ((board, seed) for seed in itertools.count(first, 2) for board in boards(seed))
    for count, (board, seed) in enumerate(cases, start=1):
        try:
            played += check(board, seed)
        except AssertionError as difference:
            path = Path(tempfile.mkdtemp()) / "board.json"
            board.save(path)
            sys.exit(f"{name}: {difference}\nTo repeat: {check.__name__}(load_board('{path}'), {seed})")
        if played >= shots:
            print(f"{name}: {played:,} shots on {count:,} boards agree", flush=True)
            return


def side_by_side(shots: int, first: int) -> None:
    played = 0
    for seed in itertools.count(first, 20):
        boards = [board for each in range(seed, seed + 20, 2) for board in lane_boards(each)]
        try:
            played += agreement.check_side_by_side(boards, seed, tries=40)
        except AssertionError as difference:
            sys.exit(f"side by side and alone: on the boards from seed {seed}, {difference}")
        if played >= shots:
            print(f"side by side and alone: {played:,} shots agree", flush=True)
            return


def main(
    scale: Annotated[float, typer.Option(min=0, help="Multiplies the number of shots.")] = 1.0,
    seed: Annotated[int, typer.Option(min=0, max=999, help="Picks the boards and shots.")] = 0,
) -> None:
    for name, check, boards, shots in (
        ("kernel and C++", against_cpp, core_boards, 2_000_000),
        ("lanes and rules", lanes_against_rules, lane_boards, 2_000_000),
        ("kernel and Python reference", against_reference, all_boards, 5_000),
    ):
        compare(name, check, boards, round(shots * scale), first=1_000_000 * seed)
    side_by_side(round(500_000 * scale), first=1_000_000 * seed)


if __name__ == "__main__":
    typer.run(main)
