"""Where users wait: previews and a first rating, against release 0.2.0, and training from nothing."""

import contextlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np

from pegenv.cli import main
from pegenv.envs.vector import PegVectorEnv
from pegenv.sb3 import PegVecEnv
from speed.measuring import Rates
from speed.workloads import BRICK_BOARDS, Work, Workload

RELEASE = "716b65c"
Variables = dict[str, str]
TASKS = {
    "Classic": ("pegenv/Classic-v0", None),
    "drawn bricks": ("pegenv/Classic-v0", BRICK_BOARDS),
    "Siege": ("pegenv/Siege-v0", None),
    "Arcade": ("pegenv/Arcade-v0", None),
}
ENVIRONMENT = {
    PegVecEnv: "reset step_wait",
    PegVectorEnv: "__init__ reset step observe fork simulate describe tremble encode decode",
}
# Reads a task, and then times 20 steps for each further line. Both versions play the very same games.
STEPPER = """
import json, sys, time, gymnasium, numpy, pegenv
env_id, tables = json.loads(input())
boards = {"board": [pegenv.Board.from_dict(table) for table in tables]} if tables else {}
envs = gymnasium.make_vec(env_id, 64, obs_mode="preview", action_mode="preview", num_threads=1, **boards)
envs.reset(seed=0)
rng = numpy.random.default_rng(0)
for _ in sys.stdin:
    start = time.process_time()
    for actions in rng.integers(256, size=(20, 64)):
        outcome = envs.step(actions)
    print(20 * 64, 1, time.process_time() - start, flush=True)
"""


def rows(rounds: int) -> Iterator[tuple[str, str]]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        versions = {"now": {}, "then": {"PYTHONPATH": str(_install_release(folder))}}
        for version, variables in versions.items():
            variables |= {"NUMBA_CACHE_DIR": str(folder / version), "OMP_NUM_THREADS": "1"}
        now, then = (_seconds(variables, "rate", "classic:7")[0] for variables in versions.values())
        yield "a first pegenv rate", f"{now:.1f} s, {now / then:.2f} of 0.2.0's {then:.1f} s"
        for task in TASKS:
            with contextlib.ExitStack() as stack:
                loads = {name: stack.enter_context(_stepper(task, each)) for name, each in versions.items()}
                rates = Rates(loads, rounds)
            speed, ratio = np.median(rates.shots["now"]), rates.ratio("now", "then", of="shots")
            yield f"preview env, 64 boards, {task}", f"{speed:,.0f} steps/s, {ratio} times 0.2.0"
        empty = versions["now"] | {"NUMBA_CACHE_DIR": str(folder / "empty")}
        yield (
            "pegenv train, with an empty cache",
            f"{_seconds(empty, 'train', '--out', name + '/a')[1]:.0f} s of CPU",
        )
        yield "... without imports and compiling", _training_shares(folder / "b")


def _install_release(folder: Path) -> Path:
    """From this checkout's history, for this environment's packages."""
    archive, source, site = folder / "release.tar", folder / "source", folder / "site"
    subprocess.run(["git", "archive", "-o", archive, RELEASE], cwd=Path(__file__).parents[2], check=True)
    shutil.unpack_archive(archive, source)
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", str(site), str(source)]
    subprocess.run(pip, check=True)
    return site


def _seconds(variables: Variables, *args: str) -> tuple[float, float]:
    """A command's wall time and CPU time."""
    command, before = [sys.executable, "-P", "-m", "pegenv", *args], os.times()
    subprocess.run(command, env=os.environ | variables, check=True, capture_output=True)
    _, _, user, system, wall = np.subtract(os.times(), before)
    return wall, user + system


@contextlib.contextmanager
def _stepper(task: str, variables: Variables) -> Iterator[Workload]:
    pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(
        [sys.executable, "-P", "-c", STEPPER], env=os.environ | variables, **pipes
    ) as other:
        print(json.dumps(TASKS[task]), file=other.stdin)

        def work() -> Work:
            assert other.stdout
            print(file=other.stdin, flush=True)
            return Work(*map(float, other.stdout.readline().split()))

        yield work


def _training_shares(out: Path) -> str:
    """Of a second run in this process, so that it has nothing to import or compile."""
    spans: list[float] = []

    def timed(method: Any) -> Any:
        def call(*args: Any, **keywords: Any) -> Any:
            start, before = time.process_time(), len(spans)
            result = method(*args, **keywords)
            spans[before:] = [time.process_time() - start]  # In place of those of the calls within it.
            return result

        return call

    def train(*args: str) -> float:
        start = time.process_time()
        try:
            main(["train", *args])
        except SystemExit as end:
            if end.code:
                raise
        return time.process_time() - start

    train("--out", f"{out}-warm-up", "--steps", "1")
    with contextlib.ExitStack() as stack:
        for owner, names in ENVIRONMENT.items():
            for name in names.split():
                stack.enter_context(mock.patch.object(owner, name, timed(getattr(owner, name))))
        whole = train("--out", str(out))
    share = sum(spans) / whole
    return f"{whole:.0f} s of CPU: the environment {share:.0%}, the network and its training {1 - share:.0%}"
