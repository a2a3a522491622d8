"""What an id says, and what its user chose over that."""

import json
import pickle

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.envs.registration import EnvSpec

import pegenv
from tests.envs.helpers import IDS, KINDS, Player

CLASSIC, SIEGE, CAMPAIGN = IDS
BOARD = pegenv.Board.from_dict({"picture": "o"})


def generator(level):
    return BOARD


@pytest.mark.parametrize(
    ("env_id", "keywords", "word"),
    [
        (CAMPAIGN, {"split": "test"}, "split"),
        (CLASSIC, {"family": "Campaign", "split": "train"}, "split"),
        (SIEGE, {"board": [BOARD], "split": "test"}, "split"),
        (CLASSIC, {"board": BOARD, "family": "siege"}, "family"),
        (SIEGE, {"board": generator, "family": "classic"}, "family"),
    ],
)
def test_a_choice_of_levels_that_has_no_effect_is_refused(env_id, keywords, word):
    makers = [lambda kind=kind: Player(kind, env_id, **keywords) for kind in KINDS]
    makers.append(lambda: pegenv.self_play_env(env_id, **keywords))
    makers.append(lambda: gym.make_vec(env_id, 2, "sync", **keywords))
    if env_id != CAMPAIGN:
        makers.append(lambda: pegenv.register("mine/Idle-v0", **keywords))
    for make in makers:
        with pytest.raises(ValueError, match=f"{word} has no effect"):
            make()


@pytest.mark.parametrize("kind", KINDS)
def test_an_ids_own_family_and_split_give_way_to_a_board(kind):
    pegenv.register(env_id := f"mine/Held-{kind}-v0", family="siege", split="test")
    assert Player(kind, env_id, board=BOARD).reset(seed=0)["level"] == 0
    assert Player(kind, CAMPAIGN, board=generator, split="test").reset(seed=0)["level"] >> 30 == 1


def test_a_spec_and_a_pickle_with_a_board_open():
    env = gym.make(SIEGE, board=BOARD)
    assert env.spec.kwargs["family"] == "siege"
    for again in (gym.make(EnvSpec.from_json(env.spec.to_json())), pickle.loads(pickle.dumps(env))):
        assert again.reset()[1]["orange_left"] == 1


@pytest.mark.parametrize("idle", [{"split": "test"}, {"family": "siege", "board": [BOARD.to_dict()]}])
def test_a_stored_spec_opens_with_a_choice_that_has_no_effect(idle):
    stored = json.loads(gym.spec(CAMPAIGN).to_json())
    stored["kwargs"] |= idle
    spec = EnvSpec.from_json(json.dumps(stored))
    assert gym.make(spec).reset(seed=0)[1]["level"] == gym.make_vec(spec).reset(seed=0)[1]["level"][0] <= 48


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("limit", "truncated"), [(None, True), (-1, False)])
def test_none_leaves_an_ids_step_limit_and_minus_one_lifts_it(kind, limit, truncated):
    pegenv.register(env_id := f"mine/Brief-{kind}{limit}-v0", max_episode_steps=2)
    player = Player(kind, env_id, max_episode_steps=limit)
    player.reset(seed=0)
    assert [player.step().truncated for _ in range(2)] == [False, truncated]


@pytest.mark.parametrize("library", ["ml_dtypes", "torch"])
@pytest.mark.parametrize("kind", KINDS)
def test_bfloat16_actions_are_numbers(kind, library):
    module, action = pytest.importorskip(library), [0.25, -0.125, 0.5]
    small = (module.tensor if library == "torch" else np.array)(action, dtype=module.bfloat16)
    first, second = Player(kind), Player(kind)
    first.reset(seed=0), second.reset(seed=0)
    assert first.step(small) == second.step(action)
