"""A board as it is written, with shorthands that loading expands: a picture, curves, layouts, mirroring."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import accumulate, chain, islice, pairwise
from typing import Annotated, Any, Literal

from pydantic import Field, ValidationError, WrapValidator

from pegenv.boards.bodies import Body, Fixture, Peg, Shape
from pegenv.boards.curves import BlockCurve, Curve, PegCurve
from pegenv.boards.layouts import FixtureLayout, Layout, PegLayout
from pegenv.boards.mirroring import B, Mirrored, MirroredFixture, MirroredPeg, with_images
from pegenv.boards.picture import PegStyle, Picture, Symbol, draw
from pegenv.boards.settings import FORMAT, Settings
from pegenv.kernel.state.world import MAX_BODIES, MAX_FIXTURES
from pegenv.support.errors import BoardError
from pegenv.support.tables import Table, Word, explain, validate, within


class _EntryShape(Table):
    """Checked first, so that a wrong shape is told of rails too."""

    shape: Word[Literal[Shape, "rail"]] | None


def _chosen_by_keys(body: type[Body], mirrored: type[Body], curve: type[Curve], layout: type[Layout]) -> Any:
    """pydantic would try each and report the faults of all; the keys say which was meant."""

    def choose(entry: Any, _try_each: Any) -> Table:
        if not isinstance(entry, Mapping):
            return entry if type(entry) is body else body.model_validate(entry)
        if "layout" in entry:
            return layout.model_validate(entry)
        if _EntryShape.model_validate({"shape": entry.get("shape")}).shape == "rail":
            return curve.model_validate(entry)
        return (mirrored if "mirror" in entry else body).model_validate(entry)

    return WrapValidator(choose)


_PegEntry = Annotated[
    MirroredPeg | PegCurve | PegLayout, _chosen_by_keys(Peg, MirroredPeg, PegCurve, PegLayout)
]
_FixtureEntry = Annotated[
    MirroredFixture | BlockCurve | FixtureLayout,
    _chosen_by_keys(Fixture, MirroredFixture, BlockCurve, FixtureLayout),
]


class Document(Settings):
    """A pegenv board. Lengths are in pixels, to two decimals; only `pegs` or `picture` is required."""

    picture: Picture | None = None
    legend: dict[Symbol, PegStyle] = Field(default_factory=dict)
    pegs: tuple[_PegEntry, ...] = ()
    fixtures: tuple[_FixtureEntry, ...] = ()

    def expanded(self) -> dict[str, Any]:
        """The keys of the `Board` that this describes."""
        if self.picture is None and "pegs" not in self.model_fields_set:
            raise BoardError("a board needs 'pegs' or a 'picture'; add one")
        pegs = chain(self._drawn(), chain.from_iterable(self._expand("pegs", Peg)))
        fixtures = chain.from_iterable(self._expand("fixtures", Fixture))
        return {key: getattr(self, key) for key in Settings.model_fields} | {
            "format": FORMAT,
            # One past the limit is enough to be refused, however many a picture or a layout would make.
            "pegs": tuple(islice(pegs, MAX_BODIES + 1)),
            "fixtures": tuple(islice(fixtures, MAX_FIXTURES + 1)),
        }

    def peg_ranges(self) -> list[range]:
        """The pegs that each entry of `pegs` makes."""
        ends = accumulate(map(len, self._expand("pegs", Peg)), initial=len(list(self._drawn())))
        return [range(*pair) for pair in pairwise(ends)]

    def _drawn(self) -> Iterable[Peg]:
        return () if self.picture is None else draw(self.picture, self.legend, self.width, self.height)

    def _expand(self, key: str, body: type[B]) -> Iterator[list[B]]:
        for index, entry in enumerate(getattr(self, key)):
            yield self._bodies_of(entry, body, f"{key}[{index}]")

    def _bodies_of(self, entry: Any, body: type[B], where: str) -> list[B]:
        if not isinstance(entry, Mirrored):
            refuse_if_off_board(entry, self, where)
            return [entry]
        if isinstance(entry, Curve) and len(entry.points) < 2:
            raise BoardError(f"{where}.points: a rail needs at least two, as in [[100, 500], [300, 560]]")
        if isinstance(entry, Curve | Layout):
            whole = entry.layout if isinstance(entry, Layout) else "rail"
            pieces = islice(entry.entries(), MAX_BODIES + 1)
            made = [validate(body, piece, f"{where}, a piece of the {whole}") for piece in pieces]
        else:
            made = [body.model_validate({key: value for key, value in entry if key != "mirror"})]
        for piece in made:
            refuse_if_off_board(piece, self, where)
        try:
            return with_images(made, entry.mirror, self)
        except ValidationError as error:
            raise BoardError(within(f"{where}, mirrored", explain(error, body))) from None


def refuse_if_off_board(body: Body, board: Settings, where: str) -> None:
    points: list[Any] = [] if body.moves else list(body.ends)  # A mover may come in from outside.
    if isinstance(body, Fixture) and body.kind == "portal":
        points.append((body.to_x, body.to_y))
    for x, y in points:
        if not (0 <= x <= board.width and 0 <= y <= board.height):
            raise BoardError(
                f"{where}: the point ({x:g}, {y:g}) is off the board; "
                f"keep x within 0 to {board.width} and y within 0 to {board.height}"
            )


def refuse_if_crowded(pegs: int, fixtures: int) -> None:
    if fixtures > MAX_FIXTURES:
        raise BoardError(
            f"fixtures: more than the limit of {MAX_FIXTURES}, counting each piece of a rail or layout"
        )
    if pegs + fixtures > MAX_BODIES:
        raise BoardError(
            f"pegs: more than the limit of {MAX_BODIES}, counting the picture, rails, layouts and fixtures"
        )
