"""Telling the user why a call is slow."""

import functools
import sys


@functools.cache
def say_once(message: str) -> None:
    print(f"pegenv: {message}", file=sys.stderr, flush=True)
