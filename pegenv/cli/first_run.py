"""With an empty cache, a second process compiles the physics while this one compiles the rest."""

import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

import numpy as np

from pegenv.boards import Board
from pegenv.envs.vector import PegVectorEnv
from pegenv.game import Game, shots
from pegenv.kernel.compiler import cache
from pegenv.kernel.compiler.entry import compiler
from pegenv.kernel.cores import usable_cores
from pegenv.kernel.state.storage import Rows, row_sizes
from pegenv.kernel.threads import ThreadPool

_PROMISED = ("finished_slots", "play_ticks", "try_shots", "record_shot")  # By `_compile_promised`.
_ONE_SHOT = {"picture": "o", "balls": 1, "free_balls": 0}


@contextmanager
def compiling_on_two_cores(threads: int | None) -> Iterator[None]:
    """The two share nothing but the cache. What the other fails to deliver is compiled here, as ever."""
    with ExitStack() as stack:
        if compiler() and cache.could_keep(_PROMISED[0]) and min(threads or 2, usable_cores()) > 1:
            command = sys.executable, "-P", "-m", __name__
            silent = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
            variables = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
            with suppress(OSError):  # The system has no more processes.
                other = stack.enter_context(subprocess.Popen(command, env=variables, **silent))  # type: ignore[call-overload]
                cache.promised.update(dict.fromkeys(_PROMISED, other))
        yield


def compile_meanwhile() -> None:
    """What a rating needs besides, if this process would otherwise only wait. None of it needs the lanes."""
    if any(other.poll() is None for other in cache.promised.values()):
        envs = PegVectorEnv(1, board=_ONE_SHOT, action_mode="integer")
        envs.reset()
        envs.bodies()
        envs.conditions()
        envs.random(1)
        envs.step(envs.tremble(envs.random_shots(1), 0, 1)[:, 0])
        (game := Game(Board.from_dict(_ONE_SHOT))).shoot(0, 0, 0)
        game.observe("preview")  # A finished game has no previews to play.


def _compile_promised() -> None:
    no_game = Rows.blank(0, row_sizes(0, 0))  # Starting one would first compile what the parent does.
    shots.play(ThreadPool(), no_game, np.zeros((0, 0, 1, 3), np.int64))
    Game(Board.from_dict(_ONE_SHOT)).record(0, 0, 0)


def _end_with_the_parent() -> None:
    """However that ends, it closes this pipe."""
    os.read(0, 1)
    with cache.writing:
        os._exit(0)


if __name__ == "__main__":
    threading.Thread(target=_end_with_the_parent, daemon=True).start()
    try:
        _compile_promised()
    finally:
        os._exit(0)  # Freeing the compiler's objects would take a second, after Ctrl-C too.
