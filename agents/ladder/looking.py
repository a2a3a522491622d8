"""Moving the cannon about in search of a good shot, by the aim preview. Shots are (boards, k, 4)."""

import numpy as np

from pegenv.toolkit import BatchView, keep_best

from .judging import FIRST, worth

USUAL_SIDE = 900  # pixels
PATIENCE = 96  # the most previews in a hunt, for each USUAL_SIDE that the cannon has to cover
PROMISING = 0.8  # the worth of a shot that ends the hunt
# Steps of the four knobs, in 65536ths, that spread any run of shots evenly (a Kronecker sequence).
STRIDES, WHOLE = np.array([27145, 40503, 47977, 42319]), 65536
SWAY = np.arange(-3, 4)
SLIPS = (1, 4, 8, 4, 1)  # about how often the hand lands on each step around its aim
FINEST_SWAY = 0.2  # degrees: a pixel of the mouse


def look(boards: BatchView, insight: int, looks: int, kept: int, longest_wait: int) -> np.ndarray:
    """The `kept` best of `looks` shots. If none is promising, a hunt for any direct hit follows."""
    conditions, starts = boards.conditions(), (boards.random(len(STRIDES)) * WHOLE).astype(np.int64)
    side = np.where(conditions.launch_side % 2, conditions.height, conditions.width)
    patience = min(8 * looks, PATIENCE) * np.maximum(side / USUAL_SIDE, 1)
    shots, seen = _spread(boards, starts, np.arange(looks), longest_wait), looks
    best, worths = keep_best(shots, worth(boards, shots, insight).astype(float), kept)
    while len(hunting := np.flatnonzero((worths[:, 0] < PROMISING) & (seen < patience))):
        view, more = boards.view(hunting), max(seen // 2, 20)
        shots = _spread(view, starts[hunting], seen + np.arange(more), longest_wait)
        found = np.hstack([best[hunting], shots]), np.hstack([worths[hunting], worth(view, shots, FIRST)])
        best[hunting], worths[hunting] = keep_best(*found, kept)
        seen += more
    return best


def _spread(boards: BatchView, starts: np.ndarray, numbers: np.ndarray, longest_wait: int) -> np.ndarray:
    shots, arcs = (starts[:, None] + numbers[:, None] * STRIDES) & WHOLE - 1, boards.arcs[:, None]
    shots[..., 1] = shots[..., 1] * (2 * arcs + 1) // WHOLE - arcs
    shots[..., 2] = np.minimum(4 * shots[..., 2], WHOLE)  # Most are at full power, which reaches furthest.
    shots[..., 3] = shots[..., 3] * (longest_wait + 1) // WHOLE
    return shots


def settle(boards: BatchView, insight: int, shots: np.ndarray) -> np.ndarray:
    """Of the aims around the shots, the one that is best together with those that the hand may slip to."""
    degrees, arcs = max(boards.shot_noise, FINEST_SWAY), boards.arcs[:, None, None]
    steps = np.ceil(degrees * boards.conditions().aim_steps).astype(np.int64)[:, None, None]
    swayed = shots[:, :, None].repeat(len(SWAY), axis=2)
    swayed[..., 1] = (swayed[..., 1] + SWAY * steps).clip(-arcs, arcs)
    worths = worth(boards, swayed.reshape(len(shots), -1, 4), insight).reshape(swayed.shape[:3])
    edged = np.concatenate([worths[..., :1], worths, worths[..., -1:]], axis=2)
    steady = sum(weight * edged[..., at : at + len(SWAY) - 2] for at, weight in enumerate(SLIPS))
    inner = swayed[:, :, 1:-1].reshape(len(shots), -1, 4)
    return keep_best(inner, np.reshape(steady, inner.shape[:2]), 1)[0]


def retime(boards: BatchView, insight: int, shot: np.ndarray, moments: int) -> np.ndarray:
    """The shot at its own moment, or at one when the bucket and the movers stand better."""
    tries, later = shot.repeat(moments, axis=1), np.arange(moments) * STRIDES[1] % WHOLE
    tries[..., 3] = (tries[..., 3] + later * boards.longest_wait // WHOLE) % (boards.longest_wait + 1)
    return keep_best(tries, worth(boards, tries, insight), 1)[0]
