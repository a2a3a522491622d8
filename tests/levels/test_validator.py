from pathlib import Path

import numpy as np
import pytest

import pegenv
from pegenv.boards import Board, load_board
from pegenv.levels import geometry
from pegenv.levels.validator import check_board, payable_coins, tightest_gap

EXAMPLES = sorted((Path(__file__).parents[2] / "configs/boards").iterdir())
# Thirty pegs, five of them orange, down to y = 408: just enough, and out of the way of what tests add.
PICTURE = "ooooo#####\n##########\n##########"


def board(*bodies, **keys):
    pegs = [body for body in bodies if "kind" not in body]
    fixtures = [body for body in bodies if "kind" in body]
    return Board.from_dict({"picture": PICTURE, "pegs": pegs, "fixtures": fixtures} | keys)


def circle(x, y, **keys):
    return {"x": x, "y": y, **keys}


def bar(x, y, width, height, **keys):
    return {"shape": "bar", "x": x, "y": y, "width": width, "height": height, **keys}


def capsule(x, y, x2, y2, **keys):
    return {"shape": "capsule", "x": x, "y": y, "x2": x2, "y2": y2, "radius": 5, **keys}


def rules_broken(board):
    return [finding.split(":")[0] for finding in check_board(board)]


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.name)
def test_the_example_boards_have_no_findings(path):
    assert check_board(load_board(path)) == []


def test_counts_of_pegs():
    assert check_board(board()) == []
    assert rules_broken(board(picture=PICTURE[:-1] + ".")) == ["too few pegs"]
    assert rules_broken(board(picture="#" + PICTURE[1:])) == ["too few orange pegs"]


def test_an_empty_board():
    empty = board(picture=None, objective="quota", quota=1)
    assert rules_broken(empty) == ["too few pegs", "too few orange pegs", "quota too high"]


def test_the_quota_is_at_most_62_percent_of_what_the_board_could_pay():
    payers = [
        circle(200, 700, kind="barrel"),
        circle(400, 700, kind="hole", coins=40),
        circle(600, 700, kind="hole"),
    ]
    assert payable_coins(board(*payers)) == 30 * 10 + 5 * 40 + 100 + 200 * 10
    assert rules_broken(board(*payers, objective="quota", quota=1612)) == []
    assert rules_broken(board(*payers, objective="quota", quota=1613)) == ["quota too high"]


def test_findings_name_their_bodies():
    bodies = [
        circle(300, 700),
        circle(340, 700),
        circle(600, 700),
        circle(610, 700, kind="caltrop"),
        circle(5, 900),
    ]
    assert check_board(board(*bodies)) == [
        "peril on a peg: fixture 0 (caltrop) at (610, 700) overlaps peg 32 at (600, 700)",
        "overlap: peg 33 at (5, 900) overlaps the west wall",
        "narrow gap: peg 30 at (300, 700) and peg 31 at (340, 700) are 12 px apart, where a ball needs 29",
    ]


@pytest.mark.parametrize(
    "pair",
    [
        (circle(300, 700), circle(327, 700)),
        (bar(300, 700, 200, 200), circle(300, 700, kind="hole")),
        (bar(300, 700, 200, 10), bar(300, 700, 10, 200)),
        (capsule(200, 600, 400, 800), capsule(200, 800, 400, 600)),
        (bar(300, 700, 60, 60), capsule(100, 690, 500, 720)),
        (capsule(290, 700, 310, 700), bar(300, 700, 200, 200)),
    ],
)
def test_overlaps_of_every_shape(pair):
    assert rules_broken(board(*pair)) == ["overlap"]


@pytest.mark.parametrize(("gap", "expected"), [(29, []), (28.99, ["narrow gap"]), (0, ["narrow gap"])])
def test_a_gap_needs_the_balls_diameter_and_9_px(gap, expected):
    assert rules_broken(board(circle(300, 700), circle(328 + gap, 700))) == expected
    assert rules_broken(board(capsule(100, 700, 400, 700), bar(300, 715 + gap, 50, 20))) == expected
    assert rules_broken(board(circle(886 - gap, 700))) == expected
    assert tightest_gap(board(circle(300, 14 + gap))) == gap


def test_a_larger_ball_needs_more_room():
    assert set(rules_broken(board(ball_kinds={"normal": {"radius": 14}}))) == {"narrow gap"}


def test_the_drain_is_no_wall_a_pickup_no_obstacle_and_a_rail_is_one():
    rail = {"shape": "rail", "points": [[200, 800], [300, 850], [400, 800]]}
    assert check_board(board(circle(450, 1195), circle(450, 1160, kind="pickup"), rail)) == []
    assert rules_broken(board(capsule(200, 800, 300, 800), capsule(301, 800, 400, 800))) == ["overlap"]


def blocked(board):
    return [finding for finding in check_board(board) if finding.startswith("blocked")]


def test_a_scanline_needs_a_gap_that_a_ball_can_pass():
    def fence(opening):
        return board(bar(200, 700, 400, 10), bar(700 + opening, 700, 600, 10))

    assert blocked(fence(20)) == []
    assert blocked(fence(19.9)) == ["blocked: scanline y = 700 has no gap that a ball can pass"]


def test_scanlines_run_across_gravity():
    wall = bar(800, 600, 20, 1200)
    assert blocked(board(wall)) == []
    assert blocked(board(wall, drain="east")) == [
        "blocked: scanlines x = 790 to 810 have no gap that a ball can pass"
    ]


def test_a_mover_blocks_all_that_it_sweeps():
    assert not blocked(board(bar(50, 700, 80, 10, kind="cart", dx=700, period=1000)))
    assert blocked(board(bar(50, 700, 80, 10, kind="cart", dx=800, period=1000)))


def test_a_slow_mover_blocks_the_same_lines_without_every_pose_being_tried(monkeypatch):
    tried, spans = [], geometry.spans
    monkeypatch.setattr(
        geometry, "spans", lambda shapes, *line: tried.append(len(shapes)) or spans(shapes, *line)
    )
    bridge = capsule(10, 500, 890, 500, kind="drawbridge", swing=90, period=30_000)
    assert blocked(board(bridge)) == ["blocked: scanlines y = 490 to 660 have no gap that a ball can pass"]
    assert sum(tried) < 10 * 30_000  # There are 121 scanlines.


@pytest.mark.parametrize("period", [240, 30_000])
@pytest.mark.parametrize(
    ("mover", "peg"),
    [
        (bar(200, 700, 60, 10, kind="cart"), circle(364, 700)),
        (bar(200, 700, 10, 60, kind="portcullis"), circle(200, 576)),
        (circle(300, 700, kind="cog", orbit=48), circle(240, 620)),
        (circle(300, 700, kind="cog", orbit=52), circle(300, 700)),
        (capsule(200, 700, 261, 700, kind="drawbridge"), circle(280, 760)),
    ],
)
def test_a_mover_counts_where_it_comes_nearest(mover, peg, period):
    assert tightest_gap(board(mover | {"period": period}, peg)) == pytest.approx(20, abs=0.03)


def test_two_movers_count_at_any_two_of_their_poses():
    carts = [bar(200, 700, 60, 10, kind="cart"), bar(370, 700, 60, 10, kind="cart")]  # Always 110 px apart.
    assert tightest_gap(board(*carts)) == 10


def test_the_search_through_sweeps_finds_what_trying_every_pair_of_the_games_poses_does():
    chance = np.random.default_rng(0)
    for _ in range(10):
        x, y, swing, phase = chance.integers([380, 640, -180, 0], [520, 760, 180, 150]).tolist()
        cog = circle(x, y, kind="cog", period=150, phase=phase)
        bridge = capsule(330, 700, 300, 680, kind="drawbridge", swing=swing, period=150)
        pair = board(cog, bridge, picture=None, objective="quota", quota=1)
        game = pegenv.Game(pair)
        poses = np.array([game.poses(clock) for clock in range(150)])
        shapes = np.zeros((150, 2), geometry.SHAPE)
        shapes["a"], shapes["b"] = poses[..., 0] + 1j * poses[..., 1], poses[..., 2] + 1j * poses[..., 3]
        shapes["radius"], shapes["is_segment"] = poses[..., 4], [False, True]
        least = geometry.gaps(shapes[:, :1], shapes[:, 1]).min() / 100
        assert tightest_gap(pair) == least if least >= 0 else tightest_gap(pair) < 0


def random_shape(chance):
    """A shape, and points that fill its core."""
    (a, b), is_segment = chance.integers(0, 100, (2, 2)), chance.random() < 0.6
    if is_segment:
        core = np.linspace(complex(*a), complex(*b), 200)
    else:
        a, b = np.minimum(a, b), np.maximum(a, b)
        core = (np.linspace(a[0], b[0], 30)[:, None] + 1j * np.linspace(a[1], b[1], 30)).ravel()
    return np.array([(complex(*a), complex(*b), 3, is_segment)], geometry.SHAPE), core


def test_gaps_agree_with_points_sampled_from_both_shapes():
    chance = np.random.default_rng(1)
    for _ in range(150):
        (first, ours), (second, theirs) = random_shape(chance), random_shape(chance)
        sampled = np.abs(ours[:, None] - theirs).min() - 6
        assert sampled - 2.5 <= max(geometry.gaps(first, second)[0], -6) <= sampled + 1e-6


def test_spans_agree_with_gaps():
    chance, xs = np.random.default_rng(2), np.arange(-30, 130) + 0.37
    balls = np.array([(x + 50.5j, x + 50.5j, 10, False) for x in xs], geometry.SHAPE)
    for _ in range(150):
        shape, _ = random_shape(chance)
        starts, ends = geometry.spans(shape, 50.5, 10)
        inside = ((starts[:, None] < xs) & (xs < ends[:, None])).any(axis=0)
        assert inside.tolist() == (geometry.gaps(balls, shape) < 0).tolist()


def test_a_path_in_place_of_a_board_is_refused():
    with pytest.raises(ValueError, match="needs a Board"):
        check_board(EXAMPLES[0])
