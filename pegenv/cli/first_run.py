"""With an empty cache, a second process compiles the vector code while this one compiles the rest."""

import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from pegenv.boards import Board
from pegenv.envs.batch import Batch
from pegenv.envs.options import Options
from pegenv.game import Game
from pegenv.kernel.compiler import cache
from pegenv.kernel.compiler.entry import compiler
from pegenv.kernel.cores import usable_cores

_PROMISED = ("advance", "try_shots")  # The entries that `_compile_promised` calls.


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


def compile_for_reasons(board: Board) -> None:
    """What a diagnosis will need, if this process would otherwise only wait."""
    if any(other.poll() is None for other in cache.promised.values()):
        Game(board).record(0, 0, 0)
        Game(board).trace(0, 0, 0)


def _compile_promised() -> None:
    board = Board.from_dict({"picture": "o"})  # With this observation, nothing else is compiled first.
    Batch(Options(board=board, obs_mode="preview"), 2).reset()
    Game(board).simulate([(0, 0, 0)])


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
