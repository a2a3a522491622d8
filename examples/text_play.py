"""The game in words, as a language model would play it. Here a script stands in for the model."""

import re
import string
from collections.abc import Callable
from typing import Any

import gymnasium as gym
import numpy as np

import pegenv

TEXT = gym.spaces.Text(20_000, min_length=0, charset=string.printable)
MOVE = re.compile(r"x\s*=\s*(\d+\.?\d*)\W+?aim\s*=\s*([-+]?\d+)\W+power\s*=\s*(\d+)", re.IGNORECASE)
INSET = 30  # Pixels from a wall to the rail's end.


class Description:
    space = TEXT

    def __call__(self, envs: Any) -> list[str]:
        bodies, status, conditions = envs.bodies(), envs.status(), envs.conditions()
        standing = bodies.present & bodies.peg

        def places(board: int, which: np.ndarray) -> str:
            points = zip(bodies.x[board, which[board]], bodies.y[board, which[board]], strict=True)
            return " ".join(f"({x:.0f}, {y:.0f})" for x, y in points)

        return [
            f"The board is {conditions.width[board]:.0f} wide, and you shoot down from its top. "
            f"Clear the orange pegs. You have {status.balls_left[board]} balls.\n"
            f"Orange pegs: {places(board, standing & bodies.orange)}\n"
            f"Other pegs: {places(board, standing & ~bodies.orange)}\n"
            f"Answer like 'x=450 aim=-10 power=80'. The aim is in degrees to the left, up to "
            f"{envs.arcs[board]}, and the power in percent."
            for board in range(envs.num_envs)
        ]


class TextActions(gym.vector.VectorActionWrapper):
    """Plays the last move in each answer. An answer without one drops the ball from the middle."""

    def __init__(self, envs: gym.vector.VectorEnv) -> None:
        super().__init__(envs)
        self.single_action_space, self.action_space = TEXT, gym.vector.utils.batch_space(TEXT, envs.num_envs)

    def actions(self, actions: Any) -> np.ndarray:
        envs: Any = self.unwrapped
        width = envs.conditions().width
        moves = [
            (MOVE.findall(text) or [(middle, 0, 0)])[-1]
            for text, middle in zip(actions, width / 2, strict=True)
        ]
        x, aim, power = np.array(moves, float).T
        shares = np.clip([(x - INSET) / (width - 2 * INSET), power / 100], 0, 1)
        shots = np.stack([65536 * shares[0], aim.clip(-envs.arcs, envs.arcs), 65536 * shares[1]], axis=1)
        return envs.encode(np.rint(shots).astype(int))


class TextAgent:
    def __init__(self, model: Callable[[str], str]) -> None:
        self.model, self.env_kwargs = model, {"obs_mode": Description()}

    def wrap_envs(self, envs: gym.vector.VectorEnv) -> gym.vector.VectorEnv:
        return TextActions(envs)

    def act(self, obs: tuple[str, ...], envs: Any) -> list[str]:
        return [self.model(prompt) for prompt in obs]


def scripted_model(prompt: str) -> str:
    """Shoots straight down at the highest orange peg."""
    pegs = re.findall(r"\((\d+), (\d+)\)", prompt.splitlines()[1])
    x, y = min(pegs, key=lambda peg: int(peg[1]), default=("450", "0"))
    return f"The peg at ({x}, {y}) is the least hidden, so: x={int(x) + 4} aim=0 power=100"


if __name__ == "__main__":
    prompt = pegenv.Game(pegenv.make_level("classic", 7)).observe(Description())
    print(prompt, scripted_model(prompt), sep="\n\n")
    print(
        f"\nIt scores {pegenv.evaluate(TextAgent(scripted_model), games=200).mean_score.value:,.0f} a game."
    )
