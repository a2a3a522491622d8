"""A player who aims by the preview, as a person does. The difficulty scale needs all of this as it is."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from pegenv.toolkit import BatchView, PegVectorEnv

from ..scripted.simple import ShotAgent
from .looking import look, retime, settle

TIMING_SPREAD = 10  # ticks from the earliest shot to the latest, at a `shot_noise` of 1
HAND_STREAM = 1


@dataclass(frozen=True)
class AimingPlayer(ShotAgent):
    """Plays the shot whose aim preview promises most. It simulates none.

    It never counts its balls. So with fewer it plays the same game from the same seed, and only stops sooner.

    Attributes:
        looks: The shots that it tries in a turn, at least.
        insight: How far it reads a preview.
        tremor: Its shot noise.
        second_looks: How many of the best it looks at again, swaying the cannon.
        moments: Those that it tries for its shot, for the bucket's sake. With 0 it never waits, for anything.
    """

    env_kwargs: ClassVar[Any] = {"action_mode": "integer", "timing": True}

    looks: int
    insight: int
    tremor: float
    second_looks: int = 1
    moments: int = 1

    def choose(self, envs: PegVectorEnv) -> np.ndarray:
        chosen, playing = np.zeros((envs.num_envs, 4), np.int64), ~envs.finished
        if playing.any():
            boards = envs.view(playing)
            longest_wait = boards.longest_wait if self.moments else 0
            shots = look(boards, self.insight, self.looks, self.second_looks, longest_wait)
            shots = settle(boards, self.insight, shots)
            if self.moments > 1:
                shots = retime(boards, self.insight, shots, self.moments)
            chosen[playing] = _fumbled(boards, shots[:, 0])
        return chosen if envs.timing else chosen[:, :3]


def _fumbled(boards: BatchView, shots: np.ndarray) -> np.ndarray:
    """What shot noise leaves out: it never moves a wait, and a coarse aim rounds a slight tremor away."""
    early, slip = boards.random(2, HAND_STREAM).T - 0.5
    tremor = boards.shot_noise * boards.conditions().aim_steps  # in steps
    slipped = 2 * np.abs(slip) < tremor * (1 - tremor)
    shots[:, 1] = (shots[:, 1] + slipped * np.sign(slip)).clip(-boards.arcs, boards.arcs)
    shots[:, 3] = (shots[:, 3] + np.rint(early * TIMING_SPREAD * boards.shot_noise)).clip(
        0, boards.longest_wait
    )
    return shots
