"""Where a board lies among character cells, and the four samples that each cell takes of it."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

SAMPLES = 2  # To a cell, each way.


class Grid:
    """`columns` by `rows` cells, each `aspect` times as tall as wide, with a board centred among them."""

    def __init__(self, width: float, height: float, columns: int, rows: int, aspect: float) -> None:
        self.columns, self.rows = columns, rows
        # One cell is kept for a wall on every side.
        cell_width = max(width / max(1, columns - 2), height / max(1, rows - 2) / aspect)
        self.cell = np.array([cell_width, cell_width * aspect])
        self._covered = np.ceil((np.array([width, height]) / self.cell).round(6))
        self._first = ([columns, rows] - self._covered) // 2
        self._origin = -self._first * self.cell
        self.step = self.cell / SAMPLES
        self._xs = self._origin[0] + (np.arange(columns * SAMPLES) + 0.5) * self.step[0]
        self._ys = self._origin[1] + (np.arange(rows * SAMPLES) + 0.5) * self.step[1]
        self.x, self.y = (axis.ravel() for axis in np.meshgrid(self._xs, self._ys))

    def samples_in(self, low: Floats, high: Floats) -> tuple[Indices, Indices, Floats, Floats]:
        """The samples within each box, from corner `low[i]` to `high[i]`.

        For each pair of a box and a sample in it: which box, which sample (row by row), and its x and y.
        """
        left, right = np.searchsorted(self._xs, [low[:, 0], high[:, 0]])
        top, bottom = np.searchsorted(self._ys, [low[:, 1], high[:, 1]])
        counts = (right - left) * (bottom - top)
        owner = np.repeat(np.arange(len(counts)), counts)
        within = np.arange(len(owner)) - (counts.cumsum() - counts)[owner]
        row, column = np.divmod(within, (right - left)[owner])
        index = (top[owner] + row) * len(self._xs) + left[owner] + column
        return owner, index, self.x[index], self.y[index]

    def walls(self, drain: str) -> NDArray[np.bool_]:
        """The cells just outside the board, on every side but the drain."""
        row, column = np.indices((self.rows, self.columns))
        (left, top), (right, bottom) = self._first - 1, self._first + self._covered
        within = {"north": row - top, "east": right - column, "south": bottom - row, "west": column - left}
        return (np.min(list(within.values()), axis=0) == 0) & (within[drain] > 0)

    def cells_at(self, points: Floats) -> tuple[Indices, Indices]:
        """The row and column of each point, or of the cell nearest to it."""
        column, row = ((points - self._origin) // self.cell).astype(np.intp).T
        return row.clip(0, self.rows - 1), column.clip(0, self.columns - 1)

    def averaged(self, light: Floats) -> Floats:
        """From a colour a sample to a colour a cell."""
        quads = light.reshape(self.rows, SAMPLES, self.columns, SAMPLES, 3)
        return np.mean([quads[:, row, :, column] for row, column in np.ndindex(SAMPLES, SAMPLES)], axis=0)
