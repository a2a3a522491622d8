"""What a shot seems to be worth, by its aim preview alone."""

import numpy as np

from pegenv.toolkit import BatchView

# How far a player reads a preview: to a contact, to what lies around, or to how much life the ball has left.
FIRST, SECOND, AROUND, ONWARD = range(4)
ORANGE, COINS, PICKUPS, BALLS = range(4)
FIRST_ORANGE, FIRST_IMPACT = 5, 19  # channels
HASTE = 0.2  # A short way is surer, so a bank off a wall has to promise more.
# What each step adds to the judgement: for each goal, weights by channel of the `preview` observation.
CUES: dict[int, dict[int, dict[int, float]]] = {
    SECOND: {
        ORANGE: {5: 1, 12: 0.4, 18: -HASTE},
        COINS: {8: 0.2, 15: 0.2},
        PICKUPS: {21: 3, 18: -HASTE},
    },
    AROUND: {
        ORANGE: dict.fromkeys(range(31, 36), 0.3) | dict.fromkeys(range(37, 43), 0.03),
        COINS: dict.fromkeys(range(38, 43), 0.2),
        PICKUPS: dict.fromkeys(range(45, 50), 1),
        BALLS: {23: 0.35},
    },
    ONWARD: {ORANGE: {19: 0.2, 20: -0.3, 26: 0.2, 30: 0.3, 36: 0.15}, BALLS: {23: 0.2}},
}


def worth(boards: BatchView, shots: np.ndarray, insight: int) -> np.ndarray:
    """(boards, k), where a direct hit on an orange peg is about 1."""
    status = boards.status()
    needs = {
        ORANGE: status.orange_left > 0,
        COINS: status.coins < status.quota,
        PICKUPS: (status.quota > 0) & (status.pickups_left > 0),
        BALLS: status.free_balls > 0,
    }
    if insight == FIRST:
        first = boards.preview(shots, contacts=1)
        targets = first.orange + first.pickups * needs[PICKUPS][:, None] + 0.1 * (first.body >= 0)
        return targets - HASTE * first.ticks / (first.ticks + 50)
    seen, total = boards.describe(shots), np.zeros(shots.shape[:2], np.float32)
    for depth in range(SECOND, insight + 1):
        for goal, cues in CUES[depth].items():
            if needs[goal].any():  # Term by term, so that every machine rounds alike.
                total += needs[goal][:, None] * sum(weight * seen[:, at] for at, weight in cues.items())
    last_peg = (status.orange_left == 1) & (status.quota == 0)
    # A direct hit on the last peg wins, and head on it is hardest to miss.
    return np.where(last_peg[:, None] & (seen[:, FIRST_ORANGE] > 0), 3 + seen[:, FIRST_IMPACT], total)
