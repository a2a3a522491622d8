"""Moving the cannon about and watching the aim preview, in search of shots at a target."""

import numpy as np

from pegenv.kernel.compiler import entry, inlined
from pegenv.kernel.rules.constants import MAX_AGE, ONE, PIXEL
from pegenv.kernel.rules.records import Array, Record
from pegenv.kernel.rules.state import NO_BODY

from .foresight import Foresight

USUAL_SIDE = 900 * PIXEL
FEWEST_LOOKS = 12
PATIENCE = 96  # previews in a turn, for each USUAL_SIDE that the cannon has to cover
# Steps of the four knobs, in 65536ths, that spread any run of shots evenly (a Kronecker sequence).
STRIDES = (40503, 27145, 47977, 42319)


def look(sight: Foresight, wanted: int, stream: int) -> Array:
    """Each board's most appealing shots, best first, once a third lead to a target or patience runs out."""
    rules, boards = sight.rules, len(sight.boards)
    side = np.where(rules["cannons"]["side"][:, 0] % 2, rules["height"], rules["width"])
    patience = PATIENCE * np.maximum(side / USUAL_SIDE, 1)
    starts = (sight.random(len(STRIDES), stream) * ONE).astype(np.int64)
    best, appeal = np.zeros((boards, wanted, len(STRIDES)), np.int64), np.full((boards, wanted), -1.0)
    looking, seen = np.arange(boards), 0
    while len(looking):
        shots = np.empty((len(looking), max(seen, FEWEST_LOOKS, 3 * wanted // 2), len(STRIDES)), np.int64)
        _fill_next_shots(looking, rules, starts, seen, sight.longest_wait, shots)
        _keep_most_appealing(looking, rules, shots, sight.preview(shots, looking), best, appeal)
        seen += shots.shape[1]
        looking = looking[(appeal[looking, (wanted - 1) // 3] < 1) & (seen < patience[looking])]
    return best


@entry
def _fill_next_shots(
    boards: Array, rules: Array, starts: Array, seen: int, longest_wait: int, shots: Array
) -> None:
    for at, board in enumerate(boards):
        arc = rules[board].arc
        for k in range(shots.shape[1]):
            shot = shots[at, k]
            for knob in range(len(STRIDES)):
                shot[knob] = (starts[board, knob] + (seen + k) * STRIDES[knob]) % ONE
            shot[1], shot[3] = shot[1] * (2 * arc + 1) // ONE - arc, shot[3] * (longest_wait + 1) // ONE


@entry
def _keep_most_appealing(
    boards: Array, rules: Array, shots: Array, previews: Array, best: Array, appeals: Array
) -> None:
    """Inserts shots into each board's sorted `best`. Among equals the earlier stays ahead."""
    for at, board in enumerate(boards):
        for k in range(shots.shape[1]):
            appeal, place = _appeal(previews[at, k], rules[board].quota > 0), best.shape[1] - 1
            if appeal > appeals[board, place]:
                while place and appeal > appeals[board, place - 1]:
                    _put(
                        best[board], appeals[board], place, best[board, place - 1], appeals[board, place - 1]
                    )
                    place -= 1
                _put(best[board], appeals[board], place, shots[at, k], appeal)


@inlined
def _put(best: Array, appeals: Array, place: int, shot: Array, appeal: float) -> None:
    appeals[place] = appeal
    for knob in range(len(STRIDES)):
        best[place, knob] = shot[knob]


@inlined
def _appeal(preview: Record, under_quota: bool) -> float:
    """1 or more for a shot at a target. Among those the short way comes first, so walls are a last resort."""
    targets = preview.orange + 2 * preview.pickups * under_quota
    return targets + 1 - preview.ticks / MAX_AGE if targets else 0.5 * (preview.body != NO_BODY)
