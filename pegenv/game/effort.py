"""Counting how far an agent looks ahead: the previews that it asks for, and the shots that it plays out."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from pegenv.kernel.rules.preview import NO_LIMIT
from pegenv.kernel.state.storage import Rows

AIM_CONTACTS = 2  # A preview that is longer than a person's counts as a simulated shot.


@dataclass(eq=False)
class Effort:
    previews: int = 0
    simulations: int = 0


_counted: ContextVar[Effort | None] = ContextVar("effort", default=None)
_in_progress: list[Effort] = []  # For threads that an agent starts, which inherit no context.


@contextmanager
def counting() -> Iterator[Effort]:
    """Count every shot that is played or tried meanwhile, unless its thread has a count of its own."""
    token = _counted.set(effort := Effort())
    _in_progress.append(effort)
    try:
        yield effort
    finally:
        _in_progress.remove(effort)
        _counted.reset(token)


def count(rows: Rows, tries: int = 1, contacts: int = NO_LIMIT) -> None:
    """Note so many shots on each unfinished board, followed to their end or for some `contacts`."""
    if not (latest := _in_progress[-1:]):
        return
    effort = _counted.get() or latest[0]
    shots = tries * int((rows.heads["progress"]["over"] == 0).sum())
    if contacts != NO_LIMIT and contacts <= AIM_CONTACTS:
        effort.previews += shots
    else:
        effort.simulations += shots
