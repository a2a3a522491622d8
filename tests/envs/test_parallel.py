import copy

import pytest

import pegenv
from tests.envs.helpers import IDS, assert_same

checks = pytest.importorskip("pettingzoo.test")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("players", [2, ["heavy", "normal", "heavy"]])
@pytest.mark.parametrize("env_id", IDS)
def test_pettingzoo_checks_pass(env_id, players):
    checks.parallel_api_test(pegenv.parallel_env(env_id, players), num_cycles=50)
    checks.parallel_seed_test(lambda: pegenv.parallel_env(env_id, players, shot_noise=1), num_cycles=50)


def test_it_plays_the_game_of_so_many_players():
    kinds = ["normal", "heavy", "normal"]
    env = pegenv.parallel_env(players=kinds, action_mode="integer")
    env.reset(options={"level": 11})
    game = pegenv.Game(pegenv.make_level("classic", 11), kinds)
    while env.agents:
        shots = [(9000 + 20000 * player + game.clock, 10 * player - 10, 60000) for player in range(3)]
        twin = copy.deepcopy(env)
        outcome = env.step(dict(zip(env.agents, shots, strict=True)))
        assert list(outcome[1].values()) == [result.reward for result in game.shoot_together(shots)]
        assert_same(twin.step(dict(zip(twin.agents, shots, strict=True))), outcome)
    scores = [info["score"] for info in outcome[4].values()]
    assert [info["is_success"] for info in outcome[4].values()] == [score == max(scores) for score in scores]
    assert game.terminated and len(set(scores)) == 3


def test_a_peg_pays_the_player_that_marked_it():
    pegs = [{"x": 800, "y": 605, "kind": "shop"}, {"x": 100, "y": 100, "orange": True}]
    env = pegenv.parallel_env(board=pegenv.Board.from_dict({"pegs": pegs, "bucket_width": 0}))
    seen, _ = env.reset()
    assert seen["player_0"].tolist() != seen["player_1"].tolist()
    assert env.step({"player_0": [0, 0, 0], "player_1": [0, 0, 1]})[1] == {"player_0": 0, "player_1": 25}


def test_a_missing_action_is_refused():
    env = pegenv.parallel_env()
    env.reset()
    with pytest.raises(ValueError, match="player_1"):
        env.step({"player_0": [0, 0, 0]})
