"""The sizes of what agents see and do."""

import numpy as np

from pegenv.envs.observations import features
from pegenv.kernel.rules.constants import ONE

LANES, CHANNELS, FEATURES = features.LANES, len(features.CHANNELS), features.SPACE.shape[0]
SCALARS = FEATURES - CHANNELS * LANES
HALF = ONE // 2  # The middle of the rail, and half power.

Bins = tuple[int, int, int]
Observations = np.ndarray | dict[str, np.ndarray]
