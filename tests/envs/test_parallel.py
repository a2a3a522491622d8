import copy
import pickle
from itertools import pairwise

import numpy as np
import pytest

import pegenv
from tests.envs.helpers import IDS, actions_for, assert_same, play

checks = pytest.importorskip("pettingzoo.test")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("players", [2, ["heavy", "normal", "heavy"]])
@pytest.mark.parametrize("env_id", IDS)
def test_pettingzoo_checks_pass(env_id, players):
    checks.parallel_api_test(pegenv.parallel_env(env_id, players), num_cycles=50)
    checks.parallel_seed_test(lambda: pegenv.parallel_env(env_id, players, shot_noise=1), num_cycles=50)


def test_it_plays_the_game_of_so_many_players():
    kinds = ["normal", "heavy", "normal"]
    env = pegenv.parallel_env(players=kinds, turns=False, action_mode="integer")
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
    env = pegenv.parallel_env(board=pegenv.Board.from_dict({"pegs": pegs, "bucket_width": 0}), turns=False)
    seen, _ = env.reset()
    assert seen["player_0"].tolist() != seen["player_1"].tolist()
    assert env.step({"player_0": [0, 0, 0], "player_1": [0, 0, 1]})[1] == {"player_0": 0, "player_1": 25}


def test_a_missing_action_is_refused():
    env = pegenv.parallel_env(turns=False)
    env.reset()
    with pytest.raises(ValueError, match="player_1"):
        env.step({"player_0": [0, 0, 0]})


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("keywords", [{"turns": False}, {"standing": True}, {"timing": True, "players": 3}])
def test_pettingzoo_checks_pass_with_turns_timing_and_state(keywords):
    env = pegenv.parallel_env("pegenv/Arcade-v0", peg_rows=140, shot_noise=1, **keywords)
    for number, name in enumerate(env.possible_agents):
        env.action_space(name).seed(number)
    checks.parallel_api_test(env, num_cycles=50)
    env.reset(seed=0)
    while env.agents:
        infos = env.step({name: env.action_space(name).sample() for name in env.agents})[-1]
        assert env.state() in env.state_space
        each = env.state()[: 10 * len(infos)].reshape(-1, 10)
        expected = [[info["score"] / (info["score"] + 10_000), info["to_play"]] for info in infos.values()]
        np.testing.assert_allclose(each[:, 8:], expected, rtol=1e-6)


def test_players_take_turns_from_one_rail_while_they_have_balls():
    env, beginners = pegenv.parallel_env(action_mode="integer"), set()
    for seed in range(6):
        infos, order = env.reset(seed=seed)[1], []
        alone = pegenv.Game(env.game.board.replace(balls=100))
        while env.agents:
            (due,) = [name for name, info in infos.items() if info["to_play"]]
            order.append((due, all(info["balls_left"] for info in infos.values())))
            _, rewards, _, _, infos = env.step({due: (shot := (alone.clock * 997 % 65536, 9, 50000))})
            assert infos[due]["pegs_cleared"] == alone.shoot(*shot).pegs_cleared
            assert env.game.present.tolist() == alone.present.tolist()
            assert sum(rewards.values()) == rewards[due]
        assert all(last != now for (last, _), (now, both) in pairwise(order) if both)
        beginners.add(order[0][0])
    assert len(beginners) == 2
    assert pickle.loads(pickle.dumps(env.game)).hash() == env.game.hash()


@pytest.mark.parametrize("turns", [False, True])
def test_self_play_is_a_batch_of_those_games(turns):
    keywords = {"turns": turns, "shot_noise": 1, "vary": {"balls": (2, 3)}}
    envs, env = pegenv.self_play_env(num_games=3, **keywords), pegenv.parallel_env(**keywords)
    envs.reset(seed=4), env.reset(seed=5)
    for number, actions in enumerate(actions_for(envs, 20)):
        if number == 3:
            envs, state = copy.deepcopy(envs), env.get_state()
            (env := pegenv.parallel_env(**keywords)).set_state(state)
        obs, rewards, terminated, _, info = envs.step(actions)
        if env.agents:
            seen, paid, ended, _, infos = env.step(dict(zip(env.agents, actions[2:4], strict=True)))
            assert (rewards[2:4].tolist(), terminated[2:4].tolist()) == ([*paid.values()], [*ended.values()])
        else:
            seen, infos = env.reset()
        assert_same(list(obs[2:4]), list(seen.values()))
        assert {key: info[key][3] for key in infos["player_1"]} == infos["player_1"]
        assert_same(envs.state()[1], env.state())


def test_equals_win_equally_often_in_turns():
    envs = pegenv.self_play_env(num_games=1000, num_threads=1)
    envs.reset(seed=0)
    wins = sum(step[-1]["is_success"].reshape(-1, 2).sum(0) for step in play(envs, actions_for(envs, 27)))
    assert wins.sum() >= 1000
    assert 0.45 < wins[0] / wins.sum() < 0.55


@pytest.mark.parametrize("keywords", [{}, {"turns": False}, {"players": 3}, {"max_episode_steps": 5}])
def test_the_rows_to_learn_from_hold_every_shot_win_and_end(keywords):
    envs = pegenv.self_play_env(num_games=20, reward_mode="win", **keywords)
    info, ends, paid_while_waiting = envs.reset(seed=0)[1], 0, 0
    for actions in actions_for(envs, 45):
        played = info["to_play"]
        _, rewards, terminated, truncated, info = envs.step(actions)
        ended, learn = terminated | truncated, info["learn"]
        assert rewards[learn].sum() == info["is_success"].sum()
        assert learn.tolist() == ((played & (info["ticks"] > 0)) | ended).tolist()
        ends, paid_while_waiting = ends + ended.sum(), paid_while_waiting + rewards[~played].sum()
    assert ends >= envs.num_envs and (paid_while_waiting or "max_episode_steps" in keywords)


@pytest.mark.parametrize("obs_mode", ["features", "pegs"])
def test_a_player_sees_who_leads(obs_mode):
    envs, plain = (
        pegenv.self_play_env(num_games=2, players=3, obs_mode=obs_mode, standing=on) for on in (True, False)
    )
    envs.reset(seed=0), plain.reset(seed=0)
    for actions in actions_for(envs, 7):
        obs, *_, info = envs.step(actions)
        assert_same(obs["observation"], plain.step(actions)[0])
    assert obs in envs.observation_space and info["lead"].any()
    for row in range(6):
        rivals = [other for other in range(6) if other // 3 == row // 3 and other != row]
        lead, balls = info["score"][row] - info["score"][rivals].max(), info["balls_left"][rivals].max()
        assert info["lead"][row] == lead
        expected = [lead / (abs(lead) + 10_000), int(info["to_play"][row]), balls / (balls + 5)]
        assert obs["standing"][row].tolist() == pytest.approx(expected)


def test_self_play_resets_the_masked_games_and_draws_each_row():
    envs = pegenv.self_play_env(num_games=2, render_mode="ansi")
    envs.reset(seed=0)
    info = play(envs, actions_for(envs, 3))[-1][-1]
    going_on, mask = envs.game(1).hash(), np.array([True, True, False, False])
    after = envs.reset(options={"reset_mask": mask})[1]
    assert (envs.game(0).clock, envs.game(1).hash()) == (0, going_on)
    assert after["_level"].tolist() == mask.tolist()
    assert after["to_play"][2:].tolist() == info["to_play"][2:].tolist()
    frames = envs.render()
    assert len(frames) == 4 and frames[0] == frames[1] != frames[2] == frames[3]
    with pytest.raises(ValueError, match="all or none"):
        envs.reset(options={"reset_mask": np.array([True, False, False, False])})


@pytest.mark.parametrize("turns", [False, True])
def test_a_players_game_alone_keeps_its_own_cannon_through_a_pickle(turns):
    envs = pegenv.self_play_env("pegenv/Classic-v0", 1, ["normal", "heavy"], turns=turns)
    envs.reset(seed=0)
    games = [envs.alone().game(player) for player in range(2)]
    assert games[0].hash() != games[1].hash()
    assert [pickle.loads(pickle.dumps(game)).hash() for game in games] == [game.hash() for game in games]


def test_an_id_that_is_no_name_is_refused():
    with pytest.raises(ValueError, match=r"the id must be a name .* not 2"):
        pegenv.self_play_env(2)


def test_a_shot_tried_alone_is_the_shot_of_a_turn():
    envs = pegenv.self_play_env("pegenv/Siege-v0", 6, ["normal", "heavy"], action_mode="integer")
    info = envs.reset(seed=0)[1]
    for _ in range(30):
        shots, due = envs.random_shots(1), info["to_play"]
        foreseen = envs.simulate(shots)
        _, rewards, *_, info = envs.step(shots[:, 0])
        assert foreseen.reward[:, 0].tolist() == rewards.tolist()
        assert foreseen.ticks[:, 0].tolist() == (info["ticks"] * due).tolist()
    for misuse in (envs.alone().reset, envs.alone().get_state):
        with pytest.raises(ValueError, match="several players"):
            misuse()


@pytest.mark.parametrize("name", ["aimer", "search", "planner:shots=32", "guided", "regular", "ppo"])
def test_a_built_in_agent_beats_random_shots_from_either_seat(name):
    agent = pegenv.load_agent(name)
    envs = pegenv.self_play_env(num_games=40, **agent.env_kwargs)
    (obs, info), its_rows = envs.reset(seed=0), np.tile([True, False, False, True], 20)
    won = lost = 0
    for at_random in actions_for(envs, 26):
        obs, *_, info = envs.step(np.where(its_rows[:, None], agent.act(obs, envs), at_random))
        won, lost = won + info["is_success"][its_rows].sum(), lost + info["is_success"][~its_rows].sum()
    assert won > lost


@pytest.mark.parametrize("turns", [True, False])
def test_a_built_in_agent_plays_the_pettingzoo_game(turns):
    agent = pegenv.load_agent("aimer")
    env = pegenv.parallel_env(players=3, turns=turns, **agent.env_kwargs)
    obs, infos = env.reset(seed=0)
    while env.agents:
        obs, *_, infos = env.step(dict(zip(env.agents, agent.act(obs, env), strict=True)))
    assert all(info["score"] > 0 for info in infos.values())
