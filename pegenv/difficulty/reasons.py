"""A rating in words, for the terminal and the report alike."""

from pegenv.boards import Board
from pegenv.difficulty.intervals import Estimate
from pegenv.difficulty.rating import Rating
from pegenv.difficulty.scales import Scale

CAVEAT = "This is agent difficulty: the players are simulated, and it has not been checked against people."
PEGS_NAMED = 8


def percent(rate: Estimate) -> str:
    return f"{rate.value:.1%} ({rate.low * 100:.1f} to {rate.high * 100:.1f})"


def points(difficulty: Estimate) -> str:
    return f"{difficulty.value:.1f} ({difficulty.low:.1f} to {difficulty.high:.1f})"


def standing(difficulty: float, scale: Scale) -> str:
    """Where a board lies among the players who win it less often than not, and the rest."""
    weaker = [name for name, skill in scale.skills.items() if skill < difficulty]
    able = list(scale.skills)[len(weaker) :]
    if weaker and able:
        return f"between {weaker[-1]} and {able[0]}"
    return f"below {able[0]}" if able else f"beyond {weaker[-1]}"


def reasons(rating: Rating) -> list[str]:
    """Why games are lost, over all the players' games."""
    board, total = rating.board, rating.total
    found = []
    if total.short_of_quota:
        found.append(f"{total.short_of_quota / total.losses:.0%} of lost games fall short of the quota.")
    if total.pickup_missed:
        found.append(f"{total.pickup_missed / total.losses:.0%} of lost games leave a pickup.")
    if hard := total.hard_pegs(board):
        pegs = ", ".join(f"{_peg(board, index)} in {share:.0%}" for index, share in hard.items())
        found.append(f"Left standing in lost games: {pegs}.")
    if unhit := total.never_hit:
        pegs = ", ".join(_peg(board, index) for index in unhit[:PEGS_NAMED])
        more = f" and {len(unhit) - PEGS_NAMED} more" if len(unhit) > PEGS_NAMED else ""
        found.append(f"Never hit in {total.games:,} games: {pegs}{more}.")
    elif board.pegs:
        found.append("Every peg was hit in some game.")
    return found


def _peg(board: Board, index: int) -> str:
    peg = board.pegs[index]
    return f"peg {index} at ({peg.x:.0f}, {peg.y:.0f})"
