"""The sizes of what agents see and do, as the manual gives them."""

import numpy as np

LANES, CHANNELS, SCALARS = 48, 10, 8  # Of `features`.
FEATURES = CHANNELS * LANES + SCALARS
KNOBS, PREVIEW_CHANNELS, PREVIEW_SCALARS = 4, 58, 9  # Of `preview`, whose first channels are the knobs.
HALF = 32768  # The middle of the rail, and half power.

Bins = tuple[int, int, int]
Observations = np.ndarray | dict[str, np.ndarray]
