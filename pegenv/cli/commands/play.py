"""`pegenv play`: play in a window."""

import secrets
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from pegenv.boards import BOARD_SUFFIXES, Board
from pegenv.cli.common import refuse_unused, refuse_unwritable
from pegenv.cli.outputs import refuse_clashes
from pegenv.cli.screens import MuteFlag, ReplaysOption, open_viewer, warm_up
from pegenv.cli.sources import board_labels, preset_option
from pegenv.envs.vector import PegVectorEnv
from pegenv.evaluation.agent import Agent, load_agent
from pegenv.evaluation.games import make_envs, next_shots
from pegenv.game.replay import Replay, Shot
from pegenv.levels.build import Family
from pegenv.levels.presets import Preset
from pegenv.render.terminal.settings import DEFAULTS
from pegenv.support.errors import UserError
from pegenv.viewer.playlist import Campaign, FolderCampaign, GeneratedLevel, Level, Playlist
from pegenv.viewer.progress import default_path
from pegenv.viewer.sandbox_session import SandboxSession

EXACT: dict[str, Any] = {"action_mode": "integer", "timing": True, "autoreset_mode": "disabled"}


def play(
    board: Annotated[
        str, typer.Argument(metavar="BOARD", help="A file, a folder, or levels such as siege:0-9.")
    ] = "campaign",
    preset: Annotated[Preset | None, preset_option("your campaign's, or normal")] = None,
    hint: Annotated[str, typer.Option(metavar="AGENT", help="Who gives the hints.")] = "expert",
    sandbox: Annotated[bool, typer.Option("--sandbox", help="Begin in the sandbox.")] = False,
    seed: Annotated[
        int | None,
        typer.Option(metavar="N", min=0, help="Deals the first game's random_orange.", show_default="any"),
    ] = None,
    replays: ReplaysOption = None,
    progress: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Keep the campaign here, not in your data folder.")
    ] = None,
    mute: MuteFlag = False,
) -> None:
    """Play the campaign, a folder as a campaign, or any board. A file is reloaded whenever it is saved.

    Examples:
      pegenv play                      # the campaign
      pegenv play arcade:0-9           # ten levels in turn
      pegenv play mine.toml --sandbox  # drop loose balls on your board
    """
    if board.lower() == "campaign":
        refuse_unused("in the campaign", seed=seed is not None)
    elif not Path(board).is_dir():
        refuse_unused("outside the campaign or a folder", progress=progress)
    refuse_unwritable(folder=replays)
    refuse_clashes([("--progress", progress), ("--replays", replays)])
    playlist = _playlist(board, preset, progress)
    adviser = partial(advise, load_agent(hint))
    with closing(open_viewer(DEFAULTS, mute)) as viewer:
        from pegenv.viewer.campaign_mode import CampaignMode
        from pegenv.viewer.play_mode import PlayMode

        mode: Callable[..., PlayMode] = CampaignMode if isinstance(playlist, Campaign) else PlayMode
        game = mode(
            viewer, playlist, adviser, replays, secrets.randbits(64) if seed is None else seed % 2**64
        )
        _warm_up_all(game.session.board, adviser)
        viewer.mode = game
        if sandbox:
            game.open_sandbox()
        viewer.run(viewer.mode)


def advise(agent: Agent, so_far: Replay) -> Shot:
    """The shot that the agent would play next."""
    with closing(make_envs(agent, 1, noise=0, board=so_far.board, vary=None)) as envs:
        envs.reset(seed=0)
        # The agent's own actions may be too coarse to repeat a person's shots, and may have no wait.
        with closing(PegVectorEnv(1, board=so_far.board, **EXACT)) as exact:
            exact.reset(seed=0)
            for shot in so_far.shots:
                exact.step([shot])
            envs.set_state(exact.get_state())
        return Shot(*next_shots(agent, envs)[0].tolist())


def _warm_up_all(board: Board, adviser: Callable[[Replay], object]) -> None:
    warm_up(board)
    SandboxSession(board).tick()
    adviser(Replay.of(board, []))


def _playlist(board: str, preset: Preset | None, progress: Path | None) -> Playlist:
    folder = None
    if board.lower() != "campaign":
        levels = [_level(label, preset or Preset.NORMAL) for label in board_labels([board])]
        files = [level for level in levels if isinstance(level, Path)]
        if preset not in (None, Preset.NORMAL) and files:
            raise UserError("--preset is for generated levels; a board's file is played as it is written")
        if not (folder := Path(board)).is_dir():
            return Playlist(levels)
        if (
            progress
            and progress.resolve().parent == folder.resolve()
            and progress.suffix.lower() in BOARD_SUFFIXES
        ):
            raise UserError(f"{progress} would be taken for one of the folder's boards; keep it elsewhere")
    path = progress or default_path(folder)
    try:
        campaign = FolderCampaign(path, files) if folder else Campaign(path)
    except UserError as error:
        raise UserError(
            f"{error}\nIf it is another campaign's file, give another --progress. "
            "Otherwise mend it, or move it away to start the campaign afresh."
        ) from None
    begun = campaign.progress.preset
    if preset and not begun:
        campaign.begin(preset)
    elif preset and begun and preset != begun:
        raise UserError(
            f"your campaign is on {begun} ({begun.rank}). Leave out --preset and choose New campaign in the "
            "backtick panel, or play its levels without saving progress: campaign:1-48"
        )
    return campaign


def _level(label: str, preset: Preset) -> Level:
    family, _, number = label.partition(":")
    is_generated = family.upper() in Family.__members__ and number.isdigit()
    return GeneratedLevel(family, int(number), preset) if is_generated else Path(label)
