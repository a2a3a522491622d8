import re

import gymnasium as gym
import pytest

import pegenv
from pegenv.difficulty.tuning import adjustments
from pegenv.support.errors import UserError
from tests.difficulty.specimens import CHANCY, QUOTA, SEALED


@pytest.mark.parametrize(
    ("board", "target", "adjust", "may_change"),
    [
        (CHANCY, 0.4, ["balls", "orange"], {"balls", "made_orange", "made_plain"}),
        (CHANCY.replace(balls=6), 0.3, "orange", {"made_orange"}),
        (QUOTA, 0.8, ["balls", "quota", "orange"], {"quota"}),
    ],
)
def test_tune_lands_near_the_target_on_other_seeds_too(board, target, adjust, may_change):
    result = pegenv.tune(board, target, "casual", adjust=adjust)
    assert result.reached
    assert set() < set(result.changes) <= may_change
    assert pegenv.rate(result.board, "casual", games=2000, seed=9).total.win_rate.value == pytest.approx(
        target, abs=0.05
    )


def test_a_board_on_target_is_left_alone():
    target = pegenv.rate(CHANCY, "novice", games=10_000).total.win_rate.value
    assert pegenv.tune(CHANCY, target, "novice", games=4000).board == CHANCY


def test_a_target_out_of_reach_is_not_claimed():
    result = pegenv.tune(SEALED, 0.5, "novice", games=100)
    assert (result.reached, result.after.value, result.changes) == (False, 0, {})


@pytest.mark.parametrize("family", ["classic", "siege"])
def test_no_adjustment_gives_a_board_that_the_validator_rejects(family):
    board = pegenv.make_level(family, 3)
    for changes in [adjustments.of_balls(board, 30), *([adjustments.of_quota(board)] if board.quota else [])]:
        assert [pegenv.check_board(board.replace(**changes[end])) for end in (0, -1)] == [[], []]


def test_an_orange_adjustment_changes_one_peg_and_keeps_five():
    played = pegenv.rate(CHANCY, "novice", games=200).total
    hardest, *_ = played.hard_pegs(CHANCY)
    easiest_board = CHANCY.replace(**adjustments.of_orange(CHANCY, played, easier=True)[-1])
    assert [index for index, peg in enumerate(CHANCY.pegs) if peg != easiest_board.pegs[index]] == [hardest]
    assert adjustments.of_orange(easiest_board, played, easier=True) == []


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"win_rate": 40}, "40% is 0.4"),
        ({"adjust": ["ball"]}, "did you mean 'balls'"),
        ({"adjust": ["quota"]}, "no quota"),
        ({"adjust": ["never_orange"]}, "deals no orange"),
        ({"max_balls": 0}, "most balls"),
    ],
)
def test_a_bad_request_is_refused(keywords, message):
    with pytest.raises(UserError, match=message):
        pegenv.tune(CHANCY, **{"win_rate": 0.4} | keywords)


def test_generated_boards_rise_through_the_range_and_make_a_curriculum():
    boards = pegenv.generate(36, 56, 2)
    easy, hard = (pegenv.rate(board, games=150, seed=5).difficulty.value for board in boards)
    assert (easy, hard) == pytest.approx((41, 51), abs=4)
    env = gym.make("pegenv/Classic-v0", board=boards)
    env.reset(options={"level": 1})
    assert env.unwrapped.game.board == boards[1]


@pytest.mark.parametrize("request_", [(60, 30, 1), (30, 31, 1), (-5, 50, 1), (50, 101, 1), (30, 60, 0)])
def test_generate_refuses_a_bad_range_or_count(request_):
    with pytest.raises(UserError):
        pegenv.generate(*request_)


DEALT = CHANCY.replace(pegs=[{"x": peg.x, "y": peg.y} for peg in CHANCY.pegs], random_orange=6)


@pytest.mark.parametrize(
    ("adjust", "change"), [("orange", "made_orange"), ("random_orange",) * 2, ("never_orange",) * 2]
)
def test_only_what_is_named_changes(adjust, change):
    assert list(pegenv.tune(DEALT.replace(balls=5), 0.02, "random", adjust=adjust, games=400).changes) == [
        change
    ]


def test_a_board_too_easy_with_every_peg_orange_is_told_so():
    result = pegenv.tune(DEALT.replace(balls=60), 0, "novice", adjust=["orange", "random_orange"], games=30)
    assert re.match(r"The most orange tried gave .* and 24 orange", result.obstacles[-1])
