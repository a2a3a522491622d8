"""What is far past a documented limit is refused before memory is spent on it."""

import itertools
import subprocess
import sys
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest

import pegenv
from pegenv.cli.sources import resolve_boards
from pegenv.support.errors import UserError

SPARE_BYTES = 200 * 2**20
PEGS = {"obs_mode": "pegs"}


def refuse_everything(folder):
    import resource

    board = pegenv.Board.from_dict({"picture": "o"})
    rail = {"shape": "rail", "points": [[10 * i, 100] for i in range(64)], "pieces": 64}
    for name in ("vast.toml", "vast.json", "vast.txt"):
        with Path(folder, name).open("wb") as file:
            file.truncate(2**33)  # Sparse: it takes no room.
    Path(folder, "dotted.toml").write_text("a" + ".a" * 400_000 + " = 1")
    Path(folder, "wide.txt").write_text("o" * 1_000_000)
    envs = gym.make_vec(
        "pegenv/Classic-v0", 4096, num_threads=1, image_size=(1024, 1024), preview_shots=16384
    )
    envs.reset()  # It also loads the libraries, which map much that they never touch.
    many = np.broadcast_to([0, 0, 0], (4096, 10**5, 3))
    attempts = [
        ("limit of 1,048,576 bytes", pegenv.load_board, f"{folder}/vast.toml"),
        ("limit of 1,048,576 bytes", pegenv.load_board, f"{folder}/vast.txt"),
        ("larger than the limit", pegenv.load_replay, f"{folder}/vast.json"),
        ("nested more than 16", pegenv.load_board, f"{folder}/dotted.toml"),
        ("falls off", pegenv.load_board, f"{folder}/wide.txt"),
        ("limit of 512", lambda pegs: board.replace(pegs=pegs), [{}] * 10**6),
        ("limit of 512", lambda pegs: board.replace(pegs=pegs), [rail] * 512),
        ("at most 1,000", lambda balls: board.replace(balls=balls), 10**12),
        ("limit of 10,000 boards", resolve_boards, ["classic:0-3000000000"]),
        (
            "at most 100,000 boards",
            lambda boards: gym.make("pegenv/Classic-v0", board=boards),
            itertools.repeat(board),
        ),
        ("num_envs must be", lambda size: gym.make_vec("pegenv/Classic-v0", size), 10**9),
        ("num_envs must be", lambda size: pegenv.self_play_env(num_games=size, players=3, **PEGS), 100_000),
        ("num_envs must be", lambda size: gym.make_vec("pegenv/Arcade-v1", size, preview_shots=16384), 4096),
        ("8 GB", envs.fork, [0] * 2_000_000),
        ("8 GB", envs.observe, "image"),
        ("8 GB", envs.observe, "preview"),
        ("8 GB", envs.random, 10**7),
        ("8 GB", envs.random_shots, 10**7),
        *(
            ("8 GB", getattr(envs, way), many)
            for way in ("simulate", "preview", "describe", "trace", "tremble")
        ),
        ("8 GB", pegenv.Game(board).simulate, np.broadcast_to([0, 0, 0], (10**9, 3))),
    ]
    in_use = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (in_use + SPARE_BYTES,) * 2)
    for message, attempt, given in attempts:
        with pytest.raises(UserError, match=message):
            attempt(given)


@pytest.mark.skipif(sys.platform != "linux", reason="caps the address space")
def test_limits_hold_under_a_memory_cap(tmp_path):
    program = "import sys, tests.test_limits as this; this.refuse_everything(sys.argv[1])"
    run = subprocess.run(
        [sys.executable, "-c", program, tmp_path], cwd=Path(__file__).parents[1], capture_output=True
    )
    assert run.returncode == 0, run.stderr.decode()
