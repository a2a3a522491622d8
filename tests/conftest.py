import os
import random
import signal
import sys

import numpy as np
import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
os.environ.setdefault("SDL_AUDIODRIVER", "dummy")
os.environ.setdefault("OMP_NUM_THREADS", "1")

# A background job ignores Ctrl-C, and so would the commands that tests start and interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_runtest_setup(item):
    if sys.platform == "win32" and (mark := item.get_closest_marker("posix")):
        pytest.skip(f"Windows lacks {mark.args[0]}")


@pytest.fixture(autouse=True)
def _same_luck_in_every_run(request, monkeypatch):
    """Seeds whatever a test leaves unseeded, so that a failure can be repeated."""
    luck = random.Random(request.node.nodeid)
    monkeypatch.setattr("numpy.random.bit_generator.randbits", luck.getrandbits)
    random.seed(seed := luck.getrandbits(32))
    np.random.seed(seed)
    if "torch" in sys.modules:
        sys.modules["torch"].manual_seed(seed)


@pytest.fixture
def ctrl_c():
    """A function that presses Ctrl-C."""
    return lambda: signal.raise_signal(signal.SIGINT)
