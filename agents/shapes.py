"""The environment's shapes, repeated so that reading a recipe does not import numba."""

import numpy as np

LANES = 48
CHANNELS = 10
SCALARS = 8
FEATURES = CHANNELS * LANES + SCALARS
HALF = 32768  # The middle of the rail, and half power.

Bins = tuple[int, int, int]
Observations = np.ndarray | dict[str, np.ndarray]
