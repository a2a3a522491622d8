"""However a command's own process ends, there is no traceback."""

import errno
import os
import signal
import subprocess
import sys
import time
from importlib.metadata import version
from pathlib import Path

import pytest

from pegenv.cli.endings import clean_endings

HEART = Path(__file__).parents[2] / "configs/boards/heart.txt"
PATIENCE = 60  # seconds; each of these would otherwise run for ever


def pegenv(*args, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, **options}
    return subprocess.run([sys.executable, "-m", "pegenv", *args], **options)


def test_version_and_an_unknown_command(cli):
    assert cli("--version") == (0, f"pegenv {version('pegenv')}\n", "")
    status, _, err = cli("chek")
    assert status == 2
    assert "'check'" in err


def test_ctrl_c_while_its_own_handling_is_set_up():
    program = (
        "from pegenv.cli import endings, main\n"
        "def interrupted(): raise KeyboardInterrupt\n"
        "endings._print_notes_plainly = interrupted\n"
        "main()"
    )
    run = subprocess.run([sys.executable, "-c", program, "--version"], capture_output=True, text=True)
    assert (run.returncode, run.stderr) == (130, "")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_results_to_a_full_disk():
    with Path("/dev/full").open("w") as full:
        run = pegenv("--version", stdout=full)
    assert (run.returncode, run.stderr) == (2, "error: No space left on device\n")


def test_a_disk_that_fills_up_keeps_the_old_file(tmp_path):
    resource = pytest.importorskip("resource")
    path = tmp_path / "board.toml"
    path.write_text("good")
    run = pegenv(
        "export",
        HEART,
        path,
        "--force",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500)),
    )
    assert (run.returncode, run.stderr) == (2, f"error: {path}: File too large\n")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["good"]


def test_results_to_a_closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    run = pegenv("--version", stdout=writer)
    os.close(writer)
    assert (run.returncode, run.stderr) == (1, "")


@pytest.mark.parametrize(("platform", "status"), [("win32", 1), ("linux", 2)])
def test_an_invalid_argument_is_a_closed_pipe_on_windows(monkeypatch, platform, status):
    monkeypatch.setattr(sys, "platform", platform)
    with pytest.raises(SystemExit) as ending, clean_endings(own_process=False):
        raise OSError(errno.EINVAL, "Invalid argument")
    assert ending.value.code == status


def test_a_save_that_fails_after_ctrl_c_is_reported(tmp_path):
    program = (
        "import signal, sys\n"
        "from pegenv.cli.endings import clean_endings; from pegenv.support.saving import write_atomically\n"
        "with clean_endings(own_process=True):\n"
        "    try: signal.raise_signal(signal.SIGINT)\n"
        "    finally: write_atomically(sys.argv[1], 'work')"
    )
    run = subprocess.run([sys.executable, "-c", program, tmp_path], capture_output=True, text=True)
    assert (run.returncode, run.stderr.splitlines()[-1]) == (130, f"error: {tmp_path}: Is a directory")


BUSY = "[time.sleep(0.01) for _ in range(10**5)]"
STUBBORN = {
    "waits": "time.sleep(1000)",
    "loses the exception": (
        "\n        with suppress(BaseException): time.sleep(1000)"
        "\n        with progress_bar('Playing', None) as advance: advance(1); time.sleep(1000)"
    ),
    "loses the exception in a finalizer": f"Heavy(); {BUSY}",
    "is slow to be torn down": "kept = Heavy(); time.sleep(1000)",
}


@pytest.mark.parametrize("how", STUBBORN)
@pytest.mark.posix("SIGINT for one process")
def test_ctrl_c_stops_a_command_that(how):
    program = (
        "import signal, time; from contextlib import suppress\n"
        "from pegenv.cli.endings import clean_endings\n"
        "from pegenv.cli.common import progress_bar\n"
        "class Heavy:\n    def __del__(self, wait=time.sleep): wait(1000)\n"
        "with clean_endings(own_process=True):\n"
        f"    while not print('ready', flush=True): {STUBBORN[how]}"
    )
    with subprocess.Popen(
        [sys.executable, "-c", program], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as command:
        try:
            command.stdout.readline()
            time.sleep(0.2)  # Let it get stuck.
            command.send_signal(signal.SIGINT)
            assert (command.wait(PATIENCE), command.stderr.read()) == (130, b"")
        finally:
            command.kill()
