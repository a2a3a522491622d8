"""Draw docs/tracks.png: wins on Siege against shot noise and against simulated shots, by track."""

from functools import cache
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

import pegenv
from pegenv.support.saving import atomic_path

PICTURE = Path(__file__).parents[1] / "docs" / "tracks.png"
GAMES = 400
NOISES, BUDGETS = (0, 0.5, 1, 2, 4), (16, 64, 256, 1024)
# Each track's best agent, and its colour.
TRACKS = {
    "planner": ("planner", "tab:orange"),
    "preview": ("generalist", "tab:blue"),
    "blind": ("ppo", "tab:gray"),
}


@cache
def wins(agent: str, noise: float) -> tuple[float, float, float]:
    """The rate, and the ends of its 95% interval."""
    rate = pegenv.evaluate(agent, "siege", GAMES, noise=noise).win_rate
    print(f"{agent}, noise {noise}: {rate.value:.1%}", flush=True)
    return rate


def draw(axes: Axes, places: tuple[float, ...], rates: list, track: str, marker: str = "o") -> None:
    agent, colour = TRACKS[track]
    value, low, high = np.transpose(rates)
    axes.plot(places, value, marker=marker, color=colour, label=f"{track}: {agent}")
    axes.fill_between(places, low, high, color=colour, alpha=0.2, linewidth=0)


def main() -> None:
    figure = Figure(figsize=(9, 3.6), layout="constrained")
    by_noise, by_budget = figure.subplots(1, 2, sharey=True)
    for track, (agent, _) in TRACKS.items():
        draw(by_noise, NOISES, [wins(agent, noise) for noise in NOISES], track)
        if track == "planner":
            draw(by_budget, BUDGETS, [wins(f"planner:shots={shots}", 1) for shots in BUDGETS], track)
        else:
            draw(by_budget, BUDGETS, [wins(agent, 1)] * len(BUDGETS), track, marker="")
    by_noise.set(xlabel="Shot noise", ylabel="Wins on Siege", ylim=(0, 1.03))
    by_noise.set_xticks(NOISES, map(str, NOISES))
    by_noise.yaxis.set_major_formatter(PercentFormatter(1))
    by_budget.set(xlabel="The planner's simulated shots a turn, at noise 1", xscale="log")
    by_budget.set_xticks(BUDGETS, map(str, BUDGETS))
    by_budget.minorticks_off()
    by_budget.legend(title="Track: agent", frameon=False, loc="lower right")
    for axes in (by_noise, by_budget):
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(alpha=0.3)
    with atomic_path(PICTURE) as draft:
        figure.savefig(draft, dpi=110)


if __name__ == "__main__":
    main()
