"""Timing workloads against each other, and measuring start-up and memory in processes of their own."""

import contextlib
import os
import platform
import re
import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any
from unittest import mock

import gymnasium as gym
import numpy as np
from yardstick import yardstick

from pegenv.envs.registry import CLASSIC
from pegenv.kernel.threads import ThreadPool
from speed.workloads import BENCH_BOARDS, BRICK_BOARDS, Workload, peer, simulate

AVX2 = {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": "+avx2,+fma,+bmi,+bmi2"}
FIRST_STEP = (
    "import gymnasium as g; e = g.{make}('pegenv:{id}', {more}); e.reset(); e.step(e.action_space.sample())"
)


def processor() -> str:
    details = Path("/proc/cpuinfo")
    found = re.search(r"model name\s*: (.*)", details.read_text()) if details.exists() else None
    return found[1] if found else platform.processor()


class Rates:
    """Shots and ticks a second of workloads that took turns, so that a noisy machine slowed all alike."""

    def __init__(self, workloads: Mapping[str, Workload], rounds: int) -> None:
        for work in workloads.values():
            work()
        turns = np.array([[work() for work in workloads.values()] for _ in range(rounds)])
        self.shots = dict(zip(workloads, (turns[..., 0] / turns[..., 2]).T, strict=True))
        self.ticks = dict(zip(workloads, (turns[..., 1] / turns[..., 2]).T, strict=True))

    def ratio(self, name: str, to: str, of: str = "ticks") -> str:
        """The median of the rounds' ratios, with its quartiles."""
        rates = self.ticks if of == "ticks" else self.shots
        low, middle, high = np.percentile(rates[name] / rates[to], (25, 50, 75))
        return f"{middle:.2f} ({low:.2f} to {high:.2f})"


def simulate_ratios(rounds: int) -> list[str]:
    """Of `simulate` to the C++, on round pegs and on bricks."""
    return [
        Rates({"ours": simulate(boards), "C++": peer(yardstick.rate, boards)}, rounds).ratio("ours", "C++")
        for boards in (BENCH_BOARDS, BRICK_BOARDS)
    ]


def simulate_ratios_with_avx2(rounds: int) -> list[str]:
    """The same in a process whose kernel is compiled for no more than that."""
    program = f"from speed.measuring import simulate_ratios as r; print(*r({rounds}), sep='\\n')"
    command, scripts = [sys.executable, "-c", program], Path(__file__).parents[1]
    return subprocess.check_output(command, env=os.environ | AVX2, cwd=scripts, text=True).splitlines()


@contextlib.contextmanager
def one_core_busy() -> Iterator[None]:
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as spinner:
        try:
            yield
        finally:
            spinner.kill()


def serial_share(work: Workload, rounds: int) -> float:
    """The share of a workload's time on one thread that lies outside the calls which threads would share."""
    run, shared = ThreadPool.run, []

    def timed(*args: Any) -> None:
        start = time.perf_counter()
        run(*args)
        shared.append(time.perf_counter() - start)

    with mock.patch.object(ThreadPool, "run", timed):
        whole = sum(work().seconds for _ in range(rounds))
    return 1 - sum(shared) / whole


def start_up_seconds(boards: int) -> tuple[float, float]:
    """From a new process to its first step: with an empty cache, and the median of five with a warm one."""
    make, more = ("make", "") if boards == 1 else ("make_vec", boards)
    seconds, program = [], FIRST_STEP.format(make=make, id=CLASSIC, more=more)
    with tempfile.TemporaryDirectory() as cache:
        for _ in range(6):
            start = time.perf_counter()
            environment = os.environ | {"NUMBA_CACHE_DIR": cache}
            subprocess.run([sys.executable, "-c", program], env=environment, check=True, capture_output=True)
            seconds.append(time.perf_counter() - start)
    return seconds[0], float(np.median(seconds[1:]))


def bytes_per_board(env_id: str, boards: int = 16384, **keywords: Any) -> float:
    """What a vector environment holds on to after a step, apart from the memory for its observations."""
    first = gym.make_vec(gym.spec(env_id), 2, **keywords)  # Loading the kernel is no board's share.
    first.reset()
    first.step(np.zeros((2, 3)))
    tracemalloc.start()
    envs = gym.make_vec(gym.spec(env_id), boards, num_threads=1, **keywords)
    envs.reset(seed=0)
    observed = envs.step(np.zeros((boards, 3)))[0].nbytes
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return (held - observed) / boards
