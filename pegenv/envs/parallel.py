"""Two or three players on one board, as a PettingZoo `ParallelEnv`."""

import copy
from collections.abc import Mapping, Sequence
from operator import itemgetter
from typing import Any, Unpack

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from pettingzoo import ParallelEnv

from pegenv.envs.adapter import SavingAdapter
from pegenv.envs.display import METADATA
from pegenv.envs.keywords import Keywords
from pegenv.envs.options import read_reset_options
from pegenv.envs.players import SeveralPlayers
from pegenv.envs.streams import checked_seed
from pegenv.envs.task.observations.own import mapped
from pegenv.game import Game
from pegenv.game.shots import as_arrays
from pegenv.kernel.state.records import Array
from pegenv.support.errors import UserError


class PegParallelEnv(SeveralPlayers, SavingAdapter, ParallelEnv):
    """The players fire in `turns` from one rail, or else together, each from its own side.

    A peg pays the player that marked it. The game ends for all at once, and the highest score wins;
    until then the action of a player who is not `to_play` is ignored. `pegenv.parallel_env` makes one.
    """

    metadata = {**METADATA, "name": "pegenv_v0", "is_parallelizable": True}  # noqa: RUF012

    def __init__(
        self,
        players: int | Sequence[str] = 2,
        max_episode_steps: int | None = None,
        turns: bool = True,
        standing: bool = False,
        **keywords: Unpack[Keywords],
    ) -> None:
        self.max_episode_steps = max_episode_steps
        batch = self._begin(keywords, players, turns, standing, 1, 1)
        self.possible_agents = [f"player_{number}" for number in range(batch.levels.players)]
        self.agents: list[str] = []
        self.observation_spaces = {agent: self._observation_space() for agent in self.possible_agents}
        self.action_spaces = {agent: copy.deepcopy(batch.actions.space) for agent in self.possible_agents}

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, Any]:
        """Starts a game, and returns each player's observation and info."""
        # PettingZoo's own check passes these options, to see that they do no harm.
        level = read_reset_options(None if options == {"options": 1} else options).get("level")
        seed = None if seed is None else checked_seed(seed)
        buffer, results = self._batch.reset_alone(seed, level)
        self._note_seed(seed)
        self.agents = list(self.possible_agents)
        return self._seen(buffer, results)

    def step(self, actions: dict[str, Any]) -> tuple[Any, Any, Any, Any, Any]:
        """Plays an action for each player. Raises as the single environment's `step` does."""
        batch, agents = self._batch, self.agents
        if not agents:
            raise ResetNeeded("there is no game in play; call reset() to start one")
        if self.turns:  # Only the player whose turn it is has to give an action.
            due = agents[self._to_play()[0].argmax()]
            if due not in actions:
                raise UserError(f"actions must have an entry for {due}, whose turn it is")
            actions = {**dict.fromkeys(agents, actions[due]), **actions}
        if set(actions) != set(agents):
            raise UserError(f"actions must have one entry for each of {', '.join(agents)}")
        shots = np.concatenate(
            [batch.actions.decode(actions[agent], batch.arcs, ()) for agent in agents], axis=1
        )
        buffer, results = self._shoot(shots, reset_finished=False)
        rewards = batch.rewards(as_arrays(results)).tolist()
        over, cut_short = bool(results["terminated"][0]), bool(self._truncated()[0])
        self.agents = [] if over or cut_short else agents
        observations, infos = self._seen(buffer, results)
        terminations, truncations = dict.fromkeys(agents, over), dict.fromkeys(agents, cut_short)
        return observations, self._by_agent(rewards), terminations, truncations, infos

    def state(self) -> Array:
        """The whole game as one vector, for a critic that sees everything."""
        return super().state()[0]

    def set_state(self, state: Mapping[str, Any]) -> None:
        super().set_state(state)
        over = not self._to_play().any() or self._truncated()[0]
        self.agents = [] if over else list(self.possible_agents)

    def render(self) -> Any:
        return self._display.frames(self._batch.in_play())[0]

    def close(self) -> None:
        self._display.close()

    @property
    def game(self) -> Game:
        """A copy of the game being played."""
        return self._batch.in_play().game(0).copy()

    def _seen(self, buffer: Array, results: Array) -> tuple[dict[str, Any], dict[str, Any]]:
        self._display.update(self._batch)
        (seen, own), space = self._shown(buffer), self.observation_spaces[self.possible_agents[0]]
        observations = [mapped(space, itemgetter(player), seen) for player in range(len(results))]
        infos = [
            self._batch.first_info(result) | {key: values.item(player) for key, values in own.items()}
            for player, result in enumerate(results.tolist())
        ]
        return self._by_agent(observations), self._by_agent(infos)

    def _by_agent(self, values: list[Any]) -> dict[str, Any]:
        return dict(zip(self.possible_agents, values, strict=True))
