"""The counters in words, for the strip above a picture and the line under a terminal frame."""

from __future__ import annotations

from pegenv.render.scene import Scene


def readings(scene: Scene) -> list[tuple[str, str]]:
    """Captions and values, the most important first."""
    board, counters = scene.board, scene.counters
    found = [("score", f"{counters.score:,}"), ("balls", str(counters.balls_left))]
    if counters.terminated:
        found[1] = ("game", "won" if counters.won else "lost")
    if board.objective == "quota":
        found.append(("coins", f"{counters.coins:,}/{board.quota:,}"))
    if any(fixture.kind == "pickup" for fixture in board.fixtures):
        found.append(("pickups", str(counters.pickups_left)))
    return [*found, ("orange", str(counters.orange_left)), ("streak", str(counters.streak))]
