"""An agent of your own. From this folder:

pegenv rate classic:0-4 --agent own_agent:OrangeHunter --agent random
pegenv eval own_agent:OrangeHunter
"""

from typing import Any, ClassVar

import numpy as np


class OrangeHunter:
    """Tries dropping the ball from sixteen places, and takes the one that clears most orange pegs."""

    env_kwargs: ClassVar = {"action_mode": "integer"}
    drops = np.array([(rail_t, 0, 65536) for rail_t in range(2048, 65536, 4096)])

    def act(self, obs: np.ndarray, envs: Any) -> np.ndarray:
        outcomes = envs.simulate(np.tile(self.drops, (envs.num_envs, 1, 1)))
        return self.drops[outcomes.orange_cleared.argmax(axis=1)]
