"""The `arcade` family: drawn boards of bricks and round pegs, under a fixed cannon."""
