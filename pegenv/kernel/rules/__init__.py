"""The rulebook: `docs/rules.md` in scalar integers. Start at `shot.py`, which calls `tick.py`.

It uses no vector instruction, no thread and no allocation, and a shot's scratch space is its caller's.
"""
