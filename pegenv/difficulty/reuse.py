"""Which of a journal's results answer the question that a sweep asks."""

import hashlib
import inspect
import io
import json
import os
import pickle
import secrets
import sys
from importlib.metadata import version
from pathlib import Path
from types import FunctionType
from typing import Any

from pegenv.boards import Board
from pegenv.difficulty.sampling import Sampling
from pegenv.difficulty.tally import Tally
from pegenv.evaluation.lineup import Players


def key_of(board: Board, question: str) -> str:
    """For a journal's line. The `question` is a `fingerprint`."""
    return hashlib.sha256(json.dumps([question, board.to_dict()]).encode()).hexdigest()[:32]


def play_alike(board: Board, players: Players, sampling: Sampling, results: dict[str, Tally]) -> bool:
    """A user's agent may use globals that no fingerprint sees, so it plays its first games again."""
    for name, tally in results.items():
        if not type(players[name]).__module__.startswith("pegenv_agents."):
            again = sampling.tally(board, name, players[name], range(len(tally.first_games) or 1))
            if again.first_games != tally.first_games:
                return False
    return True


def fingerprint(players: Players, sampling: Sampling) -> str:
    """What is asked about every board: who plays, how, and under which release.

    An agent that cannot be identified gets a new fingerprint each time, and so plays again.
    """
    agents = [
        (name, identity_of(agent) or secrets.token_hex(), float(sampling.noise_for(agent)))
        for name, agent in players.items()
    ]
    games = sampling.games and int(sampling.games)
    precision = sampling.precision and float(sampling.precision)
    return json.dumps([version("pegenv"), games, precision, int(sampling.seed), agents])


def identity_of(agent: object) -> str | None:
    """A hash of an agent: its pickled data, the files that it names, and the files of its code.

    None if some part cannot be read, such as a connection, a closure or a class that has no file.
    """
    pickler = _Pickler(data := io.BytesIO())
    try:
        pickler.dump(agent)
        hashes = sorted(map(_file_hash, pickler.files))
    except Exception:  # Users' objects refuse in any way that they like.
        return None
    return hashlib.sha256(data.getvalue() + b"".join(hashes)).hexdigest()


class _Pickler(pickle.Pickler):
    """Notes the files of what a pickle holds by name alone."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file, protocol=4)
        self.files: set[Path] = set()

    def persistent_id(self, value: Any) -> Any:
        if isinstance(value, type | FunctionType):
            for code in getattr(value, "__mro__", [value]):
                if code.__module__.partition(".")[0] not in sys.stdlib_module_names:
                    self.files.add(Path(inspect.getfile(sys.modules[code.__module__])))
        # Weights may be read only when needed. Path.is_file raises for a name that is too long.
        elif isinstance(value, str | os.PathLike) and os.path.isfile(value):  # noqa: PTH113
            self.files.add(Path(value))
        elif hasattr(value, "detach"):  # A torch tensor, whose pickle holds its address in memory.
            return value.detach().cpu().numpy()
        return None


def _file_hash(path: Path) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()
