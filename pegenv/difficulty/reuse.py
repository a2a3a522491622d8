"""Which of a journal's results answer the question that a sweep asks."""

import hashlib
import json
import pickle
import secrets
from collections.abc import Iterable, Mapping
from importlib.metadata import version
from pathlib import Path

from pegenv.agent import Agent, built_in_agents
from pegenv.boards import Board
from pegenv.difficulty.defaults import DEFAULT_NOISE
from pegenv.difficulty.identity import identity_of, is_pegenvs
from pegenv.difficulty.players import Players
from pegenv.difficulty.sampling import Sampling
from pegenv.difficulty.scales import SCALES, scale_of
from pegenv.difficulty.tally import Tally

Results = dict[str, Tally]


class Question:
    """What is asked about every board: who plays, how, and under which release."""

    def __init__(self, players: Players, sampling: Sampling) -> None:
        self._players, self._sampling = players, sampling
        self._fingerprint = fingerprint(players, sampling)
        self._older_fingerprints = _fingerprints_of_0_1(players, sampling)

    def key(self, board: Board) -> str:
        return _key(board, self._fingerprint)

    def answer(self, board: Board, journal: Mapping[str, Results]) -> Results | None:
        """The results in the journal that playing `board` would give again, if there are any."""
        if results := journal.get(self.key(board)):
            return results if all(self._plays_alike(board, *each) for each in results.items()) else None
        for older in self._older_fingerprints:
            results = journal.get(_key(board, older))
            if results and not any(map(self._may_repeat_one_game, results.values())):
                return results
        return None

    def _plays_alike(self, board: Board, name: str, tally: Tally) -> bool:
        """A user's agent may read what no fingerprint sees, so it plays its first games again."""
        agent = self._players[name]
        if is_pegenvs(type(agent)):
            return True
        again = self._sampling.tally(board, name, agent, range(len(tally.first_games) or 1))
        return again.first_games == tally.first_games

    def _may_repeat_one_game(self, tally: Tally) -> bool:
        """Release 0.1 did not record that, and the intervals depend on it."""
        return self._sampling.noise == 0 and tally.mean_score.margin == 0


def fingerprint(players: Players, sampling: Sampling) -> str:
    """An agent that cannot be identified gets a new fingerprint each time, and so plays again."""
    identities = [
        f"{identity_of(agent) or secrets.token_hex()} {float(sampling.noise_for(agent))}".encode()
        for agent in players.values()
    ]
    return _hash(version("pegenv"), players, sampling, identities)


def _fingerprints_of_0_1(players: Players, sampling: Sampling) -> list[str]:
    """What release 0.1 called this question, under each Python's default pickle protocol.

    It saw too little of users' own agents, so only results of built-in agents and trained models count.
    """
    if not all(is_pegenvs(type(agent)) for agent in players.values()):
        return []
    try:
        identities = [[_identity_in_0_1(*each, protocol) for each in players.items()] for protocol in (4, 5)]
    except (OSError, pickle.PicklingError, TypeError, AttributeError):
        return []
    return [_hash("0.1.0", players, sampling, each) for each in identities]


def _identity_in_0_1(name: str, agent: Agent, protocol: int) -> bytes:
    path, is_built_in = Path(name), name.partition(":")[0] in built_in_agents()
    models = [] if is_built_in else [path] if path.is_file() else sorted(path.glob("*.npz"))
    return b"".join(map(Path.read_bytes, models)) or pickle.dumps(agent, protocol)


def _hash(release: str, players: Players, sampling: Sampling, identities: Iterable[bytes]) -> str:
    noise = DEFAULT_NOISE if sampling.noise is None else float(sampling.noise)
    games = sampling.games and int(sampling.games)
    precision = sampling.precision and float(sampling.precision)
    scale = scale_of(players) or SCALES[1]  # Other agents play alike on every scale.
    question = [release, scale.version, games, precision, noise, int(sampling.seed), list(players)]
    digest = hashlib.sha256(json.dumps(question).encode())
    for identity in identities:
        digest.update(hashlib.sha256(identity).digest())
    return digest.hexdigest()


def _key(board: Board, question: str) -> str:
    return hashlib.sha256(json.dumps([question, board.to_dict()]).encode()).hexdigest()[:32]
