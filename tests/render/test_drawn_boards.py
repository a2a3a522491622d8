"""Part 3 of the rules in pictures, films and the terminal."""

from dataclasses import replace
from itertools import pairwise

import gymnasium as gym
import numpy as np
import pytest

from pegenv import Board, Game, make_level
from pegenv.kernel.rules.events import Event
from pegenv.render.animation import LONGEST_WAIT_SHOWN, game_scenes, shot_scenes
from pegenv.render.painter import Painter
from pegenv.render.scene import scene_of, spaced
from pegenv.render.terminal.cells import to_cells
from pegenv.render.terminal.grid import Grid
from pegenv.render.terminal.settings import AsciiSettings
from pegenv.render.walls import outlines_of

ORANGE = {"x": 30, "y": 370, "orange": True}
BAR = {"shape": "bar", "x": 200, "y": 200, "width": 160, "height": 30}
TRIANGLE = {"layout": "outline", "points": [[200, 120], [300, 300], [100, 300]], "radius": 5}
ORBIT = {"kind": "orbit", "x": 200, "y": 200, "period": 1200}
SHOT = (32768, 3, 65536)


def board(*pegs, **keys):
    return Board.from_dict({"width": 400, "height": 400, "pegs": [*pegs, ORANGE], **keys})


def colour_at(scene, x, y):
    painter = Painter(scene.board)
    return painter.paint(scene).getpixel(tuple(map(round, painter.to_screen(x, y))))


def is_painted(scene, x, y):
    return colour_at(scene, x, y) != colour_at(scene_of(Game(board())), x, y)


def is_typed(scene, x, y):
    """With a cutoff that only solids pass."""
    cells = to_cells(scene, 82, 42, AsciiSettings(cutoff=0.45))
    return cells.glyphs[Grid(400, 400, 82, 42, 2.0).cells_at(np.array([[x, y]]))][0] != " "


@pytest.mark.parametrize("is_drawn", [is_painted, is_typed])
@pytest.mark.parametrize(("keys", "waited"), [({"angle": 45}, 0), ({"motion": ORBIT}, 150)])
def test_a_bar_is_drawn_at_its_angle(is_drawn, keys, waited):
    scene = scene_of(Game(board(BAR | keys)), waited=waited)
    assert is_drawn(scene, 245, 245) and is_drawn(scene, 155, 155)
    assert not is_drawn(scene, 245, 155) and not is_drawn(scene, 125, 125)


@pytest.mark.parametrize("is_drawn", [is_painted, is_typed])
@pytest.mark.parametrize(
    "keys", [{}, {"shape": "bar"}, {"motion": ORBIT}], ids=["capsules", "bars", "moving"]
)
def test_a_closed_outline_is_solid(is_drawn, keys):
    outline = {key: value for key, value in (TRIANGLE | keys).items() if key != "radius"}
    assert is_drawn(scene_of(Game(board(fixtures=[outline]))), 230, 250)
    assert not is_drawn(scene_of(Game(board(fixtures=[outline | {"layout": "line"}]))), 230, 250)


def test_an_outline_round_a_peg_or_the_cannon_stays_open():
    assert len(outlines_of(board(fixtures=[TRIANGLE]))) == 1
    assert outlines_of(board({"x": 200, "y": 240}, fixtures=[TRIANGLE])) == []
    assert outlines_of(board(fixtures=[TRIANGLE | {"points": [[100, 0], [300, 0], [200, 200]]}])) == []


def test_a_brick_ends_at_its_seam_until_its_neighbour_goes():
    wall = board({"layout": "line", "shape": "capsule", "points": [[100, 200], [300, 200]], "count": 2})
    scene = scene_of(Game(wall.replace(pegs=[wall.pegs[0], dict(wall.pegs[1]) | {"orange": True}])))
    red, _, blue = colour_at(scene, 194, 200)
    assert red < blue
    red, _, blue = colour_at(replace(scene, present=np.array([False, True])), 194, 200)
    assert red > blue


def test_the_pegs_that_were_dealt_are_orange():
    undealt = board({"x": 100, "y": 200}, {"x": 300, "y": 200}, random_orange=1)
    seen = set()
    for seed in range(6):
        game, painter = Game(undealt, seed=seed), Painter(undealt)
        red, _, blue = painter.paint(scene_of(game)).getpixel(painter.to_screen(108, 206))
        seen.add((game.board.pegs[0].orange, red > blue))
    assert seen == {(True, True), (False, False)}


def test_the_cannon_shows_the_fine_aim_and_the_ranges():
    game = Game(board(aim_steps=10, rail_range=[0.5, 0.5], power_range=[0.5, 1]))
    assert scene_of(game, (0, 125, 32768)).cannon == (200, 30, 102.5, 0.75)


@pytest.mark.parametrize("wait", [0, 7, 200, 30_000])
def test_a_film_goes_through_the_wait_and_then_the_shot(wait):
    game = Game(board(BAR | {"motion": ORBIT}))
    scenes = list(game_scenes(game, [(*SHOT, wait)]))
    fired = next(index for index, scene in enumerate(scenes) if scene.balls)
    assert scenes[fired - 1].clock == wait and fired <= LONGEST_WAIT_SHOWN + 1
    assert all(before.clock <= after.clock for before, after in pairwise(scenes))
    assert np.array_equal(scenes[fired - 1].preview, game.preview(*SHOT, wait=wait) / 100)
    assert np.array_equal(scenes[fired].poses, game.poses(wait + 1) / 100)
    path = game.trace(*SHOT, wait) / 100
    assert np.array_equal([scene.balls[0][:2] for scene in scenes[fired : fired + len(path)]], path)


def test_a_peg_that_lets_a_stuck_ball_go_vanishes_at_once_and_only_once():
    cup = {"layout": "line", "shape": "capsule", "points": [[100, 150], [200, 260], [300, 150]], "count": 2}
    scenes = list(shot_scenes(Game(board(cup, stuck="clear")), (32768, 0, 0)))
    flight = [scene for scene in scenes if scene.events is not None]
    released = next(scene for scene in flight if Event.RELEASE in scene.events["kind"])
    gone = released.events["body"][released.events["kind"] == Event.RELEASE]
    assert released.balls and not released.present[gone].any()
    assert sum(spark.look == "burst" and spark.age == 0 for scene in scenes for spark in scene.sparks) == 2


def test_a_peg_off_the_board_has_no_sign():
    belt = {"x": -50, "y": 200, "orange": True, "motion": {"kind": "conveyor", "dx": 500, "period": 500}}
    game = Game(board(belt))
    assert ["".join(to_cells(scene_of(game, waited=t), 82, 42).lines()).count("O") for t in (0, 99)] == [1, 2]


@pytest.mark.parametrize("family", ["classic", "arcade"])
def test_a_small_terminal_leaves_the_floor_blank(family):
    scene = scene_of(Game(make_level(family, 3)))
    bare = replace(scene, present=scene.present & False)
    assert (to_cells(bare, 80, 21).glyphs[4:-3] != " ").sum(axis=1).tolist() == [2] * 14  # The walls.
    assert (to_cells(bare, 100, 49).glyphs != " ").mean() > 0.3


def test_arcades_frames_are_wide_and_show_a_shot_with_a_wait():
    env = gym.make("pegenv/Arcade-v0", render_mode="rgb_array", action_mode="integer", timing=True)
    env.reset(seed=0)
    before = env.render()
    env.step((*SHOT, 40))
    assert before.shape == (600, 672, 3) and not np.array_equal(before, env.render())


PORTAL = {"kind": "portal", "x": 200, "y": 150, "to_x": 330, "to_y": 300}


def picture_of(drawn, waited=0):
    return np.asarray(Painter(drawn).paint(scene_of(Game(drawn), waited=waited)), int)


def test_a_path_has_a_gap_between_a_portal_and_its_exit():
    dots = spaced(Game(board(fixtures=[PORTAL])).trace(32768, 0, 65536) / 100, 5)
    assert set(dots[:, 0].round().tolist()) == {200, 330}


def test_a_portals_exit_and_a_bodys_own_bounce_show():
    here, there = (picture_of(board(fixtures=[PORTAL | {"to_x": x}])) for x in (330, 100))
    assert (here != there)[300:350, 330:380].any()
    for peg, fixtures in (({"x": 200, "y": 200}, False), (BAR, False), (TRIANGLE, True)):
        bodies = [peg | {"bounce": bounce} for bounce in (None, 100, 300)]
        boards = [board(fixtures=[body]) if fixtures else board(body) for body in bodies]
        assert len({picture_of(each).tobytes() for each in boards}) == 3


def test_the_terminal_signs_portals_exits_and_bumpers():
    drawn = board({"x": 80, "y": 200, "bounce": 300}, {"x": 80, "y": 280, "bounce": 256}, fixtures=[PORTAL])
    text = "".join(to_cells(scene_of(Game(drawn)), 82, 42).lines())
    assert [text.count(sign) for sign in "QqB"] == [1, 1, 1]


@pytest.mark.parametrize("radius", [14, 300])
def test_what_moves_off_the_board_goes_behind_the_wall(radius):
    peg = {
        "x": -radius - 100,
        "y": 200,
        "radius": radius,
        "motion": {"kind": "slide", "dx": 110, "period": 400},
    }
    bare, away, halfway = picture_of(board(), 200), picture_of(board(peg)), picture_of(board(peg), 200)
    assert np.array_equal(halfway[:300, :24], bare[:300, :24]) and np.array_equal(
        away[:300, :24], bare[:300, :24]
    )
    assert (halfway != bare)[224 - 8, 24:30].all(axis=1).any()


@pytest.mark.parametrize(
    ("motion", "on_it", "off_it"),
    [
        ({"kind": "ellipse", "rx": 60, "ry": 40}, (140, 160), (260, 200)),
        ({"kind": "swing", "x": 200, "y": 100, "swing": 45}, (250, 187), (295, 131)),
    ],
)
def test_a_track_shows_where_a_body_goes(motion, on_it, off_it):
    peg = {"x": 200, "y": 200, "motion": motion | {"period": 600}}
    changed = (picture_of(board(peg)) != picture_of(board())).any(axis=2)
    assert [changed[y + 24, x + 24] for x, y in (on_it, off_it)] == [True, False]


def test_the_rail_is_as_long_as_the_cannons_way():
    fixed, half = (picture_of(board(rail_range=[first, 0.5])) for first in (0.5, 0))
    rail = (fixed != half)[24 + 4, 24:-24].any(axis=1)
    assert rail[5:80].all() and not rail[255:].any()  # The carriage and its shadow reach a little further.
