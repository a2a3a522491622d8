"""`pegenv eval`: an agent's score and win rate on levels that it has not trained on."""

from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from pegenv.cli.common import (
    ForceFlag,
    JsonFlag,
    agents_output_to_stderr,
    print_json,
    refuse_unused,
    refuse_unwritable,
    tell,
)
from pegenv.cli.measuring import (
    AGENT_HELP,
    AllowPickleFlag,
    BatchSizeOption,
    SeedOption,
    ThreadsOption,
    games_bar,
    print_table,
    tell_of_repeats,
)
from pegenv.cli.outputs import agents_files, json_output, refuse_clashes
from pegenv.cli.sources import Preset, board_labels, preset_option, resolve_boards
from pegenv.difficulty.report.reasons import percent
from pegenv.evaluation.agent import load_agent
from pegenv.evaluation.evaluate import env_id_for, evaluate, has_splits, replays_of, trained_on
from pegenv.evaluation.games import BATCH_SIZE, MAX_GAMES, Games, env_keywords, shot_noise_of
from pegenv.levels.generator import SPLITS
from pegenv.support.saving import claimed, saving
from pegenv.support.spreadsheet import write_csv

MAX_REPLAYS = 100
Split = StrEnum("Split", SPLITS)  # type: ignore[misc]


def eval(
    agent: Annotated[str, typer.Argument(metavar="AGENT", help=AGENT_HELP)],
    env: Annotated[
        str | None,
        typer.Option(
            metavar="ID", help="Such as siege, or pegenv/Arcade-v0.", show_default="its own, or Classic"
        ),
    ] = None,
    games: Annotated[int, typer.Option(metavar="N", help="Exactly so many are played.")] = 1000,
    seed: SeedOption = 0,
    split: Annotated[
        Split | None,
        typer.Option(
            metavar="|".join(SPLITS),
            case_sensitive=False,
            help="Where levels come from.",
            show_default="the id's, or test",
        ),
    ] = None,
    preset: Annotated[Preset | None, preset_option("the id's, or normal")] = None,
    board: Annotated[
        list[str] | None, typer.Option(metavar="BOARD", help="Play these boards in turn, instead of a split.")
    ] = None,
    noise: Annotated[
        float | None,
        typer.Option(
            metavar="X", help="How much its hand trembles.", show_default="the agent's or the id's, or 0"
        ),
    ] = None,
    as_json: JsonFlag = False,
    csv: Annotated[Path | None, typer.Option(metavar="FILE", help="Write one row for each game.")] = None,
    replays: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Save the first games as replays.")
    ] = None,
    max_replays: Annotated[
        int | None,
        typer.Option(
            metavar="N", min=1, help="How many games --replays saves.", show_default=str(MAX_REPLAYS)
        ),
    ] = None,
    force: ForceFlag = False,
    allow_pickle: AllowPickleFlag = False,
    threads: ThreadsOption = None,
    batch_size: BatchSizeOption = BATCH_SIZE,
) -> None:
    """Measure an agent's score and win rate on the test split, or on the boards that it was trained on.

    Examples:
      # A built-in agent, on Classic.
      pegenv eval aimer --games 200
      # An agent that you trained, on Siege.
      pegenv eval runs/first --env pegenv/Siege-v0
    """
    refuse_unwritable([csv], replays)
    if not replays:
        refuse_unused("without --replays", max_replays=max_replays)
    with agents_output_to_stderr():
        player = load_agent(agent, allow_pickle)
    env_id = env_id_for(player, env)
    own = {} if board else trained_on(player, env, split=split, noise=noise)
    given: dict[str, Any] = {"split": split, "preset": preset, "board": board, "num_threads": threads}
    settings = own | {key: value for key, value in given.items() if value}
    keywords = env_keywords(player, env_id, **settings)
    if not has_splits(keywords):
        refuse_unused("on the campaign or on your own boards", split=split)
    saved = _replay_files(replays, min(games, MAX_GAMES, max_replays or MAX_REPLAYS)) if replays else []
    refuse_unwritable(saved)
    outputs = [("--csv", csv), ("--replays", replays), *(("--replays", path) for path in saved)]
    refuse_clashes(
        [*outputs, json_output(as_json)], [*board_labels(board or ()), *agents_files([agent])], force
    )
    played_preset = keywords.get("preset", Preset.NORMAL)
    if board:  # The boards come with the preset in them.
        settings["board"] = [each.board for each in resolve_boards(board, played_preset)]
        settings["preset"] = Preset.NORMAL
    with games_bar("Playing", games) as advance:
        result = evaluate(
            player, env_id, games, seed, noise=noise, batch_size=batch_size, progress=advance, **settings
        )
    if result.distinct_games < games:
        tell_of_repeats([agent])
    if as_json:
        noise = shot_noise_of(player, own.get("shot_noise", noise), env_id)
        asked = {"agent": agent, "preset": played_preset, "seed": seed, "noise": noise}
        print_json(asked | result.to_dict() | {"distinct_games": result.distinct_games})
    else:
        levels = result.levels if result.boards or result.settings else f"{env_id} {result.split or ''}"
        score = f"{result.mean_score.value:,.0f} ± {result.mean_score.margin:,.0f}"
        row = (agent, ", ".join(board or [levels.strip()]), f"{games:,}", percent(result.win_rate), score)
        print_table(("agent", "levels", "games", "win rate (95%)", "mean score"), [row])
    with saving():
        if csv:
            write_csv(csv, _rows(result.games))
            tell(f"Wrote {csv}")
        if replays:
            played = replays_of(result.games, player, agent, env_id, **settings)
            for path, replay in zip(saved, played, strict=False):
                with claimed(path, force):
                    replay.save(path)
            tell(f"Wrote {len(saved)} of {games:,} games to {replays}")


def _replay_files(folder: Path, count: int) -> list[Path]:
    return [folder / f"game-{number:0{len(str(count - 1))}}.replay.json" for number in range(count)]


def _rows(games: Games) -> Iterator[dict[str, int]]:
    columns = {"level": games.level, "won": games.won, "score": games.score, "coins": games.coins}
    columns |= {"shots": games.turns, "seed": games.seed}
    for number in range(len(games)):
        yield {"game": number, **{name: int(column[number]) for name, column in columns.items()}}
