"""What a rating's own games do not show, found by playing a few more."""

from dataclasses import dataclass
from functools import cached_property
from itertools import count, takewhile
from typing import NamedTuple

import numpy as np

from pegenv.difficulty.players import side_by_side
from pegenv.difficulty.rating import Rating
from pegenv.difficulty.report.openings import Opener, Opening, best_openings
from pegenv.difficulty.sampling import Sampling
from pegenv.difficulty.scales import SCALE
from pegenv.difficulty.tally import deals
from pegenv.evaluation.agent import load_agent
from pegenv.evaluation.games import Progress, game_seeds, play_batches
from pegenv.evaluation.intervals import Estimate
from pegenv.game import Game
from pegenv.kernel.rules.constants import PIXEL
from pegenv.kernel.rules.events import Event

PLAYER = "regular"  # who tries the openings, and whose balls are followed
GAMES = 64
MOST_BALLS = 1000
FEWEST_MORE_BALLS = 8
FEW_LOSSES = 0.03  # so few that more balls can change nothing worth a measurement
GAMES_A_FOLLOWED_GAME = 4
STUCK_EVENTS = (Event.EXPIRE, Event.BLOW_UP, Event.CRUSH)
ONE_PLACE = 60  # px
DECISIVE_GAIN = 0.25


class Trap(NamedTuple):
    """A place, in pixels, and the share of all balls that end there."""

    x: float
    y: float
    share: float


@dataclass(frozen=True)
class Diagnosis:
    """Each part is worked out when it is first asked for, from about `games` games."""

    rating: Rating
    games: int = GAMES

    @cached_property
    def win_rates_by_balls(self) -> dict[str, dict[int, float]]:
        """`Rating.win_rate_by_balls`, carried on to twice the board's balls by playing on in lost games."""
        names = list(filter(self.rating.win_rate_by_balls, self.rating.players))
        return side_by_side(self._curve, names, self.rating.sampling)

    def _curve(self, name: str, sampling: Sampling, progress: Progress) -> dict[int, float]:
        curve, balls = self.rating.win_rate_by_balls(name), self.rating.board.balls
        if (lost := 1 - curve[balls]) <= FEW_LOSSES or self.rating.ladder != SCALE.version:
            return curve
        most = min(max(2 * balls, balls + FEWEST_MORE_BALLS), MOST_BALLS)
        longer = self.rating.board.model_copy(update={"balls": most})
        won = self.rating.players[name].noted_wins  # Those would only be won again, with as many balls.
        unwon = (game for game in count() if not won >> game & 1)
        games = [next(unwon), *takewhile(lambda game: game < self.games, unwon)]
        tally = sampling.tally(longer, name, load_agent(name), games, progress)
        rates = tally.win_rate_by_balls(most)
        weight = lost / max(1 - rates[balls], 1 / tally.games)
        return curve | {
            more: curve[balls] + (rates[more] - rates[balls]) * weight for more in range(balls + 1, most + 1)
        }

    @cached_property
    def openings(self) -> list[Opening]:
        return best_openings(self.rating.board, load_agent(PLAYER), self.rating.sampling)

    @cached_property
    def opening_trial(self) -> tuple[Estimate, Estimate]:
        """The win rate of `PLAYER` on its own, and when told the best opening."""
        rating, player = self.rating, load_agent(PLAYER)
        told = Opener(player, rating.board, self.openings[0].shot)
        own = rating.players.get(PLAYER) if rating.ladder == SCALE.version else None
        own = own or rating.sampling.tally(rating.board, PLAYER, player, range(self.games))
        return own.win_rate, rating.sampling.tally(rating.board, PLAYER, told, range(self.games)).win_rate

    @property
    def opening_decides(self) -> bool:
        """Whether the best opening mostly wins by itself, or clearly raises the win rate by 25 points."""
        if not self.openings:
            return False
        own, told = self.opening_trial
        clear_gain = told.value - own.value >= DECISIVE_GAIN and told.low > own.high
        return clear_gain or self.openings[0].wins >= 0.5

    @cached_property
    def traps(self) -> list[Trap]:
        """The places where balls come to rest, are crushed or run out of time, the worst first."""
        ends, balls = self._stuck_balls()
        found = []
        while len(ends):
            near = np.abs(ends[:, None] - ends) <= ONE_PLACE
            members = near[near.sum(axis=1).argmax()]
            middle = ends[members].mean()
            found.append(Trap(middle.real, middle.imag, members.sum() / balls))
            ends = ends[~members]
        return found

    def _stuck_balls(self) -> tuple[np.ndarray, int]:
        """Where they ended, as x + iy, and how many balls were fired."""
        board, sampling, player = self.rating.board, self.rating.sampling, load_agent(PLAYER)
        seeds, ends, balls = game_seeds(sampling.seed, self.games // GAMES_A_FOLLOWED_GAME), [], 0
        noise = sampling.noise_for(player)
        for games, envs in play_batches(player, seeds, board=board, noise=noise, num_threads=1):
            for number, deal in enumerate(deals(envs)):
                game = Game(board, seed=deal)
                for shot in games.shots_of(number).tolist():
                    events = game.record(*shot)
                    stuck = events[np.isin(events["kind"], STUCK_EVENTS)]
                    ends.append((stuck["x"] + 1j * stuck["y"]) / PIXEL)
                    balls += board.volley
                    game.shoot(*shot)
        # A thousand show the places, and the search for those is quadratic.
        every = -(-sum(map(len, ends)) // 1000) or 1
        return np.concatenate(ends)[::every], balls // every
