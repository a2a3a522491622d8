"""The cache never runs wrong machine code."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from llvmlite import binding

from pegenv.kernel.compiler import FunctionTable, compiled, entry, inlined, shared

ROOT = Path(__file__).parents[2]

# The cheapest thing to compile: where a cart goes. It ends 40 px from the east wall.
TIGHTEST_GAP = """
from pegenv import Board, Game
cart = {"kind": "cart", "x": 750, "y": 600, "width": 20, "height": 20, "dx": 100}
print(900 - Game(Board.from_dict({"picture": "o", "fixtures": [cart]})).poses(120)[0, 2] / 100)
"""


def start(program, folder, **variables):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([sys.executable, "-c", program], cwd=folder, env=os.environ | variables, **pipes)


def finish(process):
    out, err = process.communicate()
    assert process.returncode == 0, err
    return out.strip(), err


def test_compiled_code_is_shared_between_processes_but_never_stale(tmp_path):
    source = shutil.copytree(ROOT / "pegenv", tmp_path / "pegenv").parent

    def compute():
        folders = {"NUMBA_CACHE_DIR": str(source / "cache"), "PYTHONPYCACHEPREFIX": ""}
        return start(TIGHTEST_GAP, source, NUMBA_DISABLE_JIT="0", **folders)

    assert [finish(process)[0] for process in [compute(), compute()]] == ["40.0", "40.0"]
    assert finish(compute()) == ("40.0", "")  # It would have said so, had it compiled.

    callee = source / "pegenv/kernel/rules/movers.py"  # Not the file of the function that numba caches.
    before = callee.stat()
    callee.write_text(callee.read_text().replace("mul(motion.dx, wave)", "mul(motion.dy, wave)"))
    os.utime(callee, ns=(before.st_atime_ns, before.st_mtime_ns))  # As a reproducible wheel's files are.
    shutil.rmtree(callee.parent / "__pycache__", ignore_errors=True)  # As pip does on an upgrade.
    assert finish(compute())[0] == "140.0"


def compute_with(cache, before="", **variables):
    """What the program said on the side. It must give the right answer."""
    program = f"{before}\n{TIGHTEST_GAP}"
    gap, notices = finish(
        start(program, ROOT, NUMBA_CACHE_DIR=str(cache), NUMBA_DISABLE_JIT="0", **variables)
    )
    assert gap == "40.0"
    return notices


def machine_code(cache):
    return sorted(cache.rglob("*.bin"))


@pytest.mark.parametrize("flipped", [True, False], ids=["a bit is flipped", "it is empty"])
def test_damaged_machine_code_is_named_and_compiled_again(tmp_path, flipped):
    compute_with(tmp_path)
    gap = machine_code(tmp_path)[0]
    data = bytearray(gap.read_bytes())
    data[len(data) // 3] ^= 1
    gap.write_bytes(data if flipped else b"")
    notices = compute_with(tmp_path)
    assert notices.count("is damaged") == 1 and "compiling" in notices
    assert compute_with(tmp_path) == ""


@pytest.mark.skipif(not binding.get_host_cpu_features().get("avx2"), reason="needs two kinds of code")
def test_another_cpus_code_is_never_loaded(tmp_path):
    other_cpu = {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""}
    compute_with(tmp_path)
    ours = machine_code(tmp_path)
    assert "compiling" in compute_with(tmp_path, **other_cpu)
    theirs = [file for file in machine_code(tmp_path) if file not in ours]
    assert compute_with(tmp_path) == ""
    for own, other in zip(ours, theirs, strict=True):  # Even under its file's name.
        shutil.copy(own, other)
    assert "compiling" in compute_with(tmp_path, **other_cpu)


@pytest.mark.skipif(sys.platform == "win32", reason="limits the size of files")
def test_a_full_disk_is_named_and_leaves_nothing(tmp_path):
    notices = compute_with(tmp_path, "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))")
    assert notices.count("cannot write the compile cache") == 1
    assert [file for file in tmp_path.rglob("*") if file.is_file()] == []


@inlined
def refuse_odd(numbers):
    if numbers[0] % 2:
        raise ValueError("it is odd")


@compiled
def checked_by_a_part(numbers):
    refuse_odd(numbers)


CHECKS = FunctionTable({0: checked_by_a_part}, lambda: (np.zeros(1, np.int64),))
call_check = CHECKS.call


@compiled
def checked_through_a_table(handle, numbers):
    call_check(handle, (numbers,))


@entry
def halve(handle, numbers):
    checked_through_a_table(handle, numbers)
    numbers[0] //= 2


def test_an_error_deep_in_compiled_code_stops_it_and_reaches_python():
    numbers = np.array([6], np.int64)
    halve(CHECKS.handle(0), numbers)
    with pytest.raises(ValueError, match="it is odd"):
        halve(CHECKS.handle(0), numbers)
    assert numbers[0] == 3


@shared
def half_of(numbers) -> int:
    checked_by_a_part(numbers)
    return numbers[0] // 2


@entry
def half(numbers):
    return half_of(numbers)


def test_a_shared_part_gives_its_result_or_its_error_for_each_type_of_argument():
    assert [half(np.array([6], kind)) for kind in (np.int64, np.int16)] == [3, 3]
    with pytest.raises(ValueError, match="it is odd"):
        half(np.array([3]))
