from typing import NamedTuple

import pytest

from pegenv.cli import main


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capsys):
    """Run a command in this process: `cli("check", path)`."""

    def run(*args):
        with pytest.raises(SystemExit) as ending:
            main([str(arg) for arg in args])
        return Outcome(ending.value.code, *capsys.readouterr())

    return run
