"""The charts of the report and of `pegenv map`. Importing this needs matplotlib."""

import io
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.colors import PowerNorm
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.ticker import MaxNLocator, PercentFormatter
from numpy.lib.stride_tricks import sliding_window_view

from pegenv.difficulty.rating import Rating
from pegenv.difficulty.report.shot_map import TURNS, MappedShot, ShotMap, axis_of
from pegenv.difficulty.scales import Scale
from pegenv.evaluation.intervals import Estimate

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
SMALL, WIDE = (4.2, 3.4), (11, 3.2)  # inches
PLAYER_COLOURS = ("#e0a100", "#d9600f", "#b0286b", "#4b47c2", "#0b6e6e")
BLUR = np.array([1, 4, 6, 4, 1]) / 16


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
    figure = Figure(figsize=SMALL, layout="constrained")
    axes = figure.add_subplot(ylim=(0, 1))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    names = list(rating.players)
    places = [rating.skill(name) or 0 for name in names] if rating.difficulty else list(range(len(names)))
    _points(axes, places, [tally.win_rate for tally in rating.players.values()], INK)
    axes.set_xticks(places, [name[-LONGEST_NAME:] for name in names], rotation=30, ha="right")
    if not (scale := rating.scale) or not rating.difficulty:
        axes.set_xlim(-0.5, len(names) - 0.5)
    else:
        half_way = scale.par(rating.board, rating.players)
        skills = np.linspace(min(*places, half_way) - 8, max(*places, half_way) + 8)
        axes.plot(skills, [scale.win_chance(skill, half_way) for skill in skills], color=ACCENT, zorder=0)
        axes.plot([skills[0], half_way, half_way], [0.5, 0.5, 0], ":", color=ACCENT)
        axes.annotate(f"{half_way:.0f}", (half_way, 0), (3, 4), textcoords="offset points", color=ACCENT)
        axes.margins(x=0)
    return _image(figure, "svg")


@rc_context(STYLE)
def difficulty_curve(difficulties: Sequence[Estimate], scale: Scale, size: tuple[float, float]) -> bytes:
    """Boards in the order given, against the ladder's skills."""
    figure = Figure(figsize=size, layout="constrained")
    axes = figure.add_subplot(xlabel="board number", ylabel="difficulty")
    numbers = range(1, len(difficulties) + 1)
    for name, skill in scale.skills.items():
        axes.axhline(skill, color=FAINT, zorder=0)
        axes.text(1.005, skill, name, transform=axes.get_yaxis_transform(), va="center", color=MUTED)
    axes.plot(numbers, [each.value for each in difficulties], color=ACCENT, linewidth=1, alpha=0.5)
    _points(axes, numbers, difficulties, ACCENT)
    axes.set_xlim(0.5, len(numbers) + 0.5)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    return _image(figure, "svg")


@rc_context(STYLE)
def balls_curves(curves: Mapping[str, Mapping[int, float]], balls: int) -> bytes:
    """Each player's win rate against the number of balls. Past the board's own it rests on fewer games."""
    figure = Figure(figsize=SMALL, layout="constrained")
    axes = figure.add_subplot(ylim=(-0.02, 1.02), xlabel="balls")
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    axes.axvline(balls, color=FAINT, linewidth=5, zorder=0)
    for (name, curve), colour in zip(curves.items(), PLAYER_COLOURS, strict=False):
        counts, rates = list(curve), list(curve.values())
        axes.plot(counts[:balls], rates[:balls], ".-" if balls < 30 else "-", color=colour, label=name)
        axes.plot(counts[balls - 1 :], rates[balls - 1 :], "--", color=colour, linewidth=1.2)
    figure.legend(
        loc="outside upper center",
        ncols=5,
        frameon=False,
        handlelength=1,
        columnspacing=0.9,
        handletextpad=0.4,
    )
    return _image(figure, "svg")


@rc_context(STYLE)
def shot_map_chart(shots: ShotMap, kind: str = "png", *, brief: bool = False) -> bytes:
    """The exact map above the smoothed one, each with its best shot ringed. `brief` is the second alone."""
    figure = Figure(figsize=SMALL if brief else (9, 6.5), layout="constrained")
    # Exact scores are heavy-tailed: on a straight scale a few freak shots would leave the rest dark.
    maps = [
        ("Played exactly", shots.exact, shots.best_exact, 0.6),
        (f"Mean from a trembling hand (noise {shots.noise:g})", shots.smoothed, shots.best_smoothed, 1.0),
    ]
    if brief:
        maps = [("", _blurred(shots.smoothed), shots.best_smoothed, 1.0)]
    panels = figure.subplots(len(maps), sharex=True, squeeze=False)[:, 0]
    for axes, (title, scores, best, gamma) in zip(panels, maps, strict=True):
        axes.set_title(title)
        if len(shots.rails) == 1:
            _score_by_aim(axes, shots, scores[:, 0], best)
        else:
            figure.colorbar(_score_by_place(axes, shots, scores, best, gamma, brief), label="score", pad=0.02)
        axes.label_outer()
    return _image(figure, kind)


def _score_by_aim(axes: Axes, shots: ShotMap, scores: np.ndarray, best: MappedShot) -> None:
    axes.fill_between(shots.degrees, scores, color=ACCENT, alpha=0.2, linewidth=0)
    axes.plot(shots.degrees, scores, color=ACCENT, linewidth=1)
    at = shots.aims.searchsorted(best.aim)
    axes.plot(shots.degrees[at], scores[at], "o", mfc="none", mec=INK, mew=1.5, ms=9, clip_on=False)
    axes.set(xlabel=_aim_label(shots), ylabel="score", ylim=0, xmargin=0)
    axes.xaxis.set_inverted(shots.board.launch_side == "north")  # so that left is on the left


def _score_by_place(
    axes: Axes, shots: ShotMap, scores: np.ndarray, best: MappedShot, gamma: float, smooth: bool
) -> AxesImage:
    places, degrees = shots.places, shots.degrees
    half_step = max((places[-1] - places[0]) / (len(places) - 1) / 2, 0.01)
    extent = (places[0] - half_step, places[-1] + half_step, degrees[0] - 0.5, degrees[-1] + 0.5)
    norm = PowerNorm(gamma, vmin=0, vmax=max(np.quantile(scores, 0.999), 1))
    blend = "bilinear" if smooth else "none"
    picture = axes.imshow(
        scores, "magma", norm, aspect="auto", interpolation=blend, origin="lower", extent=extent
    )
    place = places[shots.rails.searchsorted(best.rail_t)]
    axes.plot(
        place, best.aim / shots.board.aim_steps, "o", mfc="none", mec="cyan", mew=2, ms=11, clip_on=False
    )
    axes.set(xlabel=f"cannon's {axis_of(shots.board)} (px)", ylabel=_aim_label(shots))
    return picture


def _aim_label(shots: ShotMap) -> str:
    return f"aim (degrees; + is {TURNS[shots.board.launch_side][1]})"


def _blurred(scores: np.ndarray) -> np.ndarray:
    """Each mean averaged with its neighbours', since a few noisy tries leave it speckled."""
    padded = np.pad(scores, len(BLUR) // 2, mode="edge")
    return sliding_window_view(padded, (len(BLUR), len(BLUR))) @ BLUR @ BLUR
