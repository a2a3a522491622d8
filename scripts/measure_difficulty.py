"""Measure how fast and how trustworthy the difficulty lab is: the figures of docs/difficulty.md.

Each command prints its own figures. `speed` wants an idle machine; the others do not depend on load.
"""

import functools
import itertools
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import typer

import pegenv
from pegenv.boards import Board
from pegenv.difficulty.players import mean_over_players
from pegenv.difficulty.sampling import Sampling
from pegenv.difficulty.scales import SCALE
from pegenv.evaluation.games import game_seeds, play_games
from pegenv.evaluation.intervals import Estimate, games_for_precision, mean_share, wilson
from pegenv.evaluation.lineup import RUNGS, gather_players, ladder_players

app = typer.Typer(help=__doc__, add_completion=False)

CAMPAIGN = range(1, 49)
FAMILIES = ("classic", "siege", "arcade")
BRICK_FILE = Path(__file__).parent / "yardstick" / "brick_boards.json"
BRICKS = [Board.from_dict(each) for each in json.loads(BRICK_FILE.read_text())]


def sample_boards(count: int) -> list[Board]:
    """Levels of each family in turn, from the validation split."""
    return [pegenv.make_level(FAMILIES[number % len(FAMILIES)], 2**31 + number) for number in range(count)]


def difficulty_of(board: Board, **keywords: Any) -> float:
    difficulty = pegenv.rate(board, **keywords).difficulty
    assert difficulty
    return difficulty.value


def spearman(first: Sequence[float], second: Sequence[float]) -> float:
    def ranks(values: Sequence[float]) -> list[float]:
        return [sum(other < value for other in values) + values.count(value) / 2 for value in values]

    return statistics.correlation(ranks(first), ranks(second))


@app.command()
def speed(repeats: int = 7) -> None:
    """Time the whole `pegenv rate` command, start-up included. Prints a table of medians."""
    ways = [["--precision", "0.03"], ["--precision", "0.1"], ["--games", "1"]]
    print("| board |", " | ".join(f"`{' '.join(way)}`" for way in ways), "|")
    print("|---|" + "--:|" * len(ways))
    with tempfile.TemporaryDirectory() as folder:
        # As in an installed package, the Python is compiled only once.
        env = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": folder}
        BRICKS[0].save(Path(folder, "bricks.toml"))

        def seconds(*args: str) -> float:
            start, command = time.perf_counter(), [sys.executable, "-m", "pegenv", "rate", *args]
            subprocess.run(command, check=True, capture_output=True, cwd=folder, env=env)
            return time.perf_counter() - start

        for board in ("classic:7", "siege:7", "campaign:48", "arcade:7", "bricks.toml"):
            seconds(board, "--games", "1")  # fills the caches
            runs = [[seconds(board, *way) for way in ways] for _ in range(repeats)]
            print(f"| `{board}` |", " | ".join(f"{each:.1f} s" for each in np.median(runs, axis=0)), "|")


@app.command()
def campaign(precision: float = 0.06) -> None:
    """Rank the campaign with two seeds."""
    boards = [pegenv.make_level("campaign", number) for number in CAMPAIGN]
    runs = []
    for seed in (1, 2):
        ratings = [pegenv.rate(board, precision=precision, seed=seed) for board in boards]
        runs.append([rating.difficulty.value for rating in ratings if rating.difficulty])
        print(f"seed {seed}: {' '.join(f'{value:.0f}' for value in runs[-1])}")
        print(f"  Spearman with the level number: {spearman(runs[-1], list(CAMPAIGN)):.3f}")
        print("  novice wins", *(f"{each.players['novice'].win_rate.value:.0%}" for each in ratings[:12]))
    print(f"Spearman between the seeds: {spearman(*runs):.4f}")


@app.command()
def repeatability(boards: int = 18, precision: float = 0.06) -> None:
    """Rate validation levels with two seeds."""
    runs = [
        [difficulty_of(board, precision=precision, seed=seed) for board in sample_boards(boards)]
        for seed in (1, 2)
    ]
    gaps = np.abs(np.diff(runs, axis=0))
    print(f"from {min(runs[0]):.0f} to {max(runs[0]):.0f}; Spearman between the seeds: {spearman(*runs):.3f}")
    print(f"they differ by {gaps.mean():.1f} points on average, and {gaps.max():.1f} at most")


@app.command()
def fit(boards: int = 36, games: int = 100) -> None:
    """How well the constants, which were fitted on train levels, hold on validation levels."""
    misses, gaps = [], []
    for seed, board in enumerate(sample_boards(boards)):
        rating = pegenv.rate(board.replace(balls=(7, 10, 14)[seed // 3 % 3]), games=games, seed=seed)
        par = SCALE.par(rating.board, rating.players)
        gaps.append(SCALE.difficulty(rating.board, rating.players).value - par)
        for name, skill in SCALE.skills.items():
            misses.append(rating.players[name].win_rate.value - SCALE.win_chance(skill, par))
    print(f"win rates are off by {np.mean(np.square(misses)) ** 0.5:.1%} (rms)")
    print(f"difficulty less par: {np.mean(gaps):.1f} on average, {np.mean(np.square(gaps)) ** 0.5:.1f} rms")


@app.command()
def hands(hand: float = 0.5, games: int = 2000) -> None:
    """Give every player the same hand, on Arcade levels and on brick boards."""
    ways: dict[str, dict[str, Any]] = {"arcade": {}, "bricks": {"board": BRICKS}}
    for what, boards in ways.items():
        for name, player in ladder_players().items():
            seeds, noise = game_seeds(0, games), hand / player.tremor  # type: ignore[attr-defined]
            levels = 2**31 + np.arange(games) if what == "arcade" else None
            played = play_games(
                player, seeds, "pegenv/Arcade-v1", levels=levels, noise=noise, obs_mode="features", **boards
            )
            print(f"{what}, {name}: {played.won.mean():.1%}")


@app.command()
def freedom(boards: int = 6, games: int = 150) -> None:
    """Free one knob of an Arcade level's cannon, and see how much harder it rates."""
    edits: dict[str, tuple[dict[str, Any], dict[str, Any]]] = {
        "power": ({}, {"power_range": (0, 1)}),
        "rail": ({}, {"rail_range": (0, 1)}),
        "arc": ({"arc_rank": 3}, {}),
        "aim steps": ({"aim_steps": 1}, {}),
    }
    levels, rated = sample_boards(3 * boards)[2::3], functools.cache(difficulty_of)
    for knob, pair in edits.items():
        rises = np.diff([[rated(board.replace(**edit), games=games) for edit in pair] for board in levels])
        print(f"{knob}: {rises.mean():+.1f} on average, {rises.max():+.1f} at most")


@app.command()
def ends(long_run: int = 3000, games: int = 100, seeds: int = 100) -> None:
    """Count how often the difficulty's interval holds where nearly every game is lost, or won."""
    for balls in (3, 4, 30):
        board = pegenv.make_level("classic", 2**31).replace(balls=balls)
        truth = pegenv.rate(board, games=long_run)
        found = [pegenv.rate(board, games=games, seed=seed).difficulty for seed in range(1, seeds + 1)]
        held = sum(holds(each, truth.difficulty.value) for each in found if each and truth.difficulty)
        print(f"{truth.total.win_rate.value:.2%} are won: {held} of {seeds} hold")


def exact_coverage(rate: float, precision: float) -> float:
    """The chance that the interval at which `--precision` stops holds `rate`, summed over every path."""
    covered = 0.0
    states: dict[int, dict[int, float]] = {0: {0: 1.0}}  # games played -> wins -> probability
    while states:
        games = min(states)
        for wins, probability in states.pop(games).items():
            goal = games_for_precision(wins, games, precision)
            if goal == games:
                covered += probability * holds(wilson(wins, games), rate)
            elif probability > 1e-9:
                later = states.setdefault(goal, defaultdict(float))
                for more, chance in enumerate(binomial(goal - games, rate).tolist()):
                    later[wins + more] += probability * chance
    return covered


def binomial(games: int, rate: float) -> np.ndarray:
    wins = np.arange(games + 1)
    log_ways = np.append(0, np.cumsum(np.log((games - wins[:-1]) / wins[1:])))
    return np.exp(log_ways + wins * np.log(rate) + (games - wins) * np.log(1 - rate))


def holds(interval: Estimate, value: float) -> bool:
    return interval.low <= value <= interval.high


@app.command()
def stopping() -> None:
    """Compute the coverage of `--precision` intervals for independent games, at win rates of 10% to 90%."""
    for precision in (0.1, 0.05, 0.03, 0.02):
        # Wins and losses are treated alike, so the rates above a half mirror these.
        coverages = [exact_coverage(percent / 100, precision) for percent in range(10, 51)]
        print(f"precision {precision}: {min(coverages):.1%} to {max(coverages):.1%}")


@app.command()
def coverage(
    boards: int = 3, seeds: int = 50, long_run: int = 4000, precision: float = 0.1, games: int = 50
) -> None:
    """Rate boards again and again, and count how often the intervals hold a long run's values."""
    checks = defaultdict(list)
    for number, board in enumerate(sample_boards(boards)):
        first_seed = number * (2 * seeds + 1)
        truth = pegenv.rate(board, games=long_run, seed=first_seed)
        for seed in range(1, 2 * seeds + 1):
            how, amount = ("games", games) if seed <= seeds else ("precision", precision)
            stop: dict[str, Any] = {how: amount}
            rating = pegenv.rate(board, seed=first_seed + seed, **stop)
            assert rating.difficulty and truth.difficulty
            checks["difficulty", how, amount].append(holds(rating.difficulty, truth.difficulty.value))
            for name, tally in truth.players.items():
                if 0.1 <= tally.win_rate.value <= 0.9:
                    checks["win rate", how, amount].append(
                        holds(rating.players[name].win_rate, tally.win_rate.value)
                    )
    for (what, how, amount), held in sorted(checks.items()):
        print(f"{what}, --{how} {amount}: {sum(held)} of {len(held)} hold, {statistics.fmean(held):.1%}")


@app.command()
def sharing(seeds: int = 1000, games: int = 100, long_run: int = 20_000) -> None:
    """Count how often the intervals of `compare` and `tune` hold, for like agents that share seeds."""
    before, after = (pegenv.make_level("classic", 2**31).replace(balls=balls) for balls in (9, 11))
    agents = [f"search:shots={shots},objective=win" for shots in (4, 5, 6)]

    def measure(games: int, seed: int) -> tuple[Estimate, Estimate]:
        sampling, players = Sampling(noise=0, seed=seed), gather_players(agents)
        won = {name: sampling.games_won(after, name, each, range(games))[0] for name, each in players.items()}
        change = pegenv.compare(before, after, players, games=games, noise=0, seed=seed).difference
        return change, mean_over_players(won, mean_share)

    truths, runs = measure(long_run, 0), [measure(games, seed) for seed in range(1, seeds + 1)]
    for what, truth, intervals in zip(("compare", "tune"), truths, zip(*runs, strict=True), strict=True):
        print(
            f"{what}: {sum(holds(each, truth.value) for each in intervals)} of {seeds} hold {truth.value:.3f}"
        )


@app.command()
def monotony(boards: int = 9, games: int = 200) -> None:
    """Take away balls and raise quotas, and look for any step that helps any player."""
    scores = []
    for number, board in enumerate(sample_boards(boards)):
        series = [[board.replace(balls=board.balls - fewer) for fewer in range(3)]]
        if board.objective == "quota":
            series.append([board.replace(quota=board.quota * percent // 100) for percent in (100, 110, 125)])
        for before, after in itertools.chain.from_iterable(map(itertools.pairwise, series)):
            for change in pegenv.compare(before, after, games=games, seed=number).players.values():
                value, low, high = change.difference
                scores.append(value / (high - low) * 2 * statistics.NormalDist().inv_cdf(0.975))
    bar = statistics.NormalDist().inv_cdf(1 - 0.05 / len(scores))
    easier = sum(score > bar for score in scores)
    print(f"{easier} of {len(scores)} steps are significantly easier (Bonferroni: z > {bar:.2f})")
    print(f"the largest z is {max(scores):.2f}")


@app.command()
def balls(boards: int = 3, precision: float = 0.1) -> None:
    """Rate levels with 1 to 20 balls, and count the steps at which a ball more does not rate easier."""
    for board in sample_boards(boards):
        found = [difficulty_of(board.replace(balls=count), precision=precision) for count in range(1, 21)]
        print(f"{board.name}: {sum(np.diff(found) >= 0)} of {len(found) - 1};", *(f"{x:.1f}" for x in found))


@app.command()
def tuning(boards: int = 12, check_games: int = 2000) -> None:
    """Tune boards to various targets, and judge each result by games that `tune` never saw."""
    misses = []
    targets, agents = itertools.cycle((0.4, 0.2, 0.6, 0.8, 0.5)), itertools.cycle(RUNGS[:4])
    for board, target, agent in zip(sample_boards(boards), targets, agents, strict=False):
        result = pegenv.tune(board, target, agent)
        rate = pegenv.rate(result.board, agent, games=check_games, seed=1).players[agent].win_rate
        misses.append(abs(rate.value - target))
        print(f"{board.name}, {agent}: {result.before.value:.0%} to {rate.value:.1%}, asked for {target:.0%}")
        print(f"  {result.changes}")
    print(f"{sum(miss <= 0.05 for miss in misses)} of {boards} within 5 points")
    print(f"the worst is off by {100 * max(misses):.1f}")


if __name__ == "__main__":
    app()
