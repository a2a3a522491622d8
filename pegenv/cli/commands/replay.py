"""`pegenv replay`: verify a recorded game, and show or export it."""

from pathlib import Path
from typing import Annotated

import typer

from pegenv.cli import screens as showing
from pegenv.cli.ascii_options import Cutoff, Dither, Exposure, Gamma, Ramp, ToneSplit, changed_settings
from pegenv.cli.common import refuse_unused, refuse_unwritable, say, tell
from pegenv.cli.outputs import refuse_clashes
from pegenv.cli.screens import AsciiFlag, MuteFlag, SpeedOption, VideoOption
from pegenv.game.replay import ReplayError, load_replay
from pegenv.render.terminal.settings import DEFAULTS, AsciiSettings
from pegenv.support.errors import UserError
from pegenv.support.tables import within


def replay(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A replay saved by eval, watch or play.")],
    verify: Annotated[bool, typer.Option("--verify", help="Only verify it; show nothing.")] = False,
    video: VideoOption = None,
    in_terminal: AsciiFlag = False,
    speed: SpeedOption = 1.0,
    mute: MuteFlag = False,
    ramp: Ramp = DEFAULTS.ramp,
    cutoff: Cutoff = DEFAULTS.cutoff,
    dither: Dither = DEFAULTS.dither,
    exposure: Exposure = DEFAULTS.exposure,
    gamma: Gamma = DEFAULTS.gamma,
    tone_split: ToneSplit = DEFAULTS.tone_split,
) -> None:
    """Verify a replay, naming the first shot that differs; then show it or export it.

    Examples:
      pegenv replay game.json                 # verify a game, and show it
      pegenv replay game.json --out game.mp4  # make a film of it
    """
    if verify + in_terminal + (video is not None) > 1:
        raise UserError("give only one of --verify, --ascii and --out")
    settings = AsciiSettings(ramp, cutoff, dither, exposure, gamma, tone_split)
    if verify:
        refuse_unused("with --verify", speed=speed != 1)
    if verify or video:
        refuse_unused("with --verify" if verify else "with --out", **changed_settings(settings))
    refuse_unwritable([video])
    refuse_clashes([("--out", video)], [file])
    recorded = load_replay(file)
    try:
        game = recorded.verify()
    except ReplayError as error:
        raise ReplayError(within(file, error)) from None
    say(f"{file}: verified: {showing.outcome(game, len(recorded.shots))}")
    if verify:
        return

    showing.warm_up(recorded.board)
    if video:
        showing.export(recorded, video, speed)
    elif in_terminal:
        showing.show_in_terminal([recorded], settings, speed)
    else:
        try:
            viewer = showing.open_viewer(settings, mute)
        except UserError as error:  # On a server, the verdict is what was wanted.
            tell(f"Not shown: {error}")
        else:
            showing.show_in_window(viewer, [recorded], speed)
