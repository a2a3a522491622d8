"""Small boards whose difficulty is known, and agents as users write them."""

import json
from pathlib import Path
from typing import ClassVar

import numpy as np

from pegenv.boards import Board

DATA = Path(__file__).parents[1] / "data"
PLAIN = {each["name"]: Board.from_dict(each) for each in json.loads((DATA / "plain_boards.json").read_text())}
SMALL = {"width": 500, "height": 500, "bucket_width": 0, "balls": 3}
FLOOR = {"shape": "bar", "x": 250, "y": 400, "width": 500, "height": 10}

# Any shot lands on its orange floor.
CERTAIN = Board.from_dict({**SMALL, "name": "certain", "pegs": [{**FLOOR, "orange": True}]})
# Its orange peg, peg 1, lies inside a block.
SEALED = Board.from_dict(
    {
        **SMALL,
        "name": "sealed",
        "pegs": [{"x": 100, "y": 200}, {"x": 400, "y": 300, "orange": True}],
        "fixtures": [{"kind": "block", "x": 400, "y": 300, "radius": 50}],
    }
)
CHANCY = Board.from_dict(
    {
        **SMALL,
        "name": "chancy",
        "pegs": [
            {"x": 60 + 64 * column + 32 * (row % 2), "y": 160 + 80 * row, "orange": (row + column) % 4 == 0}
            for row in range(4)
            for column in range(6)
        ],
    }
)
QUOTA = CHANCY.replace(name="quota", objective="quota", quota=250, balls=2)


class Plumb:
    """Always straight down from the middle of the rail."""

    env_kwargs: ClassVar = {"action_mode": "integer"}

    def act(self, obs, envs):
        return np.tile([32768, 0, 65536], (envs.num_envs, 1))


class Centred:
    """The same shot, in the default modes."""

    def act(self, obs, envs):
        return np.tile(np.float32([0, 0, 1]), (len(obs), 1))


class Misshapen:
    def act(self, obs, envs):
        return np.zeros(7)


class Crashing:
    def act(self, obs, envs):
        return 1 / 0


plumb = Plumb()
