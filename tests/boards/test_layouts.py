"""One entry for many bodies, and mirror images."""

import itertools
import math

import pytest

from pegenv import Board, BoardError, Game, load_board

RING = {"layout": "ring", "x": 450, "y": 600, "r": 100}
PATHS = [
    {"layout": "line", "points": [[100, 300], [400, 700], [800, 700]]},
    {"layout": "curve", "points": [[100, 300], [400, 700], [800, 500]]},
    {"layout": "outline", "points": [[100, 300], [400, 700], [800, 500]]},
    RING | {"ry": 200},
    RING | {"layout": "arc", "start": 30, "end": -100},
    RING | {"layout": "spiral", "r2": 300, "start": 0, "end": 700},
]


def pegs_of(*entries):
    return Board.from_dict({"pegs": [entry | {"orange": True} for entry in entries]}).pegs


def places(*entries):
    return [(peg.x, peg.y) for peg in pegs_of(*entries)]


def test_round_pegs_by_count_and_by_spacing():
    line = {"layout": "line", "points": [[100, 300], [400, 700]]}
    assert places(line | {"count": 3}) == [(100, 300), (250, 500), (400, 700)]
    assert places(line | {"spacing": 200}) == [(100, 300), (220, 460), (340, 620)]
    assert places(RING | {"count": 4}) == [(550, 600), (450, 700), (350, 600), (450, 500)]
    assert places(RING | {"layout": "arc", "start": 0, "end": -180, "count": 3})[1] == (450, 500)
    assert places(PATHS[-1] | {"end": 720, "count": 9})[::8] == [(550, 600), (750, 600)]


def test_a_staggered_lattice():
    lattice = {"layout": "lattice", "points": [[100, 300], [300, 400]], "spacing": 100, "stagger": True}
    assert places(lattice) == [(100, 300), (200, 300), (300, 300), (150, 400), (250, 400)]


@pytest.mark.parametrize("path", PATHS, ids=lambda path: path["layout"])
def test_bricks_touch_end_to_end(path):
    capsules, bars = (pegs_of(path | {"shape": shape, "count": 13}) for shape in ("capsule", "bar"))
    assert len(capsules) == len(bars) == 13
    assert all((a.x2, a.y2) == (b.x, b.y) for a, b in itertools.pairwise(capsules))
    assert ((capsules[-1].x2, capsules[-1].y2) == (capsules[0].x, capsules[0].y)) == (
        path["layout"] in ("ring", "outline")
    )
    for capsule, bar in zip(capsules, bars, strict=True):
        dx, dy = capsule.x2 - capsule.x, capsule.y2 - capsule.y
        assert (bar.x, bar.y) == pytest.approx((capsule.x + dx / 2, capsule.y + dy / 2), abs=0.02)
        assert bar.width == pytest.approx(math.hypot(dx, dy), abs=0.03)
        assert math.sin(math.radians(bar.angle) - math.atan2(dy, dx)) == pytest.approx(0, abs=0.001)


def test_no_ball_enters_an_outline():
    wall = {"layout": "outline", "points": [[300, 400], [600, 400], [450, 700]], "radius": 2}
    game = Game(Board.from_dict({"fixtures": [wall], "pegs": [{"x": 450, "y": 500, "orange": True}]}))
    shots = list(itertools.product(range(0, 65537, 1024), range(-35, 36, 5), (0, 65536)))
    assert not game.simulate(shots).pegs_cleared.any()


def test_mirror_images_do_not_fall_on_their_originals():
    assert places({"x": 100, "y": 200, "mirror": "xy"}) == [(100, 200), (800, 200), (100, 1000), (800, 1000)]
    assert len(pegs_of(RING | {"count": 8, "mirror": True})) == 8


def test_a_mirror_image_leans_and_moves_the_other_way():
    motion = {"kind": "orbit", "x": 200, "y": 500, "period": 900}
    bar = {"shape": "bar", "x": 250, "y": 500, "width": 40, "height": 10, "angle": 30, "motion": motion}
    _, image = pegs_of(bar | {"mirror": True})
    assert (image.x, image.angle, image.motion.x, image.motion.clockwise) == (650, -30, 700, False)


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"layout": "arc", "x": 1, "y": 1, "r": 5}, "needs 'start'"),
        (RING | {"rows": 2}, "has no 'rows'"),
        (RING | {"count": 2, "spacing": 9}, "both 'count' and 'spacing'"),
        (PATHS[2] | {"count": 2}, "each of its 3 sides needs a brick"),
        ({"layout": "lattice", "points": [[0, 0], [900, 1200]], "spacing": 1}, "512"),
    ],
)
def test_a_wrong_layout_names_the_mend(entry, message):
    with pytest.raises(BoardError, match=message):
        pegs_of(entry)


@pytest.mark.parametrize(
    "change",
    [
        {"rail_range": [0, 0.5]},
        {"power_range": [1, 1]},
        {"aim_steps": 2},
        {"random_orange": 1},
        {"stuck": "clear"},
    ],
)
def test_a_board_is_saved_in_the_newest_format(change, tmp_path):
    board = Board.from_dict({"pegs": [RING, {"x": 9, "y": 9, "orange": True}]})
    assert board.replace(format=1, **change).to_dict()["format"] == 3
    board.replace(**change).save(tmp_path / "board.toml")
    assert load_board(tmp_path / "board.toml") == board.replace(**change)
