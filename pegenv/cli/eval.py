"""`pegenv eval`: an agent's score and win rate on levels that it has not trained on."""

from collections.abc import Iterator
from contextlib import closing
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from pegenv.agent import Agent, load_agent
from pegenv.cli.common import JsonFlag, print_json, progress_bar, refuse_unwritable, tell
from pegenv.cli.playing import (
    AGENT_HELP,
    AllowPickleFlag,
    BatchSizeOption,
    SeedOption,
    ThreadsOption,
    print_table,
)
from pegenv.cli.sources import Preset, PresetOption, resolve_boards
from pegenv.difficulty.evaluation import Evaluation, env_id_for, evaluate
from pegenv.difficulty.play import BATCH_SIZE, Games, make_envs, shot_noise_of
from pegenv.difficulty.reasons import percent
from pegenv.difficulty.spreadsheet import write_csv
from pegenv.replay import Replay


class Split(StrEnum):
    train = "train"
    test = "test"
    validation = "validation"


def eval(
    agent: Annotated[str, typer.Argument(metavar="AGENT", help=AGENT_HELP)],
    env: Annotated[
        str | None,
        typer.Option(metavar="ID", help="Such as pegenv/Siege-v0.", show_default="its own, or Classic"),
    ] = None,
    games: Annotated[int, typer.Option(help="Exactly so many are played.")] = 1000,
    seed: SeedOption = 0,
    split: Annotated[Split, typer.Option(case_sensitive=False, help="Where levels come from.")] = Split.test,
    preset: PresetOption = Preset.normal,
    board: Annotated[
        list[str] | None, typer.Option(metavar="BOARD", help="Play these boards instead of a split.")
    ] = None,
    noise: Annotated[
        float | None,
        typer.Option(help="How much its hand trembles.", show_default="0, or a ladder player's own"),
    ] = None,
    as_json: JsonFlag = False,
    csv: Annotated[Path | None, typer.Option(metavar="FILE", help="Write one row for each game.")] = None,
    replays: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Save the first games as replays.")
    ] = None,
    max_replays: Annotated[int, typer.Option(min=1, help="How many games --replays saves.")] = 100,
    allow_pickle: AllowPickleFlag = False,
    threads: ThreadsOption = None,
    batch_size: BatchSizeOption = BATCH_SIZE,
) -> None:
    """Measure an agent's score and win rate on the test split."""
    refuse_unwritable([csv], replays)
    player = load_agent(agent, allow_pickle)
    env_id = env_id_for(player, env)
    levels: dict[str, Any] = {"split": split.value, "preset": preset.value}
    if board:
        levels = {"board": [named.board for named in resolve_boards(board, preset)]}
    with progress_bar("Playing", games) as advance:
        result = evaluate(
            player,
            env_id,
            games,
            seed,
            noise=noise,
            progress=advance,
            num_threads=threads,
            batch_size=batch_size,
            **levels,
        )
    if as_json:
        setting = {"env": env_id, "split": levels.get("split"), "preset": preset.value, "seed": seed}
        print_json({"agent": agent, **setting, "noise": shot_noise_of(player, noise), **result.to_dict()})
    else:
        _print(agent, ", ".join(board) if board else f"{env_id} {split}", result)
    if csv:
        write_csv(csv, _rows(result.games))
        tell(f"Wrote {csv}")
    if replays:
        count = min(games, max_replays)
        for number, replay in enumerate(_replays(player, agent, env_id, levels, result.games, count)):
            replay.save(replays / f"game-{number:0{len(str(count - 1))}}.replay.json")
        tell(f"Wrote {count} of {games:,} games to {replays}")


def _print(agent: str, levels: str, result: Evaluation) -> None:
    score = f"{result.mean_score.value:,.0f} ± {result.mean_score.margin:,.0f}"
    row = (agent, levels, f"{len(result.games):,}", percent(result.win_rate), score)
    print_table(("agent", "levels", "games", "win rate (95%)", "mean score"), [row])


def _rows(games: Games) -> Iterator[dict[str, int]]:
    columns = {"level": games.level, "won": games.won, "score": games.score, "coins": games.coins}
    columns |= {"shots": games.turns, "seed": games.seed}
    for number in range(len(games)):
        yield {"game": number, **{name: int(column[number]) for name, column in columns.items()}}


def _replays(
    agent: Agent, name: str, env_id: str, levels: dict[str, Any], games: Games, count: int
) -> Iterator[Replay]:
    with closing(make_envs(agent, 1, env_id, **levels)) as envs:
        for number in range(count):
            envs.reset(seed=[int(games.seed[number])])
            yield Replay.of(envs.game(0).board, games.shots_of(number).tolist(), player=name)
