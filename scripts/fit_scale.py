"""Fit the difficulty scale's constants, for pegenv/difficulty/scales.py.

The ladder plays train-split levels of each family, with few, usual and many balls so that every part of
the scale is seen. The Rasch model's maximum-likelihood skills are then stretched to `ANCHORS`.
The progress power is the one with which the difficulties lie nearest to the skills that win half the time.
"""

from dataclasses import replace
from typing import Annotated

import numpy as np
import typer

import pegenv
from pegenv.difficulty.scales import SCALE
from pegenv.evaluation.lineup import RUNGS

ANCHORS = (35, 65)  # the skills of novice and expert
BALLS = (7, 10, 14)
FAMILIES = ("classic", "siege", "arcade")


def sigmoid(logits: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-logits))


def fit(rates: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Skills and difficulties, in logits, from (boards, players) win rates, by Newton steps in turn."""
    skills, difficulties = np.zeros(rates.shape[1]), np.zeros((len(rates), 1))
    for _ in range(500):
        chance = sigmoid(skills - difficulties)
        skills += np.clip((rates - chance).sum(0) / (chance * (1 - chance)).sum(0), -1, 1)
        chance = sigmoid(skills - difficulties)
        difficulties[:, 0] -= np.clip((rates - chance).sum(1) / (chance * (1 - chance)).sum(1), -1, 1)
    return skills, difficulties


def main(
    levels: Annotated[int, typer.Option(help="Of each family.")] = 24,
    games: Annotated[int, typer.Option(help="For each player on each level.")] = 100,
) -> None:
    boards = [
        pegenv.make_level(family, number).replace(balls=BALLS[number % len(BALLS)])
        for family in FAMILIES
        for number in range(levels)
    ]
    ratings = [pegenv.rate(board, games=games, seed=seed) for seed, board in enumerate(boards)]
    rates = np.array([[rating.players[name].win_rate.value for name in RUNGS] for rating in ratings])
    rates = rates[(rates.max(1) > 0) & (rates.min(1) < 1)]  # The others have no finite difficulty.
    skills, difficulties = fit(rates)
    weakest, strongest = ANCHORS
    unit = (strongest - weakest) / (skills[-1] - skills[0])
    points = tuple(round(float(weakest + unit * (skill - skills[0])), 1) for skill in skills)
    misfit = np.sqrt(np.mean((rates - sigmoid(skills - difficulties)) ** 2))
    noise = np.sqrt(np.mean(rates * (1 - rates) / (games - 1)))
    scale = replace(SCALE, rung_skills=points, points_per_logit=round(float(unit), 2))
    pars = np.array([scale.par(each.board, each.players) for each in ratings])

    def gap(power: float) -> float:
        tried = replace(scale, progress_power=power)
        return (
            np.mean((pars - [tried.difficulty(each.board, each.players).value for each in ratings]) ** 2)
            ** 0.5
        )

    power = min((tenths / 10 for tenths in range(20, 70)), key=gap)
    print(replace(scale, progress_power=power), f"difficulty is {gap(power):.1f} from par (rms)", sep="\n")
    print(f"{len(rates)} boards; the model is off by {misfit:.3f} (rms), chance alone by {noise:.3f}")


if __name__ == "__main__":
    typer.run(main)
