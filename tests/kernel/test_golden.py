"""Play never changes. Each game in the file was checked against the reference when it was recorded.

A failure here means that stored replays and published scores no longer hold: it is a new version of the
rules, not a file to regenerate.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from pegenv import Game
from pegenv.boards.board import stored_board

ROOT = Path(__file__).parents[2]
GAMES = json.loads((ROOT / "tests" / "data" / "golden_play.json").read_text())


def hashes_of(record):
    game, hashes = Game(stored_board(record["board"]), record["players"]), []
    for shots in record["shots"]:
        game.shoot_together(shots)
        hashes.append(f"{game.hash():016x}")
    return hashes


@pytest.mark.parametrize("record", GAMES, ids=[record["board"]["name"] for record in GAMES])
def test_the_hash_after_every_shot(record):
    assert hashes_of(record) == record["hashes"]


def test_hashes_agree_with_the_jit_off():
    """Uncompiled, numpy's small integers wrap where compiled ones widen, and warn when they do."""
    script = f"from {__name__} import *; print(json.dumps([hashes_of(record) for record in GAMES]))"
    command = [sys.executable, "-W", "error::RuntimeWarning", "-c", script]
    environment = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    run = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stderr
    assert json.loads(run.stdout) == [record["hashes"] for record in GAMES]
