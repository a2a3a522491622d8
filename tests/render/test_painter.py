from dataclasses import replace
from itertools import combinations, product
from typing import get_args

import numpy as np
import pytest
from PIL import Image

from pegenv.boards import Board
from pegenv.boards.bodies import FixtureKind
from pegenv.boards.settings import Biome
from pegenv.game import Game
from pegenv.render.art.fixtures import LOOKS
from pegenv.render.banner import COLOURS, DEVICES, Banner, banner_image
from pegenv.render.painter import Painter
from pegenv.render.palette import BIOMES
from pegenv.render.scene import INWARD, scene_of
from tests.render.gallery import PEG_KINDS, gallery


def small_board(*pegs, **settings):
    keys = {"width": 200, "height": 200, "objective": "quota", "quota": 1, "bucket_width": 60}
    return Board.from_dict(keys | {"pegs": [{"x": 100, "y": 120} | peg for peg in pegs]} | settings)


def painted(board, **changes):
    return Painter(board).paint(replace(scene_of(Game(board)), **changes))


def all_differ(images):
    return len({image.tobytes() for image in images}) == len(images)


def test_every_biome_and_fixture_has_its_art():
    assert tuple(BIOMES) == get_args(Biome)
    assert set(LOOKS) == set(get_args(FixtureKind))


def test_biomes_are_far_apart_in_colour():
    backdrops = [np.array(Painter(gallery(biome=name), 0.1).background, float) for name in BIOMES]
    assert min(abs(a - b).mean() for a, b in combinations(backdrops, 2)) > 20


def test_each_kind_colour_and_money_tier_looks_different():
    looks = product(PEG_KINDS, (False, True), range(4))
    assert all_differ([painted(small_board({"kind": k, "orange": o, "money": m})) for k, o, m in looks])


def test_damage_and_marking_show():
    board = small_board({"kind": "sturdy"})
    assert all_differ([painted(board, hp=np.array([hp])) for hp in (3, 2, 1, 0)])


def test_the_first_of_many_hit_points_shows():
    board = small_board({"hp": 30_000})
    assert all_differ([painted(board), painted(board, hp=np.array([29_999]))])


def test_a_cleared_peg_leaves_nothing():
    assert painted(small_board({}), present=np.array([False])) == painted(small_board())


@pytest.mark.parametrize("kind", PEG_KINDS)
def test_an_orange_peg_has_a_white_heart_in_grey_too(kind):
    def heart(orange):
        board = small_board({"kind": kind, "orange": orange})
        x, y = map(int, Painter(board).to_screen(100, 120))
        return np.array(painted(board).convert("L"))[y - 2 : y + 2, x - 2 : x + 2].min()

    assert heart(True) > 240
    assert heart(False) < 200


@pytest.mark.parametrize(
    ("peg", "box"),
    [
        ({"radius": 20}, (80, 100, 120, 140)),
        ({"shape": "bar", "width": 80, "height": 10}, (60, 115, 140, 125)),
        ({"shape": "capsule", "x2": 150, "y2": 90, "radius": 5}, (95, 85, 155, 125)),
    ],
)
def test_a_peg_is_drawn_where_it_is_solid(peg, box):
    painter = Painter(small_board(peg), scale=2)
    sprite, left, top = painter.stamps(scene_of(Game(painter.board)))[0]
    x1, y1, x2, y2 = sprite.image.getchannel("A").point(lambda alpha: alpha > 250).getbbox()
    drawn = (*painter.to_board(left + x1, top + y1), *painter.to_board(left + x2, top + y2))
    assert drawn == pytest.approx(box, abs=1)


@pytest.mark.parametrize(
    ("drain", "edge"), [("north", (1, 0)), ("east", (0, 300)), ("south", (1, 200)), ("west", (0, 0))]
)
def test_the_bucket_is_drawn_on_the_drain(drain, edge):
    launch_side = next(side for side in INWARD if abs(INWARD[side] - INWARD[drain]) == 180)
    board, bare = (
        small_board(width=300, drain=drain, launch_side=launch_side, bucket_width=width) for width in (60, 0)
    )
    rows, columns = np.nonzero((np.array(painted(board)) != np.array(painted(bare))).any(axis=2))
    point = scene_of(Game(board)).bucket
    assert point[edge[0]] == edge[1]
    assert Painter(board).to_board(columns.mean(), rows.mean()) == pytest.approx(point, abs=6)


@pytest.mark.parametrize("size", [(100, 100), (4096, 100), (100, 4096), (4096, 4096), (901, 1203)])
@pytest.mark.parametrize("area", [(97, 131), (320, 64)])
def test_a_fitted_picture_fills_its_area_one_way(size, area):
    board = small_board({"x": 50, "y": 50}, width=size[0], height=size[1])
    painter = Painter.fitting(board, *area)
    assert painter.paint(scene_of(Game(board))).size == painter.size
    assert 0 <= min(np.subtract(area, painter.size)) <= 2


def test_a_body_larger_than_the_picture_is_baked_no_larger_than_it():
    painter = Painter(small_board({"radius": 4096}), scale=1)
    sprite, _, _ = painter.stamps(scene_of(Game(painter.board)))[0]
    assert sprite.image.size == painter.size


@pytest.mark.parametrize("kind", ["barrel", "gargoyle", "cog", "caltrop", "hole", "pickup"])
def test_nothing_is_drawn_larger_than_the_picture_for_a_huge_fixture(monkeypatch, kind):
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 1_000_000)
    board = small_board(fixtures=[{"kind": kind, "x": 100, "y": 100, "radius": 4096}])
    assert all_differ([painted(board), painted(small_board())])


def test_sprites_are_baked_once_for_all_painters():
    scene = scene_of(Game(gallery()))
    assert Painter(scene.board, 0.3).stamps(scene) == Painter(scene.board, 0.3).stamps(scene)


def test_there_are_ten_colours_and_twenty_devices_and_the_banner_waves():
    assert (len(COLOURS), len(DEVICES)) == (10, 20)
    assert all_differ([banner_image(Banner(colour, "key"), 30) for colour in COLOURS])
    assert all_differ([banner_image(Banner("azure", device), 30) for device in DEVICES])
    board = small_board()
    scene, painter = scene_of(Game(board)), Painter(board, banner=Banner("azure", "key"))
    assert all_differ([painted(board), painter.paint(scene), painter.paint(replace(scene, clock=20))])
