"""`Game.observe`: a game, seen as an environment would show it."""

from typing import Any

from pegenv.envs.batch import Batch
from pegenv.envs.options import read_options
from pegenv.envs.planning import observe
from pegenv.envs.task.levels import levels_for
from pegenv.game import Game


def observe_game(game: Game, **keywords: Any) -> Any:
    """The first player's observation."""
    options = read_options({"board": game.board, **keywords})
    batch = Batch(options, 1, levels=levels_for(options, game._kinds))
    batch.rows, batch.started, batch.arcs[0] = game._rows[[0]], True, game.arc
    return batch.observation.one_by_one(observe(batch, batch.observation), [0])[0]
