"""What a lower room needs of a higher one. `pegenv/__init__.py`, which is above all, fills it in."""

from collections.abc import Callable
from typing import Any

observe_game: Callable[..., Any]
