"""A trained value network, played with numpy alone: what a game is still worth after a shot."""

from collections.abc import Mapping

import numpy as np

from pegenv.toolkit import BatchView

COUNTS = 12  # The network's inputs.
FULL_STREAK = 6
HANDFUL = 60  # The network's unit of coins.

Counts = dict[str, np.ndarray]


class Prospects:
    """Of some boards: the chance of winning, and the points to come as a share of the most that is likely.

    The network sees a few counts and nothing of where things lie, so a shot's result is afterstate enough.
    """

    def __init__(self, boards: BatchView, weights: Mapping[str, np.ndarray]) -> None:
        self._boards, self._weights = boards, weights
        status, bodies = boards.status(), boards.bodies()
        pegs = bodies.present & bodies.peg
        counts = {
            "balls": status.balls_left,
            "free_balls": status.free_balls,
            "streak": np.minimum(status.streak, FULL_STREAK),
            "orange": status.orange_left,
            "pegs": pegs.sum(axis=1),
            "coins_left": (bodies.value * pegs).sum(axis=1) / HANDFUL,
            "coins_owed": (status.quota - status.coins) / HANDFUL,
            "pickups": status.pickups_left,
            "quota": status.quota > 0,
            "orange_hp": (bodies.hp * pegs * bodies.orange).sum(axis=1) / np.maximum(status.orange_left, 1),
            "aim_steps": boards.conditions().aim_steps,
            "noise": np.full(boards.num_envs, 10 * boards.shot_noise),
        }
        self.now = {name: count[:, None] for name, count in counts.items()}

    def after(self, shots: np.ndarray) -> np.ndarray:
        """Simulates (boards, k) shots, and gives both prospects with each, its own points included."""
        shot, now = self._boards.simulate(shots), self.now
        coins = (shot.coins - self._boards.status().coins[:, None]) / HANDFUL
        later = now | {
            "balls": shot.balls_left,
            "free_balls": now["free_balls"] - (shot.caught > 0),
            "streak": np.minimum(shot.streak, FULL_STREAK),
            "orange": now["orange"] - shot.orange_cleared,
            "pegs": now["pegs"] - shot.pegs_cleared,
            "coins_left": now["coins_left"] - coins,
            "coins_owed": now["coins_owed"] - coins,
            "pickups": now["pickups"] - shot.pickups,
        }
        chance, share = prospects_of(inputs_of(later), self._weights)
        points = shot.reward + np.where(shot.terminated, 0, share * _most_points(later))
        return np.stack([np.where(shot.terminated, shot.won, chance), points / _most_points(now)], axis=-1)


def prospects_of(inputs: np.ndarray, weights: Mapping[str, np.ndarray]) -> np.ndarray:
    """The forward pass of `AfterstateCritic`, board by board, with the two prospects as the first axis."""
    for layer in ("critic.0", "critic.2", "critic.4"):
        logits = inputs @ weights[f"{layer}.weight"].T + weights[f"{layer}.bias"]
        inputs = np.tanh(logits)
    return np.moveaxis(0.5 + 0.5 * np.tanh(logits / 2, dtype=float), -1, 0)


def inputs_of(counts: Counts) -> np.ndarray:
    """Logarithms, since it is ratios that matter, such as that of orange pegs to balls."""
    return np.log1p(np.stack(np.broadcast_arrays(*counts.values()), axis=-1).clip(0), dtype=np.float32) - 1


def _most_points(counts: Counts) -> np.ndarray:
    """A little over the finale at a full streak."""
    return 45 * HANDFUL * (counts["coins_left"].clip(0) + 1)
