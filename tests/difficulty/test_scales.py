"""The scale gets plain cases right, and stored ratings keep the numbers of theirs."""

import pickle
import shutil

import numpy as np
import pytest

import pegenv
from pegenv.difficulty.journal import Journal
from pegenv.difficulty.scales import SCALES
from pegenv.evaluation.intervals import Estimate
from pegenv.evaluation.lineup import RUNGS, ladder_players
from pegenv.support.errors import UserError
from tests.difficulty.specimens import CERTAIN, CHANCY, DATA, PLAIN, QUOTA

ARCADE = pegenv.make_level("arcade", 1)


def difficulty(board, games=60):
    return pegenv.rate(board, games=games).difficulty.value


@pytest.mark.parametrize(
    ("family", "scores", "expected"),
    [
        ("classic", [375918, 405017, 406534, 462179, 461649], (23.75, 20.5, 31.06)),
        ("siege", [284808, 231725, 260426, 264680, 250750], (42.97, 39.43, 47.12)),
        ("arcade", [526120, 564950, 687795, 678565, 855565], (51.76, 48.41, 54.84)),
    ],
)
def test_scale_2_never_changes(family, scores, expected):
    rating = pegenv.rate(pegenv.make_level(family, 2), games=20)
    assert (rating.scale.version, [tally.score for tally in rating.players.values()]) == (2, scores)
    assert rating.difficulty == expected


def test_open_pegs_are_easier_than_the_first_level():
    first_level = difficulty(pegenv.make_level("campaign", 1), games=250)
    for name in ("one-open-peg", "five-open-pegs", "five-open-pegs-wide"):
        rating = pegenv.rate(PLAIN[name], games=250)
        assert rating.players["novice"].win_rate.low > 0.8
        assert rating.difficulty.value < first_level


def in_a_row(across, along, length=900):
    return [{across: length * (2 * at + 1) // 10, **along, "orange": True} for at in range(5)]


FIXED = {"rail_range": [0.5, 0.5], "power_range": [1, 1], "arc_rank": 7}
ORBIT = {"kind": "orbit", "x": 450, "y": 500, "period": 480}
RING = [{"layout": "ring", "x": 450, "y": 500, "r": 150, "count": 5, "orange": True, "motion": ORBIT}]
OPEN_BOARDS = {
    "wide": {"width": 4000, "pegs": in_a_row("x", {"y": 300}, 4000)},
    "tall": {"height": 3000, "pegs": in_a_row("x", {"y": 2500})},
    "from the west": {"launch_side": "west", "pegs": in_a_row("y", {"x": 200})},
    "upside down": {"launch_side": "south", "drain": "north", "pegs": in_a_row("x", {"y": 900})},
    "fixed": {**FIXED, "pegs": in_a_row("x", {"y": 500})},
    "fixed and fine": {**FIXED, "aim_steps": 64, "pegs": in_a_row("x", {"y": 500})},
    "moving": {"pegs": RING},
    "fixed and moving": {**FIXED, "pegs": RING},
}


@pytest.mark.parametrize("name", OPEN_BOARDS)
def test_five_open_pegs_are_easy_on_any_board(name):
    rating = pegenv.rate(pegenv.Board.from_dict(OPEN_BOARDS[name]), games=40)
    assert rating.players["novice"].win_rate.low > 0.8
    assert rating.difficulty.value < 12  # Campaign level 1 is about 15.


def test_boards_that_nobody_wins_or_everybody_does_keep_their_order():
    hopeless = [pegenv.rate(ARCADE.replace(balls=balls), games=20) for balls in (1, 2, 3)]
    certain = [pegenv.rate(CERTAIN.replace(balls=balls), games=20) for balls in (1, 2, 10)]
    assert [each.total.wins for each in hopeless + certain] == [0, 0, 0, 100, 100, 100]
    found = [100, *(each.difficulty.value for each in hopeless + certain), 0]
    assert (np.diff(found) < -0.5).all()


@pytest.mark.parametrize("board", [CHANCY.replace(bucket_width=120), QUOTA.replace(bucket_width=120)])
def test_a_rating_holds_the_win_rates_with_fewer_balls_exactly(board):
    ratings = [pegenv.rate(board.replace(balls=balls), games=40) for balls in range(1, 6)]
    for name in ratings[0].players:
        played = {balls: each.players[name].win_rate.value for balls, each in enumerate(ratings, 1)}
        assert ratings[-1].win_rate_by_balls(name) == played
    assert (np.diff([each.difficulty.value for each in ratings]) < 0).all()


def test_compare_tells_apart_boards_that_nobody_wins():
    result = pegenv.compare(ARCADE.replace(balls=1), ARCADE.replace(balls=3), games=300)
    assert (result.difference.value, result.verdict) == (0, "easier")


@pytest.mark.parametrize("scale", SCALES)
def test_a_difficulty_is_found_again_from_its_success(scale):
    ladder = SCALES[scale]
    for wanted in (3, 35, 50, 80, 97):
        success = Estimate(*[ladder.success_at(wanted)] * 3)
        assert ladder.difficulty_from(success).value == pytest.approx(wanted, abs=0.01)


@pytest.mark.parametrize("name", RUNGS)
def test_a_name_means_one_player(name):
    named, loaded = (pegenv.rate(CHANCY, {name: each}, games=10) for each in (name, pegenv.load_agent(name)))
    assert named == loaded
    assert named.total == pegenv.rate(CHANCY, games=10).players[name]
    assert named.skill(name) == SCALES[2].skills[name]


def test_a_mixed_ladder_gives_no_difficulty():
    mixed = ladder_players() | {"expert": pegenv.load_agent("skilled")}
    assert pegenv.rate(CHANCY, mixed, games=2).difficulty is None


def test_a_journal_of_format_2_still_opens(tmp_path):
    (players,) = Journal(shutil.copy(DATA / "formats/v2/journal.jsonl", tmp_path)).results.values()
    rating = pegenv.rate(CHANCY, games=20)
    assert SCALES[2].difficulty(CHANCY, players) == rating.difficulty


def test_a_rating_pickled_by_release_0_1_keeps_its_scale(tmp_path):
    stored = pickle.loads((DATA / "formats/v1/rating.pickle").read_bytes())
    assert (stored.scale.version, stored.skill("novice"), stored.win_rate_by_balls("novice")) == (1, 30, {})
    assert SCALES[1].difficulty(CHANCY, stored.players) == stored.difficulty == (70.5, 64.14, 74.4)
    pegenv.write_report(tmp_path / "report.html", {"old": stored})
    assert "(scale 1)" in (tmp_path / "report.html").read_text(encoding="utf-8")
    with pytest.raises(UserError, match="different scales"):
        pegenv.write_report(tmp_path / "report.html", {"old": stored, "new": pegenv.rate(CHANCY, games=2)})
