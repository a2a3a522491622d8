"""Drives yardstick.cpp, a plain C++ implementation of Part 1 of the rules. Needs g++.

Run as a script, it checks tests/data/rules.json, then prints the speed of random play on bench_boards.json.
"""

import contextlib
import ctypes
import functools
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from ctypes import c_double, c_int64, c_void_p
from pathlib import Path
from typing import Any

import numpy as np

HERE = Path(__file__).resolve().parent
VECTORS = HERE.parents[1] / "tests" / "data" / "rules.json"
SIDES = ("north", "east", "south", "west")
SHAPES = ("circle", "bar", "capsule")
# radius, launch_speed, restitution, punch
BALLS = {"normal": (1000, 900, 205, 2), "heavy": (1000, 760, 150, 5)}
# default hp, base value
KINDS = {
    "fragile": (1, 10),
    "normal": (1, 10),
    "sturdy": (3, 15),
    "shop": (2, 25),
    "gate": (6, 50),
    "vault": (12, 150),
}
FIELDS = ("reward", "ticks", "pegs_cleared", "caught", "balls_left", "streak", "terminated")
MAX_AGE = 960

Table = dict[str, Any]


@functools.cache
def _library() -> ctypes.CDLL:
    with tempfile.TemporaryDirectory() as folder:
        target = str(Path(folder) / "yardstick.so")
        flags = ["-std=c++17", "-O3", "-march=native", "-shared", "-fPIC"]
        subprocess.run(["g++", *flags, str(HERE / "yardstick.cpp"), "-o", target], check=True)
        lib = ctypes.CDLL(target)
    lib.game_new.restype, lib.game_new.argtypes = c_void_p, [c_void_p, c_void_p, c_int64]
    lib.game_free.restype, lib.game_free.argtypes = None, [c_void_p]
    lib.game_shoot.restype, lib.game_shoot.argtypes = c_int64, [c_void_p, *[c_int64] * 3, c_void_p, c_void_p]
    lib.game_rate.restype, lib.game_rate.argtypes = None, [c_void_p, c_int64, c_double, c_void_p]
    return lib


def _sub(pixels: float) -> int:
    return round(pixels * 100)


def _config_row(board: Table) -> list[int]:
    get = board.get
    return [
        _sub(get("width", 900)), _sub(get("height", 1200)),
        SIDES.index(get("drain", "south")), SIDES.index(get("launch_side", "north")),
        _sub(get("gravity_accel", 0.22)), _sub(get("max_speed", 22)), get("wall_restitution", 205),
        _sub(get("bucket_width", 120)), _sub(get("bucket_speed", 3)),
        *BALLS[get("ball", "normal")],
        get("balls", 10), get("free_balls", 3), get("volley", 1), min(35 + 7 * get("arc_rank", 0), 84),
    ]  # fmt: skip


def _peg_row(peg: Table) -> list[int]:
    shape, x, y = peg.get("shape", "circle"), _sub(peg["x"]), _sub(peg["y"])
    if shape == "bar":
        dx, dy = _sub(peg["width"]) // 2, _sub(peg["height"]) // 2
        geometry = [x - dx, y - dy, x + dx, y + dy, 0]
    else:
        end = (_sub(peg["x2"]), _sub(peg["y2"])) if shape == "capsule" else (x, y)
        if shape == "capsule" and end == (x, y):
            raise ValueError("a capsule needs two different ends")
        geometry = [x, y, *end, _sub(peg.get("radius", 14))]
    hp, base = KINDS[peg.get("kind", "normal")]
    orange = int(peg.get("orange", False))
    value = base + 40 * orange + 25 * peg.get("money", 0)
    return [SHAPES.index(shape), *geometry, peg.get("hp", hp), value, orange]


def _array(values: list[int]) -> ctypes.Array[c_int64]:
    return (c_int64 * len(values))(*values)


@contextlib.contextmanager
def _game(board: Table) -> Iterator[int]:
    if "picture" in board:
        raise ValueError("list the pegs: the yardstick does not lay out pictures")
    if board.get("balls", 10) < 1 or board.get("volley", 1) < 1:
        raise ValueError("balls and volley must be at least 1")
    pegs = [value for peg in board["pegs"] for value in _peg_row(peg)]
    game = _library().game_new(_array(_config_row(board)), _array(pegs), len(board["pegs"]))
    try:
        yield game
    finally:
        _library().game_free(game)


def play(board_dict: Table, shots: Iterable[Sequence[int]]) -> list[Table]:
    """Plays (rail_t, aim, power) shots from the start of a game. Each result holds FIELDS and `path`."""
    results: list[Table] = []
    row, path = (c_int64 * len(FIELDS))(), (c_int64 * (2 * MAX_AGE))()
    points = np.ctypeslib.as_array(path).reshape(-1, 2)
    with _game(board_dict) as game:
        for shot in shots:
            if results and results[-1]["terminated"]:
                raise ValueError("the game is over")
            count = _library().game_shoot(game, *shot, row, path)
            result = dict(zip(FIELDS, row, strict=True), path=points[:count].copy())
            result["terminated"] = bool(result["terminated"])
            results.append(result)
    return results


def rate(boards: Sequence[Table], seconds: float) -> tuple[float, float]:
    """Returns (shots/s, ticks/s) for whole games of uniformly random shots, on one thread."""
    rates = (c_double * 2)()
    with contextlib.ExitStack() as stack:
        games = [stack.enter_context(_game(board)) for board in boards]
        _library().game_rate((c_void_p * len(games))(*games), len(games), seconds, rates)
    return rates[0], rates[1]


def main() -> int:
    games = json.loads(VECTORS.read_text())
    total = wrong = 0
    for game in games:
        results = play(game["board"], [shot["shot"] for shot in game["shots"]])
        for number, (expected, result) in enumerate(zip(game["shots"], results, strict=True)):
            keys = [
                key for key in expected if key != "shot" and not np.array_equal(expected[key], result[key])
            ]
            total += 1
            if keys:
                wrong += 1
                print(f"{game['board'].get('name')}, shot {number}: differs in {', '.join(keys)}")
    print(f"rules.json: {total - wrong} of {total} shots agree, in {len(games)} games")
    shots, ticks = rate(json.loads((HERE / "bench_boards.json").read_text()), 2.0)
    print(f"bench_boards.json: {shots:,.0f} shots/s, {ticks:,.0f} ticks/s")
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
