"""The game in words, as a language model would play it. Here a script stands in for the model."""

import re
import string
from collections.abc import Callable
from typing import Any

import gymnasium as gym
import numpy as np

import pegenv

TEXT = gym.spaces.Text(20_000, min_length=0, charset=string.printable)
NUMBER = r"\s*=\s*([-+]?(?:\d+\.?\d*|\.\d+))"
MOVE = re.compile(rf"\bx{NUMBER}[^=]*?\baim{NUMBER}[^=]*?\bpower{NUMBER}", re.IGNORECASE)
FORM = "'x=450 aim=-10.5 power=80'"
TRIES = 3  # At an answer that can be read.
FIXTURES = {
    6: "block", 7: "barrel", 8: "gargoyle", 9: "cog", 10: "drawbridge", 11: "portcullis", 12: "cart",
    13: "caltrop", 14: "hole", 15: "pickup", 16: "portal",
}  # fmt: skip


def rail_of(envs: Any, board: int) -> tuple[float, float]:
    """The least and the most x of a board's cannon, in pixels."""
    game = envs.game(board)
    return game.muzzle(0)[0] / 100, game.muzzle(65536)[0] / 100


class Description:
    space = TEXT

    def __call__(self, envs: Any) -> list[str]:
        bodies, status, conditions = envs.bodies(), envs.status(), envs.conditions()
        if conditions.launch_side.any():
            raise ValueError("these words fit only a cannon at the top of the board")
        pegs, fixtures = bodies.present & bodies.peg, bodies.present & ~bodies.peg

        def place(board: int, body: int) -> str:
            return f"({bodies.x[board, body]:.0f}, {bodies.y[board, body]:.0f})"

        def fixture(board: int, body: int) -> str:
            size = 2 * (np.abs([bodies.dx[board, body], bodies.dy[board, body]]) + bodies.radius[board, body])
            name = "moving " * bool(bodies.moves[board, body]) + FIXTURES[bodies.kind[board, body]]
            return f"{name} {place(board, body)} {size[0]:.0f}x{size[1]:.0f}"

        def listed(board: int, which: np.ndarray, in_words: Callable[[int, int], str] = place) -> str:
            return ", ".join(in_words(board, body) for body in np.flatnonzero(which[board])) or "none"

        def describe(board: int) -> str:
            goal, (left, right) = "Clear the orange pegs", rail_of(envs, board)
            if status.quota[board]:
                goal += (
                    f", or end with {status.quota[board]} coins (you have {status.coins[board]}) "
                    f"and every pickup ({status.pickups_left[board]} left)"
                )
            return (
                f"The board is {conditions.width[board]:.0f} wide, and you shoot down from its top. "
                f"{goal}. You have {status.balls_left[board]} balls.\n"
                f"Orange pegs: {listed(board, pegs & bodies.orange)}\n"
                f"Other pegs: {listed(board, pegs & ~bodies.orange)}\n"
                f"Fixtures, with their sizes: {listed(board, fixtures, fixture)}\n"
                f"Answer like {FORM}. x is from {left:.0f} to {right:.0f}, the aim is in degrees to the "
                f"left, up to {envs.arcs[board] / conditions.aim_steps[board]:g}, and the power in percent."
            )

        return [describe(board) for board in range(envs.num_envs)]


def last_move(answer: str) -> list[float] | None:
    """Its x, aim and power."""
    moves = MOVE.findall(answer.replace("\N{MINUS SIGN}", "-"))
    return [float(number) for number in moves[-1]] if moves else None


class TextActions(gym.vector.VectorActionWrapper):
    """Plays the last move in each answer. Only a finished game's answer may lack one."""

    def __init__(self, envs: gym.vector.VectorEnv) -> None:
        super().__init__(envs)
        self.single_action_space, self.action_space = TEXT, gym.vector.utils.batch_space(TEXT, envs.num_envs)

    def actions(self, actions: Any) -> np.ndarray:
        envs: Any = self.unwrapped
        shots, arcs, aim_steps = np.zeros((envs.num_envs, 3)), envs.arcs, envs.conditions().aim_steps
        for board in np.flatnonzero(~envs.finished):
            if (move := last_move(actions[board])) is None:
                raise ValueError(f"there is no move like {FORM} in the answer {actions[board]!r}")
            x, aim, power = move
            shots[board] = (
                np.interp(x, rail_of(envs, board), (0, 65536)),
                np.clip(aim * aim_steps[board], -arcs[board], arcs[board]),
                np.interp(power, (0, 100), (0, 65536)),
            )
        return envs.encode(np.rint(shots).astype(int))


class TextAgent:
    def __init__(self, model: Callable[[str], str]) -> None:
        self.model, self.env_kwargs = model, {"obs_mode": Description()}

    def wrap_envs(self, envs: gym.vector.VectorEnv) -> gym.vector.VectorEnv:
        return TextActions(envs)

    def act(self, obs: tuple[str, ...], envs: Any) -> list[str]:
        return ["" if over else self.ask(prompt) for prompt, over in zip(obs, envs.finished, strict=True)]

    def ask(self, prompt: str) -> str:
        for _ in range(TRIES):
            answer = self.model(prompt)
            if last_move(answer):
                break
            prompt += f"\nYou answered {answer!r}, which has no move like {FORM}. Try again."
        return answer


def scripted_model(prompt: str) -> str:
    """Shoots straight down at the highest orange peg."""
    pegs = re.findall(r"\((\d+), (\d+)\)", prompt.splitlines()[1])
    x, y = min(pegs, key=lambda peg: int(peg[1]), default=("450", "0"))
    return f"The peg at ({x}, {y}) is the least hidden, so: x={int(x) + 4} aim=0 power=100"


if __name__ == "__main__":
    prompt = pegenv.Game(pegenv.make_level("siege", 7)).observe(Description())
    print(prompt, scripted_model(prompt), sep="\n\n")
    print(
        f"\nIt scores {pegenv.evaluate(TextAgent(scripted_model), games=200).mean_score.value:,.0f} a game."
    )
