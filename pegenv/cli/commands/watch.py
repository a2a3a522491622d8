"""`pegenv watch`: see an agent play."""

from collections.abc import Generator, Iterator
from contextlib import closing
from typing import Annotated, Any

import typer

from pegenv.boards import Board
from pegenv.cli.common import refuse_unwritable, say
from pegenv.cli.measuring import AGENT_HELP, AllowPickleFlag, SeedOption
from pegenv.cli.outputs import agents_files, refuse_clashes
from pegenv.cli.screens import ReplaysOption, Screen, outcome
from pegenv.cli.sources import board_labels, preset_option, resolve_board
from pegenv.evaluation.agent import Agent, load_agent
from pegenv.evaluation.evaluate import DEFAULT_SPLIT, env_id_for, has_splits, trained_on
from pegenv.evaluation.games import env_keywords, game_seeds, make_envs, play_games
from pegenv.game import Game
from pegenv.game.replay import Replay, save_numbered
from pegenv.levels.generator import SPLIT_SIZE
from pegenv.levels.presets import Preset
from pegenv.support.errors import UserError

UNSEEN_LEVEL = f"classic:{SPLIT_SIZE}"  # the first of the test split


def watch(
    agent: Annotated[str, typer.Argument(metavar="AGENT", help=AGENT_HELP)],
    screen: Screen,
    board: Annotated[
        str | None,
        typer.Argument(
            metavar="BOARD", help="One board, or several in turn.", show_default=f"its own, or {UNSEEN_LEVEL}"
        ),
    ] = None,
    replays: ReplaysOption = None,
    seed: SeedOption = 0,
    noise: Annotated[
        float | None, typer.Option(metavar="X", help="How much its hand shakes; by default its own.")
    ] = None,
    preset: Annotated[Preset | None, preset_option("its own, or normal")] = None,
    allow_pickle: AllowPickleFlag = False,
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
    labels = board_labels([board or UNSEEN_LEVEL])
    if screen.video and (screen.in_terminal or len(labels) > 1):
        raise UserError("--out writes one game and shows nothing: name one board, and leave out --ascii")
    refuse_unwritable(folder=replays)
    player, seeds = load_agent(agent, allow_pickle), game_seeds(seed, 1)
    refuse_clashes([("--out", screen.video), ("--replays", replays)], [*labels, *agents_files([agent])])
    results, boards = [], ((label, resolve_board(label, preset or Preset.NORMAL)) for label in labels)
    if board is None and hasattr(player, "trained_on"):
        own: dict[str, Any] = trained_on(player, noise=noise) | ({"preset": preset} if preset else {})
        boards, noise = _own_boards(player, own, int(seeds[0])), own.get("shot_noise", noise)

    def play_each() -> Iterator[Replay]:
        for label, each in boards:
            played = Game(each, seed=seed % 2**64).board  # As it is dealt.
            shots = play_games(player, seeds, board=played, vary=None, noise=noise).shots_of(0)
            replay = Replay.of(played, shots, player=agent)
            if replays:
                save_numbered(replay, replays)
            results.append(f"{label}: {outcome(replay.verify(), len(shots))}")
            yield replay

    games = play_each()
    screen.show(next(games), games)  # Mistakes come to light before the screen is taken over.
    for result in results:
        say(result)


def _own_boards(player: Agent, own: dict[str, Any], seed: int) -> Generator[tuple[str, Board], None, None]:
    """Those that it was trained on, or else the first of the test split, each with its name."""
    env_id = env_id_for(player, None)
    split: dict[str, Any] = (
        {"split": DEFAULT_SPLIT} if has_splits(env_keywords(player, env_id, **own)) else {}
    )
    with closing(make_envs(player, 1, env_id, **own | split)) as envs:
        pool = envs._batch.levels.pool
        for level in map(pool.level, range(1 if split else len(pool.places))):
            envs.reset(seed=seed, options={"level": level})
            yield (board := envs.game(0).board).name or f"board {level}", board
