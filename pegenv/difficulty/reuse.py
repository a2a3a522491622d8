"""Which of a journal's results answer the question that a sweep asks."""

import hashlib
import json
import secrets
from collections.abc import Mapping
from importlib.metadata import version

from pegenv.boards import Board
from pegenv.difficulty.identity import identity_of
from pegenv.difficulty.sampling import Sampling
from pegenv.difficulty.tally import Tally
from pegenv.evaluation.lineup import Players

Results = dict[str, Tally]


class Question:
    """What is asked about every board: who plays, how, and under which release."""

    def __init__(self, players: Players, sampling: Sampling) -> None:
        self._players, self._sampling = players, sampling
        self._fingerprint = fingerprint(players, sampling)

    def key(self, board: Board) -> str:
        return hashlib.sha256(json.dumps([self._fingerprint, board.to_dict()]).encode()).hexdigest()[:32]

    def answer(self, board: Board, journal: Mapping[str, Results]) -> Results | None:
        """The results in the journal that playing `board` would give again, if there are any."""
        results = journal.get(self.key(board))
        return (
            results if results and all(self._plays_alike(board, *each) for each in results.items()) else None
        )

    def _plays_alike(self, board: Board, name: str, tally: Tally) -> bool:
        """A user's agent may use globals that no fingerprint sees, so it plays its first games again."""
        agent = self._players[name]
        if type(agent).__module__.startswith("pegenv_agents."):
            return True
        again = self._sampling.tally(board, name, agent, range(len(tally.first_games) or 1))
        return again.first_games == tally.first_games


def fingerprint(players: Players, sampling: Sampling) -> str:
    """An agent that cannot be identified gets a new fingerprint each time, and so plays again."""
    agents = [
        (name, identity_of(agent) or secrets.token_hex(), float(sampling.noise_for(agent)))
        for name, agent in players.items()
    ]
    games = sampling.games and int(sampling.games)
    precision = sampling.precision and float(sampling.precision)
    return json.dumps([version("pegenv"), games, precision, int(sampling.seed), agents])
