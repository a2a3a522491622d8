"""The reasons name what a board was built to show, and the report draws it."""

import re

import numpy as np
import pytest

import pegenv
from pegenv.boards import Board
from pegenv.difficulty.reach import direct_shots
from pegenv.difficulty.report.diagnosis import Diagnosis, Trap
from pegenv.difficulty.report.reasons import named, reasons, skill_or_luck
from pegenv.difficulty.report.shot_map import map_shots
from pegenv.difficulty.tally import NOTED_GAMES
from pegenv.evaluation.agent import load_agent
from tests.difficulty.specimens import CERTAIN, CHANCY, PLAIN, QUOTA, SEALED, SMALL

FIXED_CANNON = {"rail_range": [0.5, 0.5], "power_range": [1, 1]}


def diagnose(board, **keywords):
    return Diagnosis(pegenv.rate(board, games=30, **keywords))


def said(diagnosis):
    return "\n".join(reasons(diagnosis))


def test_a_walled_in_peg_is_unreachable_and_one_down_a_chimney_is_not():
    sealed = diagnose(PLAIN["sealed-in"])
    assert (sealed.rating.unreachable.pegs, sealed.rating.difficulty.value) == ([1], 100)
    assert "no ball can touch peg 1 at (450, 600), so the board cannot be won" in said(sealed)
    assert diagnose(PLAIN["down-a-chimney"]).rating.unreachable.pegs == []


def test_a_peg_that_the_cannon_cannot_turn_to_is_unreachable():
    pegs = [{"x": 450, "y": 400, "orange": True}, {"x": 30, "y": 60, "orange": True}]
    board = Board.from_dict({"rail_range": [0.5, 0.5], "power_range": [0, 0], "balls": 2, "pegs": pegs})
    rating = pegenv.rate(board, games=10)
    assert (rating.unreachable.pegs, rating.difficulty.value) == ([1], 100)
    assert rating.total.mean_progress > 0.25


def test_the_peg_that_decides_the_losses_is_named_first():
    hidden = [*CHANCY.pegs, CHANCY.pegs[0].model_copy(update={"x": 30.0, "y": 470.0, "hp": 40})]
    assert "Left standing in lost games: peg 24 at (30, 470) in 100%" in said(
        diagnose(CHANCY.replace(pegs=hidden))
    )


def test_a_quota_board_is_told_to_lower_its_quota():
    assert "100% of lost games fall short of the quota; lower it" in said(diagnose(QUOTA))


def test_stuck_balls_are_found_where_they_rest():
    funnel = [
        {"kind": "block", "shape": "capsule", "x": x, "y": 300, "x2": 200, "y2": 440, "radius": 8}
        for x in (0, 500)
    ]
    board = Board.from_dict({**SMALL, "fixtures": funnel, "pegs": [{"x": 400, "y": 200, "orange": True}]})
    diagnosis = diagnose(board)
    worst = diagnosis.traps[0]
    assert (worst.x, worst.y, worst.share) == pytest.approx((200, 420, 1), rel=0.1)
    assert "Open a gap or tilt the surface there" in said(diagnosis)
    assert diagnose(PLAIN["five-open-pegs"]).traps == []


@pytest.mark.parametrize(
    ("name", "decides"), [("one-open-peg", True), ("five-open-pegs", False), ("bowl", False)]
)
def test_an_opening_decides_only_if_it_changes_the_game(name, decides):
    diagnosis = diagnose(PLAIN[name])
    assert diagnosis.opening_decides == decides == ("One opening decides" in said(diagnosis))


def test_the_best_opening_does_what_is_said_of_it():
    best = diagnose(PLAIN["one-open-peg"]).openings[0]
    assert best.wins > 0.9
    assert pegenv.Game(PLAIN["one-open-peg"]).shoot(*best.shot).won


def test_win_rates_past_the_boards_balls_are_those_of_a_board_with_more():
    curves = Diagnosis(pegenv.rate(CHANCY, "novice", games=400), games=400).win_rates_by_balls
    longer = pegenv.rate(CHANCY.replace(balls=5), "novice", games=400).total.win_rate.value
    assert curves["novice"][5] == pytest.approx(longer)
    assert (np.diff(list(curves["novice"].values())) >= 0).all()


def test_players_who_may_count_their_balls_have_no_curve():
    assert diagnose(CHANCY, agents="random").win_rates_by_balls == {}


@pytest.mark.parametrize(
    ("board", "words"), [(CERTAIN, "won every"), (SEALED, "lost every"), (CHANCY, "luck")]
)
def test_luck_is_blamed_only_where_games_differ(board, words):
    assert words in skill_or_luck(diagnose(board).rating)


def test_the_reports_picture_shades_each_peg_and_draws_openings_from_the_cannon(tmp_path):
    board = PLAIN["sealed-in"].replace(balls=2, arc_rank=7, **FIXED_CANNON)
    rating = pegenv.rate(board, games=20)
    pegenv.write_report(tmp_path / "page.html", {"sealed": rating}, samples=2)
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    pegs = re.findall(r'<rect class="(peg[^"]*)".*--hit: (\d+)%; --left: (\d+)%', page)
    hit, left = rating.total.pegs_hit[0], rating.total.pegs_left[0]  # of 100 games
    assert pegs == [("peg orange", str(hit), str(left)), ("peg orange unhit", "0", "100")]
    assert hit > 50
    assert set(re.findall(r'<polyline points="(\d+),', page)) == {"450"}
    assert "Unreachable: no ball can touch peg 1" in page


def test_a_tally_knows_which_of_its_first_games_were_won():
    rating = pegenv.rate(CHANCY, "novice", games=300, batch_size=70)
    won, _ = rating.sampling.games_won(CHANCY, "novice", load_agent("novice"), range(NOTED_GAMES))
    assert 0 < won.sum() < NOTED_GAMES
    assert rating.total.noted_wins == int("".join(map(str, won[::-1])), 2)


def test_a_curve_rises_even_if_the_first_games_were_all_won():
    ratings = (pegenv.rate(CHANCY, "novice", games=40, seed=seed) for seed in range(100))
    rating = next(each for each in ratings if each.total.noted_wins & 1)
    curve = Diagnosis(rating, games=1).win_rates_by_balls["novice"]
    assert curve[CHANCY.balls] < curve[max(curve)] == pytest.approx(1)


ROOF = {"shape": "bar", "x": 450, "y": 400, "width": 900, "height": 20}
CORNER, UNDER = {"x": 40, "y": 30}, {"x": 450, "y": 600}


def under_a_fixed_cannon(*pegs, **keys):
    return Board.from_dict({**FIXED_CANNON, "width": 900, "height": 800, "pegs": pegs, **keys})


def test_a_peg_that_others_hide_is_covered_and_one_beyond_the_aim_has_no_direct_shot():
    board = under_a_fixed_cannon(ROOF, UNDER, CORNER, random_orange=1)
    assert direct_shots(board) == ([1], [2])
    assert pegenv.rate(board, "random", games=1).rows()[0]["no_direct_shot"] == [2]
    walled = board.replace(pegs=[UNDER], fixtures=[ROOF | {"kind": "block"}])
    assert direct_shots(walled) == ([], [0])
    barrel = {"kind": "barrel", "x": 450, "y": 590, "radius": 60}
    assert direct_shots(walled.replace(fixtures=[barrel])) == ([0], [])


def test_a_direct_shot_may_need_the_rail_or_a_wait():
    high = {"x": 60, "y": 70, "orange": True}
    assert direct_shots(under_a_fixed_cannon(high)).none == [0]
    assert direct_shots(under_a_fixed_cannon(high, rail_range=[0, 1])).none == []
    lift = {"kind": "slide", "dx": 390, "dy": 300, "period": 20_000}
    assert direct_shots(under_a_fixed_cannon(high | {"motion": lift})).none == []


def test_only_a_covered_peg_is_to_be_uncovered():
    tough = {"orange": True, "hp": 99}
    text = said(diagnose(under_a_fixed_cannon(ROOF | tough, UNDER | tough, balls=1), agents="random"))
    assert "plain, or uncover peg 1." in text
    assert "direct" not in text
    lattice = {"layout": "lattice", "points": [[100, 300], [800, 300]]}
    board = under_a_fixed_cannon(
        {"x": 40, "y": 60}, lattice, random_orange=11, balls=1, arc_rank=7, aim_steps=10
    )
    text = said(diagnose(board, agents="random"))
    assert "No direct shot, even with the other pegs gone: peg 0 at (40, 60)." in text
    assert "set never_orange" in text and "uncover" not in text


@pytest.mark.parametrize(
    ("x", "phase", "place"),
    [(-100, 0, r"passing \(4[45]\d, 100\)"), (-100, 450, r"starting at \(450, 100\)")],
)
def test_a_moving_peg_is_named_by_a_place_on_the_board(x, phase, place):
    belt = {"kind": "conveyor", "dx": 1100, "period": 900, "phase": phase}
    board = under_a_fixed_cannon({"x": x, "y": 100, "orange": True, "motion": belt})
    assert re.fullmatch(f"peg 0 {place}", named(board, [0]))


def test_a_rare_stuck_ball_is_not_called_none():
    diagnosis = diagnose(CHANCY, agents="random")
    vars(diagnosis)["traps"] = [Trap(9, 9, 0.003)]
    assert "Hardly any ball gets stuck." in said(diagnosis) and "% of balls" not in said(diagnosis)


def test_the_map_of_dealt_pegs_is_the_mean_of_the_deals():
    pair = [{"x": 300, "y": 400, "radius": 60}, {"x": 600, "y": 400, "radius": 60}]
    board = under_a_fixed_cannon(*pair, random_orange=1)
    deals = [
        under_a_fixed_cannon(pair[0] | {"orange": left}, pair[1] | {"orange": not left})
        for left in (True, False)
    ]
    one, other = (map_shots(each, samples=1).exact for each in deals)
    mean, differs = map_shots(board, samples=100, noise=0), one != other
    for scores in (mean.exact, mean.smoothed):
        assert (scores - one)[differs] / (other - one)[differs] == pytest.approx(0.5, abs=0.15)
    assert differs.any()
