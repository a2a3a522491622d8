"""Check the golden hashes on 64-bit ARM, emulated by qemu.

It needs Debian 12 and its package `qemu-user`, but not root. Debian's ARM build of Python and the ARM wheels
of pegenv's dependencies are unpacked into a temporary folder; nothing is installed on the machine.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PYTHON = "3.11"  # Debian 12's.
WHEEL_PLATFORMS = ("manylinux_2_28_aarch64", "manylinux_2_27_aarch64", "manylinux2014_aarch64")
QEMU = ("qemu-aarch64", "-cpu", "neoverse-n1")
TESTS = (
    "tests/kernel/test_golden.py::test_the_hash_after_every_shot",
    "tests/released/test_pins.py::test_golden_hashes",
)


def run(*command: object, folder: Path | None = None) -> None:
    subprocess.run([str(word) for word in command], cwd=folder, check=True)


def unpack_python(system: Path, downloads: Path) -> None:
    """Fetch from the machine's own apt sources, with lists and a cache of our own."""
    for folder in ("lists/partial", "archives/partial"):
        (downloads / folder).mkdir(parents=True)
    (downloads / "status").touch()
    settings = {
        "APT::Architecture": "arm64",
        "APT::Architectures": "arm64",
        "Dir::State": downloads,
        "Dir::State::status": downloads / "status",
        "Dir::Cache": downloads,
    }
    apt = ["apt-get", "-qq", *(f"-o{name}={value}" for name, value in settings.items())]
    run(*apt, "update")
    run(*apt, "install", "--download-only", "--no-install-recommends", f"python{PYTHON}", "libstdc++6")
    for package in (downloads / "archives").glob("*.deb"):
        run("dpkg-deb", "--extract", package, system)


def unpack_wheels(folder: Path) -> None:
    platforms = [f"--platform={platform}" for platform in WHEEL_PLATFORMS]
    pip = sys.executable, "-m", "pip", "install", "--quiet", "--no-compile", "--only-binary=:all:"
    wanted = "-c", ROOT / "constraints.txt", f"{ROOT}[multi]", "pytest", "hypothesis"
    run(*pip, *platforms, f"--python-version={PYTHON}", "--target", folder, *wanted)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "-k", default="not sb3", help="which tests, as for pytest; by default all that need no torch"
    )
    options = parser.parse_args()
    if not shutil.which(QEMU[0]):
        parser.error(f"{QEMU[0]} is missing: install the package qemu-user")

    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        system = work / "system"
        unpack_python(system, work / "apt")
        unpack_wheels(work / "wheels")
        shutil.copytree(ROOT / "tests", work / "tests")
        variables = f"PYTHONPATH={work / 'wheels'},NUMBA_CACHE_DIR={work / 'cache'}"
        python = *QEMU, "-L", system, "-E", variables, system / "usr" / "bin" / f"python{PYTHON}"
        run(*python, "-c", "import platform; print('Python', platform.python_version(), platform.machine())")
        run(
            *python,
            "-m",
            "pytest",
            "-v",
            "--capture=no",
            "--durations=0",
            "-k",
            options.k,
            *TESTS,
            folder=work,
        )


if __name__ == "__main__":
    main()
