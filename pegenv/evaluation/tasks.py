"""The benchmark's tasks. They never change: other tasks, or other games of these, are a new version."""

from typing import Any, NamedTuple

from pegenv.envs.registry import CLASSIC

VERSION = 2
SIEGE, ARCADE = "pegenv/Siege-v0", "pegenv/Arcade-v1"
SPLITS = ("test", "validation")


class Task(NamedTuple):
    stream: int  # of its games' seeds, so that no two tasks share their luck
    env_id: str
    split: str = "test"
    noise: float = 0.0
    vary: tuple[dict[str, Any] | None, ...] = (None,)  # Its games take these in turn.


TASKS = {
    "classic": Task(101, CLASSIC),
    "unseen": Task(102, CLASSIC, split="unseen"),
    "siege": Task(103, SIEGE),
    "arcade": Task(104, ARCADE),
    "scarce": Task(105, CLASSIC, vary=({"balls": 5},)),
    "shaky": Task(106, CLASSIC, noise=1.0),
    "wide": Task(107, CLASSIC, vary=({"stretch": 1.5},)),
    "gravity": Task(108, CLASSIC, vary=({"gravity_accel": 0.18}, {"gravity_accel": 0.28})),
    "siege-scarce": Task(109, SIEGE, vary=({"balls": 5},)),
    "arcade-scarce": Task(110, ARCADE, vary=({"balls": 6},)),
    "arcade-shaky": Task(111, ARCADE, noise=1.0),
    "siege-shaky": Task(112, SIEGE, noise=1.0),
}
