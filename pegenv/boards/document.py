"""A board as it is written, with the shorthands that loading expands: a picture, its legend, curves."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import Annotated, Any, TypeVar

from pydantic import Field, WrapValidator

from pegenv.boards.bodies import Body, Fixture, Peg
from pegenv.boards.curves import BlockCurve, Curve, PegCurve
from pegenv.boards.picture import PegStyle, Picture, Symbol, draw
from pegenv.boards.settings import Settings
from pegenv.errors import BoardError
from pegenv.kernel.rules.state import MAX_BODIES, MAX_FIXTURES
from pegenv.tables import as_word, validate

B = TypeVar("B", bound=Body)


def _chosen_by_shape(body: type[Body], curve: type[Curve]) -> WrapValidator:
    """pydantic would try both and report the faults of each; the shape says which was meant."""

    def choose(entry: Any, _try_both: Any) -> Body | Curve:
        is_curve = isinstance(entry, Mapping) and as_word(entry.get("shape")) == "rail"
        return (curve if is_curve else body).model_validate(entry)

    return WrapValidator(choose)


class Document(Settings):
    """A pegenv board. Lengths are in pixels, to two decimals; only `pegs` or `picture` is required."""

    picture: Picture | None = None
    legend: dict[Symbol, PegStyle] = Field(default_factory=dict)
    pegs: tuple[Annotated[Peg | PegCurve, _chosen_by_shape(Peg, PegCurve)], ...] = ()
    fixtures: tuple[Annotated[Fixture | BlockCurve, _chosen_by_shape(Fixture, BlockCurve)], ...] = ()

    def expanded(self) -> dict[str, Any]:
        """The keys of the `Board` that this describes."""
        if self.picture is None and "pegs" not in self.model_fields_set:
            raise BoardError("a board needs 'pegs' or a 'picture'; add one")
        drawn = () if self.picture is None else draw(self.picture, self.legend, self.width, self.height)
        pegs = chain(drawn, self._expand("pegs", self.pegs, Peg))
        fixtures = self._expand("fixtures", self.fixtures, Fixture)
        # One past the limit is enough to be refused, however many a picture or a curve would make.
        return {
            **{key: getattr(self, key) for key in Settings.model_fields},
            "pegs": tuple(islice(pegs, MAX_BODIES + 1)),
            "fixtures": tuple(islice(fixtures, MAX_FIXTURES + 1)),
        }

    def _expand(self, key: str, entries: Sequence[B | Curve], body: type[B]) -> Iterator[B]:
        for index, entry in enumerate(entries):
            where = f"{key}[{index}]"
            if isinstance(entry, Curve) and len(entry.points) < 2:
                raise BoardError(f"{where}.points: a rail needs at least two, as in [[100, 500], [300, 560]]")
            for piece in entry.capsules() if isinstance(entry, Curve) else [entry]:
                made = validate(body, piece, f"{where}, a piece of the rail")
                refuse_if_off_board(made, self, where)
                yield made


def refuse_if_off_board(body: Body, board: Settings, where: str) -> None:
    for x, y in body.ends:
        if not (0 <= x <= board.width and 0 <= y <= board.height):
            raise BoardError(
                f"{where}: the point ({x:g}, {y:g}) is off the board; "
                f"keep x within 0 to {board.width} and y within 0 to {board.height}"
            )


def refuse_if_crowded(pegs: int, fixtures: int) -> None:
    if fixtures > MAX_FIXTURES:
        raise BoardError(f"fixtures: more than the limit of {MAX_FIXTURES}, counting each piece of a rail")
    if pegs + fixtures > MAX_BODIES:
        raise BoardError(
            f"pegs: more than the limit of {MAX_BODIES}, counting the picture, rails' pieces and fixtures"
        )
