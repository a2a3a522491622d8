import threading

import pytest

from pegenv.difficulty import players as module
from pegenv.difficulty.sampling import Sampling


@pytest.mark.parametrize(("limit", "shares"), [(1, [1]), (2, [1, 1]), (5, [2, 2]), (None, [4, 4, 4])])
def test_jobs_keep_within_a_limit_on_threads(limit, shares, monkeypatch):
    monkeypatch.setattr(module, "usable_cores", lambda: 8)
    all_at_once, seen = threading.Barrier(len(shares), timeout=60), {}

    def job(name, sampling, _progress):
        all_at_once.wait()
        seen[threading.get_ident()] = sampling.num_threads
        return name.upper()

    results = module.side_by_side(job, "abcdef", Sampling(num_threads=limit))
    assert list(results.items()) == list(zip("abcdef", "ABCDEF", strict=True))
    assert sorted(seen.values()) == shares


def test_an_error_stops_the_other_jobs():
    begun, stopped = threading.Event(), threading.Event()

    def job(name, _sampling, progress):
        if name == "a":
            begun.wait(60)
            raise ValueError(name)
        begun.set()
        try:
            while True:
                progress(1)
        finally:
            stopped.set()

    with pytest.raises(ValueError, match="a"):
        module.side_by_side(job, "ab", Sampling(num_threads=2))
    assert stopped.wait(60)
