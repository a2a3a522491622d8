"""Install the last commit as strangers will, outside the checkout, and use it.

    python scripts/check_installs.py [CHECK ...]

The checks are wheel, sdist, git, train, read-only, crowd, oldest, oldest-extras and newest. Most make a
virtual environment, and the last three run tests in it, so allow a few minutes for each.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
RATE = ("rate", "classic:7", "siege:7", "--agent", "aimer", "--games", "50", "--json")
CONTRACT_SUITE = (
    "tests/envs", "tests/test_examples.py", "tests/test_processes.py", "tests/test_agent.py",
    "tests/test_files.py", "tests/boards/test_editing.py", "tests/boards/test_tiled.py",
    "tests/cli/test_check_and_export.py",
)  # fmt: skip
EXTRAS = ("train", "viewer", "report", "multi", "cluster")
EXTRAS_SUITE = (
    "tests/envs/test_sb3.py", "tests/envs/test_parallel.py", "tests/render/test_video.py",
    "tests/render/test_window.py",
    "tests/difficulty/test_benchmark.py::test_a_cluster_and_other_batches_give_the_same_results",
)  # fmt: skip
NOBODY = 65534


def run(*command: object, **options: Any) -> str:
    done = subprocess.run([str(part) for part in command], capture_output=True, text=True, **options)
    expect(done.returncode == 0, f"{' '.join(map(str, command))}\n{done.stdout[-4000:]}{done.stderr[-4000:]}")
    return done.stdout


def expect(condition: bool, otherwise: str) -> None:
    if not condition:
        sys.exit(f"FAILED: {otherwise}")


class Trial:
    """A scratch folder with a clone, its distributions and any number of environments."""

    def __init__(self, folder: Path, python: str) -> None:
        self.folder, self.python, self.clone = folder, python, folder / "clone"
        run("git", "clone", "--quiet", ROOT, self.clone)

    def install(self, name: str, *requirements: object) -> Path:
        """A new environment's `bin` folder."""
        run(self.python, "-m", "venv", "--without-pip", self.folder / name)
        programs = self.folder / name / "bin"
        run(sys.executable, "-m", "pip", "--python", programs / "python", "install", *requirements)
        return programs

    @cached_property
    def dist(self) -> Path:
        run(self.install("builder", "build") / "python", "-m", "build", self.clone)
        return self.clone / "dist"

    @cached_property
    def wheel(self) -> Path:
        return next(self.dist.glob("*.whl"))

    @cached_property
    def base(self) -> Path:
        return self.install("base", self.wheel)

    @cached_property
    def ratings(self) -> Any:
        """What the checkout gives, and so every install must."""
        return json.loads(run(sys.executable, "-m", "pegenv", *RATE, cwd=self.folder))

    def rate(self, programs: Path, **options: Any) -> None:
        ratings = json.loads(run(programs / "pegenv", *RATE, cwd=self.folder, **options))
        expect(ratings == self.ratings, f"{programs} rates differently from the checkout")

    def train(self, programs: Path) -> None:
        run(programs / "pegenv", "train", "--out", "run", "--steps", "10000", cwd=programs.parent)
        run(programs / "pegenv", "eval", "run", "--games", "20", cwd=programs.parent)

    def lowest(self, *extras: str) -> list[str]:
        """The lowest version that pyproject.toml allows of each dependency, and of those of some extras."""
        project = tomllib.loads((self.clone / "pyproject.toml").read_text())["project"]
        ranges = chain(project["dependencies"], *(project["optional-dependencies"][name] for name in extras))
        return [allowed.split(",")[0].replace(">=", "==") for allowed in ranges]

    def test(self, name: str, suite: Sequence[str], *requirements: str) -> Path:
        """Installs the wheel, and runs tests on it. Returns the environment's `bin` folder."""
        programs = self.install(name, f"{self.wheel}[multi]", "pytest", "hypothesis", *requirements)
        # Without the clone on the path, it is the installed package that is tested.
        tests = self.folder / f"{name}-tests"
        run("git", "clone", "--quiet", self.clone, tests)
        run("git", "rm", "--quiet", "-r", "pegenv", "agents", cwd=tests)
        versions = (
            "import gymnasium as g, sys; print(f'Python {sys.version.split()[0]}, gymnasium {g.__version__}')"
        )
        print(run(programs / "python", "-c", versions).strip(), end=": ")
        print(run(programs / "pytest", "-q", *suite, cwd=tests).splitlines()[-1], end=" ")
        return programs


def wheel(trial: Trial) -> None:
    trial.rate(trial.base)
    installed = {path.name for path in trial.base.parent.glob("lib/*/site-packages/*")}
    expect(not installed & {"torch", "pygame", "agents", "configs"}, "the base install brings too much")


def sdist(trial: Trial) -> None:
    trial.rate(trial.install("sdist", next(trial.dist.glob("*.tar.gz"))))


def git(trial: Trial) -> None:
    trial.rate(trial.install("git", f"git+{trial.clone.as_uri()}"))


def train(trial: Trial) -> None:
    constraints = trial.clone / "constraints.txt"
    trial.train(trial.install("train", f"{trial.wheel}[train]", "--constraint", constraints))


def read_only(trial: Trial) -> None:
    """Root may write anywhere, so root runs it as `nobody`, who needs a --python outside root's home."""
    user = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if os.geteuid() == 0 else {}
    run("chmod", "-R", "a+rX,a-w", trial.base.parent)
    trial.folder.chmod(0o555)
    try:
        trial.rate(trial.base, env={"HOME": "/nonexistent"}, **user)
    finally:
        run("chmod", "-R", "u+w", trial.folder)


def crowd(trial: Trial) -> None:
    """Three processes compile into one empty cache at once, and a fourth uses what they leave."""
    programs, cache = trial.base, {**os.environ, "NUMBA_CACHE_DIR": str(trial.folder / "shared-cache")}
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda _: trial.rate(programs, env=cache), range(3)))
    trial.rate(programs, env=cache)


def oldest(trial: Trial) -> None:
    programs = trial.test("oldest", CONTRACT_SUITE, *trial.lowest())
    trial.rate(programs)
    run(programs / "pegenv", "eval", "ppo", "--games", "2", cwd=trial.folder)
    shown = " ".join(run(programs / "pegenv", "eval", "--help").split())
    expect("module:attribute" in shown, "arguments have no help")


def oldest_extras(trial: Trial) -> None:
    """Torch alone is as in constraints.txt: on Linux, an older one would bring gigabytes of CUDA."""
    pinned = (trial.clone / "constraints.txt").read_text().splitlines()
    torch = next(pin for pin in pinned if pin.startswith("torch=="))
    pins = (torch if pin.startswith("torch==") else pin for pin in trial.lowest(*EXTRAS))
    programs = trial.test("oldest-extras", EXTRAS_SUITE, *pins)
    trial.train(programs)
    run(programs / "pegenv", *RATE, "--report", "report.html", cwd=trial.folder)


def newest(trial: Trial) -> None:
    trial.test("newest", CONTRACT_SUITE)


CHECKS: dict[str, Callable[[Trial], None]] = {
    check.__name__.replace("_", "-"): check
    for check in (wheel, sdist, git, train, read_only, crowd, oldest, oldest_extras, newest)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("checks", nargs="*", default=list(CHECKS), help="by default, all")
    parser.add_argument("--python", default=sys.executable, help="the interpreter for the new environments")
    args = parser.parse_args()
    if unknown := set(args.checks) - set(CHECKS):
        parser.error(f"there is no check {', '.join(unknown)}")
    with tempfile.TemporaryDirectory(prefix="pegenv-installs-") as folder:
        os.environ["NUMBA_CACHE_DIR"] = f"{folder}/cache"
        trial = Trial(Path(folder), args.python)
        for name in args.checks:
            print(f"{name}: ", end="", flush=True)
            CHECKS[name](trial)
            print("ok", flush=True)


if __name__ == "__main__":
    main()
