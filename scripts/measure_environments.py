"""The figures of docs/extending.md and docs/environment.md: what queueing costs, and how even a game is.

python scripts/measure_environments.py
"""

import time
import timeit
from collections.abc import Callable
from typing import Any

import gymnasium as gym
import numpy as np
from rich.console import Console
from rich.table import Table

import pegenv
from pegenv.envs.registry import CLASSIC

BOARDS, ROUNDS, GAMES = 256, 31, 4000
PEGS = [{"x": 60 + 85 * (n % 10), "y": 300 + 70 * (n // 10), "orange": n % 8 == 0} for n in range(100)]


def queueing() -> Table:
    """The median of rounds that take turns, in this process's CPU time."""
    envs: Any = None
    board, rng = pegenv.Board.from_dict({"pegs": PEGS}), np.random.default_rng(0)
    boards = [board.replace_peg(0, y=200 + index) for index in range(BOARDS)]

    def edit_each() -> None:
        for index in range(BOARDS):
            envs.queue_levels(board.replace_peg(index % 100, y=rng.integers(200, 1000)), index)

    loads: dict[str, Callable[[], object]] = {
        "nothing": lambda: None,
        "level numbers, in one call": lambda: envs.queue_levels(rng.integers(2**30, size=BOARDS)),
        "level numbers, a call each": lambda: [envs.queue_levels(index, index) for index in range(BOARDS)],
        "100-peg boards, in one call": lambda: envs.queue_levels(boards),
        "100-peg boards with a peg edited, a call each": edit_each,
    }
    times = np.zeros((ROUNDS, len(loads), 3))
    for turn in times:
        for marks, load in zip(turn, loads.values(), strict=True):
            envs = gym.make_vec(CLASSIC, BOARDS, num_threads=1)  # So that no load frees another's boards.
            envs.reset(seed=0)
            marks[0], _, marks[1] = time.process_time(), load(), time.process_time()
            envs.reset()
            marks[2] = time.process_time()
    table = Table("queued", "µs a board to queue", "and to start")
    for name, medians in zip(loads, np.median(np.diff(times), axis=0) / BOARDS * 1e6, strict=True):
        table.add_row(name, *(f"{median:.2f}" for median in medians))
    reading = timeit.repeat(
        lambda: pegenv.Board.from_dict({"pegs": PEGS}), timer=time.process_time, number=20
    )
    table.add_row("(Board.from_dict, with 100 pegs)", f"{np.median(reading) / 20 * 1e6:.0f}")
    return table


def at_random(obs: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    return rng.uniform(-1, 1, (len(obs), 3))


def down_an_orange_lane(obs: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Straight out at full power, along a lane whose first body is an orange peg if there is one."""
    lanes = (obs[:, :48] + rng.random((len(obs), 48))).argmax(axis=1)
    return np.stack([lanes / 23.5 - 1, 0 * lanes, 0 * lanes + 1], axis=1)


def shares_of_wins(env_id: str, players: int, turns: bool, policy: Callable[..., np.ndarray]) -> list[str]:
    """Player 0's, and in turns the beginner's too, of each board's first game if that has one winner."""
    envs, rng = pegenv.self_play_env(env_id, GAMES, players, turns=turns), np.random.default_rng(0)
    obs, info = envs.reset(seed=0)
    began, won, over = info["to_play"], np.zeros(envs.num_envs, bool), np.zeros(envs.num_envs, bool)
    while not over.all():
        obs, _, terminated, _, info = envs.step(policy(obs, rng))
        won |= info["is_success"] & ~over
        over |= terminated
    envs.close()
    decided = (won.reshape(GAMES, players).sum(axis=1) == 1).repeat(players)
    seats = [np.arange(envs.num_envs) % players == 0, began][: 1 + turns]
    return [f"{won[seat & decided].mean():.1%}" for seat in seats]


def fairness() -> Table:
    table = Table("id", "players", "policy", "together: player 0", "turns: player 0", "turns: who began")
    for name, players in (("Classic", 2), ("Siege", 2), ("Arcade", 2), ("Classic", 3)):
        for policy in (at_random,) if name == "Arcade" else (at_random, down_an_orange_lane):
            together, in_turns = (
                shares_of_wins(f"pegenv/{name}-v0", players, turns, policy) for turns in (False, True)
            )
            table.add_row(name, str(players), policy.__name__, *together, *in_turns)
    return table


if __name__ == "__main__":
    Console().print(queueing(), fairness())
