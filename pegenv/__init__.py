"""A fast, exact Peggle-like environment for reinforcement learning.

Importing it registers the Gymnasium ids. Everything else is loaded on first use.
"""

import importlib
from typing import TYPE_CHECKING, Any

from pegenv.registry import parallel_env, register

if TYPE_CHECKING:
    from pegenv import sb3 as sb3
    from pegenv.agent import Agent, load_agent
    from pegenv.boards import Board, load_board
    from pegenv.difficulty.comparison import compare
    from pegenv.difficulty.curriculum import generate
    from pegenv.difficulty.evaluation import evaluate
    from pegenv.difficulty.rating import rate
    from pegenv.difficulty.report import write_report
    from pegenv.difficulty.shot_map import map_shots
    from pegenv.difficulty.sweeps import sweep
    from pegenv.difficulty.tuning import tune
    from pegenv.errors import BoardError
    from pegenv.game import Game
    from pegenv.levels.build import make_level
    from pegenv.levels.validator import check_board
    from pegenv.render.terminal.settings import AsciiSettings
    from pegenv.render.video import record_video
    from pegenv.replay import Replay, load_replay

__all__ = [
    "Agent",
    "AsciiSettings",
    "Board",
    "BoardError",
    "Game",
    "Replay",
    "check_board",
    "compare",
    "evaluate",
    "generate",
    "load_agent",
    "load_board",
    "load_replay",
    "make_level",
    "map_shots",
    "parallel_env",
    "rate",
    "record_video",
    "register",
    "sweep",
    "tune",
    "write_report",
]

_HOMES = {
    "Agent": "agent",
    "AsciiSettings": "render.terminal.settings",
    "Board": "boards",
    "BoardError": "errors",
    "Game": "game",
    "Replay": "replay",
    "check_board": "levels.validator",
    "compare": "difficulty.comparison",
    "evaluate": "difficulty.evaluation",
    "generate": "difficulty.curriculum",
    "load_agent": "agent",
    "load_board": "boards",
    "load_replay": "replay",
    "make_level": "levels.build",
    "map_shots": "difficulty.shot_map",
    "rate": "difficulty.rating",
    "record_video": "render.video",
    "sweep": "difficulty.sweeps",
    "tune": "difficulty.tuning",
    "write_report": "difficulty.report",
}


def __getattr__(name: str) -> Any:
    if name == "sb3":
        return importlib.import_module("pegenv.sb3")
    if name == "__version__":
        return importlib.import_module("importlib.metadata").version("pegenv")
    if name not in _HOMES:
        raise AttributeError(f"module 'pegenv' has no attribute {name!r}")
    globals()[name] = getattr(importlib.import_module(f"pegenv.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return list(__all__)


register("pegenv/Classic-v0", family="classic")
register("pegenv/Siege-v0", family="siege")
register("pegenv/Campaign-v0", family="campaign")
