"""Observations, rewards and generators of the user's own."""

import copy
import pickle

import gymnasium as gym
import numpy as np
import pytest
from gymnasium import spaces

import pegenv
from pegenv.envs.task.observations import OBSERVATIONS
from tests.envs.helpers import KINDS, Player, actions_for, assert_same, play

CLASSIC = "pegenv/Classic-v0"


class Counts:
    space = spaces.Box(0, 1000, (3,))

    def __call__(self, envs):
        bodies, status = envs.bodies(), envs.status()
        return np.stack([(bodies.present & bodies.orange).sum(1), status.balls_left, status.streak], 1)


class Mixed:
    space = spaces.Dict(said=spaces.Text(9), pair=spaces.Tuple([spaces.Discrete(99), Counts.space]))

    def __call__(self, envs):
        status = envs.status()
        return {"said": [str(score) for score in status.score], "pair": (status.balls_left, Counts()(envs))}


class Features:
    space = OBSERVATIONS["features"].new_space()

    def __call__(self, envs):
        return envs.observe("features")


def oranges(result):
    return result.orange_cleared - 0.5


def rows(level):
    picture = "\n".join(["#o#o#o#o#"] * (1 + level % 9))
    return pegenv.Board.from_dict(
        {"picture": picture, "name": f"rows {level}", "balls": 2, "random_orange": 2}
    )


OWN = {"obs_mode": Counts(), "reward_mode": oranges, "board": rows}


@pytest.mark.parametrize("obs_mode", [Counts(), Mixed()])
@pytest.mark.parametrize("mode", list(gym.vector.AutoresetMode)[:2])
def test_a_batch_gives_what_single_environments_do(mode, obs_mode):
    keywords = OWN | {"obs_mode": obs_mode, "reward_scale": 2}
    native = gym.make_vec(CLASSIC, 3, autoreset_mode=mode, **keywords)
    synced = gym.make_vec(CLASSIC, 3, "sync", {"autoreset_mode": mode}, **keywords)
    assert_same(first := native.reset(seed=3), synced.reset(seed=3))
    assert first[0] in native.observation_space
    assert_same(play(native, actions_for(native, 8)), play(synced, actions_for(native, 8)))


@pytest.mark.parametrize("mode", gym.vector.AutoresetMode)
def test_a_games_last_step_is_observed_and_paid_and_no_later_one_is(mode):
    envs = gym.make_vec(CLASSIC, 4, autoreset_mode=mode, **OWN)
    envs.reset(seed=0)
    ends = 0
    for obs, rewards, terminated, _, info in play(envs, actions_for(envs, 7)):
        for board in range(4):
            last = "final_obs" in info and terminated[board]
            seen, said = (info["final_obs"], info["final_info"]) if last else (obs, info)
            assert seen[board].tolist() == [
                said[key][board] for key in ("orange_left", "balls_left", "streak")
            ]
            assert rewards[board] == (said["orange_cleared"][board] - 0.5 if said["ticks"][board] else 0)
        ends += terminated.sum()
    assert ends >= 4


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_environment_takes_them_from_an_id(kind):
    pegenv.register("own/Rows-v0", **OWN)
    player = Player(kind, "own/Rows-v0")
    del gym.registry["own/Rows-v0"]
    level = player.reset(seed=1)["level"]
    game = player.base.game
    assert (game(0) if callable(game) else game).board.name == f"rows {level}"
    step = player.step()
    assert step.reward == step.info["orange_cleared"] - 0.5


def test_stable_baselines3_gets_the_last_observation():
    venv = Player("sb3", **OWN).env
    venv.seed(0)
    venv.reset()
    ended = [
        info for _ in range(6) for info in venv.step(np.zeros((2, 3)))[3] if "terminal_observation" in info
    ]
    assert ended
    for info in ended:
        assert info["terminal_observation"].tolist() == [
            info["orange_left"],
            info["balls_left"],
            info["streak"],
        ]


def test_each_of_several_players_has_its_own_view():
    own, built_in = (Player("parallel", obs_mode=mode).env for mode in (Features(), "features"))
    assert_same(own.reset(seed=0), built_in.reset(seed=0))


def test_a_generator_plays_as_a_list_of_its_boards_does():
    made = gym.make_vec(CLASSIC, 3, board=rows, num_levels=9, preset="hard")
    listed = gym.make_vec(CLASSIC, 3, board=map(rows, range(9)), preset="hard")
    assert_same(made.reset(seed=0), listed.reset(seed=0))
    assert_same(play(made, actions_for(made, 12)), play(listed, actions_for(made, 12)))
    assert made.game(1).board == listed.game(1).board


def test_they_are_copied_and_pickled_with_the_environment():
    envs = gym.make_vec(CLASSIC, 2, **OWN)
    envs.reset(seed=0)
    play(envs, actions := actions_for(envs, 5))
    twins, expected = [copy.deepcopy(envs), pickle.loads(pickle.dumps(envs))], play(envs, actions)
    for twin in twins:
        assert_same(play(twin, actions), expected)


def test_they_can_be_named_and_the_spec_is_then_json():
    named = {
        "obs_mode": f"{__name__}:Counts",
        "reward_mode": f"{__name__}:oranges",
        "board": f"{__name__}:rows",
    }
    spec = gym.envs.registration.EnvSpec.from_json(gym.make(CLASSIC, **named).spec.to_json())
    env, expected = gym.make(spec), gym.make(CLASSIC, **OWN)
    assert_same(env.reset(seed=0), expected.reset(seed=0))
    assert_same(play(env, actions_for(env, 4)), play(expected, actions_for(env, 4)))


def test_evaluate_takes_them_and_draws_from_the_generators_test_split():
    class Checker:
        def act(self, obs, envs):
            assert obs[:, 0].tolist() == envs.status().orange_left.tolist()
            return np.zeros((len(obs), 3))

    games = pegenv.evaluate(Checker(), games=6, **OWN).games
    assert ((games.level >= 2**30) & (games.level < 2**31)).all()
    assert games.turns.max() <= 5


def observer(function, space=Counts.space):
    return type("Broken", (), {"space": space, "__call__": lambda self, envs: function(envs)})()


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        (
            {"obs_mode": observer(lambda envs: 1 / 0)},
            r"obs_mode Broken failed at .*plug_ins.py.*ZeroDivision",
        ),
        (
            {"obs_mode": observer(lambda envs: np.zeros(3))},
            r"Broken must give the shape \(2, 3\).* not \(3,\)",
        ),
        ({"obs_mode": observer(lambda envs: None)}, "Broken must give numbers"),
        ({"obs_mode": observer(lambda envs: {}, Mixed.space)}, "Broken must give a dict with the keys"),
        ({"obs_mode": observer(lambda envs: "ab", spaces.Text(3))}, "Broken must give a list of 2"),
        ({"obs_mode": oranges}, "oranges needs an attribute `space`"),
        ({"obs_mode": "no_such_module:Thing"}, "cannot load 'no_such_module:Thing'"),
        ({"reward_mode": lambda result: result.oranges}, "reward_mode <lambda> failed at .*oranges"),
        ({"reward_mode": lambda result: result.reward.sum()}, r"<lambda> must give the shape \(2,\)"),
        ({"reward_mode": lambda result: result.reward * np.nan}, "finite numbers, not nan"),
        ({"board": lambda level: {"picture": "o"}}, "generator <lambda> must give a Board"),
        (
            {"board": lambda level: rows(0 // (level == 0))},
            r"on level \d+, the board generator <lambda> failed",
        ),
        ({"board": rows, "split": "unseen"}, "use 'test'"),
    ],
)
def test_a_faulty_one_is_named(keywords, message):
    with pytest.raises(ValueError, match=message):
        (envs := gym.make_vec(CLASSIC, 2, **keywords)).reset(seed=0), envs.step(np.zeros((2, 3)))


def test_a_generator_that_fails_leaves_the_boards_as_they_were():
    broken = []
    envs = gym.make_vec(CLASSIC, 3, board=lambda level: broken.pop()(level) if broken else rows(level))
    envs.reset(seed=0)
    before = envs.get_state()
    broken += [str, rows]
    with pytest.raises(ValueError, match="must give a Board"):
        envs.reset()
    assert_same(envs.get_state(), before)


def test_bodies_and_conditions_say_what_the_games_do():
    envs = gym.make_vec("pegenv/Siege-v0", 3, vary={"gravity_accel": (0.1, 0.4), "stretch": (1, 1.5)})
    envs.reset(seed=0)
    info = play(envs, actions_for(envs, 2))[-1][-1]
    bodies, conditions = envs.bodies(), envs.conditions()
    assert not any(array.flags.writeable for array in (*bodies, *conditions))
    assert_same((conditions.level, conditions.gravity_y), (info["level"], info["gravity_accel"]))
    assert bodies.present.tolist() == envs.present().tolist()
    for board in range(3):
        game = envs.game(board)
        own = type(bodies)(*(array[board, : len(game.hp)] for array in bodies))
        corners = [own.x - own.dx, own.y - own.dy, own.x + own.dx, own.y + own.dy, own.radius]
        np.testing.assert_allclose(100 * np.transpose(corners), game.poses())
        assert own.hp.tolist() == game.hp.tolist()
        assert own.moves.tolist() == [body.moves for body in game.board.bodies]
        assert own.value[own.peg].tolist() == [peg.value for peg in game.board.pegs]
        assert own.orange[own.peg].tolist() == [peg.orange for peg in game.board.pegs]
        now = [getattr(conditions, name)[board] for name in ("turns", "clock", "width", "bucket_centre")]
        assert now == [2, game.clock, game.board.width, game.bucket_centre() / 100]
        assert abs(conditions.bucket_speed[board]) == 3
