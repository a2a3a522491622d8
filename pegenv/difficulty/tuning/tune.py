"""Adjusting a board until it is as hard as its designer wants."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from typing import Any

from pegenv.boards import Board
from pegenv.boards.editing import can_keep, groupings, recolourable, save_edited
from pegenv.difficulty.players import mean_over_players, outcomes
from pegenv.difficulty.reach import unreachable
from pegenv.difficulty.report.reasons import out_of_reach
from pegenv.difficulty.sampling import Sampling, as_board
from pegenv.difficulty.scales import HIGHEST, LOWEST
from pegenv.difficulty.tuning.adjustments import dealable, orange_count
from pegenv.difficulty.tuning.tuner import ADJUSTABLE, ALL_ADJUSTABLE, MAX_BALLS, Tuner
from pegenv.evaluation.games import Progress
from pegenv.evaluation.intervals import Estimate, mean_share
from pegenv.evaluation.lineup import LADDER, RUNGS, AgentSpecs, gather_players
from pegenv.levels.validator import MIN_ORANGE_PEGS
from pegenv.support.errors import UserError, quote
from pegenv.support.reading import StrPath
from pegenv.support.tables import check_range, one_of

AGENT = "regular"
GAMES = 2000
TOLERANCE = 0.05
DIFFICULTY_TOLERANCE = 2.0
SETTINGS = ("balls", "quota", "random_orange")


@dataclass(frozen=True)
class Tuning:
    """`board` is the nearest to the target that was found.

    `before` and `after` are win rates, or difficulties if the target was one, from fresh games.
    """

    original: Board
    board: Board
    target: float
    before: Estimate
    after: Estimate
    all_alike: tuple[str, ...] = ()
    """The players who played one game over and over on `board`, which the interval counts once."""
    by_difficulty: bool = False
    obstacles: tuple[str, ...] = ()
    """What stood in the way, if the target was not reached."""
    source: StrPath | None = None
    """The file that `original` was read from."""
    games: int = GAMES
    """Those that `before` and `after` each rest on."""

    @property
    def reached(self) -> bool:
        """Whether `after` is within 5 points of a win rate, or 2 of a difficulty."""
        tolerance = DIFFICULTY_TOLERANCE if self.by_difficulty else TOLERANCE
        return abs(self.after.value - self.target) <= tolerance

    @property
    def changes(self) -> dict[str, list[int]]:
        """`balls`, `quota` and `random_orange` as [old, new]; pegs that changed colour, as indices.

        Those are under `made_orange`, `made_plain` and `never_orange`.
        """
        settings = {key: [getattr(self.original, key), getattr(self.board, key)] for key in SETTINGS}
        pairs = list(enumerate(zip(self.original.pegs, self.board.pegs, strict=True)))
        colours = {
            "made_orange": [index for index, (old, new) in pairs if new.orange > old.orange],
            "made_plain": [index for index, (old, new) in pairs if new.orange < old.orange],
            "never_orange": [index for index, (old, new) in pairs if new.never_orange > old.never_orange],
        }
        changed = {key: [old, new] for key, (old, new) in settings.items() if old != new}
        return changed | {key: pegs for key, pegs in colours.items() if pegs}

    def save(self, path: StrPath) -> None:
        """Write `board`. If it came from a file of that kind, this is that file with only the changes made.

        Raises:
            ValueError: `path` is no kind of board file, or the source's board has changed since it was read.
        """
        if self.source is None or not can_keep(self.source, path):
            self.board.save(path)
        elif as_board(self.source) in (self.original, self.board):
            save_edited(self.source, self.board, path)
        else:  # The figures are not about the board that is there now.
            raise UserError(
                f"{self.source} has changed since it was read; nothing was written. Tune it again"
            )

    def to_dict(self) -> dict[str, Any]:
        what, interval = ("difficulty", "difficulty") if self.by_difficulty else ("win_rate", "ci")
        return {
            "target": self.target,
            "reached": self.reached,
            **self.after.named(what, interval),
            **self.before.named(f"{what}_before", "before"),
            "changes": self.changes,
            "obstacles": list(self.obstacles),
        }


def tune(
    board: Board | StrPath,
    win_rate: float | None = None,
    agent: AgentSpecs = AGENT,
    *,
    difficulty: float | None = None,
    adjust: Collection[str] = ADJUSTABLE,
    max_balls: int = MAX_BALLS,
    games: int = GAMES,
    noise: float | None = None,
    seed: int = 0,
    num_threads: int | None = None,
    progress: Progress | None = None,
) -> Tuning:
    """Change the balls, the quota or the orange pegs until a board is won as often as asked.

    For instance `tune("mine.toml", difficulty=45).save("mine.toml")`.

    Args:
        board: A board, or its file. Of a file's pegs, only those that it states singly change colour.
        win_rate: The target for `agent`, from 0 to 1. For several agents it is their mean.
        difficulty: The target instead, from 0 to 100. The whole ladder plays.
        agent, noise, seed, num_threads: As for `rate`, whose errors it shares.
        adjust: Which of "balls", "quota", "orange", "random_orange" and "never_orange" may change.
        max_balls: The most balls that it may give.
        games: For each close candidate, and to confirm the result. For a difficulty the ladder shares them.
        progress: Called with the number of games just finished.

    Returns:
        The nearest board found. A target out of reach is no error, so look at `reached` and `obstacles`.
    """
    source, board = None if isinstance(board, Board) else board, as_board(board)
    names = [adjust] if isinstance(adjust, str) else adjust
    adjust = [one_of(ALL_ADJUSTABLE, name, "cannot adjust") for name in names]
    _check_request(board, adjust, max_balls)
    sampling = Sampling(games, noise=noise, seed=seed, num_threads=num_threads)
    if win_rate is not None and difficulty is None:
        if not 0 <= win_rate <= 1:
            raise UserError(f"the win rate must be from 0 to 1, not {win_rate}: 40% is 0.4")
        target, tuner = win_rate, Tuner(gather_players(agent), win_rate, sampling, games)
    elif difficulty is not None and win_rate is None:
        if agent not in (AGENT, LADDER):
            raise UserError("a difficulty is measured by the whole ladder; give no agent, or a win rate")
        check_range("the difficulty", difficulty, int(LOWEST), int(HIGHEST))
        each = -(-games // len(RUNGS))
        target, tuner = difficulty, Tuner.for_difficulty(difficulty, 0.7, sampling, each)
    else:
        raise UserError("give one target: a win rate or a difficulty")
    tuner.progress = progress
    if source is not None:
        tuner.recolourable, tuner.groupings = recolourable(source), groupings(source)
    tuned = tuner.nearest(board, adjust, max_balls)
    fresh = {each: _confirm(tuner, each) for each in {board, tuned}}
    (before, _), (after, all_alike) = fresh[board], fresh[tuned]
    result = Tuning(board, tuned, target, before, after, all_alike, difficulty is not None, (), source, games)
    return result if result.reached else replace(result, obstacles=tuple(_obstacles(tuner, tuned, adjust)))


def _confirm(tuner: Tuner, board: Board) -> tuple[Estimate, tuple[str, ...]]:
    """What fresh games say, and the players whose games were all alike."""
    won, tallies = outcomes(board, tuner.players, tuner.sampling, range(tuner.games), tuner.progress)
    found = tuner.scale.difficulty(board, tallies) if tuner.scale else mean_over_players(won, mean_share)
    return found, tuple(name for name in won if len(won[name]) < tuner.games)


def _obstacles(tuner: Tuner, nearest: Board, adjust: Collection[str]) -> Iterator[str]:
    too_hard = tuner.is_too_hard(nearest)
    if tuner.miss(nearest) <= tuner.close_enough:
        yield f"The search found {_summary(tuner, nearest)}, but fresh games disagree. Give it more games."
        return
    if too_hard and (sealed := out_of_reach(nearest, unreachable(nearest, tuner.played(nearest)))):
        yield from sealed
        return
    if beyond := tuner.beyond(nearest):
        other = min(beyond, key=tuner.miss)
        yield (
            f"The target lies between two boards: {_summary(tuner, nearest)}, and {_summary(tuner, other)}. "
            "Allow more to change, move some pegs, or if the two are close, give it more games."
        )
    elif "balls" not in adjust:
        yield "The number of balls was not allowed to change."
    elif too_hard:
        most = max(board.balls for board in tuner.tried)
        yield f"It is still too hard with {_balls(most)}, the most allowed."
    else:
        fewest = min(board.balls for board in tuner.tried)
        limit = "" if fewest == 1 else ", the fewest that can pay for the quota"
        yield f"It is still too easy with {_balls(fewest)}{limit}."
    yield from _other_limits(tuner, nearest, adjust, too_hard, at_limit=not beyond)


def _other_limits(
    tuner: Tuner, board: Board, adjust: Collection[str], too_hard: bool, at_limit: bool
) -> Iterator[str]:
    if board.objective == "quota" and "quota" in adjust:
        if at_limit and too_hard:
            yield "Even the lowest quota does not help: look at the pickups."
        elif at_limit:
            yield "The quota cannot go higher, or the board could not pay it."
        return
    if fixed := [name for name in _keys_of(board) if name not in (*adjust, "balls")]:
        yield f"These were not allowed to change: {', '.join(fixed)}."
    pegs = len(board.pegs)
    if "orange" in adjust and tuner.recolourable is not None and (held := pegs - len(tuner.recolourable)):
        yield (
            f"{held} of the {pegs} pegs cannot be made orange or plain singly in this file, as they are "
            "in a layout, a rail or a mirrored entry, or have no symbol in the other colour."
        )
    if (
        "never_orange" in adjust
        and tuner.groupings
        and sum(len(own) == 1 for own in tuner.groupings[-1]) < pegs
    ):
        yield "This file cannot set never_orange on every peg singly; with --out, a file of another kind can."
    if at_limit and {"orange", "random_orange"} & set(adjust):
        furthest = (min if too_hard else max)(tuner.tried, key=orange_count)
        floor = f" Tuning does not go below {MIN_ORANGE_PEGS}." * (
            too_hard and orange_count(furthest) <= MIN_ORANGE_PEGS
        )
        yield f"The {'fewest' if too_hard else 'most'} orange tried gave {_summary(tuner, furthest)}.{floor}"
    if at_limit and "never_orange" in adjust and board.random_orange:
        furthest = min(tuner.tried, key=lambda each: len(dealable(each)))
        yield f"Dealing among the fewest pegs tried gave {_summary(tuner, furthest)}."


def _summary(tuner: Tuner, board: Board) -> str:
    found = tuner.success(board)
    figure = f"{tuner.scale.difficulty_from(found).value:.1f}" if tuner.scale else f"{found.value:.0%}"
    among = f" ({board.random_orange} dealt among {len(dealable(board))})" * bool(board.random_orange)
    goal = (
        f"a quota of {board.quota:,}"
        if board.objective == "quota"
        else f"{orange_count(board)} orange{among}"
    )
    return f"{figure} with {_balls(board.balls)} and {goal}"


def _keys_of(board: Board) -> list[str]:
    """What there is to adjust."""
    dealt = ["random_orange", "never_orange"] * bool(board.random_orange)
    return ["balls", *["quota"] * (board.objective == "quota"), "orange", *dealt]


def _balls(count: int) -> str:
    return "1 ball" if count == 1 else f"{count} balls"


def _check_request(board: Board, adjust: Collection[str], max_balls: int) -> None:
    check_range("the most balls", max_balls, 1, 1000)
    if not set(adjust) & set(_keys_of(board)):
        why = ", as it deals no orange pegs" * ("never_orange" in adjust)
        raise UserError(
            f"the board {quote(board.name)} has no {' or '.join(adjust or ['key'])} to adjust{why}; "
            "allow balls or orange"
        )
