"""Who plays: agents, under the names that their results are listed by."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import cast

from pegenv.evaluation.agent import Agent, load_agent
from pegenv.sb3_agent import ModelAgent, is_model
from pegenv.support.errors import UserError

RUNGS = ("novice", "casual", "regular", "skilled", "expert")
LADDER = "ladder"  # stands for all of the `RUNGS` where an agent is asked for

AgentSpec = Agent | str | Path
AgentSpecs = AgentSpec | Iterable[AgentSpec] | Mapping[str, AgentSpec]
Players = dict[str, Agent]


def as_agent(spec: AgentSpec, allow_pickle: bool = False) -> Agent:
    if isinstance(spec, str | Path):
        return load_agent(spec, allow_pickle)
    return ModelAgent(spec) if is_model(spec) and not isinstance(spec, Agent) else spec


def ladder_players() -> Players:
    return {name: load_agent(name) for name in RUNGS}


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
