"""Rating many boards, here or on a Dask cluster, with results kept as they come."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from os import PathLike
from typing import Any

from pegenv.boards import Board
from pegenv.difficulty.cluster import map_on_cluster
from pegenv.difficulty.journal import Journal
from pegenv.difficulty.play import Progress
from pegenv.difficulty.players import WHOLE_LADDER, AgentSpecs, Players, gather_players
from pegenv.difficulty.rating import Rating, play_each
from pegenv.difficulty.reuse import Question
from pegenv.difficulty.sampling import Sampling, as_board
from pegenv.difficulty.tally import Tally
from pegenv.errors import UserError
from pegenv.files import StrPath

Boards = Mapping[str, Board | StrPath] | Iterable[Board | StrPath]


def sweep(
    boards: Boards,
    agents: AgentSpecs = WHOLE_LADDER,
    *,
    journal: StrPath | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
    **sampling: Any,
) -> dict[str, Rating]:
    """Rate each board exactly as `rate` would, which takes the other keywords too.

    The ratings come under the boards' labels: their keys, their paths, or their places in the list.
    Each result is appended to the file `journal`, and boards that it already holds are not played again:
    their ratings' `reused` is true.
    With `scheduler`, the address of a Dask cluster, the boards are played there.
    """
    labelled = _labelled(boards)
    players, plan = gather_players(agents), Sampling(**sampling)
    # Within one sweep the players cannot change, so without a journal they need not be identified.
    record, question = Journal(journal), Question({} if journal is None else players, plan)
    keys = {label: question.key(board) for label, board in labelled.items()}
    advance = progress or (lambda _: None)
    reused = {label: question.answer(board, record.results) for label, board in labelled.items()}
    to_do = {key: label for label, key in keys.items() if not reused[label]}
    advance(len(labelled) - len(to_do))
    jobs = {key: labelled[label] for key, label in to_do.items()}
    for key, tallies in _play(jobs, players, plan, scheduler):
        record.add(key, to_do[key], tallies)
        advance(1)
    return {
        label: Rating(board, reused[label] or record.results[keys[label]], reused=bool(reused[label]))
        for label, board in labelled.items()
    }


def _labelled(boards: Boards) -> dict[str, Board]:
    if isinstance(boards, Mapping):
        return {label: as_board(each) for label, each in boards.items()}
    if isinstance(boards, Board | str | PathLike):
        raise UserError("sweep takes a list or a dictionary of boards; for one board, use rate")
    return {
        str(place if isinstance(each, Board) else each): as_board(each) for place, each in enumerate(boards)
    }


def _play(
    jobs: Mapping[str, Board], players: Players, sampling: Sampling, scheduler: str | None
) -> Iterable[tuple[str, dict[str, Tally]]]:
    if scheduler is None or not jobs:
        return ((key, play_each(board, players, sampling)) for key, board in jobs.items())
    # Dask gives each task one of a worker's cores.
    sampling = replace(sampling, num_threads=sampling.num_threads or 1)
    return map_on_cluster(scheduler, partial(play_each, players=players, sampling=sampling), jobs)
