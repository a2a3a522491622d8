"""The counters in words, for the strip above a picture and the line under a terminal frame."""

from pegenv.boards import Board
from pegenv.kernel.rules.kinds import Kind
from pegenv.render.scene import Scene


def has_pickups(board: Board) -> bool:
    return any(Kind[fixture.kind.upper()].traits.needed_to_win for fixture in board.fixtures)


def readings(scene: Scene) -> list[tuple[str, str]]:
    """Captions and values, the most important first."""
    board, counters = scene.board, scene.counters
    found = [("score", f"{counters.score:,}"), ("balls", str(counters.balls_left))]
    if counters.terminated:
        found[1] = ("game", "won" if counters.won else "lost")
    if board.objective == "quota":
        found.append(("coins", f"{counters.coins:,}/{board.quota:,}"))
    if has_pickups(board):
        found.append(("pickups", str(counters.pickups_left)))
    return [*found, ("orange", str(counters.orange_left)), ("streak", str(counters.streak))]
