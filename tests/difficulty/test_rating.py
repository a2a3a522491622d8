import numpy as np
import pytest

import pegenv
from pegenv.difficulty.scales import SCALE
from pegenv.difficulty.tally import Tally
from pegenv.evaluation.lineup import RUNGS
from pegenv.support.errors import UserError
from tests.difficulty.specimens import CERTAIN, CHANCY, QUOTA, SEALED, Plumb


def test_a_board_that_cannot_be_lost():
    rating = pegenv.rate(CERTAIN, games=20)
    assert list(rating.players) == list(RUNGS)
    assert rating.difficulty.value < 5
    assert rating.skill_share == 0
    assert (rating.total.wins, rating.total.best_shots, rating.total.hard_pegs(CERTAIN)) == (100, 1, {})


def test_a_board_that_cannot_be_won_names_the_peg():
    rating = pegenv.rate(SEALED, games=20)
    assert rating.difficulty.value == 100
    assert (rating.total.hard_pegs(SEALED), rating.total.never_hit) == ({1: 1.0}, [1])
    assert (rating.total.best_shots, rating.winning_replay) == (None, None)


def test_the_finale_is_not_a_hit():
    hidden = CERTAIN.replace(pegs=[*CERTAIN.pegs, {"x": 250, "y": 460}])
    total = pegenv.rate(hidden, "random", games=20).total
    assert total.wins == 20
    assert total.never_hit == [1]


def test_a_quota_board_says_what_was_missing():
    sealed_pickup = {"kind": "pickup", "x": 400, "y": 300}
    board = SEALED.replace(objective="quota", quota=10, fixtures=[*SEALED.fixtures, sealed_pickup])
    total = pegenv.rate(board, "random", games=50).total
    assert total.pickup_missed == 50
    assert 0 < total.short_of_quota == total.pegs_left[0] < 50


def test_a_deterministic_agent_gets_a_real_win_rate():
    board = QUOTA.replace(quota=120)
    assert 0 < pegenv.rate(board, Plumb(), games=100).total.wins < 100
    assert pegenv.rate(board, Plumb(), games=100, noise=0).total.wins in (0, 100)


def test_precision_is_reached_and_games_cap_it():
    assert pegenv.rate(CHANCY, "casual", precision=0.04).total.win_rate.margin <= 0.04
    assert pegenv.rate(CHANCY, "casual", precision=0.01, games=30).total.games == 30


def test_a_rating_depends_on_the_seed_alone():
    rating = pegenv.rate(CHANCY, precision=0.1, num_threads=2)
    assert pegenv.rate(CHANCY, precision=0.1, batch_size=23, num_threads=1) == rating
    assert pegenv.rate(CHANCY, "regular", precision=0.1).total == rating.players["regular"]
    assert pegenv.rate(CHANCY, precision=0.1, seed=1) != rating


def test_any_agent_can_stand_on_the_ladder():
    rating = pegenv.rate(CHANCY, ["ladder", "random", "search:shots=64,objective=win"], games=100, noise=0.2)
    assert rating.skill("random") < SCALE.skills["novice"] < rating.skill("search:shots=64,objective=win")
    assert rating.difficulty == pegenv.rate(CHANCY, games=100, noise=0.2).difficulty
    assert "difficulty" not in pegenv.rate(CHANCY, "random", games=5).rows()[0]


def test_unnamed_agents_are_told_apart():
    assert list(pegenv.rate(CERTAIN, [Plumb(), Plumb()], games=1).players) == ["Plumb", "Plumb 2"]


def test_a_dictionary_may_name_its_agents():
    rating = pegenv.rate(CHANCY, {"blind": "random"}, games=20)
    assert rating.players == {"blind": pegenv.rate(CHANCY, "random", games=20).total}


def test_the_winning_replay_is_the_quickest_win():
    rating = pegenv.rate(CHANCY, games=30)
    assert rating.winning_replay.verify().won
    assert len(rating.winning_replay.shots) == np.flatnonzero(rating.total.wins_by_shots)[0]


def test_a_steady_search_proves_a_board_that_the_agents_lost():
    rating = pegenv.rate(CHANCY, Plumb(), games=1, noise=0)
    assert rating.total.wins == 0
    assert rating.winning_replay.verify().won


def test_the_best_five_percent_count_lost_games_too():
    wins_by_shots = (0, 0, 1, 2, 0, 4)
    assert [Tally(games, wins_by_shots=wins_by_shots).best_shots for games in (20, 60, 61, 141)] == [
        2,
        3,
        5,
        None,
    ]
    assert Tally(100, wins_by_shots=wins_by_shots).median_shots == 5


@pytest.mark.parametrize(
    "keywords",
    [{"games": 0}, {"precision": 3}, {"precision": 0}, {"precision": float("nan")}, {"agents": []}],
)
def test_a_bad_request_is_refused(keywords):
    with pytest.raises(UserError):
        pegenv.rate(CERTAIN, **keywords)


def test_compare_finds_nothing_between_a_board_and_itself():
    result = pegenv.compare(CHANCY, CHANCY, games=30)
    assert (result.difference.value, result.verdict) == (0, "no clear change")


@pytest.mark.parametrize(("board", "edit"), [(CHANCY, {"balls": 2}), (QUOTA, {"quota": 330})])
def test_fewer_balls_or_a_higher_quota_is_harder(board, edit):
    result = pegenv.compare(board, board.replace(**edit), games=100)
    before, after = result.difficulties
    assert result.verdict == "harder"
    assert before == pegenv.rate(board, games=100).difficulty
    assert before.high < after.low
    assert pegenv.compare(board.replace(**edit), board, "casual", games=100).verdict == "easier"


def test_the_shot_map_holds_the_games_own_scores():
    shots = pegenv.map_shots(CHANCY, power=0.5, rail_steps=9, samples=8)
    assert (shots.rails[[0, 4, 8]].tolist(), shots.aims[[0, -1]].tolist()) == ([0, 32768, 65536], [-35, 35])
    for row, column in np.ndindex(shots.exact.shape):
        shot = (shots.rails[column], shots.aims[row], 32768)
        assert shots.exact[row, column] == pegenv.Game(CHANCY).shoot(*shot).reward
    assert shots.smoothed.std() < shots.exact.std()
    steady = pegenv.map_shots(CHANCY, power=0.5, rail_steps=9, samples=2, noise=0)
    assert (steady.smoothed == shots.exact).all()
