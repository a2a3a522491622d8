"""A sweep's results, appended to a file as they come, so that a killed sweep can go on.

The file is JSON lines: a header, then one line for each rated board. A line's key is a hash of everything
that decides its results, so a board that was edited since, or is asked about differently, is rated afresh.
Of two lines with one key, the later counts.
"""

import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from pydantic import BaseModel

from pegenv.difficulty.tally import Tally
from pegenv.support.errors import UserError
from pegenv.support.reading import StrPath, refuse_newer_format
from pegenv.support.saving import saving, write_atomically

FORMAT = 2  # Its shots may have a wait.
HEADER = {"format": FORMAT, "journal": "pegenv rate"}
LONGEST_HEADER = 1000


class Entry(BaseModel):
    key: str
    board: str
    scale: int | None = None  # The version of the scale whose players played. Release 0.1 left it out.
    players: dict[str, Tally]


class Journal:
    """The results in a file, by key."""

    def __init__(self, path: StrPath) -> None:
        self.path = Path(path)
        if not self.path.exists() or self.path.stat().st_size == 0:
            write_atomically(self.path, json.dumps(HEADER) + "\n")
        with self.path.open("r+b") as file:
            self._header = file.readline(LONGEST_HEADER)
            self._check_header(self._header)
            self.results = {entry.key: entry.players for entry in self._entries(file)}

    def add(self, key: str, label: str, players: dict[str, Tally], scale: int | None = None) -> None:
        entry = Entry(key=key, board=label, scale=scale, players=players)
        if b'"format": 1' in self._header:  # Lines are written in the newest format.
            self._header = self._header.replace(b'"format": 1', b'"format": 2')
            with saving(), self.path.open("r+b") as file:
                file.write(self._header)
        with saving(), self.path.open("ab") as file:
            file.write(json.dumps(entry.model_dump(), separators=(",", ":")).encode() + b"\n")
            file.flush()
            os.fsync(file.fileno())

    def _check_header(self, line: bytes) -> None:
        try:
            header = json.loads(line)
        except ValueError:
            header = None
        if not isinstance(header, dict) or header.get("journal") != HEADER["journal"] or line[-1:] != b"\n":
            raise UserError(f"{self.path}: this is not a journal of pegenv rate; name one, or a new file")
        refuse_newer_format(header, FORMAT, self.path)

    def _entries(self, file: BinaryIO) -> Iterator[Entry]:
        for number, line in enumerate(file, start=2):
            if not line.endswith(b"\n"):  # The sweep was killed while it wrote this.
                file.truncate(file.tell() - len(line))
                return
            if line.isspace():
                continue
            try:
                yield Entry.model_validate(json.loads(line))
            except ValueError:
                raise UserError(f"{self.path}: line {number} is damaged; delete that line to go on") from None
