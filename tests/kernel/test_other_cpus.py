"""Vector code is generated differently for narrower CPUs, and must play the same games on them."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from llvmlite import binding

PROGRAM = """
from pegenv import Board
from tests.agreement import check_lanes
from tests.nasty import brick_board, clamped_board, drawn_board, full_board
for seed in range(12):
    for make in (full_board, clamped_board, brick_board, drawn_board):
        check_lanes(Board.from_dict(make(seed) | {"balls": 2}), seed)
"""


@pytest.mark.parametrize("features", [[], ["avx2", "fma"]], ids=["plain", "avx2"])
def test_the_lanes_on_a_narrower_cpu(features):
    if not all(binding.get_host_cpu_features().get(name) for name in features):
        pytest.skip("this CPU cannot run that code")
    cpu = {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ",".join(f"+{name}" for name in features)}
    subprocess.run(
        [sys.executable, "-c", PROGRAM], env=os.environ | cpu, cwd=Path(__file__).parents[2], check=True
    )
