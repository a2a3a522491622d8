"""Pictures, videos and terminal frames of a game. Everything here reads state and changes none."""

import os

from pegenv.support.errors import require_extra


def require_pygame() -> None:
    """Call it before importing a module that uses pygame."""
    # pygame greets on standard output, which belongs to results.
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    require_extra("pygame", "viewer")
