"""A player who aims by the preview, as a person does. The difficulty scale needs all of this as it is."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from pegenv.toolkit import PegVectorEnv, quota_met, successive_halving

from ..scripted.search import ANY_PEG, BALL, ORANGE_PEG, ORANGE_PEG_UNDER_QUOTA, PICKUP, WHOLE_QUOTA, WIN
from ..scripted.simple import ShotAgent, best_shots
from .foresight import Foresight
from .looking import look

FIRST_SIGHT = 0.7  # how much more the most appealing shot is worth than the least, before any is imagined
LOOK_STREAM, BUCKET_STREAM, HAND_STREAM, FIRST_ROUND_STREAM = range(4)
SWAY = np.array([-8, -4, -2, 0, 2, 4, 8])  # degrees


@dataclass(frozen=True)
class AimingPlayer(ShotAgent):
    """Looks for shots whose preview leads to an orange peg or a pickup, and imagines how they would go on.

    It never counts its balls. So with fewer it plays the same game from the same seed, and only stops sooner.

    Attributes:
        rounds: The shots that it imagines in each round of successive halving.
        tremor: Its shot noise.
        blur: How much noisier its imagined shots are than its real ones.
        bucket_tries: The moments that it tries for its chosen shot, to land it in the bucket.
    """

    env_kwargs: ClassVar[Any] = {"action_mode": "integer", "timing": True}

    rounds: tuple[int, ...]
    tremor: float
    blur: float = 1
    bucket_tries: int = 0

    def choose(self, envs: PegVectorEnv) -> np.ndarray:
        chosen, playing = np.zeros((envs.num_envs, 4), np.int64), ~envs.finished
        if playing.any():
            sight = Foresight(envs, self.blur)
            shots = look(sight, self.rounds[0], LOOK_STREAM)
            if self.rounds[0] > 1:
                shots = self._weigh(sight, shots)
            # Where the bounces are not thought of, or no longer matter, all that counts is to hit.
            last_peg = (sight.status.orange_left == 1) & (sight.status.quota == 0)
            if len(plain := np.flatnonzero(last_peg | (self.rounds[0] == 1))):
                shots[plain] = _centred(sight, shots[plain], plain)
            shots = self._time_bucket(sight, shots)
            chosen[playing] = sight.mistimed(shots, HAND_STREAM)[:, 0]
        return chosen if envs.timing else chosen[:, :3]

    def _weigh(self, sight: Foresight, shots: np.ndarray) -> np.ndarray:
        def imagined(kept: np.ndarray, number: int) -> np.ndarray:
            return _worth(sight, sight.trembling(kept, FIRST_ROUND_STREAM + number))

        appeal = -FIRST_SIGHT * np.arange(shots.shape[1]) / shots.shape[1]
        return successive_halving(shots, self.rounds, imagined, appeal)

    def _time_bucket(self, sight: Foresight, shots: np.ndarray) -> np.ndarray:
        """Where anything else moves, the wait is already part of the aim."""
        if not self.bucket_tries:
            return shots
        free = ~sight.boards.bodies().moves.any(axis=1) & (sight.status.free_balls > 0)
        if not free.any():
            return shots
        tries = sight.trembling(shots, BUCKET_STREAM).repeat(self.bucket_tries, axis=1)
        tries[..., 3] = np.arange(self.bucket_tries) * sight.boards.longest_wait // self.bucket_tries
        shots[free, 0, 3] = best_shots(tries, sight.outcomes(tries).caught)[free, 3]
        return shots


def _centred(sight: Foresight, shots: np.ndarray, among: np.ndarray) -> np.ndarray:
    """Some boards' shots, each turned to the middle of the nearby aims that lead to the same target."""
    arcs, steps = sight.boards.arcs[among, None], sight.conditions.aim_steps[among, None]
    swayed = shots.repeat(len(SWAY), axis=1)
    swayed[..., 1] = aims = (swayed[..., 1] + SWAY * steps).clip(-arcs, arcs)
    seen, own = sight.boards.view(among).preview(swayed, contacts=1), len(SWAY) // 2
    pickups, body = seen.pickups[:, own, None], seen.body[:, own, None]
    alike = np.where(pickups > 0, seen.pickups >= pickups, (seen.body == body) & seen.orange)
    alike[:, own] = True
    left, right = (side.cumprod(axis=1).sum(axis=1) - 1 for side in (alike[:, own::-1], alike[:, own:]))
    boards = np.arange(len(shots))
    swayed[:, own, 1] = np.rint((aims[boards, own - left] + aims[boards, own + right]) / 2)
    return swayed[:, own, None]


def _worth(sight: Foresight, trembling: np.ndarray) -> np.ndarray:
    """How near each shot brings the win, in the units of `search.py`."""
    outcome, quota = sight.outcomes(trembling), sight.status.quota[:, None]
    returned = outcome.balls_left - sight.status.balls_left[:, None]
    won = outcome.orange_cleared >= np.maximum(sight.status.orange_left[:, None], 1)
    progress = ORANGE_PEG * outcome.orange_cleared
    if (quota > 0).any():
        won |= quota_met(quota, outcome.coins, sight.status.pickups_left[:, None] - outcome.pickups)
        toward_quota = (
            WHOLE_QUOTA * np.minimum(outcome.coins, quota) / np.maximum(quota, 1)
            + PICKUP * outcome.pickups
            + ORANGE_PEG_UNDER_QUOTA * outcome.orange_cleared
        )
        progress = np.where(quota > 0, toward_quota, progress)
    return progress + ANY_PEG * outcome.pegs_cleared + BALL * returned + WIN * won
