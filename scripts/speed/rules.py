"""Many shots by the scalar rules, with no Python between them."""

from pegenv.kernel.compiler import entry
from pegenv.kernel.rules.preview import NO_LIMIT
from pegenv.kernel.rules.shot import take_aim
from pegenv.kernel.simd.slots import fire_by_rules
from pegenv.kernel.state.records import Array
from pegenv.kernel.state.storage import (
    Games,
    load_game,
    load_progress,
)


@entry
def play_by_rules(workspace: Array, games: Games, shots: Array) -> int:
    """Tries each shot from the only game's position, and returns their ticks."""
    slot, ticks = workspace[0].slots[0], 0
    load_game(slot.world, games, 0)
    for k in range(len(shots)):
        load_progress(slot.world, games, 0)
        take_aim(slot.shot, 0, shots[k, 0], shots[k, 1], shots[k, 2], 0)
        fire_by_rules(workspace[0], 0, NO_LIMIT)
        ticks += slot.world.progress.clock - slot.shot.start
    return ticks
