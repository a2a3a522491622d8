"""A rating in words, for the terminal and the report alike."""

from collections.abc import Iterator, Sequence

from pegenv.boards import Board
from pegenv.difficulty.rating import Rating
from pegenv.difficulty.reach import Unreachable, direct_shots
from pegenv.difficulty.report.diagnosis import PLAYER, Diagnosis
from pegenv.difficulty.report.shot_map import shot_in_words
from pegenv.difficulty.scales import Scale
from pegenv.difficulty.tally import WHOLE_WAY
from pegenv.evaluation.intervals import Estimate
from pegenv.evaluation.lineup import RUNGS
from pegenv.game import Game
from pegenv.kernel.rules.constants import PIXEL
from pegenv.levels.reach import can_be_orange

CAVEAT = "This is agent difficulty: the players are simulated, and it has not been checked against people."
PEGS_NAMED = 8
TRAPS_NAMED = 3
OFTEN_STUCK = 0.02  # of all balls, in one place
FEW_LOST = 0.01  # of all games: too few to explain
POSES = 64  # of a moving body, among which one on the board is sought


def percent(rate: Estimate, digits: int = 1) -> str:
    return f"{rate.value:.{digits}%} ({rate.low * 100:.{digits}f} to {rate.high * 100:.{digits}f})"


def signed(change: Estimate) -> str:
    """A change in a rate, in points."""
    return "{:+.1f} ({:+.1f} to {:+.1f})".format(*(100 * value for value in change))


def some(share: float) -> str:
    """A share that is not nothing."""
    return f"{share:.0%}" if share > 0.005 else "under 1%"


def points(difficulty: Estimate) -> str:
    return f"{difficulty.value:.1f} ({difficulty.low:.1f} to {difficulty.high:.1f})"


def standing(difficulty: float, scale: Scale) -> str:
    """Where a board lies among the players who win it less often than not, and the rest."""
    weaker = [name for name, skill in scale.skills.items() if skill < difficulty]
    able = list(scale.skills)[len(weaker) :]
    if weaker and able:
        return f"between {weaker[-1]} and {able[0]}"
    return f"below {able[0]}" if able else f"beyond {weaker[-1]}"


def skill_or_luck(rating: Rating) -> str:
    """For a rating that has a difficulty."""
    ladder = [rating.players[name] for name in RUNGS]
    if not any(tally.wins for tally in ladder):
        return "The ladder lost every game."
    if not any(tally.losses for tally in ladder):
        return "The ladder won every game."
    return f"Skill decides {rating.skill_share:.0%} of winning, luck the rest."


def reasons(diagnosis: Diagnosis) -> list[str]:
    """Why games are lost, over all the players' games, and what a designer can do about it."""
    rating = diagnosis.rating
    found = [*out_of_reach(rating.board, rating.unreachable), *_no_direct_shot(rating)]
    if rating.total.losses > FEW_LOST * rating.total.games:
        found += _losses(rating)
    return [*found, *_balls(diagnosis), *_never_hit(rating), _traps(diagnosis), *_opening(diagnosis)]


def out_of_reach(board: Board, unreachable: Unreachable) -> list[str]:
    found = []
    if pegs := unreachable.pegs:
        always = any(board.pegs[index].orange for index in pegs)
        effect = "the board cannot be won" if always else "a game in which one is dealt orange cannot be won"
        found.append(
            f"Unreachable: no ball can touch {named(board, pegs)}, so {effect}. "
            f"Open a way to {'each' if len(pegs) > 1 else 'it'}, move it, or {_recolouring(board, pegs)}."
        )
    if pickups := unreachable.pickups:
        found.append(
            f"Unreachable: no ball can touch {named(board, pickups, 'fixture')}, "
            "and the quota wins only with every pickup. Open a way there, or remove the pickup."
        )
    return found


def _no_direct_shot(rating: Rating) -> Iterator[str]:
    board, sealed = rating.board, rating.unreachable.pegs
    if needed := [at for at in direct_shots(board).none if at not in sealed and can_be_orange(board, at)]:
        yield (
            f"No direct shot, even with the other pegs gone: {named(board, needed)}. "
            f"Only a rebound gets there. If that is not meant, move {'each' if len(needed) > 1 else 'it'}"
            + ("." if board.objective == "quota" else f", or {_recolouring(board, needed)}.")
        )


def _recolouring(board: Board, pegs: Sequence[int]) -> str:
    """What keeps a win from needing these pegs. One that is only made plain could still be dealt."""
    plain = f"make {'them' if len(pegs) > 1 else 'it'} plain"
    mends = [plain] * any(board.pegs[index].orange for index in pegs)
    return " and ".join(mends + ["set never_orange"] * bool(board.random_orange))


def _losses(rating: Rating) -> Iterator[str]:
    board, total = rating.board, rating.total
    if short := total.short_of_quota / total.losses:
        yield f"{some(short).capitalize()} of lost games fall short of the quota; lower it to ease them."
    if missed := total.pickup_missed / total.losses:
        yield f"{some(missed).capitalize()} of lost games leave a pickup; clear the way to it to ease them."
    if board.objective != "quota" and (way := total.progress / total.losses / WHOLE_WAY):
        yield f"On average a lost game gets {some(way)} of the way through the orange pegs."
    hard = {at: share for at, share in total.hard_pegs(board).items() if at not in rating.unreachable.pegs}
    if not hard:
        return
    if board.objective == "quota":
        mend = "Their coins go unearned: bring them into the balls' way."
    else:
        covered = ", ".join(f"peg {index}" for index in hard if index in direct_shots(board).covered)
        mend = f"To ease the board, {_recolouring(board, list(hard))}{covered and f', or uncover {covered}'}."
    shares = ", ".join(f"{named(board, [index])} in {some(share)}" for index, share in hard.items())
    yield f"Left standing in lost games: {shares}. {mend}"


def _balls(diagnosis: Diagnosis) -> Iterator[str]:
    curves, given = diagnosis.win_rates_by_balls, diagnosis.rating.board.balls
    enough = {
        name: next((n for n, rate in curve.items() if rate >= 0.5), 0) for name, curve in curves.items()
    }
    most = max(map(max, curves.values()), default=0)
    if any(enough.values()):
        needs = ", ".join(f"{name} {balls or f'over {most}'}" for name, balls in enough.items())
        yield f"Balls needed to win half the time: {needs}. The board gives {given}."
    elif curves:
        yield f"No player wins half the time even with {most} balls."


def _never_hit(rating: Rating) -> Iterator[str]:
    board, total = rating.board, rating.total
    if unhit := total.never_hit:
        yield f"Never hit in {total.games:,} games: {named(board, unhit)}."
    elif board.pegs:
        yield "Every peg was hit in some game."


def _traps(diagnosis: Diagnosis) -> str:
    stuck = sum(trap.share for trap in diagnosis.traps)
    if not stuck:
        return "No ball got stuck in the games that were followed."
    if stuck < OFTEN_STUCK:
        return "Hardly any ball gets stuck."
    if not (worst := [trap for trap in diagnosis.traps[:TRAPS_NAMED] if trap.share >= OFTEN_STUCK]):
        return f"{stuck:.0%} of balls get stuck, but under {OFTEN_STUCK:.0%} in any one place."
    places = ", ".join(f"{trap.share:.0%} near ({trap.x:.0f}, {trap.y:.0f})" for trap in worst)
    setting = ', or set stuck = "clear" if pegs hold them' if diagnosis.rating.board.stuck != "clear" else ""
    return f"{stuck:.0%} of balls get stuck: {places}. Open a gap or tilt the surface there{setting}."


def _opening(diagnosis: Diagnosis) -> Iterator[str]:
    if not diagnosis.openings:
        return
    board, best, (own, told) = diagnosis.rating.board, diagnosis.openings[0], diagnosis.opening_trial
    goal = "earns {} of the quota" if board.objective == "quota" else "clears {} of the orange pegs"
    goal = goal.format(some(best.progress))
    effect = f"wins by itself {best.wins:.0%} of the time" if best.wins >= 0.5 else goal
    trial = (
        f"{shot_in_words(board, *best.shot)}, {effect}. "
        f"With it {PLAYER} wins {percent(told, 0)}, and otherwise {own.value:.0%}."
    )
    if diagnosis.opening_decides:
        yield f"One opening decides the game. That shot, {trial} If that is not meant, block its path."
    else:
        yield f"No one opening decides the game. The best shot found, {trial}"


def named(board: Board, indices: Sequence[int], what: str = "peg") -> str:
    """Some pegs or fixtures, each with its number and its place."""
    first = len(board.fixtures) if what == "peg" else 0
    names = [f"{what} {index} {_place(board, first + index)}" for index in indices[:PEGS_NAMED]]
    return ", ".join(names) + (f" and {len(indices) - PEGS_NAMED} more" if len(indices) > PEGS_NAMED else "")


def _place(board: Board, index: int) -> str:
    """What moves is named by where it starts, or if that is off the board, by the middle of its way."""
    body = board.bodies[index]
    if not body.motion:
        (x, y), (x2, y2) = body.ends[0], body.ends[-1]
        return f"at ({(x + x2) / 2:.0f}, {(y + y2) / 2:.0f})"
    game, inside = Game(board), []
    for step in range(POSES):
        x, y, x2, y2, _ = game.poses(step * body.motion.period // POSES)[index] / (2 * PIXEL)
        if 0 <= x + x2 <= board.width and 0 <= y + y2 <= board.height:
            inside.append(f"({x + x2:.0f}, {y + y2:.0f})")
            if not step:
                return f"starting at {inside[0]}"
    return f"passing {inside[len(inside) // 2]}" if inside else "off the board"
