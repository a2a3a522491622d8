"""Agents that bring wrappers, state and plug-ins, and the games that need a seed or a wait."""

import gymnasium as gym
import numpy as np
import pytest

import pegenv
from pegenv.cli import main
from pegenv.evaluation.evaluate import replays_of
from pegenv.evaluation.games import make_envs, next_shots
from tests.envs.test_plug_ins import Counts, rows


class Sweeper:
    """Moves along the rail shot by shot, by a count of its own, and says its actions in tenths."""

    env_kwargs = {"obs_mode": Counts()}  # noqa: RUF012

    def wrap_envs(self, envs):
        envs = gym.wrappers.vector.NormalizeObservation(envs)
        envs.update_running_mean, envs.obs_rms.var[:] = False, 4
        return gym.wrappers.vector.TransformAction(envs, lambda actions: actions / 10)

    def on_game_start(self, starts, envs):
        assert starts.tolist() == [True] * envs.num_envs
        self.shots = np.zeros(envs.num_envs)

    def act(self, obs, envs):
        np.testing.assert_allclose(obs[:, 1], envs.status().balls_left / 2)
        self.shots += 1
        return np.stack([self.shots * 2.5 - 10, 0 * self.shots, 0 * self.shots], 1)


@pytest.mark.parametrize("batch_size", [2, 5])
def test_an_agent_plays_through_its_wrappers_and_is_told_of_new_games(batch_size):
    games = pegenv.evaluate(Sweeper(), games=5, batch_size=batch_size).games
    for game in range(5):
        assert games.shots_of(game)[:3, 0].tolist() == [8192, 16384, 24576]


def test_it_rates_a_board_and_takes_over_a_game():
    board = pegenv.make_level("classic", 0)
    assert pegenv.rate(board, Sweeper(), games=4, noise=1).total.games == 4
    envs = make_envs(Sweeper(), 1, board=board)
    envs.reset(seed=0), envs.step([[0, 0, 0]])
    assert next_shots(Sweeper(), envs).tolist() == [[8192, 0, 32768]]
    assert envs.conditions().turns.tolist() == [2]


class VariedSweeper(Sweeper):
    env_kwargs = Sweeper.env_kwargs | {"vary": {"stretch": (1, 1.5), "balls": 1}}


def test_a_board_is_rated_and_watched_as_it_is_whatever_the_agent_would_vary(tmp_path):
    board = pegenv.make_level("classic", 0)
    plain, varied = (pegenv.rate(board, {"it": agent()}, games=4) for agent in (Sweeper, VariedSweeper))
    assert plain.total.mean_score == varied.total.mean_score
    how = ["--speed", "16", "--out", str(tmp_path / "game.gif"), "--replays", str(tmp_path / "replays")]
    with pytest.raises(SystemExit, match="0"):
        main(["watch", f"{__name__}:VariedSweeper", "tests.envs.test_plug_ins:rows:0", *how])
    (replay,) = (tmp_path / "replays").iterdir()
    assert pegenv.load_replay(replay).verify().terminated


@pytest.mark.parametrize(
    ("parts", "keywords", "message"),
    [
        ({"wrap_envs": lambda self, envs: None}, {}, "wrap_envs must return its argument in wrappers"),
        ({"on_game_start": lambda *_: 1 / 0}, {}, "the agent failed at .*ZeroDivision"),
        ({}, {"reward_mode": lambda result: 1 / 0}, "^the reward_mode <lambda> failed"),
        ({}, {"wrappers": [gym.Wrapper]}, "give it a method wrap_envs"),
    ],
)
def test_a_fault_is_laid_at_the_right_door(parts, keywords, message):
    with pytest.raises(ValueError, match=message):
        pegenv.evaluate(type("Faulty", (Sweeper,), parts)(), games=2, **keywords)


class Fidget:
    def act(self, obs, envs):
        return envs.encode(envs.random_shots(1)[:, 0])


@pytest.mark.parametrize(
    ("env_id", "keywords"),
    [
        ("pegenv/Arcade-v0", {"split": "unseen", "action_mode": "discrete"}),
        ("pegenv/Siege-v0", {"split": "test", "vary": {"stretch": (1, 1.5), "gravity_accel": (0.18, 0.28)}}),
        ("pegenv/Classic-v0", {"board": rows(4), "action_mode": "bins"}),
        ("pegenv/Classic-v0", {"board": rows, "split": "test", "action_mode": "integer"}),
    ],
)
def test_timed_and_dealt_games_are_evaluated_and_replayed(env_id, keywords, tmp_path):
    keywords = keywords | {"timing": True}
    games, again = (
        pegenv.evaluate(Fidget(), env_id, 4, noise=1, batch_size=size, **keywords).games for size in (4, 3)
    )
    assert games.shots.tolist() == again.shots.tolist()
    assert games.shots[:, 3].any()
    boards = set()
    for score, replay in zip(games.score, replays_of(games, Fidget(), "it", env_id, **keywords), strict=True):
        replay.save(tmp_path / "game.json")
        game = pegenv.load_replay(tmp_path / "game.json").verify()
        assert (game.score, game.terminated) == (score, True)
        boards.add(game.board)
    assert len(boards) > 1


@pytest.mark.parametrize("name", pegenv.evaluation.agent.built_in_agents())
def test_every_built_in_agent_plays_arcade_with_timing(name):
    result = pegenv.evaluate(name, "arcade", 2, timing=True, noise=1, max_episode_steps=2)
    assert result.games.shots.shape == (4, 4)
