"""The charts of the report and of `pegenv map`. Importing this needs matplotlib."""

import io
from collections.abc import Sequence
from itertools import groupby
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.colors import PowerNorm
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from pegenv.difficulty.intervals import Estimate
from pegenv.difficulty.rating import Rating
from pegenv.difficulty.scales import Scale
from pegenv.difficulty.shot_map import ShotMap
from pegenv.kernel.rules.constants import ONE

INK, MUTED, FAINT, ACCENT = "#1f2933", "#6b7785", "#e6e9ed", "#d9600f"
STYLE: dict[Any, Any] = {
    "font.size": 9,
    "text.parse_math": False,  # Names are users' text.
    "text.color": INK,
    "axes.edgecolor": MUTED,
    "axes.labelcolor": MUTED,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 10,
    "axes.titlelocation": "left",
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "svg.hashsalt": "pegenv",  # The same results make the same file.
}
LONGEST_NAME = 18


def _image(figure: Figure, kind: str) -> bytes:
    data = io.BytesIO()
    figure.savefig(data, format=kind, dpi=150, metadata={"Date": None} if kind == "svg" else None)
    return data.getvalue()


def _points(axes: Axes, places: Sequence[float], estimates: Sequence[Estimate], colour: str) -> None:
    value, low, high = np.array(estimates).T
    axes.vlines(places, low, high, color=colour, linewidth=1.2)
    axes.plot(places, value, "o", color=colour, markersize=4, clip_on=False)


@rc_context(STYLE)
def skill_curve(rating: Rating) -> bytes:
    """Win rate against skill, with the scale's curve for the board. Without the ladder, agent by agent."""
    figure = Figure(figsize=(4.2, 4.2))
    axes = figure.add_axes((0.13, 0.15, 0.83, 0.8), ylim=(0, 1))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    names = list(rating.players)
    places = [rating.skill(name) or 0 for name in names] if rating.difficulty else list(range(len(names)))
    _points(axes, places, [tally.win_rate for tally in rating.players.values()], INK)
    axes.set_xticks(places, [name[-LONGEST_NAME:] for name in names], rotation=30, ha="right")
    if not (scale := rating.scale) or not rating.difficulty:
        axes.set_xlim(-0.5, len(names) - 0.5)
    else:
        half_way = rating.difficulty.value
        skills = np.linspace(min(*places, half_way) - 8, max(*places, half_way) + 8)
        axes.plot(skills, [scale.win_chance(skill, half_way) for skill in skills], color=ACCENT, zorder=0)
        axes.plot([skills[0], half_way, half_way], [0.5, 0.5, 0], ":", color=ACCENT)
        axes.annotate(f"{half_way:.0f}", (half_way, 0), (3, 4), textcoords="offset points", color=ACCENT)
        axes.margins(x=0)
    return _image(figure, "svg")


@rc_context(STYLE)
def difficulty_curve(difficulties: Sequence[Estimate], biomes: Sequence[str | None], scale: Scale) -> bytes:
    """Boards in the order given, against the ladder's skills. Runs of one biome are named."""
    figure = Figure(figsize=(11, 3.2))
    axes = figure.add_axes((0.055, 0.15, 0.88, 0.77), xlabel="board number", ylabel="difficulty")
    numbers = range(1, len(difficulties) + 1)
    for name, skill in scale.skills.items():
        axes.axhline(skill, color=FAINT, zorder=0)
        axes.text(1.005, skill, name, transform=axes.get_yaxis_transform(), va="center", color=MUTED)
    for biome, run in groupby(numbers, key=lambda number: biomes[number - 1]):
        if biome and len(members := list(run)) >= max(len(numbers) // 12, 2):
            axes.axvline(members[0] - 0.5, color=FAINT, zorder=0)
            axes.text(members[0] - 0.3, 1.02, biome, transform=axes.get_xaxis_transform(), color=MUTED)
    axes.plot(numbers, [each.value for each in difficulties], color=ACCENT, linewidth=1, alpha=0.5)
    _points(axes, numbers, difficulties, ACCENT)
    axes.set_xlim(0.5, len(numbers) + 0.5)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    return _image(figure, "svg")


@rc_context(STYLE)
def shot_map_chart(shots: ShotMap, kind: str = "png", size: tuple[float, float] = (9, 6.5)) -> bytes:
    """The exact map above the smoothed one, each with its best shot ringed."""
    figure = Figure(figsize=size, layout="constrained")
    half_step = 0.5 / (len(shots.rails) - 1)
    extent = (-half_step, 1 + half_step, shots.aims[0] - 0.5, shots.aims[-1] + 0.5)
    # Exact scores are heavy-tailed: on a straight scale a few freak shots would leave the rest dark.
    maps = [
        ("Played exactly", shots.exact, shots.best_exact, 0.6),
        (f"Mean from a trembling hand (noise {shots.noise:g})", shots.smoothed, shots.best_smoothed, 1.0),
    ]
    panels = figure.subplots(2, sharex=True)
    for axes, (title, scores, best, gamma) in zip(panels, maps, strict=True):
        norm = PowerNorm(gamma, vmin=0, vmax=max(np.quantile(scores, 0.999), 1))
        picture = axes.imshow(
            scores, "magma", norm, aspect="auto", interpolation="none", origin="lower", extent=extent
        )
        figure.colorbar(picture, label="score", pad=0.02)
        axes.plot(best.rail_t / ONE, best.aim, "o", mfc="none", mec="cyan", mew=2, ms=11, clip_on=False)
        axes.set(title=title, ylabel="aim (degrees)")
    panels[-1].set_xlabel("place on the rail")
    panels[-1].xaxis.set_major_formatter(PercentFormatter(1))
    return _image(figure, kind)
