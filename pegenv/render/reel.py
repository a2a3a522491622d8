"""A replay as a film."""

from collections.abc import Iterator
from itertools import repeat

from pegenv.game import Game
from pegenv.render.flight import game_scenes
from pegenv.render.scene import Scene
from pegenv.replay import Replay

LAST_LOOK = 120  # ticks for which a game's end stays on the screen


def replay_scenes(replay: Replay) -> Iterator[Scene]:
    for scene in game_scenes(Game(replay.board), replay.shots):
        yield scene
    yield from repeat(scene, LAST_LOOK)
