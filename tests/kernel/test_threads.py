import gc
import subprocess
import sys
import threading

import gymnasium as gym


def test_the_default_thread_count_is_joblibs(monkeypatch):
    monkeypatch.setattr("joblib.cpu_count", lambda: 7)
    assert gym.make_vec("pegenv:pegenv/Classic-v0", 1).num_threads == 7


def test_a_small_batch_does_not_wait_for_joblib():
    program = (
        "import sys, gymnasium as gym; gym.make_vec('pegenv:pegenv/Classic-v0', 8).reset()\n"
        "assert 'joblib' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


OUTLIVING = """
import threading

def play():
    threading.main_thread().join()
    import gymnasium as gym
    rewards = []
    for threads in (2, None):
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
