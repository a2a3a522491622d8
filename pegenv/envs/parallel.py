"""Two or three players on one board, as a PettingZoo `ParallelEnv`."""

import copy
from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from pettingzoo import ParallelEnv

from pegenv.envs.adapter import TruncatingAdapter
from pegenv.envs.batch import Batch, Outcome, checked_seed
from pegenv.envs.display import METADATA, Display
from pegenv.envs.infos import info_of
from pegenv.envs.options import read_keywords, read_reset_options
from pegenv.envs.source import Source
from pegenv.errors import UserError
from pegenv.game import Game


class PegParallelEnv(TruncatingAdapter, ParallelEnv):
    """All players fire together, each from its own side, and each sees the board from there.

    A peg pays the player that marked it. The game ends for all at once, and the highest score wins;
    until then the action of a player with no ball left is ignored.
    """

    metadata = {**METADATA, "name": "pegenv_v0", "is_parallelizable": True}  # noqa: RUF012

    def __init__(
        self, players: int | Sequence[str] = 2, max_episode_steps: int | None = None, **keywords: Any
    ) -> None:
        options = read_keywords(keywords, ("players", "max_episode_steps"))
        self.max_episode_steps = max_episode_steps
        self._batch = batch = Batch(options, 1, source=Source(options, players))
        if batch.source.players < 2:
            raise UserError("players must be 2 or 3; for one player, use gymnasium.make")
        self._display = Display(options)
        self.possible_agents = [f"player_{number}" for number in range(batch.source.players)]
        self.agents: list[str] = []
        self.observation_spaces = {agent: batch.observation.new_space() for agent in self.possible_agents}
        self.action_spaces = {agent: copy.deepcopy(batch.actions.space) for agent in self.possible_agents}

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, Any]:
        # PettingZoo's own check passes these options, to see that they do no harm.
        level = read_reset_options(None if options == {"options": 1} else options).get("level")
        seed = None if seed is None else checked_seed(seed)
        outcome = self._batch.reset_alone(
            seed, None if level is None else self._batch.source.checked_level(level)
        )
        self._note_seed(seed)
        self.agents = list(self.possible_agents)
        return self._seen(outcome)

    def step(self, actions: dict[str, Any]) -> tuple[Any, Any, Any, Any, Any]:
        batch, agents = self._batch, self.agents
        if not agents:
            raise ResetNeeded("there is no game in play; call reset() to start one")
        if set(actions) != set(agents):
            raise UserError(f"actions must have one entry for each of {', '.join(agents)}")
        shots = np.concatenate(
            [batch.actions.decode(actions[agent], batch.arcs, ()) for agent in agents], axis=1
        )
        outcome = batch.shoot(shots)
        rewards = batch.rewards(outcome.results["reward"], outcome.results["won"]).tolist()
        over, cut_short = bool(outcome.results["terminated"][0]), bool(self._truncated()[0])
        self.agents = [] if over or cut_short else agents
        observations, infos = self._seen(outcome)
        by_agent = dict(zip(agents, rewards, strict=True))
        return observations, by_agent, dict.fromkeys(agents, over), dict.fromkeys(agents, cut_short), infos

    def render(self) -> Any:
        return self._display.frames(self._batch.in_play())[0]

    def close(self) -> None:
        self._display.close()

    @property
    def game(self) -> Game:
        """A copy of the game being played."""
        return self._batch.in_play().game(0).copy()

    def _seen(self, outcome: Outcome) -> tuple[dict[str, Any], dict[str, Any]]:
        self._display.update(self._batch)
        batch, seats = self._batch, list(enumerate(self.possible_agents))
        level = int(batch.counters["level"][0])
        observations = {agent: batch.observation.layout.arrays(outcome.canvas, seat) for seat, agent in seats}
        return observations, {agent: info_of(level, outcome.results.item(seat)) for seat, agent in seats}
