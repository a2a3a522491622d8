import numpy as np
import pytest

import pegenv
from pegenv.evaluation.agent import load_agent
from pegenv.evaluation.games import game_seeds, play_games, shot_noise_of
from pegenv.support.errors import UserError
from tests.difficulty.specimens import CHANCY, QUOTA, Centred, Crashing, Misshapen, Plumb


def test_a_game_keeps_its_seed_however_the_games_are_cut_up():
    whole = game_seeds(3, 2500)
    assert np.concatenate([game_seeds(3, 1000), game_seeds(3, 1500, start=1000)]).tolist() == whole.tolist()


def test_neighbouring_seeds_and_streams_share_no_game():
    seeds = [game_seeds(0, 2000), game_seeds(1, 2000), game_seeds(0, 2000, stream=1)]
    assert len(set(np.concatenate(seeds).tolist())) == 6000


@pytest.mark.parametrize("agent", ["random", "aimer", "search:shots=4", "casual"])
def test_results_depend_on_neither_batch_size_nor_threads(agent):
    one = pegenv.evaluate(agent, games=70, noise=1, num_threads=2).games
    other = pegenv.evaluate(agent, games=70, noise=1, batch_size=16, num_threads=1).games
    assert len(one) == 70
    np.testing.assert_equal(vars(one), vars(other))


def test_levels_come_from_the_test_split_and_are_the_same_for_every_agent():
    levels = pegenv.evaluate("random", games=50).games.level
    assert (levels // 2**30 == 1).all()
    assert pegenv.evaluate(Centred(), games=50).games.level.tolist() == levels.tolist()


@pytest.mark.parametrize("board", [CHANCY, QUOTA])
def test_the_recorded_shots_play_the_recorded_games(board):
    games = play_games(load_agent("casual"), game_seeds(0, 40), board=board, batch_size=16)
    assert 0 < games.won.sum() < 40
    for number in range(40):
        game, certain = pegenv.Game(board), []
        for shot in games.shots_of(number).tolist():
            game.shoot(*shot)
            certain.append(game.won or 0 < board.quota <= game.coins)
        assert game.terminated
        assert (game.won, game.score) == (games.won[number], games.score[number])
        assert games.shots_needed[number] == (certain.index(True) + 1 if game.won else 0)


def test_noise_multiplies_an_agents_own_tremor():
    novice = load_agent("novice")
    assert [shot_noise_of(Plumb(), noise) for noise in (None, 0, 1.5)] == [0, 0, 1.5]
    assert [shot_noise_of(novice, noise) for noise in (None, 0, 2)] == [novice.tremor, 0, 2 * novice.tremor]


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"agent": Misshapen()}, "actions cannot be played"),
        ({"agent": Crashing()}, r"specimens.py, line \d+: ZeroDivisionError"),
        ({"games": 0}, "games must be"),
        ({"games": 10**12}, "games must be"),
        ({"seed": -1}, "seed must"),
        ({"noise": float("nan")}, "noise must"),
        ({"batch_size": 0}, "batch size"),
        ({"env_id": "pegenv/Seige-v0"}, "did you mean 'pegenv/Siege-v0'"),
    ],
)
def test_a_mistake_is_named(keywords, message):
    with pytest.raises(UserError, match=message):
        pegenv.evaluate(**{"agent": "random", "games": 2} | keywords)
