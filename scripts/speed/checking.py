"""How long `check` takes on the costliest boards that the limits allow."""

import time
from typing import Any

from pegenv import Board, check_board, make_level

SIDE = 4096
HUGE = {"width": SIDE, "height": SIDE}


def _orbit(x: float, y: float, period: int, clockwise: bool = True) -> dict[str, Any]:
    return {"kind": "orbit", "x": x, "y": y, "period": period, "clockwise": clockwise}


def costly_boards() -> dict[str, Board]:
    wheels = [
        {"layout": "ring", "x": 450, "y": 600, "r": 60 * ring, "count": count, "radius": 10}
        | {"motion": _orbit(450, 600, 1500 + 100 * ring, ring % 2 == 0)}
        for ring, count in enumerate((7, 15, 22, 30, 38, 45), 1)
    ]
    lattice = {"layout": "lattice", "points": [[100, 400], [4000, 4000]], "count": 28, "rows": 16}
    bridges = [
        {"kind": "drawbridge", "x": 20 + n, "y": 200 + 50 * n, "x2": 4000, "y2": 900 + 50 * n}
        | {"swing": 90, "period": 30_000 - n}
        for n in range(64)
    ]
    blocks = [
        {
            "kind": "block",
            "shape": "bar",
            "x": 2048,
            "y": 2000 + n,
            "width": SIDE,
            "height": 2000,
            "angle": 11 + n / 9,
        }
        for n in range(64)
    ]
    spokes = [
        {"shape": "bar", "x": 2048, "y": 2400, "width": 4000, "height": 4, "angle": n * 0.35, "hp": 30_000}
        | {"motion": _orbit(2048, 2400, 30_000 - n)}
        for n in range(512)
    ]
    slopes = [
        {"shape": "bar", "x": 2048, "y": 2000, "width": SIDE, "height": 4, "angle": 45, "hp": 30_000}
        | {"motion": {"kind": "conveyor", "dx": 0.01 * (n % 99 + 1), "period": 2 + n // 99}}
        for n in range(512)
    ]
    fast = {"max_speed": 40, "gravity_accel": 2, "ball_kinds": {"normal": {"restitution": 256, "radius": 5}}}
    bumpers = [peg | {"bounce": 1024} for peg in slopes[:448]]
    portals = [
        {"kind": "portal", "x": 64 * n + 32, "y": 4000, "radius": 40, "to_x": 2048, "to_y": 99}
        for n in range(64)
    ]
    endless = {"fixtures": portals, "ball_life": 10_000, "stuck": "clear", **fast, **HUGE}
    tables: dict[str, dict[str, Any]] = {
        "six wheels of 157 pegs": {"pegs": wheels},
        "... with volleys of 64": {"pegs": wheels, "volley": 64, "balls": 1000},
        "64 huge, slow drawbridges over 448 pegs": {"pegs": [lattice], "fixtures": bridges, **HUGE},
        "64 huge blocks over 448 pegs": {"pegs": [lattice], "fixtures": blocks, **HUGE},
        "512 long bars, each on its own orbit": {"pegs": spokes, "stuck": "clear", **HUGE},
        "512 long bars in one place, and a fast ball": {"pegs": slopes, "stuck": "clear", **fast, **HUGE},
        "448 bumpers, and portals that keep a ball for 10,000 ticks": {"pegs": bumpers, **endless},
        "a ball that hardly falls": {"pegs": [lattice], "gravity_accel": 0.02, "rail_range": [0, 0], **HUGE},
    }
    boards = {name: Board.from_dict({"random_orange": 25, **table}) for name, table in tables.items()}
    return {"an Arcade level": make_level("arcade", 2), **boards}


def seconds_to_check() -> list[tuple[str, str]]:
    """A row for each board. They are timed once the code is compiled."""
    rows, boards = [], costly_boards()
    check_board(make_level("siege", 0))
    for name, board in boards.items():
        start = time.process_time()
        check_board(board)
        rows.append((name, f"{time.process_time() - start:.2f}"))
    return rows
