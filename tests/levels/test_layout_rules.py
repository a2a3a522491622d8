"""The geometry that generated levels are held to can fail, and measures rightly."""

import numpy as np
import pytest

import pegenv
from pegenv.kernel.state.world import Shape
from pegenv.levels.validator import grouped
from tests.levels.bodies import bar, board, capsule, circle
from tests.levels.layout import geometry
from tests.levels.layout.rules import breaches, tightest_gap


def sentences(board):
    return grouped(breaches(board))


def rules_broken(board):
    return [sentence.split(":")[0] for sentence in sentences(board)]


def test_findings_name_their_bodies():
    bodies = [
        circle(300, 700),
        circle(340, 700),
        circle(600, 700),
        circle(610, 700, kind="caltrop"),
        circle(5, 900),
    ]
    assert set(sentences(board(*bodies))) == {
        "peril on a peg: fixture 0 (caltrop) at (610, 700) overlaps peg 32 at (600, 700)",
        "overlap: peg 33 at (5, 900) overlaps the west wall",
        "narrow gap: peg 30 at (300, 700) and peg 31 at (340, 700) are 12 px apart; a ball needs 29",
    }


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
    assert rules_broken(board(*pair, stuck="clear")) == ["overlap"]  # A cross is a pocket otherwise.


@pytest.mark.parametrize(("gap", "expected"), [(29, []), (28.99, ["narrow gap"]), (3, ["narrow gap"])])
def test_a_gap_needs_the_balls_diameter_and_9_px(gap, expected):
    assert rules_broken(board(circle(300, 700), circle(328 + gap, 700))) == expected
    assert rules_broken(board(capsule(100, 700, 400, 700), bar(300, 715 + gap, 50, 20))) == expected
    assert rules_broken(board(circle(886 - gap, 700))) == expected
    assert tightest_gap(board(circle(300, 14 + gap))) == gap


def test_a_larger_ball_needs_more_room():
    assert set(rules_broken(board(ball_kinds={"normal": {"radius": 14}}))) == {"narrow gap"}


def test_the_drain_is_no_wall_a_pickup_no_obstacle_and_a_rail_is_one():
    rail = {"shape": "rail", "points": [[200, 850], [300, 800], [400, 850]]}
    assert sentences(board(circle(450, 1195), circle(450, 1160, kind="pickup"), rail)) == []
    assert tightest_gap(board(rail)) > 29


@pytest.mark.parametrize(
    "wall",
    [
        [capsule(200, 800, 300, 800), capsule(301, 800, 400, 800)],
        [bar(200 + 38 * n, 800, 40, 20) for n in range(5)],
        [bar(200 + 42 * n, 800, 40, 20) for n in range(5)],
        [{"layout": "arc", "shape": "bar", "x": 450, "y": 800, "r": 150, "start": 200, "end": 340}],
        [capsule(2, 700, 40, 720), capsule(40, 720, 80, 740)],
        [bar(300, 700, 200, 10, kind="block"), bar(300, 700, 10, 200, kind="block")],
    ],
)
def test_bricks_that_touch_or_overlap_a_little_are_one_wall(wall):
    assert sentences(board(*wall)) == []


def test_two_walls_have_one_gap_and_a_brick_on_top_of_another_overlaps_it():
    rows = [bar(200 + 40 * n, y, 40, 20) for n in range(5) for y in (700, 730)]
    assert [finding.kind for finding in breaches(board(*rows))] == ["narrow gap"]
    assert rules_broken(board(*rows[::2], rows[2])) == ["overlap"]


def test_what_moves_together_does_not_collide():
    orbit = {"kind": "orbit", "x": 450, "y": 800, "period": 3000}
    wheel = {"layout": "ring", "x": 450, "y": 800, "r": 150, "count": 12, "motion": orbit}
    belt = [
        circle(-20, 1100, motion={"kind": "conveyor", "dx": 940, "period": 940, "phase": 94 * n})
        for n in range(10)
    ]
    carts = [bar(200, 550, 60, 10, kind="cart"), bar(300, 550, 60, 10, kind="cart")]
    assert sentences(board(wheel, wheel | {"r": 70, "shape": "bar", "count": 10}, *belt, *carts)) == []
    assert rules_broken(board(wheel, circle(450, 970))) == ["overlap"]
    assert rules_broken(board(wheel, circle(600, 800, motion=orbit | {"clockwise": False}))) == ["overlap"]


def test_a_muzzle_inside_a_body():
    assert rules_broken(board(circle(200, 50))) == ["muzzle"]
    assert rules_broken(board(circle(200, 54))) == []
    assert rules_broken(board(circle(200, 50), rail_range=[0.5, 0.5])) == []
    assert rules_broken(board(circle(200, 150, motion={"kind": "slide", "dy": -100}))) == ["muzzle"]


CUP = {"layout": "line", "shape": "capsule", "radius": 5, "points": [[300, 700], [450, 800], [600, 700]]}


def test_a_pocket_traps_the_ball_unless_there_is_a_way_out():
    (pocket,) = breaches(board(CUP | {"kind": "block"}))
    assert pocket.kind == "pocket"
    assert pocket.place == pytest.approx((450, 782), abs=2)
    assert "pocket" not in rules_broken(board(CUP | {"kind": "block"}, circle(450, 765, kind="hole")))
    assert rules_broken(board(CUP | {"kind": "block"}, drain="north", launch_side="south")) == []
    assert rules_broken(board(CUP | {"kind": "block", "layout": "outline"})) == []
    funnel = [capsule(300, 700, 430, 800, kind="block"), capsule(600, 700, 470, 800, kind="block")]
    assert rules_broken(board(*funnel)) == []


def test_a_bowl_of_pegs_is_a_pocket_unless_it_lets_the_ball_go():
    assert rules_broken(board(CUP)) == ["pocket"]
    assert rules_broken(board(CUP, stuck="clear")) == []


def blocked(board):
    return [finding for finding in sentences(board) if finding.startswith("blocked")]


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
    monkeypatch.setattr(geometry, "spans", lambda shapes, y: tried.append(len(shapes)) or spans(shapes, y))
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


def test_the_search_through_tracks_finds_what_trying_every_pair_of_the_games_poses_does():
    chance = np.random.default_rng(0)
    for _ in range(10):
        x, y, swing, phase = chance.integers([380, 640, -180, 0], [520, 760, 180, 150]).tolist()
        cog = circle(x, y, kind="cog", period=150, phase=phase)
        bridge = capsule(330, 700, 300, 680, kind="drawbridge", swing=swing, period=150)
        pair = board(cog, bridge, picture=None, objective="quota", quota=1)
        game = pegenv.Game(pair)
        poses = np.array([game.poses(clock) for clock in range(150)])
        a, b = poses[..., 0] + 1j * poses[..., 1], poses[..., 2] + 1j * poses[..., 3]
        shapes = geometry.shapes_of(a, b, poses[..., 4], [Shape.CIRCLE, Shape.CAPSULE])
        least = geometry.gaps(shapes[:, :1], shapes[:, 1]).min() / 100
        assert tightest_gap(pair) == least if least >= 0 else tightest_gap(pair) < 0


def random_shape(chance):
    """A shape, and points that fill its core."""
    (a, b), form = (
        chance.integers(0, 100, (2, 2)),
        chance.choice([Shape.CAPSULE, Shape.BAR, Shape.TILTED_BAR]),
    )
    if form == Shape.BAR:
        a, b = np.minimum(a, b), np.maximum(a, b)
        core = np.linspace(a[0], b[0], 30)[:, None] + 1j * np.linspace(a[1], b[1], 30)
    else:
        core = np.linspace(complex(*a), complex(*b), 100)[:, None]
    if form == Shape.TILTED_BAR:
        core = core + np.linspace(-9j, 9j, 9) * complex(*(b - a)) / np.hypot(*(b - a))
    shape = geometry.shapes_of([complex(*a)], complex(*b), 9 * (form == Shape.TILTED_BAR), form)
    return geometry.grown(shape, 3), core.ravel()


def test_gaps_agree_with_points_sampled_from_both_shapes():
    chance = np.random.default_rng(1)
    for _ in range(150):
        (first, ours), (second, theirs) = random_shape(chance), random_shape(chance)
        sampled = np.abs(ours[:, None] - theirs).min() - 6
        assert sampled - 2.5 <= max(geometry.gaps(first, second)[0], -6) <= sampled + 1e-6


def test_spans_agree_with_gaps():
    chance, xs = np.random.default_rng(2), np.arange(-30, 130) + 0.37
    balls = geometry.shapes_of(xs + 50.5j, xs + 50.5j, 10, Shape.CIRCLE)
    for _ in range(150):
        shape, _ = random_shape(chance)
        start, end = geometry.spans(geometry.grown(shape, 10), np.array([50.5]))
        assert ((start < xs) & (xs < end)).tolist() == (geometry.gaps(balls, shape) < 0).tolist()
