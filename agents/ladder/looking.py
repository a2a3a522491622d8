"""Moving the cannon about and watching the aim preview, in search of shots at a target."""

import numpy as np

from pegenv.toolkit import BatchView, keep_best

from .foresight import Foresight

USUAL_SIDE = 900  # pixels
FEWEST_LOOKS = 12
PATIENCE = 96  # previews in a turn, for each USUAL_SIDE that the cannon has to cover
LONGEST_FLIGHT = 960  # ticks
# Steps of the four knobs, in 65536ths, that spread any run of shots evenly (a Kronecker sequence).
STRIDES, WHOLE = np.array([40503, 27145, 47977, 42319]), 65536


def look(sight: Foresight, wanted: int, stream: int) -> np.ndarray:
    """Each board's most appealing shots, best first, once a third lead to a target or patience runs out."""
    conditions, boards = sight.conditions, sight.boards.num_envs
    side = np.where(conditions.launch_side % 2, conditions.height, conditions.width)
    patience = PATIENCE * np.maximum(side / USUAL_SIDE, 1)
    starts = (sight.boards.random(len(STRIDES), stream) * WHOLE).astype(np.int64)
    best, appeal = np.zeros((boards, wanted, len(STRIDES)), np.int64), np.full((boards, wanted), -1.0)
    looking, seen = np.arange(boards), 0
    while len(looking):
        view = sight.boards.view(looking) if seen else sight.boards
        shots = _shots(view, starts[looking], seen + np.arange(max(seen, FEWEST_LOOKS, 3 * wanted // 2)))
        appeals = np.hstack([appeal[looking], _appeal(view, shots, sight.status.quota[looking, None] > 0)])
        best[looking], appeal[looking] = keep_best(np.hstack([best[looking], shots]), appeals, wanted)
        seen += shots.shape[1]
        looking = looking[(appeal[looking, (wanted - 1) // 3] < 1) & (seen < patience[looking])]
    return best


def _shots(boards: BatchView, starts: np.ndarray, numbers: np.ndarray) -> np.ndarray:
    shots, arcs = (starts[:, None] + numbers[:, None] * STRIDES) & WHOLE - 1, boards.arcs[:, None]
    shots[..., 1] = shots[..., 1] * (2 * arcs + 1) // WHOLE - arcs
    shots[..., 3] = shots[..., 3] * (boards.longest_wait + 1) // WHOLE
    return shots


def _appeal(boards: BatchView, shots: np.ndarray, under_quota: np.ndarray) -> np.ndarray:
    """1 or more for a shot at a target. Among those the short way comes first, so walls are a last resort."""
    preview = boards.preview(shots, contacts=1)
    targets = preview.orange + 2 * preview.pickups * under_quota
    return np.where(targets, targets + 1 - preview.ticks / LONGEST_FLIGHT, 0.5 * (preview.body >= 0))
