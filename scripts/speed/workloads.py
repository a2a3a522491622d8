"""What is timed. A workload plays a little each time that it is called, and says how much in how long."""

import itertools
import json
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import gymnasium as gym
import numpy as np
from yardstick import yardstick

import pegenv
from pegenv.registry import CLASSIC

BENCH_BOARDS = json.loads((yardstick.HERE / "bench_boards.json").read_text())
SHOTS_A_CALL = 60_000


class Work(NamedTuple):
    shots: float
    ticks: float
    seconds: float


Workload = Callable[[], Work]


def peer(rate: Callable[[Any, float], tuple[float, float]]) -> Workload:
    """Another engine, playing whole games of random shots on the bench boards."""
    return lambda: Work(*rate(BENCH_BOARDS, 0.15), 1.0)


def twice_at_once(work: Workload) -> Workload:
    """A peer on two threads: what the machine gives to work that shares nothing."""

    def both() -> Work:
        with ThreadPoolExecutor(2) as pool:
            first, second = pool.map(lambda _: work(), range(2))
        return Work(first.shots + second.shots, first.ticks + second.ticks, 1.0)

    return both


def _random_shots(rng: np.random.Generator, count: int) -> np.ndarray:
    return rng.integers((0, -35, 0), (65536, 35, 65536), (count, 3), endpoint=True)


def simulate(boards: Sequence[dict[str, Any]] = BENCH_BOARDS, whole_games: bool = True) -> Workload:
    """`Game.simulate` from every position of a random game on each board, or from the first alone."""
    rng, positions = np.random.default_rng(0), []
    for board in boards:
        game = pegenv.Game(pegenv.Board.from_dict(board))
        positions.append(game.copy())
        while whole_games and not game.shoot(*_random_shots(rng, 1)[0]).terminated:
            positions.append(game.copy())

    def work() -> Work:
        tries = [_random_shots(rng, max(1024, SHOTS_A_CALL // len(positions))) for _ in positions]
        ticks, seconds = 0, 0.0
        for game, shots in zip(positions, tries, strict=True):
            start = time.perf_counter()
            results = game.simulate(shots)
            seconds += time.perf_counter() - start
            ticks += results.ticks.sum()
        return Work(sum(map(len, tries)), ticks, seconds)

    return work


def peg_field(pegs: int, columns: int) -> dict[str, Any]:
    """Staggered pegs 80 px apart, with as much open space above and below, in proportion, at any size."""
    rows, rng = -(-pegs // columns), np.random.default_rng(pegs)
    places = [
        (60 + 80 * (i % columns) + 40 * (i // columns % 2), 80 * (rows / 2 + i // columns))
        for i in range(pegs)
    ]
    entries = [{"x": x + rng.uniform(-3, 3), "y": y + rng.uniform(-3, 3), "orange": True} for x, y in places]
    return {"width": 80 * columns + 80, "height": 160 * rows, "pegs": entries}


def _stepping(
    step: Callable[[Any], Any], ticks_of: Callable[[Any], Any], sample: Callable[[], Any]
) -> Workload:
    actions = itertools.cycle([sample() for _ in range(23)])
    for _ in range(25):  # So that the boards are at all stages of their games.
        step(next(actions))

    def work() -> Work:
        shots, ticks, seconds = 0, 0, 0.0
        while seconds < 0.12:
            start = time.perf_counter()
            outcome = step(next(actions))
            seconds += time.perf_counter() - start
            played = ticks_of(outcome)
            shots, ticks = shots + int(np.count_nonzero(played)), ticks + played.sum()
            start = time.perf_counter()
            del outcome  # Freeing it is part of the cost.
            seconds += time.perf_counter() - start
        return Work(shots, ticks, seconds)

    return work


def vector(size: int = 4096, threads: int = 1, env_id: str = CLASSIC, **keywords: Any) -> Workload:
    """Random actions, with observations and resets onto new levels. An autoreset step is not a shot."""
    envs = gym.make_vec(env_id, size, num_threads=threads, **keywords)
    envs.reset(seed=0)
    return _stepping(
        envs.step, lambda outcome: outcome[4].get("ticks", np.zeros(1)), envs.action_space.sample
    )


def sb3(size: int = 4096) -> Workload:
    venv, rng = pegenv.sb3.make_vec_env(CLASSIC, size, seed=0, num_threads=1), np.random.default_rng(0)
    venv.reset()
    return _stepping(
        venv.step,
        lambda outcome: np.array([info["ticks"] for info in outcome[3]]),
        lambda: rng.uniform(-1, 1, (size, 3)).astype(np.float32),
    )


def single() -> Workload:
    env = gym.make(CLASSIC)
    env.reset(seed=0)
    actions = [env.action_space.sample() for _ in range(8000)]

    def work() -> Work:
        ticks, start = 0, time.perf_counter()
        for action in actions:
            _, _, terminated, _, info = env.step(action)
            ticks += info["ticks"]
            if terminated:
                env.reset()
        return Work(len(actions), ticks, time.perf_counter() - start)

    return work
