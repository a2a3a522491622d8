"""The quick half of checking installs; scripts/check_installs.py makes real ones."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
INSTALLED_AS = {"pegenv": "pegenv", "agents": "pegenv_agents", "configs": "pegenv_agents/configs"}

# The cheapest thing to compile: where a cart goes. It ends 40 px from the east wall.
TIGHTEST_GAP = """
from pegenv.boards import Board
from pegenv.levels.validator import tightest_gap
cart = {"kind": "cart", "x": 750, "y": 600, "width": 20, "height": 20, "dx": 100}
print(tightest_gap(Board.from_dict({"picture": "o", "fixtures": [cart]})))
"""


@pytest.fixture
def source(tmp_path):
    """A copy of the project, to build in or to edit."""
    for folder in INSTALLED_AS:
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("__pycache__", ".*"))
    for file in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / file, tmp_path)
    return tmp_path


def start(program, folder, **variables):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([sys.executable, "-c", program], cwd=folder, env=os.environ | variables, **pipes)


def finish(process):
    out, err = process.communicate()
    assert process.returncode == 0, err
    return out.strip(), err


def test_the_wheel_holds_every_file_of_the_packages(source):
    expected = {
        f"{name}/{path.relative_to(source / folder).as_posix()}"
        for folder, name in INSTALLED_AS.items()
        for path in (source / folder).rglob("*")
        if path.is_file()
    }
    finish(start("from setuptools.build_meta import build_wheel; build_wheel('dist')", source))
    with zipfile.ZipFile(next((source / "dist").glob("*.whl"))) as wheel:
        assert {name for name in wheel.namelist() if ".dist-info/" not in name} == expected
    assert {"pegenv/py.typed", "pegenv_agents/py.typed"} <= expected


def test_compiled_code_is_shared_between_processes_but_never_stale(source):
    def compute():
        return start(TIGHTEST_GAP, source, NUMBA_CACHE_DIR=str(source / "cache"), NUMBA_DISABLE_JIT="0")

    assert [finish(process)[0] for process in [compute(), compute()]] == ["40.0", "40.0"]
    assert finish(compute()) == ("40.0", "")  # It would have said so, had it compiled.

    callee = source / "pegenv/kernel/shapes.py"  # Not the file of the function that numba caches.
    before = callee.stat()
    callee.write_text(callee.read_text().replace("mul(mover.dx, wave)", "mul(mover.dy, wave)"))
    os.utime(callee, ns=(before.st_atime_ns, before.st_mtime_ns))  # As a reproducible wheel's files are.
    shutil.rmtree(callee.parent / "__pycache__", ignore_errors=True)  # As pip does on an upgrade.
    assert finish(compute())[0] == "140.0"


@pytest.mark.skipif(sys.platform == "win32", reason="limits the size of files")
def test_a_damaged_cache_or_a_full_disk_only_costs_a_compilation(tmp_path):
    def compute(before=""):
        return finish(
            start(before + TIGHTEST_GAP, ROOT, NUMBA_CACHE_DIR=str(tmp_path), NUMBA_DISABLE_JIT="0")
        )

    compute()
    cached = list(tmp_path.rglob("*.nb?"))
    assert cached
    for file in cached:
        file.write_bytes(b"")  # As after a power cut.
    gap, notice = compute("import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))")
    assert gap == "40.0"
    assert "compiling" in notice
