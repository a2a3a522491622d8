"""One game, without reinforcement learning."""

from collections.abc import Callable, Sequence
from typing import Any, Self, TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike

from pegenv.boards import Board
from pegenv.boards.board import stored_board
from pegenv.boards.packing import dealt, pack
from pegenv.game import effort
from pegenv.game import shots as kernel_shots
from pegenv.game.hashing import hash_game
from pegenv.game.saving import export_progress, import_progress, refuse_other_format
from pegenv.game.shots import ShotResult, as_arrays, as_integers, checked_contacts, refuse_illegal
from pegenv.kernel import entries
from pegenv.kernel.results import RESULT
from pegenv.kernel.rules import sides
from pegenv.kernel.rules.constants import BALL_LIFE
from pegenv.kernel.rules.preview import NO_LIMIT
from pegenv.kernel.simd.workspace import own_workspace
from pegenv.kernel.state.records import Array
from pegenv.kernel.state.storage import Rows
from pegenv.kernel.state.world import EVENT, MAX_BODIES, MAX_PLAYERS, RECORDED_SHOT
from pegenv.kernel.threads import ThreadPool
from pegenv.support import hooks
from pegenv.support.errors import UserError, quote
from pegenv.support.tables import checked_integer, plain

_THIS_THREAD = ThreadPool(1)
T = TypeVar("T")


def ball_kinds(players: int | Sequence[str], default: str) -> tuple[str, ...]:
    """Each player's kind of ball, from a number of players or a list of kinds."""
    players = plain(players)
    if isinstance(players, int) and 1 <= players <= MAX_PLAYERS:
        return (default,) * players
    if isinstance(players, list | tuple) and 1 <= len(players) <= MAX_PLAYERS:
        return tuple(players)
    raise UserError(
        f"players must be 1 to {MAX_PLAYERS}, or a list of so many ball kinds, not {quote(players)}"
    )


def _field(kind: Callable[[int], T], path: str) -> T:
    """A read-only attribute for a field of a game's HEAD. Among the players it is the first one's."""
    names = path.split(".")

    def read(game: "Game") -> T:
        found = game._rows.heads
        for name in names:
            found = found[name]
        return kind(found.item(0))

    return cast(T, property(read))


class Game:
    """A game on a board, from its first shot: `Game(make_level("classic", 7)).shoot(32768, 0, 40000)`.

    A shot is three integers: `rail_t` and `power` in `0..65536`, and `aim` within `±arc`, in
    degrees or the board's `aim_steps` to one. A fourth, `wait`, first lets up to 30,000 ticks go by.
    A method that takes shots raises `ValueError`, and changes nothing, for any other or after the end.

    Args:
        board: From `load_board` or `make_level`.
        players: 1 to 3, or each player's kind of ball. Several fire with `shoot_together` only, and the
            counters, such as `score`, are the first player's.
        seed: Deals the board's `random_orange`; from 0 to 2^64 - 1.

    Raises:
        ValueError: `board` is not a `Board`, or another argument is out of range.
    """

    arc = _field(int, "rules.arc")
    """How far the cannon turns either way, in degrees times the board's `aim_steps`."""
    clock = _field(int, "progress.clock")
    """The ticks since the game began, waits included."""
    orange_left = _field(int, "progress.orange_left")
    """The orange pegs still to clear."""
    pickups_left = _field(int, "progress.pickups_left")
    """The pickups still to collect."""
    terminated = _field(bool, "progress.over")
    """Whether the game is over."""
    won = _field(bool, "progress.players.won")
    """Whether the game has been won."""
    score = _field(int, "progress.players.score")
    """The sum of the shots' rewards."""
    coins = _field(int, "progress.players.coins")
    """What has been earned, which counts toward a quota."""
    balls_left = _field(int, "progress.players.balls_left")
    """The shots still to fire."""
    free_balls = _field(int, "progress.players.free_balls")
    """How many more times the bucket gives a ball back."""
    streak = _field(int, "progress.players.streak")
    """The shots in a row that cleared an orange peg. It multiplies scores."""

    def __init__(self, board: Board, players: int | Sequence[str] = 1, seed: int = 0) -> None:
        if not isinstance(board, Board):
            raise UserError(f"a Game needs a Board, not {quote(board)}; see load_board and make_level")
        board = dealt(board, checked_integer("seed", seed, 0, 2**64 - 1))
        self._board: Board | Callable[[], Board] = board
        self._kinds = ball_kinds(players, board.ball)
        self._rows = pack(board, self._kinds)

    @classmethod
    def _playing_on(cls, rows: Rows, board: Board | Callable[[], Board], kinds: tuple[str, ...]) -> Self:
        """A game that plays on `rows`. A board that is costly to make can be given as a function."""
        game = cls.__new__(cls)
        game._rows, game._board, game._kinds = rows, board, kinds
        return game

    def shoot(self, rail_t: int, aim: int, power: int, wait: int = 0) -> ShotResult[int, bool]:
        """Plays a shot, and returns what it did.

        Args:
            rail_t: Where the cannon stands, from 0 to 65536 along its rail.
            aim: Where it points, within `±arc`.
            power: How hard it fires, from 0 to 65536.
            wait: The ticks that pass first, up to 30,000.

        Raises:
            ValueError: The shot is illegal, the game is over, or it has several players.
        """
        self._refuse_if_shared("shoot")
        return self.shoot_together([(rail_t, aim, power, wait)])[0]

    def shoot_together(self, shots: ArrayLike) -> list[ShotResult[int, bool]]:
        """Plays one shot for each player, all at once, and returns each one's result.

        Args:
            shots: (players, 3), or 4 with a wait.

        Raises:
            ValueError: A shot is illegal or missing, or the game is over.
        """
        results = np.empty(len(self._kinds), RESULT)
        effort.count(self._rows)
        entries.play_alone(own_workspace(), self._rows.games, self._legal(shots), results)
        return [ShotResult(*result[: len(ShotResult._fields)]) for result in results.tolist()]

    def simulate(self, shots: ArrayLike) -> ShotResult[Array, Array]:
        """What each of (n, 3) or (n, 4) shots would do now, as arrays. The game is unchanged.

        It takes shots, and raises, as `shoot` does.
        """
        self._refuse_if_shared("simulate")
        tries = self._legal(shots, "n")[None, :, None]
        return as_arrays(kernel_shots.play(_THIS_THREAD, self._rows, tries)[0, :, 0])

    def trace(self, rail_t: int, aim: int, power: int, wait: int = 0) -> Array:
        """The first ball's (x, y) after each tick of its life, in sub-units. The game is unchanged.

        It takes a shot, and raises, as `shoot` does.
        """
        self._refuse_if_shared("trace")
        return self._trail((rail_t, aim, power, wait), NO_LIMIT)

    def preview(self, rail_t: int, aim: int, power: int, contacts: int = 2, *, wait: int = 0) -> Array:
        """The start of `trace`, up to so many contacts or the first with an unpredictable fixture.

        It takes a shot, and raises, as `shoot` does.
        """
        self._refuse_if_shared("preview")
        return self._trail((rail_t, aim, power, wait), checked_contacts(contacts))

    def record(self, rail_t: int, aim: int, power: int, wait: int = 0) -> Array:
        """Every ball's position after every tick, and every event, in time order. The game is unchanged.

        It takes a shot, and raises, as `shoot` does.
        """
        self._refuse_if_shared("record")
        shots, recorded = self._legal([(rail_t, aim, power, wait)]), np.zeros(1, RECORDED_SHOT)
        effort.count(self._rows)
        log = np.zeros(2 * BALL_LIFE * self._rules("volley"), EVENT)
        workspace, games = own_workspace(), self._rows.games
        while (events := entries.record_shot(workspace, recorded, games, shots, log)) > len(log):
            log = np.zeros(events, EVENT)
        return log[:events]

    def observe(
        self,
        obs_mode: Any = "features",
        *,
        image_size: tuple[int, int] = (64, 48),
        peg_rows: int = MAX_BODIES,
        preview_shots: int = 256,
        timing: bool = False,
        shot_noise: float = 0.0,
    ) -> Any:
        """What an environment with these keywords would show the first player now.

        Raises:
            ValueError: A keyword's value is wrong, or an observation of your own fails.
        """
        sizes = {"image_size": image_size, "peg_rows": peg_rows, "preview_shots": preview_shots}
        return hooks.observe_game(self, obs_mode=obs_mode, timing=timing, shot_noise=shot_noise, **sizes)

    def copy(self) -> Self:
        """A game in the same state, which plays on by itself."""
        return self._playing_on(self._rows[[0]], self._board, self._kinds)

    __copy__ = copy

    def hash(self) -> int:
        """64 bits over the board and the state of play. `docs/game.md` lists the fields."""
        return hash_game(self._rows)

    def poses(self, clock: int | None = None) -> Array:
        """Each body's (x, y, x2, y2, radius) in sub-units, now or at another time.

        An upright bar gives two corners. One that `is_tilted` gives the middles of its short sides, and
        half its thickness.
        """
        poses = np.zeros((self._rules("bodies"), 5), np.int64)
        entries.find_poses(own_workspace(), self._rows.games, self._time(clock), poses)
        return poses

    def bucket_centre(self, clock: int | None = None) -> int:
        """Where the bucket is along the drain, in sub-units, now or at another time."""
        return int(sides.bucket_centre(self._rows.heads[0].rules, self._time(clock)))

    def muzzle(self, rail_t: int) -> tuple[int, int]:
        """Where a ball starts, in sub-units."""
        rules = self._rows.heads[0].rules
        x, y = sides.muzzle(rules, rules.cannons[0].side, int(plain(rail_t)))
        return int(x), int(y)

    @property
    def board(self) -> Board:
        """The board as it was dealt, before the first shot."""
        if not isinstance(self._board, Board):
            self._board = self._board()
        return self._board

    @property
    def hp(self) -> Array:
        """The hp left to each of `board.bodies`."""
        return self._rows.body_states()["hp"][0].astype(np.int64)

    @property
    def present(self) -> Array:
        """Whether each of `board.bodies` is still on the board."""
        return self._rows.bodies_present()[0]

    def _time(self, clock: int | None) -> int:
        return self.clock if clock is None else int(plain(clock))

    def _rules(self, field: str) -> int:
        return int(self._rows.heads["rules"][field][0])

    def _legal(self, shots: ArrayLike, count: str | None = None) -> Array:
        """One shot for each player, or any named `count` of them, as the kernel takes them."""
        if self.terminated:
            raise UserError("the game is over; start a new one")
        checked = as_integers(shots, (count or len(self._kinds),))
        refuse_illegal(self._rows, checked[None])
        return checked

    def _trail(self, shot: tuple[int, ...], contacts: int) -> Array:
        points, ticks = kernel_shots.trace(_THIS_THREAD, self._rows, self._legal([shot])[None], contacts)
        return points[0, 0, : ticks.item()].astype(np.int64)

    def _refuse_if_shared(self, method: str) -> None:
        if len(self._kinds) > 1:
            raise UserError(f"{method} is for one player; several fire with shoot_together")

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self.copy()

    def __getstate__(self) -> dict[str, Any]:
        state = {**export_progress(self._rows), "board": self.board.to_dict(), "players": self._kinds}
        return state | {"cannons": self._rows.heads["rules"]["cannons"][0].tolist()}  # Turns may move them.

    def __setstate__(self, state: dict[str, Any]) -> None:
        refuse_other_format(state)
        Game.__init__(self, stored_board(state["board"]), state["players"])
        import_progress(self._rows, state)
        cannons = self._rows.heads["rules"]["cannons"][0]
        if "cannons" in state:
            cannons[:] = state["cannons"]
        elif state.get("one_rail"):  # As release 0.2 stored a game of turns.
            cannons["side"] = cannons["side"][0]

    def __repr__(self) -> str:
        return f"<Game on {self.board.name!r}: score {self.score}, {self.balls_left} balls left>"
