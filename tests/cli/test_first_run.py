"""With an empty cache, `pegenv rate` compiles in two processes."""

import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest

import pegenv
from pegenv.cli import first_run
from pegenv.envs.step import advance
from pegenv.envs.task.observations import preview
from pegenv.kernel.compiler import Entry, cache, entry
from pegenv.kernel.compiler.entry import compiler
from pegenv.kernel.entries import record_shot, try_shots

pytestmark = pytest.mark.skipif(not compiler(), reason="nothing is compiled")


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(cache, "_cache_folder", lambda: tmp_path)
    monkeypatch.setattr(cache, "promised", {})
    monkeypatch.setattr(first_run, "usable_cores", lambda: 2)
    return tmp_path


def test_the_other_process_ends_with_the_command_and_leaves_no_draft(empty_cache):
    with first_run.compiling_on_two_cores(None):
        other = cache.promised["finished_slots"]
        assert other.poll() is None
    assert other.returncode == 0
    assert not [*empty_cache.rglob(".draft-*"), *empty_cache.rglob("try_shots-*")]


HINDRANCES = {
    "one core": lambda patch, folder: patch.setattr(first_run, "usable_cores", lambda: 1),
    "no writable cache": lambda patch, folder: patch.setattr(cache, "_cache_folder", lambda: None),
    "frozen": lambda patch, folder: patch.setattr(sys, "frozen", True, raising=False),
    "no Python to start": lambda patch, folder: patch.setattr(sys, "executable", str(folder / "gone")),
    "compiled already": lambda patch, folder: (folder / "finished_slots-0.bin").touch(),
}


@pytest.mark.parametrize("hinder", HINDRANCES.values(), ids=HINDRANCES)
def test_there_is_none_where_it_cannot_help(hinder, empty_cache, monkeypatch):
    hinder(monkeypatch, empty_cache)
    with first_run.compiling_on_two_cores(None):
        assert not cache.promised


def test_there_is_none_for_one_thread(empty_cache):
    with first_run.compiling_on_two_cores(1):
        assert not cache.promised


def test_an_entry_is_waited_for_and_compiled_here_if_it_never_comes(empty_cache):
    @entry
    def doubled(numbers):
        return 2 * numbers[0]

    with subprocess.Popen([sys.executable, "-c", "import time; time.sleep(1); exit(1)"]) as other:
        cache.promised["doubled"] = other
        assert doubled(np.array([21])) == 42
        assert other.returncode == 1


def test_what_is_compiled_meanwhile_never_waits_for_the_lanes(monkeypatch):
    monkeypatch.setattr(cache, "promised", {"nothing": SimpleNamespace(poll=lambda: None)})
    ran = []
    monkeypatch.setattr(Entry, "__call__", lambda self, *args: ran.append(self) or self._call(*args))
    first_run.compile_meanwhile()
    assert preview._describe in ran and try_shots not in ran and advance not in ran


def test_what_is_promised_is_compiled_for_the_types_that_a_rating_uses():
    first_run._compile_promised()
    pegenv.rate(pegenv.make_level("classic", 0), games=4)
    assert len(record_shot.signatures) == len(try_shots.signatures) == 1
    assert not any(map(cache.could_keep, first_run._PROMISED))
