"""The pygame viewer. Its game logic (session, course, progress, toybox) does not import pygame."""

import os

from pegenv.errors import require_extra

# pygame greets on standard output, which belongs to results.
os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")


def require_pygame() -> None:
    require_extra("pygame", "viewer")
