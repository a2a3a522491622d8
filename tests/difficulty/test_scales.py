"""The scale gets plain cases right, and stored ratings keep the numbers of theirs."""

import json
import pickle
import shutil
from pathlib import Path

import numpy as np
import pytest

import pegenv
from pegenv.difficulty.journal import Journal
from pegenv.difficulty.scales import SCALES
from pegenv.difficulty.tally import WHOLE_WAY, Tally
from pegenv.evaluation.intervals import Estimate
from pegenv.evaluation.lineup import RUNGS, ladder_players
from pegenv.support.errors import UserError
from tests.difficulty.specimens import CERTAIN, CHANCY, DATA, PLAIN, QUOTA, SEALED

ARCADE = pegenv.make_level("arcade", 1)


def difficulty(board, games=60):
    return pegenv.rate(board, games=games).difficulty.value


@pytest.mark.parametrize(
    ("family", "scores", "expected"),
    [
        ("classic", [423588, 403742, 450984, 436992, 493539], (20.19, 13.26, 33.66)),
        ("siege", [273933, 278695, 340352, 332284, 399264], (35.97, 30.35, 44.39)),
        ("arcade", [538360, 580215, 586480, 609225, 692460], (60.97, 57.71, 65.29)),
    ],
)
def test_scale_3_never_changes(family, scores, expected):
    rating = pegenv.rate(pegenv.make_level(family, 2), games=20)
    assert (rating.scale.version, [tally.score for tally in rating.players.values()]) == (3, scores)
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
    rating = pegenv.rate(pegenv.Board.from_dict(OPEN_BOARDS[name]), games=200)
    assert rating.players["novice"].win_rate.low > 0.8
    assert rating.difficulty.value < 12  # Campaign level 1 is about 12.


def test_the_campaign_rises():
    found = [difficulty(pegenv.make_level("campaign", number), games=40) for number in range(1, 49, 5)]
    assert np.corrcoef(np.argsort(np.argsort(found)), range(len(found)))[0, 1] >= 0.9


SIDES = {"layout": "lattice", "points": [[50, 200], [190, 600]], "stagger": True, "mirror": True}
MIDDLE = {"layout": "lattice", "points": [[300, 400], [600, 700]], "stagger": True}


@pytest.mark.parametrize(
    ("pegs", "bound", "free"),
    [
        (SIDES, {}, {"power_range": [0, 1]}),  # Only a strong shot reaches these.
        (MIDDLE, {}, {"rail_range": [0, 1]}),
        (MIDDLE, {"arc_rank": 0}, {}),  # The wider arc mostly faces empty space.
        (MIDDLE, {"aim_steps": 1}, {}),
    ],
)
def test_more_freedom_does_not_make_a_board_much_harder(pegs, bound, free):
    table = {**FIXED, "height": 800, "aim_steps": 10, "random_orange": 14, "balls": 6, "pegs": [pegs]}
    before, after = (difficulty(pegenv.Board.from_dict(table | keys), games=150) for keys in (bound, free))
    assert 30 < before < 80
    # Whole degrees make some aims exact, which a slip now and then does not quite undo.
    assert after <= before + (5 if "aim_steps" in bound else 3)


def tally_of(wins, ways):
    """A tally of wins with the last of ten balls, and of losses that came so far."""
    ways = (np.asarray(ways) * WHOLE_WAY).astype(int)
    counts = {"wins_by_shots": (0, wins), "wins_by_balls": (0,) * 10 + (wins,)}
    return Tally(wins + len(ways), progress=ways.sum(), progress_squares=np.square(ways).sum(), **counts)


def test_how_far_tally_of_came_weighs_on_the_difficulty_and_hardly_on_par():
    near, far = (dict.fromkeys(RUNGS, tally_of(20, [way] * 80)) for way in (0.95, 0.7))
    assert near["novice"].mean_progress == pytest.approx(0.96)
    assert SCALES[3].difficulty(ARCADE, far).value > SCALES[3].difficulty(ARCADE, near).value + 10
    assert SCALES[3].par(ARCADE, far) == pytest.approx(SCALES[3].par(ARCADE, near), abs=2)


@pytest.mark.parametrize("rate", [0.001, 0.005, 0.02, 0.5, 0.98, 0.995, 0.999])
def test_the_interval_covers_at_the_ends_too(rate):
    random, board, held = np.random.default_rng(0), ARCADE.replace(balls=10), 0
    exact = tally_of(round(rate * 10_000), [0.8] * round((1 - rate) * 10_000))
    truth = SCALES[3].success(board, dict.fromkeys(RUNGS, exact)).value
    for wins in random.binomial(200, rate, (1000, 5)).tolist():
        tallies = (tally_of(won, random.uniform(0.6, 1, 200 - won)) for won in wins)
        found = SCALES[3].success(board, dict(zip(RUNGS, tallies, strict=True)))
        held += found.low <= truth <= found.high
    assert held >= 940
    assert found.margin < 0.02


def test_progress_is_the_share_of_the_orange_pegs_cleared():
    walled_in = SEALED.replace(pegs=[*SEALED.pegs, {"x": 250, "y": 200, "orange": True}])
    assert [
        pegenv.rate(board, "expert", games=9).rows()[0]["progress"] for board in (walled_in, CERTAIN)
    ] == [0.5, 1]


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
    assert named.skill(name) == SCALES[3].skills[name]


def test_a_mixed_ladder_gives_no_difficulty():
    mixed = ladder_players() | {"expert": pegenv.load_agent("skilled")}
    assert pegenv.rate(CHANCY, mixed, games=2).difficulty is None


def test_a_journal_of_format_2_still_opens(tmp_path):
    (players,) = Journal(shutil.copy(DATA / "formats/v2/journal.jsonl", tmp_path)).results.values()
    assert SCALES[2].difficulty(CHANCY, players) == (57.46, 53.07, 61.1)


def test_an_old_journal_keeps_its_lines_and_its_boards_play_again(tmp_path):
    path = Path(shutil.copy(DATA / "formats/v2/journal.jsonl", tmp_path))
    before = path.read_bytes()
    (rating,) = pegenv.sweep([CHANCY], games=20, journal=path).values()
    assert (rating.reused, rating.scale.version, path.read_bytes().startswith(before)) == (False, 3, True)
    assert [json.loads(line)["scale"] for line in path.read_bytes().splitlines()[1:]] == [2, 3]


def test_a_rating_pickled_by_release_0_1_keeps_its_scale(tmp_path):
    stored = pickle.loads((DATA / "formats/v1/rating.pickle").read_bytes())
    assert (stored.scale.version, stored.skill("novice"), stored.win_rate_by_balls("novice")) == (1, 30, {})
    assert SCALES[1].difficulty(CHANCY, stored.players) == stored.difficulty == (70.5, 64.14, 74.4)
    pegenv.write_report(tmp_path / "report.html", {"old": stored})
    assert "(scale 1)" in (tmp_path / "report.html").read_text(encoding="utf-8")
    with pytest.raises(UserError, match="different scales"):
        pegenv.write_report(tmp_path / "report.html", {"old": stored, "new": pegenv.rate(CHANCY, games=2)})
