"""Plays a great many shots on every family and on nasty boards, looking for what should never happen.

    python scripts/soak.py [--shots 1000000] [--seed 1]

It stops with status 1 at a ball off the board, a shot past its limit, an observation outside its space, or
memory that grows. A fiftieth as many shots are then played again with every array index checked.
"""

import os
import resource
import subprocess
import sys
from collections import Counter
from contextlib import closing
from pathlib import Path
from typing import Annotated, Any

import gymnasium as gym
import numpy as np
import typer

from pegenv import Board, Game
from pegenv.kernel.rules.constants import BALL_LIFE, VOLLEY_INTERVAL

sys.path.append(str(Path(__file__).resolve().parents[1]))
from tests import agreement, nasty

BOARDS = 256
WHAT_IFS = 31  # Simulated beside each real shot: they reach far more of the kernel a second.
TRACED = 8  # Shots a step, on one board, whose whole path is looked at.
LAST_STEP = 5000  # Sub-units. A ball dies where its last tick took it, which may be past an edge.
MAX_GROWTH_MB = 32
OBS_MODES = ("features", "pegs", "image")
PRESETS = ("easy", "normal", "hard")


def require(condition: Any, complaint: str) -> None:
    if not condition:
        sys.exit(f"soak: {complaint}")


def nasty_boards(seed: int) -> list[Board]:
    tables = [
        make(64 * seed + i)
        for make in (nasty.core_board, nasty.full_board, nasty.drawn_board)
        for i in range(20)
    ]
    tables += [nasty.brick_board(8 * seed + i) for i in range(8)]
    tables += [nasty.crowded_board(seed), nasty.clamped_board(seed)]
    tables += [nasty.full_board(seed, volley=64 if seed % 5 == 0 else 9)]
    return [Board.from_dict(table | {"name": f"nasty_boards({seed})[{i}]"}) for i, table in enumerate(tables)]


def check_path(game: Game, shot: list[int]) -> None:
    """The first ball stays on the board, but for its last tick and for the pushes of other balls."""
    path, size = game.trace(*shot), 100 * np.array([game.board.width, game.board.height])
    beyond = np.maximum(-path, path - size).max(axis=1)
    pushes = (game.board.volley - 1) * 100 * game.board.ball_spec().radius
    on_board = beyond[:-1].max(initial=0) <= pushes and beyond[-1] <= pushes + LAST_STEP
    require(on_board, f"the shot {shot} leaves the board {game.board.name}")
    agreement.assert_same_path(path, agreement.path_of(game.record(*shot)), f"the trace of {shot}")


def play(env_id: str, steps: int, seed: int, **keywords: Any) -> int:
    """Plays random shots on a batch of boards, and returns how many."""
    volley = max((board.volley for board in keywords.get("board", [])), default=1)
    longest = BALL_LIFE + VOLLEY_INTERVAL * (volley - 1)
    keywords |= {"action_mode": "integer", "autoreset_mode": "same_step", "num_threads": 1}
    envs: Any = gym.make_vec(gym.spec(env_id), BOARDS, obs_mode=OBS_MODES[seed % 3], **keywords).unwrapped
    with closing(envs):
        envs.reset(seed=BOARDS * seed)
        for step in range(steps):
            shots = envs.random_shots(1 + WHAT_IFS)
            ticks = envs.simulate(shots[:, 1:]).ticks
            game = envs.game(step)
            for shot in shots[step, :TRACED].tolist():
                check_path(game, shot)
            obs, rewards, *_ = envs.step(shots[:, 0])
            alone = game.shoot(*envs.last_shots[step].tolist())
            require(alone.reward == rewards[step], f"a Game differs from its board in {env_id}, seed {seed}")
            require(1 <= ticks.min() <= ticks.max() <= longest, f"a shot too long in {env_id}, seed {seed}")
            require(envs.observation_space.contains(obs), f"a bad observation in {env_id}, seed {seed}")
    return steps * BOARDS * (1 + WHAT_IFS)


def play_round(seed: int) -> dict[str, int]:
    preset = PRESETS[seed // 3 % 3]
    boards = nasty_boards(seed)
    for board in boards:
        check_path(Game(board), nasty.Dice(seed).shot(board.aim_limit))
    return {
        "classic": play("pegenv/Classic-v0", 120, seed, shot_noise=seed % 2),
        "siege": play("pegenv/Siege-v0", 90, seed, preset=preset),
        "campaign": play("pegenv/Campaign-v0", 30, seed, preset=preset),
        "nasty": play("pegenv/Classic-v0", 8, seed, board=boards),
    }


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def main(
    shots: Annotated[int, typer.Option(min=1)] = 100_000_000,
    seed: Annotated[int, typer.Option(min=0, help="Picks the boards and shots.")] = 0,
) -> None:
    for mode in range(len(OBS_MODES)):  # Compiling takes memory, so it must come before the first peak.
        play("pegenv/Classic-v0", 1, mode)
    played: Counter[str] = Counter()
    peaks: list[float] = []
    while played.total() < shots or len(peaks) < len(OBS_MODES):
        played.update(play_round(10_000 * seed + len(peaks)))
        peaks.append(peak_megabytes())
    warm = peaks[len(OBS_MODES) - 1]
    require(peaks[-1] - warm <= MAX_GROWTH_MB, f"memory grew from {warm:.0f} to {peaks[-1]:.0f} MB")

    checked = os.environ.get("NUMBA_BOUNDSCHECK") == "1"
    print(f"{played.total():,} shots{' with bounds checked' if checked else ''}, and nothing wrong")
    print("  " + ", ".join(f"{name} {count:,}" for name, count in played.items()))
    print(f"  peak memory {warm:.0f} MB once warm, {peaks[-1]:.0f} MB at the end", flush=True)
    if not checked:
        again = [sys.executable, __file__, f"--shots={shots // 50 + 1}", f"--seed={seed + 1}"]
        sys.exit(subprocess.run(again, env=os.environ | {"NUMBA_BOUNDSCHECK": "1"}, check=False).returncode)


if __name__ == "__main__":
    typer.run(main)
