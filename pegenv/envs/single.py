"""One board as a Gymnasium environment."""

from collections.abc import Mapping
from typing import Any

import gymnasium as gym

from pegenv.envs.adapter import Adapter
from pegenv.envs.batch import Batch, Outcome, checked_seed
from pegenv.envs.display import METADATA, Display
from pegenv.envs.infos import info_of
from pegenv.envs.options import read_keywords, read_reset_options
from pegenv.envs.specs import PlainSpec
from pegenv.game import Game


class PegEnv(Adapter, gym.Env[Any, Any]):
    """A Peggle-like game in which one step is one shot.

    - **Action:** `(rail_t, aim, power)`: where the cannon stands, where it points, how hard it fires.
    - **Observation:** by default, what lies along 48 lanes under the rail, and the game's counters.
    - **Reward:** the shot's score: the cleared pegs' values, times their number, times the streak's bonus.
    - **End:** `terminated` when the last orange peg is cleared or no ball is left. It never truncates.
    - **Info:** `level`, `score`, `coins`, `balls_left` and `streak`, and the last shot's `ticks`,
      `pegs_cleared`, `caught` and `is_success`, which are zero after a reset.

    `docs/environment.md` lists the keywords. `reset(options={"level": n})` picks the level.
    """

    metadata = METADATA
    spec: Any = PlainSpec()

    def __init__(self, **keywords: Any) -> None:
        options = read_keywords(keywords)
        self._batch = Batch(options, 1)
        self._display = Display(options)
        self.action_space = self._batch.actions.space
        self.observation_space = self._batch.observation.new_space()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        batch = self._batch
        seed = None if seed is None else checked_seed(seed)
        level = read_reset_options(options).get("level")
        outcome = batch.reset_alone(seed, None if level is None else batch.source.checked_level(level))
        self._note_seed(seed)
        return self._shown(outcome), info_of(batch.counters.item(0)[-1], outcome.results.item(0))

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        batch = self._batch.in_play()
        shots = batch.actions.decode(action, batch.arcs, ())
        self._display.remember(batch)
        outcome = batch.shoot(shots)
        result = outcome.results.item(0)
        reward, ticks, terminated, won = result[0], result[1], result[-2], result[-1]
        if not ticks:
            raise gym.error.ResetNeeded("the game is over; call reset() to start another")
        return (
            self._shown(outcome),
            batch.rewards(reward, won),
            terminated,
            False,
            info_of(batch.counters.item(0)[-1], result),
        )

    def render(self) -> Any:
        return self._display.frames(self._batch.in_play())[0]

    def close(self) -> None:
        self._display.close()

    @property
    def game(self) -> Game:
        """The game being played. A shot taken on it counts in the environment too, but gives no reward."""
        return self._batch.in_play().game(0)

    def get_state(self) -> dict[str, Any]:
        """Named arrays from which `set_state` continues exactly, random streams included."""
        return self._batch.in_play().get_state()

    def set_state(self, state: Mapping[str, Any]) -> None:
        self._batch.set_state(state)
        self._display.forget()

    def _shown(self, outcome: Outcome) -> Any:
        if self._display.mode is not None:
            self._display.update(self._batch)
        return self._batch.observation.layout.arrays(outcome.canvas, 0)
