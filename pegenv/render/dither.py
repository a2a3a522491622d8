"""Ordered dither. Its pattern stays put from frame to frame, so what does not move does not shimmer."""

import numpy as np
from numpy.typing import NDArray

BAYER = np.array([[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]])


def bayer(rows: int, columns: int) -> NDArray[np.float64]:
    """Offsets from -0.5 to 0.5, in tiles of 4 by 4."""
    return (BAYER[np.ix_(np.arange(rows) % 4, np.arange(columns) % 4)] + 0.5) / 16 - 0.5
