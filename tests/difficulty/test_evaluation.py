"""What `evaluate` makes of settings, of users' boards, and of games that repeat."""

from collections import Counter

import gymnasium as gym
import numpy as np
import pytest

import pegenv
from pegenv.envs.task import levels
from pegenv.evaluation.intervals import wilson
from pegenv.support.errors import UserError
from tests.difficulty.specimens import CERTAIN, CHANCY, SEALED, Centred, Plumb

BOARDS = [CHANCY.replace(balls=balls) for balls in range(1, 8)]


class Witness(Centred):
    def __init__(self, **attributes):
        vars(self).update(attributes)

    def act(self, obs, envs):
        self.noise = envs.shot_noise
        return super().act(obs, envs)


@pytest.fixture
def own_id():
    def register(**defaults):
        pegenv.register("mine/Own-v0", **defaults)
        return "mine/Own-v0"

    yield register
    gym.registry.pop("mine/Own-v0", None)


@pytest.mark.parametrize(
    ("ids", "agents", "given", "noise"),
    [
        ({}, {"env_kwargs": None, "tremor": None}, {}, 0),
        ({"shot_noise": 2}, {}, {}, 2),
        ({"shot_noise": 2}, {"tremor": 0.25}, {}, 0.5),
        ({"shot_noise": 2}, {"env_kwargs": {"shot_noise": 3}}, {}, 3),
        ({"shot_noise": 2}, {"env_kwargs": {"shot_noise": 3}}, {"shot_noise": 4}, 4),
        ({"shot_noise": 2}, {"env_kwargs": {"shot_noise": 3}}, {"noise": 0}, 0),
    ],
)
def test_the_nearest_word_on_noise_counts(own_id, ids, agents, given, noise):
    pegenv.evaluate(agent := Witness(**agents), own_id(**ids), games=1, **given)
    assert agent.noise == noise


@pytest.mark.parametrize(("given", "noise"), [({}, 3), ({"noise": 1}, 1)])
def test_ratings_keep_an_agents_own_noise(given, noise):
    agents = [Witness(env_kwargs={"shot_noise": 3}) for _ in range(3)]
    pegenv.rate(CERTAIN, agents[0], games=1, **given)
    pegenv.compare(CERTAIN, CERTAIN, agents[1], games=1, **given)
    pegenv.tune(CERTAIN, 1, agents[2], games=1, **given)
    assert [agent.noise for agent in agents] == [noise] * 3


@pytest.mark.parametrize(
    ("agents", "given", "message"),
    [
        ({}, {"noise": 1, "shot_noise": 2}, "give one of them"),
        ({}, {"autoreset_mode": "same_step"}, "leave out autoreset_mode"),
        ({}, {"board": BOARDS, "start_level": 7}, "reach past"),
        ({"env_kwargs": "integer"}, {}, "env_kwargs must be a dictionary"),
        ({"tremor": "slight"}, {}, "tremor must be"),
    ],
)
def test_a_setting_that_cannot_take_effect_is_refused(agents, given, message):
    with pytest.raises(UserError, match=message):
        pegenv.evaluate(Witness(**agents), games=1, **given)


def test_a_step_limit_ends_the_games():
    whole = pegenv.evaluate("random", games=8).games
    short = pegenv.evaluate("random", games=8, max_episode_steps=3).games
    assert (short.turns.tolist(), short.won.sum()) == ([3] * 8, 0)
    assert short.shots_of(7).tolist() == whole.shots_of(7)[:3].tolist()
    assert pegenv.rate(SEALED, Witness(env_kwargs={"max_episode_steps": 1}), games=4).total.losses == 4


@pytest.mark.parametrize(("games", "counts"), [(3, [1] * 3), (7, [1] * 7), (16, [2] * 5 + [3] * 2)])
def test_games_are_spread_evenly_over_boards(own_id, games, counts):
    given = pegenv.evaluate("random", games=games, board=iter(BOARDS)).games
    registered = pegenv.evaluate("random", own_id(board=BOARDS), games, batch_size=2).games
    assert sorted(Counter(given.level.tolist()).values()) == counts
    np.testing.assert_equal(vars(given), vars(registered))


@pytest.mark.parametrize("levels", [{"board": CHANCY}, {"env_id": "campaign"}])
def test_a_split_that_has_no_effect_is_refused(levels):
    with pytest.raises(UserError, match="split has no effect"):
        pegenv.evaluate("random", games=1, split="test", **levels)
    assert len(pegenv.evaluate("random", games=1, **levels).games) == 1


def test_fewer_games_than_boards_favour_none():
    firsts = {
        pegenv.evaluate("random", games=1, seed=seed, board=BOARDS[:3]).games.level[0] for seed in range(20)
    }
    assert firsts == {0, 1, 2}


def test_only_the_chosen_boards_take_turns():
    games = pegenv.evaluate("random", games=6, board=BOARDS, start_level=2, num_levels=3).games
    assert sorted(games.level) == [2, 2, 3, 3, 4, 4]


def test_batches_share_the_packed_boards(monkeypatch):
    packed, pack = [], levels.pack
    monkeypatch.setattr(levels, "pack", lambda *args: packed.append(args) or pack(*args))
    pegenv.evaluate("random", games=40, board=BOARDS, batch_size=4)
    assert len(packed) == len(BOARDS)


def test_evaluate_counts_a_repeated_game_once():
    assert pegenv.evaluate(Plumb(), games=50, board=CERTAIN).win_rate == wilson(1, 1)
    assert pegenv.evaluate(Plumb(), games=50, num_levels=1).distinct_games == 1
    assert pegenv.evaluate(Plumb(), games=50, board=CERTAIN, noise=1).win_rate == wilson(50, 50)
    once, often = (pegenv.evaluate(Plumb(), games=games, board=[CERTAIN, *BOARDS]) for games in (8, 80))
    assert [*often.win_rate, *often.mean_score] == pytest.approx([*once.win_rate, *once.mean_score])


def test_ratings_count_a_repeated_game_once():
    steady = {"games": 50, "noise": 0}
    players = pegenv.rate(CERTAIN, [Plumb(), "random"], batch_size=1, **steady).players
    assert [tally.win_rate for tally in players.values()] == [wilson(1, 1), wilson(50, 50)]
    assert pegenv.tune(CERTAIN, 1, Plumb(), **steady).after == wilson(1, 1)
    result = pegenv.compare(SEALED, CERTAIN, [Plumb(), Centred()], **steady)
    assert (result.difference.value, result.verdict) == (1, "no clear change")


# One ball, so that every game has the same shots.
DEALT = CHANCY.replace(pegs=[{"x": peg.x, "y": peg.y} for peg in CHANCY.pegs], random_orange=1, balls=1)


def test_games_with_other_deals_are_other_games():
    steady = {"games": 60, "noise": 0}
    assert pegenv.evaluate(Plumb(), board=DEALT, **steady).distinct_games == 60
    assert pegenv.evaluate(Plumb(), board=[DEALT, CERTAIN], **steady).distinct_games == 31
    for batch_size in (1, 60):
        tally = pegenv.rate(DEALT, Plumb(), batch_size=batch_size, **steady).total
        assert 0 < tally.wins < 60 and tally.win_rate == wilson(tally.wins, 60)
    (change,) = pegenv.compare(DEALT, DEALT, Plumb(), **steady).players.values()
    assert (change.before, change.all_alike) == (tally.win_rate, False)
    tuning = pegenv.tune(DEALT, 0.1, Plumb(), adjust="balls", max_balls=1, **steady)
    assert tuning.before == pytest.approx(tally.win_rate) and not tuning.all_alike


@pytest.mark.parametrize("levels", [{"board": CERTAIN}, {"num_levels": 1}])
@pytest.mark.parametrize(("gravity", "distinct"), [((0.2, 0.3), 30), (0.2, 1)])
def test_games_with_other_draws_are_other_games(levels, gravity, distinct):
    vary = {"balls": 1, "gravity_accel": gravity}
    assert pegenv.evaluate(Plumb(), games=30, vary=vary, **levels).distinct_games == distinct


def easy_board(level):
    return CERTAIN


@pytest.mark.parametrize(
    ("given", "split", "boards", "words"),
    [
        ({}, "test", [], "pegenv/Classic-v0, test"),
        ({"env_id": "siege", "split": "train"}, "train", [], "pegenv/Siege-v0, train"),
        ({"env_id": "campaign", "preset": "hard"}, None, [], "pegenv/Campaign-v0, preset=hard"),
        ({"family": "arcade"}, "test", [], "pegenv/Classic-v0, test, family=arcade"),
        ({"board": [CERTAIN, SEALED]}, None, ["certain", "sealed"], "pegenv/Classic-v0, certain, sealed"),
        ({"board": BOARDS}, None, ["chancy"] * 7, "pegenv/Classic-v0, 7 boards"),
        (
            {"board": easy_board},
            "test",
            ["easy_board"],
            "pegenv/Classic-v0, test, easy_board",
        ),
    ],
)
def test_a_result_names_its_levels(given, split, boards, words):
    result = pegenv.evaluate("random", games=2, **given)
    found = result.to_dict()
    assert (found["env"], found["split"], found["boards"]) == (words.split(",")[0], split, boards)
    assert found["levels"] == words and repr(result).startswith(f"<Evaluation on {words}: ")


def test_balls_that_scores_give_back_cannot_pay_for_earlier_shots():
    board = pegenv.make_level("classic", 0).replace(score_balls=[300, 600, 900])
    games = pegenv.evaluate("aimer", board=board, games=40, num_threads=1).games
    for game in games.won.nonzero()[0]:
        for balls in range(max(1, games.balls_needed[game] - 1), games.balls_needed[game] + 1):
            played = pegenv.Game(board.replace(balls=balls))
            for shot in games.shots_of(game).tolist():
                if not played.terminated:
                    played.shoot(*shot)
            assert played.won == (balls == games.balls_needed[game])
    assert games.won.any() and games.balls_needed[games.won].min() >= 1


@pytest.mark.parametrize(
    ("name", "env_id"),
    [("arcade", "Arcade-v1"), ("Arcade", "Arcade-v1"), ("arcade-v0", "Arcade-v0"), ("siege", "Siege-v0")],
)
def test_a_short_name_means_the_newest_version(name, env_id):
    assert pegenv.evaluate("random", name, 1).env_id == f"pegenv/{env_id}"
