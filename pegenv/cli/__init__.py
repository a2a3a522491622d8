"""The command line: the commands are in `commands/`, and what they share lies beside it."""

import sys
from collections.abc import Sequence

# Each is the function NAME in commands/NAME.py, in the order of --help. Other packages add theirs
# through the entry-point group `pegenv.commands`.
COMMANDS = (
    "eval",
    "benchmark",
    "rate",
    "people",
    "compare",
    "tune",
    "generate",
    "map",
    "check",
    "show",
    "export",
    "play",
    "watch",
    "replay",
    "list",
)


def main(args: Sequence[str] | None = None) -> None:
    """Run a command, by default the process's own, and exit with its status."""
    from pegenv.cli.endings import clean_endings

    with clean_endings(own_process=args is None):
        from pegenv.cli.app import build  # Imported here so that even an early Ctrl-C ends cleanly.

        first, *_ = (sys.argv[1:] if args is None else args) or [""]
        build(COMMANDS, first)(args, prog_name="pegenv", help_option_names=["--help", "-h"])
