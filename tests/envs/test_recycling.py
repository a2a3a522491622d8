import weakref

import gymnasium as gym
import numpy as np
import pytest

from pegenv.envs.task.observations.recycling import Recycler

HOLDS = {
    "the array": lambda array: array,
    "a view of a view": lambda array: array[4:][::2].reshape(2, -1).T,
    "another type's view": lambda array: array.view(np.int32),
    "a memoryview": memoryview,
    "a tensor": lambda array: pytest.importorskip("torch").from_numpy(array),
    "a DLPack array": np.from_dlpack,
}


@pytest.mark.parametrize("hold", HOLDS.values(), ids=HOLDS)
def test_memory_is_not_used_again_while_it_is_held(hold):
    recycler = Recycler(2**21)
    array = recycler.fresh()
    address, held = array.ctypes.data, hold(array)
    del array
    assert address not in [recycler.fresh().ctypes.data for _ in range(3)]
    del held


def test_a_caller_who_holds_one_step_at_a_time_needs_two_arrays():
    recycler, memories = Recycler(2**21), []
    for _ in range(6):
        held = recycler.fresh()
        memories.append(held.base.obj)  # Kept, so that the allocator cannot be what reuses it.
    assert len(set(map(id, memories))) == 2


def test_observations_that_are_kept_never_change():
    envs = gym.make_vec("pegenv/Classic-v0", 600)
    envs.reset(seed=0)
    envs.action_space.seed(0)
    rows = [(row := envs.step(envs.action_space.sample())[0][5], row.copy()) for _ in range(6)]
    envs.close()
    assert all(np.array_equal(kept, copy) for kept, copy in rows)
    assert not np.array_equal(rows[0][0], rows[-1][0])


def test_spare_memory_goes_on_closing_and_none_is_kept_for_another_mode():
    envs = gym.make_vec("pegenv/Classic-v0", 600, num_threads=1)  # A helper lets go a moment after its call.
    own = weakref.ref(envs.reset(seed=0)[0].base.base.obj)
    other = weakref.ref(envs.observe("image").base.base.obj)
    assert own() is not None and other() is None
    envs.close()
    assert own() is None
