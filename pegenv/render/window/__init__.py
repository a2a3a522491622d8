"""The pygame viewer. Its game logic (session, progress, synth and the like) does not import pygame."""

import os

# pygame greets on standard output, which belongs to results.
os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
