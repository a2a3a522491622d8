"""The quick half of checking installs; scripts/check_installs.py makes real ones."""

import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
INSTALLED_AS = {"pegenv": "pegenv", "agents": "pegenv_agents", "configs": "pegenv_agents/configs"}


@pytest.fixture
def source(tmp_path):
    """A copy of the project, to build in or to edit."""
    for folder in INSTALLED_AS:
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("__pycache__", ".*"))
    for file in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / file, tmp_path)
    return tmp_path


def test_the_wheel_holds_every_file_of_the_packages(source):
    expected = {
        f"{name}/{path.relative_to(source / folder).as_posix()}"
        for folder, name in INSTALLED_AS.items()
        for path in (source / folder).rglob("*")
        if path.is_file()
    }
    build = "from setuptools.build_meta import build_wheel; build_wheel('dist')"
    subprocess.run([sys.executable, "-c", build], cwd=source, capture_output=True, check=True)
    with zipfile.ZipFile(next((source / "dist").glob("*.whl"))) as wheel:
        assert {name for name in wheel.namelist() if ".dist-info/" not in name} == expected
    assert {"pegenv/py.typed", "pegenv_agents/py.typed"} <= expected
