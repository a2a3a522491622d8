"""The tuned path: up to sixteen balls at once, one in each lane of a vector, equal to `rules/` bit for bit.

Start at `slots.py`, which calls `rounds.py`. The floats here are whole numbers, quotients that are truncated
at once, or tests that only rule contacts out. Each says why it is exact, from these facts:

- A float32 holds every whole number up to 2^24, and a rounding changes a number by at most 2^-24 of itself.
- So `a / b`, for whole numbers with `|a| < 2^24`, truncates to the right one: short of a whole number, it is
  at least `1 / b` short, and its rounding error is under `a / b * 2^-24`. In doubles, read 2^53.
- The root of a whole number below 2^24 does too: that of `k² - 1` is over `1 / 2k` short of `k <= 2^12`, and
  roots of that size are rounded by at most 2^-13.
- Places are under 2^19 on each axis, and after step b a speed is at most 4000, whose square is below 2^24.
"""
