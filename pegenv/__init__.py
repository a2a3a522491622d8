"""A fast, exact Peggle-like environment for reinforcement learning.

Importing it registers the Gymnasium ids. The public names are in `__init__.pyi`, and load on first use.
"""

import lazy_loader

from pegenv.envs.registry import register_released_ids as _register_released_ids
from pegenv.support import hooks as _hooks

__getattr__, _, _names = lazy_loader.attach_stub(__name__, __file__)
# `import *` and `help` load all that is listed, and sb3 needs an extra.
__all__ = [name for name in _names if name not in ("sb3", "toolkit", "__version__")]
__dir__ = __all__.copy


def _observe_game(game: object, **keywords: object) -> object:
    from pegenv.envs.planning import observe_game

    return observe_game(game, **keywords)


_hooks.observe_game = _observe_game
_register_released_ids()
