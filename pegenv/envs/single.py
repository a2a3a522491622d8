"""One board as a Gymnasium environment."""

from typing import Any, Unpack

import gymnasium as gym
from numpy.typing import ArrayLike

from pegenv.envs.adapter import SavingAdapter
from pegenv.envs.batch import Batch
from pegenv.envs.display import METADATA, Display
from pegenv.envs.keywords import Keywords
from pegenv.envs.options import read_keywords, read_reset_options
from pegenv.envs.planning import BatchView, observe
from pegenv.envs.specs import PlainSpec
from pegenv.envs.streams import checked_seed
from pegenv.envs.task.observations.own import mapped
from pegenv.game import Game
from pegenv.game.shots import ShotResult, as_integers
from pegenv.kernel.state.records import Array
from pegenv.support.tables import as_array


class PegEnv(SavingAdapter, gym.Env[Any, Any]):
    """A Peggle-like game in which one step is one shot.

    - **Action:** `(rail_t, aim, power)`: where the cannon stands, where it points, how hard it fires.
    - **Observation:** by default, what lies along 48 lanes under the rail, and the game's counters.
    - **Reward:** the shot's score: the cleared pegs' values, times their number, times the streak's bonus.
    - **End:** `terminated` when the last orange peg is cleared or no ball is left. It never truncates.
    - **Info:** `level`, `score`, `coins`, `balls_left` and `streak`, and the last shot's `ticks`,
      `pegs_cleared`, `caught` and `is_success`, which are zero after a reset, and more.

    Args:
        **keywords: The task, noise and rendering, as `docs/environment.md` lists them.

    Raises:
        ValueError: A keyword is unknown or its value is wrong.
    """

    metadata = METADATA
    spec: Any = PlainSpec()

    def __init__(self, **keywords: Unpack[Keywords]) -> None:
        options = read_keywords(keywords)
        self._batch = Batch(options, 1)
        self._display = Display(options)
        self.action_space = self._batch.actions.space
        self.observation_space = self._batch.observation.new_space()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """Starts a game, on `options["level"]` if that is given, and returns its observation and info."""
        batch = self._batch
        seed = None if seed is None else checked_seed(seed)
        buffer, results = batch.reset_alone(seed, read_reset_options(options).get("level"))
        self._note_seed(seed)
        return self._shown(buffer), batch.first_info(results.item(0))

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        """Plays a shot. Raises `ValueError` for an illegal action, and `ResetNeeded` after the end."""
        batch = self._batch.in_play()
        shots = batch.actions.decode_one(action, batch.arcs)
        self._display.remember(batch)
        buffer, fields = batch.shoot_alone(shots)
        result = tuple.__new__(ShotResult, fields)  # Quicker than its own constructor.
        if not result.ticks:
            raise gym.error.ResetNeeded("the game is over; call reset() to start another")
        info = batch.first_info(fields)
        return self._shown(buffer), batch.rewards(result), result.terminated, False, info

    def render(self) -> Any:
        """A frame in the `render_mode`, or None for `"human"`, which shows a window."""
        return self._display.frames(self._batch.in_play())[0]

    def close(self) -> None:
        """Closes the window, if there is one."""
        self._display.close()

    @property
    def game(self) -> Game:
        """The game being played. A shot taken on it counts in the environment too, but gives no reward."""
        return self._batch.in_play().game(0)

    def simulate(self, shots: ArrayLike, observe: bool = False) -> Any:
        """As a vector environment's, for (k, 3) or (k, 4) shots: it gives arrays of k."""
        view: Any = BatchView(self._batch)
        if as_array(shots).ndim == 3:  # As for a batch of one.
            return view.simulate(shots, observe)
        results = view.simulate(as_integers(shots, ("k",))[None], observe)
        return results._make(
            mapped(self.observation_space, lambda part: part[0], field) if name == "observation" else field[0]
            for name, field in results._asdict().items()
        )

    def _shown(self, buffer: Array) -> Any:
        if self._display.mode is not None:
            self._display.update(self._batch)
        observation = self._batch.observation
        if observation.write:
            return observation.layout.only(buffer)
        return observation.one_by_one(observe(self._batch, observation), [0])[0]
