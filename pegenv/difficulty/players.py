"""Who plays a board: agents, under the names that their results are listed by."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import cast

import numpy as np

from pegenv.agent import Agent, load_agent
from pegenv.difficulty.intervals import Estimate, average
from pegenv.difficulty.scales import LADDER, RUNGS, ladder_players
from pegenv.errors import UserError
from pegenv.sb3_agent import ModelAgent, is_model

AgentSpec = Agent | str | Path
AgentSpecs = AgentSpec | Iterable[AgentSpec] | Mapping[str, AgentSpec]
Players = dict[str, Agent]


def as_agent(spec: AgentSpec, allow_pickle: bool = False) -> Agent:
    if isinstance(spec, str | Path):
        return load_agent(spec, allow_pickle)
    return ModelAgent(spec) if is_model(spec) and not isinstance(spec, Agent) else spec


def gather_players(agents: AgentSpecs, allow_pickle: bool = False) -> Players:
    """Load one agent or several, each once. `ladder` stands for its five players."""
    players: Players = {}
    if isinstance(agents, Mapping):
        players = {name: as_agent(spec, allow_pickle) for name, spec in agents.items()}
    else:
        alone = isinstance(agents, str | Path | Agent) or is_model(agents)
        for spec in cast(Iterable[AgentSpec], [agents] if alone else agents):
            if not isinstance(spec, str | Path):
                name = type(spec).__name__
                players[f"{name} {len(players) + 1}" if name in players else name] = as_agent(
                    spec, allow_pickle
                )
            elif isinstance(spec, str) and spec == LADDER:
                players |= ladder_players()
            else:
                players[str(spec)] = as_agent(spec, allow_pickle)
    if not players:
        raise UserError("no agent was given")
    return players


def seed_stream(name: str) -> int:
    """A ladder's players share no games, as the difficulty's interval assumes. All other agents do."""
    return RUNGS.index(name) + 1 if name in RUNGS else 0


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
