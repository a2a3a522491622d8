"""Saving a run: its checkpoint, its agent and its logs."""

import csv
import io
from collections.abc import Sequence
from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, PercentFormatter

from pegenv.toolkit import saving, tell, write_atomically

from ..policies.archive import Archive, Row
from .run_folder import AGENT_FILE, CHECKPOINT_FILE, CURVE_FILE, PROGRESS_FILE


def save_checkpoint(folder: Path, state: Archive) -> None:
    """The checkpoint comes first: with it a run can be resumed, and without it started again."""
    with saving():
        state.save(folder / CHECKPOINT_FILE)
        state.agent_only().save(folder / AGENT_FILE)


def save_logs(folder: Path, state: Archive) -> None:
    """After an evaluation: the agent as it is, and all evaluations as a table and a picture."""
    if not state.just_evaluated:
        return
    state.agent_only().save(folder / "snapshots" / f"{state.steps:09}.npz")
    picture = io.BytesIO()
    _learning_curve(state.history).savefig(picture, format="png", dpi=100)
    for name, data in ((PROGRESS_FILE, _as_csv(state.history)), (CURVE_FILE, picture.getvalue())):
        try:
            write_atomically(folder / name, data)
        except PermissionError as error:  # On Windows, looking at a log must not end the run.
            tell(f"warning: {error.filename} is not updated: {error.strerror}")


def _as_csv(rows: Sequence[Row]) -> str:
    text = io.StringIO()
    columns = list(dict.fromkeys(column for row in rows for column in row))
    writer = csv.DictWriter(text, columns, lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def _learning_curve(rows: Sequence[Row]) -> Figure:
    figure = Figure(figsize=(9, 3.4))
    figure.subplots_adjust(left=0.07, right=0.98, bottom=0.15, top=0.9, wspace=0.2)
    wins, scores = figure.subplots(1, 2)
    panels = [
        (wins, "Wins", ("win_rate", "ci_low", "ci_high")),
        (scores, "Mean score", ("mean_score", "score_low", "score_high")),
    ]
    steps = [row["steps"] for row in rows]
    for axes, title, columns in panels:
        value, low, high = ([row[column] for row in rows] for column in columns)
        axes.plot(steps, value, marker="o", markersize=3, color="tab:orange")
        axes.fill_between(steps, low, high, color="tab:orange", alpha=0.2, linewidth=0)
        axes.set(title=f"{title} on validation levels", xlabel="Steps", xlim=(0, None), ylim=(0, None))
        axes.xaxis.set_major_formatter(EngFormatter(sep=""))
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(alpha=0.3)
    wins.set_ylim(0, 1.02)
    wins.yaxis.set_major_formatter(PercentFormatter(1))
    return figure
