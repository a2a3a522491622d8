import numpy as np
import pytest

from pegenv.game import Game
from pegenv.render.animation import SPARKS, game_scenes, shot_scenes, shot_summary
from pegenv.render.art.sparks import spark
from pegenv.render.palette import BIOMES
from tests.render.gallery import gallery

SHOTS = [(5000, -10, 65536), (30000, 12, 40000), (61000, 3, 20000), (44000, 0, 65536)]


@pytest.mark.parametrize("volley", [1, 3])
def test_the_film_of_a_shot_is_the_shot(volley):
    game = Game(gallery(volley=volley))
    for shot in SHOTS:
        before, path = game.hash(), game.trace(*shot)
        scenes = list(shot_scenes(game, shot))
        assert game.hash() == before
        result = game.shoot(*shot)
        ticks = [scene for scene in scenes if scene.events is not None]
        assert len(ticks) == result.ticks
        assert [scene.balls[0][:2] for scene in ticks[: len(path)]] == [tuple(point) for point in path / 100]
        assert max(len(scene.balls) for scene in ticks) == volley
        assert np.array_equal(ticks[-1].present, game.present)
        assert np.array_equal(ticks[-1].hp[game.present], game.hp[game.present])
        assert np.array_equal(ticks[-1].poses, game.poses() / 100)
        assert (scenes[-1].counters.score, scenes[-1].balls, scenes[-1].sparks) == (game.score, (), ())


def test_pegs_are_marked_one_by_one_and_clear_together():
    game = Game(gallery())
    ticks = [scene for scene in shot_scenes(game, SHOTS[0]) if scene.events is not None]
    marked = [int(scene.marked.sum()) for scene in ticks]
    assert marked[:-1] == [scene.counters.combo for scene in ticks[:-1]]
    assert marked[-2:] == [game.shoot(*SHOTS[0]).pegs_cleared, 0]
    assert marked[-2] > 1


def test_a_still_shows_the_path_and_what_has_gone():
    before, after = Game(gallery()), Game(gallery())
    after.shoot(*SHOTS[0])
    scene = shot_summary(before, SHOTS[0], after)
    assert np.array_equal(scene.trail, before.trace(*SHOTS[0]) / 100)
    assert len(scene.sparks) == before.present.sum() - after.present.sum() > 0


def test_a_game_is_filmed_without_being_played():
    game, played = Game(gallery()), Game(gallery())
    *_, last = game_scenes(game, np.array(SHOTS[:2]))
    for shot in SHOTS[:2]:
        played.shoot(*shot)
    assert (last.clock, last.counters.score) == (played.clock, played.score)
    assert game.clock == 0


def test_every_spark_has_its_art():
    for look in {*SPARKS.values(), "ghost"}:
        assert spark(BIOMES["meadow"], 1, look, 0.2).image.getbbox(), look
