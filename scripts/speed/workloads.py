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
from pegenv.envs.registry import CLASSIC
from pegenv.game import shots as kernel_shots
from pegenv.kernel.simd.workspace import own_workspace
from pegenv.kernel.threads import ThreadPool
from speed.rules import play_by_rules

BENCH_BOARDS = json.loads((yardstick.HERE / "bench_boards.json").read_text())
BRICK_BOARDS = json.loads((yardstick.HERE / "brick_boards.json").read_text())
SHOTS_A_CALL = 60_000


class Work(NamedTuple):
    shots: float
    ticks: float
    seconds: float


Workload = Callable[[], Work]
Tables = Sequence[dict[str, Any]]


def peer(rate: Callable[[Any, float], tuple[float, float]], boards: Tables = BENCH_BOARDS) -> Workload:
    """Another engine, playing whole games of random shots."""
    return lambda: Work(*rate(boards, 0.15), 1.0)


def twice_at_once(work: Workload) -> Workload:
    """A peer on two threads: what the machine gives to work that shares nothing."""

    def both() -> Work:
        with ThreadPoolExecutor(2) as pool:
            first, second = pool.map(lambda _: work(), range(2))
        return Work(first.shots + second.shots, first.ticks + second.ticks, 1.0)

    return both


def changed(boards: Tables, **settings: Any) -> Tables:
    return [board | settings for board in boards]


def _from_positions(
    ticks_of: Callable[[pegenv.Game, np.ndarray], int],
    boards: Tables,
    players: int,
    whole_games: bool,
    shots: int,
) -> Workload:
    """Tries random shots from every position of a random game on each board, or from the first alone."""
    rng, positions = np.random.default_rng(0), []

    def random_shots(game: pegenv.Game, count: int) -> np.ndarray:
        return rng.integers((0, -game.arc, 0), (65536, game.arc, 65536), (count, players, 3), endpoint=True)

    for board in boards:
        game = pegenv.Game(pegenv.Board.from_dict(board), players)
        positions.append(game.copy())
        while whole_games and not game.shoot_together(random_shots(game, 1)[0])[0].terminated:
            positions.append(game.copy())

    def work() -> Work:
        tries = [
            random_shots(game, max(shots, SHOTS_A_CALL * shots // 1024 // len(positions)))
            for game in positions
        ]
        start = time.perf_counter()
        ticks = sum(map(ticks_of, positions, tries))
        return Work(sum(map(len, tries)), ticks, time.perf_counter() - start)

    return work


def simulate(boards: Tables = BENCH_BOARDS, whole_games: bool = True) -> Workload:
    return _from_positions(
        lambda game, shots: game.simulate(shots[:, 0]).ticks.sum(), boards, 1, whole_games, 1024
    )


def three_players(boards: Tables = BENCH_BOARDS) -> Workload:
    """What `simulate` calls. It is itself for one player."""

    def ticks_of(game: pegenv.Game, shots: np.ndarray) -> int:
        return kernel_shots.play(ThreadPool(), game._rows, shots[None])["ticks"][0, :, 0].sum()

    return _from_positions(ticks_of, boards, 3, True, 1024)


def rules_alone(boards: Tables = BENCH_BOARDS) -> Workload:
    """One shot at a time, without the lanes."""

    def ticks_of(game: pegenv.Game, shots: np.ndarray) -> int:
        return play_by_rules(own_workspace(), game._rows.games, shots[:, 0])

    return _from_positions(ticks_of, boards, 1, True, 128)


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
    envs = gym.make_vec(gym.spec(env_id), size, num_threads=threads, **keywords)
    envs.reset(seed=0)
    return _stepping(
        envs.step, lambda outcome: outcome[4].get("ticks", np.zeros(1)), envs.action_space.sample
    )


def previews(env_id: str = CLASSIC, size: int = 256, tries: int = 256) -> Workload:
    """Random shots as far as their second contact, on boards at all stages of their games."""
    envs: Any = gym.make_vec(gym.spec(env_id), size, num_threads=1)
    envs.reset(seed=0)
    for _ in range(25):
        envs.step(envs.action_space.sample())
    shots = envs.decode(np.random.default_rng(0).uniform(-1, 1, (size, tries, 3)))

    def work() -> Work:
        start = time.perf_counter()
        ticks = envs.preview(shots).ticks
        return Work(int(np.count_nonzero(ticks)), ticks.sum(), time.perf_counter() - start)

    return work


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
