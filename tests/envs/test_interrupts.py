"""Wherever Ctrl-C strikes in a step or a reset, a queued level is played once, under its own number."""

import itertools
import sys

import gymnasium as gym
import numpy as np
import pytest

import pegenv

CLASSIC = "pegenv/Classic-v0"
BOARDS = [pegenv.Board.from_dict({"picture": "o" * pegs, "balls": 1}) for pegs in range(1, 7)]
MISS = np.array([-1.0, 0, 1])


def generator(level):
    return BOARDS[level % 5]


def interrupted(call, moment):
    """Whether the call was cut short. Python hears Ctrl-C as a function begins or returns."""
    moments = itertools.count()

    def hear(frame, event, _):
        ours = "pegenv" in frame.f_globals.get("__name__", "") and frame.f_code.co_name != "<genexpr>"
        if ours and event in ("call", "return", "c_return") and next(moments) == moment:
            raise KeyboardInterrupt

    try:
        sys.setprofile(hear)
        call()
    except KeyboardInterrupt:
        return True
    finally:
        sys.setprofile(None)
    return False


MAKERS = {
    "next_step": lambda: gym.make_vec(CLASSIC, 2, board=generator, num_threads=1),
    "same_step": lambda: gym.make_vec(CLASSIC, 2, board=generator, num_threads=1, autoreset_mode="same_step"),
    "self_play": lambda: pegenv.self_play_env(CLASSIC, 2, board=generator, num_threads=1, turns=False),
}


@pytest.mark.parametrize("method", ["step", "reset"])
@pytest.mark.parametrize("kind", MAKERS)
def test_a_start_is_whole_or_has_not_happened(kind, method):
    envs = MAKERS[kind]()
    actions = np.tile(MISS, (envs.num_envs, 1))
    call, outcomes = envs.reset if method == "reset" else lambda: envs.step(actions), set()
    for moment in itertools.count(-1):  # The first loads the compiled code.
        envs.reset(seed=0, options={"level": 0})
        if kind != "same_step":
            envs.step(actions)
        envs.queue_levels([BOARDS[5], 3])
        was_cut = interrupted(call, moment)
        state = envs.get_state()
        playing = state["level"].tolist(), [len(envs.game(index).hp) for index in range(2)]
        waiting = "queued_level" in state and state["queued_level"].tolist() == [-1, 3]
        assert playing == (([0, 0], [1, 1]) if waiting else ([-1, 3], [6, 4])), moment
        assert [len(envs.game(index).board.pegs) for index in range(2)] == playing[1]
        if was_cut:
            outcomes.add(waiting)
        elif moment >= 0:
            break
    assert outcomes == {True, False}
