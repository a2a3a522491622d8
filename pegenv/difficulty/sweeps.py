"""Rating many boards, here or on a Dask cluster, with results kept as they come."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from os import PathLike

from pegenv.boards import Board
from pegenv.difficulty.journal import Journal
from pegenv.difficulty.rating import Rating, play_each
from pegenv.difficulty.reuse import fingerprint, key_of, play_alike
from pegenv.difficulty.sampling import Sampling, as_board
from pegenv.difficulty.scales import ladder_of
from pegenv.evaluation.cluster import run_jobs
from pegenv.evaluation.games import BATCH_SIZE, Progress
from pegenv.evaluation.lineup import LADDER, AgentSpecs, gather_players
from pegenv.support.errors import UserError
from pegenv.support.reading import StrPath

Boards = Mapping[str, Board | StrPath] | Iterable[Board | StrPath]


def sweep(
    boards: Boards,
    agents: AgentSpecs = LADDER,
    *,
    journal: StrPath | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
    games: int | None = None,
    precision: float | None = None,
    noise: float | None = None,
    seed: int = 0,
    batch_size: int = BATCH_SIZE,
    num_threads: int | None = None,
) -> dict[str, Rating]:
    """Rate each board exactly as `rate` would, with its other arguments and its errors.

    Args:
        boards: A list of boards or their files, or a dictionary of them.
        journal: A file that gets each result as it comes. Boards that it holds are not played again.
        scheduler: The address of a Dask cluster to play on.
        progress: Called with the number of boards just finished.

    Returns:
        The ratings under the boards' keys, their paths, or their places in the list.
    """
    labelled, players = _labelled(boards), gather_players(agents)
    sampling = Sampling(games, precision, noise, seed, batch_size, num_threads)
    advance, ladder = progress or (lambda _: None), ladder_of(players)
    record = None if journal is None else Journal(journal)
    # Within one sweep the players cannot change, so without a journal they need not be identified.
    question = fingerprint(players, sampling) if record else ""
    keys = {label: key_of(board, question) for label, board in labelled.items()}
    ratings, to_do = {}, {}
    for label, board in labelled.items():
        results = record and record.results.get(keys[label])
        if results and play_alike(board, players, sampling, results):
            ratings[keys[label]] = Rating(board, results, True, ladder, sampling)
        else:
            to_do[keys[label]] = label
    advance(len(labelled) - len(to_do))
    jobs = {key: labelled[label] for key, label in to_do.items()}
    # Dask gives each task one of a worker's cores.
    share = sampling if scheduler is None else replace(sampling, num_threads=num_threads or 1)
    for key, results in run_jobs(scheduler, partial(play_each, players=players, sampling=share), jobs):
        if record:
            record.add(key, to_do[key], results, ladder)
        ratings[key] = Rating(jobs[key], results, False, ladder, sampling)
        advance(1)
    return {label: ratings[key] for label, key in keys.items()}


def _labelled(boards: Boards) -> dict[str, Board]:
    if isinstance(boards, Mapping):
        return {label: as_board(each) for label, each in boards.items()}
    if isinstance(boards, Board | str | PathLike):
        raise UserError("sweep takes a list or a dictionary of boards; for one board, use rate")
    return {
        str(place if isinstance(each, Board) else each): as_board(each) for place, each in enumerate(boards)
    }
