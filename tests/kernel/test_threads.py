import gc
import os
import subprocess
import sys
import threading

import gymnasium as gym
import pytest

from pegenv.kernel import cores


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({}, 8),
        ({"cpu.max": "max 100000"}, 8),
        ({"cpu.max": "200000 100000"}, 2),
        ({"cpu.max": "250000 100000"}, 3),
        ({"cpu.max": "1000 100000"}, 1),
        ({"cpu.max": "6400000 100000"}, 8),
        ({"jobs/cpu.max": "300000 100000", "jobs/mine/cpu.max": "500000 100000"}, 3),
        ({"jobs/other/cpu.max": "100000 100000"}, 8),
        ({"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, 8),
        ({"cpu/cpu.cfs_quota_us": "200000", "cpu/cpu.cfs_period_us": "50000"}, 4),
    ],
)
def test_the_default_thread_count_respects_a_cpu_quota(files, expected, tmp_path, monkeypatch):
    for name, text in (files | {"own": "0::/jobs/mine"}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    monkeypatch.setattr(cores, "CGROUPS", tmp_path)
    monkeypatch.setattr(cores, "OWN_GROUPS", tmp_path / "own")
    monkeypatch.setattr(os, "sched_getaffinity", lambda pid: range(8), raising=False)
    assert gym.make_vec("pegenv:pegenv/Classic-v0", 1).num_threads == expected


OUTLIVING = """
import threading

def play():
    threading.main_thread().join()
    import gymnasium as gym
    rewards = []
    for threads in (2, 1):
        envs = gym.make_vec("pegenv:pegenv/Classic-v0", 512, num_threads=threads)
        envs.reset(seed=0)
        rewards.append([envs.step([[0, 0, 1]] * 512)[1].sum() for _ in range(3)])
    print(rewards[0] == rewards[1], min(rewards[0]) > 0)

threading.Thread(target=play).start()
"""


def test_a_thread_that_outlives_the_main_one_can_import_and_step():
    run = subprocess.run([sys.executable, "-c", OUTLIVING], capture_output=True, text=True, check=True)
    assert run.stdout == "True True\n", run.stderr


def test_helpers_end_with_an_environment_that_was_never_closed():
    before = set(threading.enumerate())
    envs = gym.make_vec("pegenv:pegenv/Classic-v0", 512, num_threads=3)
    envs.reset(seed=0), envs.reset(seed=0)
    helpers = set(threading.enumerate()) - before
    del envs
    gc.collect()
    for helper in helpers:
        helper.join(timeout=60)
    assert len(helpers) == 2 and not any(helper.is_alive() for helper in helpers)
