"""However it is spread over threads and processes, play is the same."""

import hashlib
import multiprocessing
import os
import pickle
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest

from pegenv.kernel.cores import usable_cores

ENV_ID = "pegenv:pegenv/Siege-v0"
MANY = 512  # Enough boards for a batch to be shared between threads.
ROOT = Path(__file__).parents[1]


def digest(envs, steps=15):
    """A hash of the observations and rewards from here on, under fixed actions."""
    actions = np.random.default_rng(0).uniform(-1, 1, (steps, *envs.action_space.shape)).astype(np.float32)
    found = hashlib.sha256()
    for action in actions:
        obs, reward, *_ = envs.step(action)
        found.update(obs.tobytes() + np.asarray(reward, np.float64).tobytes())
    return found.hexdigest()


def started(boards, seed=0, **keywords):
    envs = gym.make_vec(ENV_ID, num_envs=boards, shot_noise=1, **keywords)
    envs.reset(seed=seed)
    return envs


def played(boards, seed=0, **keywords):
    envs = started(boards, seed, **keywords)
    try:
        return digest(envs)
    finally:
        envs.close()


def in_another_process(program, given=b"", **variables):
    run = subprocess.run(
        [sys.executable, "-c", program],
        input=given,
        capture_output=True,
        cwd=ROOT,
        env=os.environ | variables,
    )
    assert run.returncode == 0, run.stderr.decode()
    return run.stdout.decode().split()


@pytest.mark.filterwarnings("ignore:This process .* is multi-threaded")
@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_worker_processes_give_the_serial_result_after_the_parent_has_used_threads(method):
    busy = started(MANY, num_threads=2)
    digest(busy, steps=2)
    assert played(2, vectorization_mode="async", vector_kwargs={"context": method}) == played(
        2, num_threads=1
    )
    busy.close()


@pytest.mark.filterwarnings("ignore:This process .* is multi-threaded")
@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_child_carries_on_with_its_parents_threaded_env():
    envs, context = started(MANY, num_threads=2), multiprocessing.get_context("fork")
    digest(envs, steps=2)
    results = context.Queue()
    child = context.Process(target=lambda: results.put(digest(envs)), daemon=True)
    child.start()
    assert results.get(timeout=120) == digest(envs)
    child.join()
    envs.close()


def test_two_python_threads_with_an_env_each():
    with ThreadPoolExecutor(2) as pool:
        together = list(pool.map(lambda seed: played(MANY, seed, num_threads=2), [1, 9999]))
    assert together == [played(MANY, seed, num_threads=1) for seed in (1, 9999)]


def test_close_leaves_no_thread_behind():
    before = set(threading.enumerate())
    envs = started(MANY, num_threads=3)
    digest(envs, steps=3)
    assert set(threading.enumerate()) - before
    envs.close()
    assert not set(threading.enumerate()) - before


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="needs CPU affinity")
def test_threads_default_to_the_cores_that_the_process_may_use():
    cores = os.sched_getaffinity(0)
    assert started(MANY).unwrapped.num_threads == usable_cores() == len(cores)
    os.sched_setaffinity(0, {min(cores)})
    try:
        assert started(MANY).unwrapped.num_threads == 1
    finally:
        os.sched_setaffinity(0, cores)


def test_saved_games_continue_in_another_process_noise_included():
    envs, env = started(8), gym.make(ENV_ID, shot_noise=1).unwrapped
    env.reset(seed=3)
    digest(envs, steps=4), digest(env, steps=2)
    saved = pickle.dumps((envs, envs.unwrapped.get_state(), env))
    program = (
        "import pickle, sys; from tests.test_processes import digest, started\n"
        "envs, state, env = pickle.load(sys.stdin.buffer)\n"
        "restored = started(8, seed=99); restored.unwrapped.set_state(state)\n"
        "print(digest(envs), digest(restored), digest(env, steps=3))"
    )
    assert in_another_process(program, saved) == [*[digest(envs)] * 2, digest(env, steps=3)]


def test_seeds_of_up_to_64_bits_work_and_differ():
    seeds = [0, 1, 2**31, 2**32, 2**32 + 1, 2**53, 2**53 + 1, 2**63 - 1, 2**63, 2**64 - 2, 2**64 - 1]
    env = gym.make(ENV_ID)
    levels = [env.reset(seed=seed)[1]["level"] for seed in seeds]
    assert len(set(levels)) == len(seeds)
    assert started(len(seeds)).reset(seed=seeds)[1]["level"].tolist() == levels
    assert started(2).reset(seed=2**64 - 1)[1]["level"][0] == levels[-1]


def short_games():
    hashes = []
    for family in ("Classic", "Siege"):
        env = gym.make(f"pegenv:pegenv/{family}-v0", shot_noise=1)
        env.reset(seed=2**64 - 1)
        hashes += [digest(env, steps=3), str(env.unwrapped.game.hash())]
    return hashes


def games_on_full_pages():
    """The last body of a page is a word's sign bit, which Python's integers do not have."""
    aside = [{"x": 10 + i, "y": 1100, "radius": 1} for i in range(63)]
    blocks = [body | {"kind": "block"} for body in aside]
    orange, above = {"x": 800, "y": 600, "orange": True}, {"x": 455, "y": 300}
    bar = above | {"shape": "bar", "width": 20, "height": 20}
    tables = [{"pegs": [*aside, last | {"orange": True}, orange]} for last in (above, bar)]
    tables.append({"pegs": [orange], "fixtures": [*blocks, above | {"kind": "barrel"}]})
    lines = []
    for table in tables:
        env = gym.make("pegenv:pegenv/Classic-v0", board=table, action_mode="integer")
        first, second = env.reset(seed=0)[0], env.step((32768, 0, 0))[0]
        lines += [str(env.unwrapped.game.hash()), str(first.sum()), str(second.sum())]
    return lines


def test_full_pages_of_bodies_agree_with_the_jit_off():
    program = "from tests.test_processes import games_on_full_pages; print(*games_on_full_pages())"
    assert in_another_process(program, NUMBA_DISABLE_JIT="1") == games_on_full_pages()


def test_hashes_agree_with_the_jit_off():
    program = "from tests.test_processes import short_games; print(*short_games())"
    assert in_another_process(program, NUMBA_DISABLE_JIT="1") == short_games()
