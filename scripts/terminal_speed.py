"""Measure the terminal renderer's frames a second at 100 by 50 cells, in colour, on campaign levels.

Each frame's scene is made, lit, turned into text and written to a pseudo-terminal that a thread drains.
What the user's terminal then takes to show it is not counted.
"""

import os
import threading
import time
from collections.abc import Iterator
from contextlib import suppress

import numpy as np

import pegenv
from pegenv.render.animation import shot_scenes
from pegenv.render.scene import Scene
from pegenv.render.terminal.ansi import frame_text

COLUMNS, ROWS = 100, 50
LEVELS = range(8, 49, 8)
SHOT = (30000, 5, 65536)


def drain(reader: int) -> None:
    with suppress(OSError):
        while os.read(reader, 1 << 16):
            pass


def frame_seconds(scenes: Iterator[Scene], writer: int) -> list[float]:
    times = [time.perf_counter()]
    with os.fdopen(writer, "w", closefd=False) as terminal:
        for scene in scenes:
            print(frame_text(scene, COLUMNS, ROWS), end="", file=terminal, flush=True)
            times.append(time.perf_counter())
    return np.diff(times).tolist()


def main() -> None:
    reader, writer = os.openpty()
    threading.Thread(target=drain, args=(reader,), daemon=True).start()
    games = [pegenv.Game(pegenv.make_level("campaign", level)) for level in LEVELS]
    next(shot_scenes(games[0], SHOT))  # Loads the compiled kernel.
    seconds = np.concatenate([frame_seconds(shot_scenes(game, SHOT), writer) for game in games])
    print(f"{len(seconds)} frames at {1 / seconds.mean():.0f} a second")
    print(f"99 in 100 took under {1000 * np.quantile(seconds, 0.99):.1f} ms")


if __name__ == "__main__":
    main()
