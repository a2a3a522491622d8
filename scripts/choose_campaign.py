"""Choose each campaign level's seed and settings, and print them for pegenv/levels/campaign.py.

The settings tighten with the level's number. Several seeds are rated for each level, a line is fitted
through all their difficulties, and the seed nearest to the line is kept. Names and pictures stay as they are.
"""

from typing import Annotated

import numpy as np
import typer

import pegenv
from pegenv.boards.packing import unpack
from pegenv.kernel.simd.workspace import new_workspace
from pegenv.levels.campaign import CAMPAIGN, Level
from pegenv.levels.siege.layout import build_siege
from pegenv.levels.stretch import UNSTRETCHED

# Each setting on the first level and on the last. Each new biome takes a ball or adds a pickup, never both.
RAMPS = {"balls": (11, 8), "oranges": (10, 15), "pickups": (0.6, 3.4), "share": (52, 66)}


def candidates(number: int, count: int) -> list[Level]:
    settings = {key: round(np.interp(number, (1, len(CAMPAIGN)), ends)) for key, ends in RAMPS.items()}
    name, picture, *_ = CAMPAIGN[number - 1]
    return [Level(name, picture, 100 * number + seed, **settings) for seed in range(count)]


def difficulty(level: Level, number: int, games: int) -> float:
    slot = new_workspace()[0].slots[0]
    build_siege(slot, level.design(number), UNSTRETCHED)
    estimate = pegenv.rate(unpack(slot.world), games=games, seed=level.seed, num_threads=1).difficulty
    assert estimate is not None  # The whole ladder played.
    return estimate.value


def main(
    seeds: Annotated[int, typer.Option(min=1, max=100, help="Candidates for each level.")] = 6,
    games: Annotated[int, typer.Option(help="For each player of the ladder on each candidate.")] = 60,
) -> None:
    numbers = range(1, len(CAMPAIGN) + 1)
    choices = {number: candidates(number, seeds) for number in numbers}
    measured = np.array(
        [[difficulty(level, number, games) for level in choices[number]] for number in numbers]
    )
    line = np.polynomial.Polynomial.fit(numbers, measured.mean(axis=1), 1)
    for number, difficulties in zip(numbers, measured, strict=True):
        nearest = np.abs(difficulties - line(number)).argmin()
        level = choices[number][nearest]
        settings = ", ".join(f"{key}={getattr(level, key)}" for key in ("seed", *RAMPS))
        print(f'    Level("{level.name}", "{level.picture}", {settings}),')
        typer.echo(f"{number}: {difficulties[nearest]:.1f}, aiming at {line(number):.1f}", err=True)


if __name__ == "__main__":
    typer.run(main)
