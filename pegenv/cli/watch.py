"""`pegenv watch`: see an agent play."""

from collections.abc import Iterator
from itertools import chain
from typing import Annotated

import typer

from pegenv.agent import load_agent
from pegenv.cli import showing
from pegenv.cli.ascii_options import Cutoff, Dither, Exposure, Gamma, Ramp, ToneSplit, changed_settings
from pegenv.cli.common import refuse_unused, refuse_unwritable, say
from pegenv.cli.outputs import agents_files, refuse_clashes
from pegenv.cli.playing import AGENT_HELP, AllowPickleFlag, SeedOption
from pegenv.cli.showing import AsciiFlag, MuteFlag, ReplaysOption, SpeedOption, VideoOption
from pegenv.cli.sources import PresetOption, board_labels, resolve_board
from pegenv.difficulty.play import game_seeds, play_games
from pegenv.errors import UserError
from pegenv.game import Game
from pegenv.levels.classic import SPLIT_SIZE
from pegenv.levels.presets import Preset
from pegenv.render.terminal.settings import DEFAULTS, AsciiSettings
from pegenv.render.video import check_video_path
from pegenv.replay import Replay, save_numbered

UNSEEN_LEVEL = f"classic:{SPLIT_SIZE}"  # the first of the test split


def watch(
    agent: Annotated[str, typer.Argument(metavar="AGENT", help=AGENT_HELP)],
    board: Annotated[
        str, typer.Argument(metavar="BOARD", help="One board, or several in turn.")
    ] = UNSEEN_LEVEL,
    in_terminal: AsciiFlag = False,
    video: VideoOption = None,
    replays: ReplaysOption = None,
    speed: SpeedOption = 1.0,
    seed: SeedOption = 0,
    noise: Annotated[
        float | None, typer.Option(metavar="X", help="How much its hand shakes; by default its own.")
    ] = None,
    preset: PresetOption = Preset.NORMAL,
    mute: MuteFlag = False,
    allow_pickle: AllowPickleFlag = False,
    ramp: Ramp = DEFAULTS.ramp,
    cutoff: Cutoff = DEFAULTS.cutoff,
    dither: Dither = DEFAULTS.dither,
    exposure: Exposure = DEFAULTS.exposure,
    gamma: Gamma = DEFAULTS.gamma,
    tone_split: ToneSplit = DEFAULTS.tone_split,
) -> None:
    """Watch an agent play, in a window or with --ascii in the terminal.

    Examples:
      # In a window.
      pegenv watch expert arcade:7
      # In the terminal, where Q quits.
      pegenv watch aimer --ascii
      # As a film.
      pegenv watch expert campaign:3 --out game.gif
    """
    settings = AsciiSettings(ramp, cutoff, dither, exposure, gamma, tone_split)
    labels = board_labels([board])
    if video and (in_terminal or len(labels) > 1):
        raise UserError("--out writes one game and shows nothing: name one board, and leave out --ascii")
    if video:
        check_video_path(video)
        refuse_unused("with --out", **changed_settings(settings))
    refuse_unwritable([video], replays)
    player, seeds = load_agent(agent, allow_pickle), game_seeds(seed, 1)
    refuse_clashes([("--out", video), ("--replays", replays)], [*labels, *agents_files([agent])])
    results = []

    def play_each() -> Iterator[Replay]:
        for label in labels:
            played = Game(resolve_board(label, preset), seed=seed % 2**64).board  # As it is dealt.
            shots = play_games(player, seeds, board=played, vary=None, noise=noise).shots_of(0)
            replay = Replay.of(played, shots, player=agent)
            if replays:
                save_numbered(replay, replays)
            results.append(f"{label}: {showing.outcome(replay.verify(), len(shots))}")
            yield replay

    games = play_each()
    first = next(games)  # Mistakes come to light before the screen is taken over.
    showing.warm_up(first.board)
    if video:
        showing.export(first, video, speed)
    elif in_terminal:
        showing.show_in_terminal(chain([first], games), settings, speed)
    else:
        showing.show_in_window(showing.open_viewer(settings, mute), chain([first], games), speed)
    for result in results:
        say(result)
