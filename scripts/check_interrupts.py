"""Press Ctrl-C during each long command, at several moments, and see that it stops at once and cleanly.

A run with a large replay buffer must finish its save after one Ctrl-C, and drop it after two.

    python scripts/check_interrupts.py

It measures the wall clock, so the machine should be otherwise idle.
"""

import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from pegenv_agents.policies.archive import load_archive

ALLOWED_SECONDS = 2.0
MOMENTS = (0.5, 2.0, 8.0)  # seconds after the start: while importing, while starting, and at work
LARGE_RUN = "train dqn --set dqn.buffer_size=200000 --steps 20000000"
COMMANDS = (
    "train --out run --steps 1000000000",
    "eval search:shots=4096 --games 100000",
    "rate campaign --games 100000 --report report.html",
    "compare classic:1 classic:2 --games 1000000",
    "tune classic:1 --win-rate 0.5 --games 1000000 --out tuned.toml",
    "generate --difficulty 20:80 --count 1000 --out made",
    "map siege:1 --rail-steps 1000 --samples 1000 --out map.png",
    "check siege:0-9999",
    "show siege:0-99 --width 600 --out sheet.png",
    "watch random campaign:48 --out game.gif",
    "watch random campaign:48 --out game.mp4",
    "watch search campaign",
    "play --mute",
)


def interrupt(command: str, after: float, cold: bool = False) -> bool:
    """Print how it went. With `cold` there is no compiled code yet, so the compiler is interrupted."""
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile("w+") as messages:
        variables = {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy", "XDG_DATA_HOME": folder}
        process = subprocess.Popen(
            [sys.executable, "-m", "pegenv", *command.split()],
            cwd=folder,
            env=os.environ | variables | ({"NUMBA_CACHE_DIR": folder} if cold else {}),
            stdout=subprocess.DEVNULL,
            stderr=messages,
            process_group=0,
        )
        time.sleep(after)
        seconds = _stop(process)
        messages.seek(0)
        said, drafts = messages.read(), list(Path(folder).rglob(".draft-*"))
    good = process.returncode == 130 and seconds <= ALLOWED_SECONDS and "Traceback" not in said and not drafts
    moment = f"{'compiling, ' * cold}at {after} s"
    print(
        f"{'ok    ' if good else 'FAILED'} {seconds:.2f} s, status {process.returncode}: {command} ({moment})"
    )
    if not good:
        print(said[-2000:], *drafts)
    return good


def interrupt_large_save(twice: bool) -> bool:
    """Stop a run between two evaluations. Its checkpoint of 800 MB takes seconds to write."""
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "pegenv", *LARGE_RUN.split(), "--out", folder]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
            assert process.stderr
            while process.poll() is None and not Path(folder, "tensorboard").exists():
                time.sleep(0.1)
            time.sleep(MOMENTS[-1])
            process.send_signal(signal.SIGINT)
            announced = any("Saving" in line for line in process.stderr)
            if twice:
                time.sleep(0.1)
                process.send_signal(signal.SIGINT)
            said = process.stderr.read()
        steps, drafts = (
            load_archive(Path(folder, "checkpoint.npz")).steps,
            list(Path(folder).glob(".draft-*")),
        )
    clean = process.returncode == 130 and announced and "Traceback" not in said and not drafts
    good = clean and (steps == 0) == twice
    print(f"{'ok    ' if good else 'FAILED'} {steps:,} steps saved: {LARGE_RUN} ({1 + twice} Ctrl-C)")
    return good


def _stop(process: subprocess.Popen[bytes]) -> float:
    start = time.monotonic()
    os.killpg(process.pid, signal.SIGINT)  # A terminal signals the command's children too.
    try:
        process.wait(10 * ALLOWED_SECONDS)
    except subprocess.TimeoutExpired:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()
    return time.monotonic() - start


def main() -> None:
    # A background job inherits the signal as ignored, and would hand that on to the commands.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    outcomes = [interrupt(command, after) for command in COMMANDS for after in MOMENTS]
    outcomes += [
        interrupt("rate campaign --games 100000", after, cold=True) for after in (3.0, 5.0, 7.0, 9.0)
    ]
    outcomes += [interrupt_large_save(twice) for twice in (False, True)]
    sys.exit(0 if all(outcomes) else 1)


if __name__ == "__main__":
    main()
