"""`pegenv replay`: verify a recorded game, and show or export it."""

from pathlib import Path
from typing import Annotated

import typer

from pegenv.cli.common import refuse_unused, say, tell
from pegenv.cli.outputs import refuse_clashes
from pegenv.cli.screens import NoWindow, Screen, outcome
from pegenv.game.replay import ReplayError, load_replay
from pegenv.support.errors import UserError
from pegenv.support.tables import within


def replay(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A replay saved by eval, watch or play.")],
    screen: Screen,
    verify: Annotated[bool, typer.Option("--verify", help="Only verify it; show nothing.")] = False,
) -> None:
    """Verify a replay, naming the first shot that differs; then show it or export it.

    Examples:
      pegenv replay game.json                 # verify a game, and show it
      pegenv replay game.json --out game.mp4  # make a film of it
    """
    if verify + screen.in_terminal + bool(screen.video) > 1:
        raise UserError("give only one of --verify, --ascii and --out")
    if verify:
        refuse_unused("with --verify", speed=screen.speed != 1)
        screen.refuse_settings("with --verify")
    refuse_clashes([("--out", screen.video)], [file])
    recorded = load_replay(file)
    try:
        game = recorded.verify()
    except ReplayError as error:
        raise ReplayError(within(file, error)) from None
    say(f"{file}: verified: {outcome(game, len(recorded.shots))}")
    if verify:
        return
    try:
        screen.show(recorded)
    except NoWindow as error:  # On a server, the verdict is what was wanted.
        tell(f"Not shown: {error}")
