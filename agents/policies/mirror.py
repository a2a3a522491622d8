"""Playing from the south or the west with a policy that only ever shot from the north.

Observations follow the launch side, but a positive aim is clockwise on the screen. So from those two sides
the same aim sends the ball toward the other end of the rail.
"""

import numpy as np
from gymnasium import spaces

from pegenv.toolkit import PegVectorEnv

from ..modes import bins_of
from .shapes import Bins

SOUTH = 2  # As `conditions` numbers the sides. The west follows.


def mirror_aims(actions: np.ndarray, envs: PegVectorEnv, bins: Bins | None) -> np.ndarray:
    """The actions with their aims reversed from those two sides. `bins` is the `action_bins` keyword."""
    actions, boards, space = actions.copy(), envs.conditions().launch_side >= SOUTH, envs.single_action_space
    if isinstance(space, spaces.MultiDiscrete):
        actions[boards, 1] = space.nvec[1] - 1 - actions[boards, 1]
    elif isinstance(space, spaces.Discrete):
        grid = np.arange(space.n).reshape(*(bins or bins_of({"action_mode": "discrete"})), -1)
        actions[boards] = grid[:, ::-1].flat[actions[boards]]
    else:
        actions[boards, 1] *= -1
    return actions
