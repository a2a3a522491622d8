"""A sweep's results, appended to a file as they come, so that a killed sweep can go on.

The file is JSON lines: a header, then one line for each rated board. A line's key is a hash of everything
that decides its results, so a board that was edited since, or is asked about differently, is rated afresh.
"""

import hashlib
import json
import os
import pickle
import sys
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from typing import BinaryIO

from pydantic import BaseModel

from pegenv.agent import Agent, built_in_agents
from pegenv.boards import Board
from pegenv.difficulty import scale
from pegenv.difficulty.players import Players
from pegenv.difficulty.sampling import Sampling
from pegenv.difficulty.tally import Tally
from pegenv.errors import UserError
from pegenv.files import StrPath, refuse_newer_format, write_atomically

HEADER = {"format": 1, "journal": "pegenv rate"}
LONGEST_HEADER = 1000


class Entry(BaseModel):
    key: str
    board: str
    players: dict[str, Tally]


class Journal:
    """The results in a file, by key. Without a file they are kept for this run only."""

    def __init__(self, path: StrPath | None) -> None:
        self.path = None if path is None else Path(path)
        self.results: dict[str, dict[str, Tally]] = {}
        if self.path is None:
            return
        if not self.path.exists() or self.path.stat().st_size == 0:
            write_atomically(self.path, json.dumps(HEADER) + "\n")
        with self.path.open("r+b") as file:
            self._check_header(file.readline(LONGEST_HEADER))
            self.results = {entry.key: entry.players for entry in self._entries(file)}

    def add(self, key: str, label: str, players: dict[str, Tally]) -> None:
        self.results[key] = players
        if self.path is None:
            return
        line = json.dumps(Entry(key=key, board=label, players=players).model_dump(), separators=(",", ":"))
        with self.path.open("ab") as file:
            file.write(f"{line}\n".encode())
            file.flush()
            os.fsync(file.fileno())

    def _check_header(self, line: bytes) -> None:
        try:
            header = json.loads(line)
        except ValueError:
            header = None
        if not isinstance(header, dict) or header.get("journal") != HEADER["journal"] or line[-1:] != b"\n":
            raise UserError(f"{self.path}: this is not a journal of pegenv rate; name one, or a new file")
        try:
            refuse_newer_format(header)
        except UserError as error:
            raise UserError(f"{self.path}: {error}") from None

    def _entries(self, file: BinaryIO) -> Iterator[Entry]:
        for number, line in enumerate(file, start=2):
            if not line.endswith(b"\n"):  # The sweep was killed while it wrote this.
                file.truncate(file.tell() - len(line))
                return
            try:
                yield Entry.model_validate(json.loads(line))
            except ValueError:
                raise UserError(f"{self.path}: line {number} is damaged; delete that line to go on") from None


def fingerprint(players: Players, sampling: Sampling) -> str:
    """A hash of the question put to every board: who plays, how, and under which release."""
    question = (sampling.games, sampling.precision, float(sampling.noise), sampling.seed, list(players))
    digest = hashlib.sha256(json.dumps([version("pegenv"), scale.VERSION, *question]).encode())
    for name, agent in players.items():
        digest.update(hashlib.sha256(_identity(name, agent)).digest())
    return digest.hexdigest()


def _identity(name: str, agent: Agent) -> bytes:
    """What may have changed under an agent's name: its model, its module, or the object itself."""
    if files := _files_named(name):
        return b"".join(file.read_bytes() for file in files)
    try:
        return pickle.dumps(agent)
    except (pickle.PicklingError, TypeError, AttributeError):
        return os.urandom(16)  # Nothing shows that it is the same agent, so it plays again.


def _files_named(name: str) -> list[Path]:
    """The models or the module that a name stands for. A dictionary's key may be any text, even `ppo`."""
    module, colon, _ = name.partition(":")
    if module in built_in_agents():
        return []
    path = Path((colon and getattr(sys.modules.get(module), "__file__", None)) or name)
    return [path] if path.is_file() else sorted(path.glob("*.npz"))


def key_of(board: Board, question: str) -> str:
    return hashlib.sha256(json.dumps([question, board.to_dict()]).encode()).hexdigest()[:32]
