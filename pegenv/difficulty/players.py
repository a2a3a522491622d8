"""Who plays a board: agents, under the names that their results are listed by."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

import numpy as np

from pegenv.agent import Agent, load_agent
from pegenv.difficulty.intervals import Estimate, average
from pegenv.difficulty.scale import LADDER
from pegenv.errors import UserError

WHOLE_LADDER = "ladder"

AgentSpec = Agent | str | Path
AgentSpecs = AgentSpec | Iterable[AgentSpec] | Mapping[str, AgentSpec]
Players = dict[str, Agent]


def gather_players(agents: AgentSpecs, allow_pickle: bool = False) -> Players:
    """Load one agent or several, each once. `"ladder"` stands for its five players."""
    if isinstance(agents, Mapping):
        players = {
            name: load_agent(spec, allow_pickle) if isinstance(spec, str | Path) else spec
            for name, spec in agents.items()
        }
    else:
        players = {}
        for spec in [agents] if isinstance(agents, str | Path | Agent) else agents:
            if spec == WHOLE_LADDER:
                players |= {name: load_agent(name) for name in LADDER}
            elif isinstance(spec, str | Path):
                players[str(spec)] = load_agent(spec, allow_pickle)
            else:
                players[_unused_name(type(spec).__name__, players)] = spec
    if not players:
        raise UserError("no agent was given")
    return players


def _unused_name(name: str, players: Players) -> str:
    return f"{name} {len(players) + 1}" if name in players else name


def has_ladder(names: Iterable[str]) -> bool:
    return set(LADDER) <= set(names)


def seed_stream(name: str) -> int:
    """The ladder's players share no games, as the difficulty's interval assumes. All other agents do."""
    return LADDER.index(name) + 1 if name in LADDER else 0


def mean_over_players(
    results: Mapping[str, np.ndarray], estimate: Callable[[np.ndarray], Estimate]
) -> Estimate:
    """The mean of the players' results, which are given game by game.

    Players who share seeds share their luck. So they are averaged seed by seed, and count as one sample.
    """
    samples = defaultdict(list)
    for name, games in results.items():
        samples[seed_stream(name), len(games)].append(games)
    estimates = [estimate(np.mean(sample, axis=0)) for sample in samples.values()]
    return average(estimates, [len(sample) for sample in samples.values()])
