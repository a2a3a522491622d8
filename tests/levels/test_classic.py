import pytest

from pegenv import make_level
from pegenv.levels.generator import SPLIT_SIZE
from pegenv.levels.pictures import SHARED, TEST_ONLY
from tests.levels.layout.rules import flaws, tightest_gap

TRAIN, TEST, VALIDATION = (split * SPLIT_SIZE for split in range(3))


def picture_name(board):
    return board.name.split("-")[-1]


def test_pictures_are_distinct_and_fill_their_grid():
    pictures = SHARED | TEST_ONLY
    assert (len(SHARED), len(TEST_ONLY), len(set(pictures.values()))) == (24, 6, 30)
    for name, picture in pictures.items():
        marks = "".join(picture.split())
        assert [len(row) for row in picture.split()] == [12] * 11, name
        assert set(marks) == set("#o."), name
        assert 6 <= marks.count("o") <= 12, name


@pytest.mark.parametrize("family", ["classic", "siege"])
@pytest.mark.parametrize(
    ("first", "pictures"), [(TRAIN, SHARED), (TEST, SHARED | TEST_ONLY), (VALIDATION, SHARED)]
)
def test_six_pictures_appear_only_in_the_test_split(family, first, pictures):
    for start in (first, first + SPLIT_SIZE - 30):
        assert {picture_name(make_level(family, start + step)) for step in range(30)} == set(pictures)


def test_a_classic_level_is_pegs_only_with_twelve_orange():
    for number in range(TEST, TEST + 60):
        board = make_level("classic", number)
        assert (board.objective, board.fixtures) == ("clear", ())
        assert 50 <= len(board.pegs) <= 68
        assert sum(peg.orange for peg in board.pegs) == 12


@pytest.mark.parametrize("stretch", [1.0, 1.125, 1.25, 1.375, 1.5])
def test_classic_levels_are_valid_and_permeable(stretch):
    for number in range(TEST, TEST + 30):
        board = make_level("classic", number, stretch=stretch)
        assert flaws(board) == []
        assert tightest_gap(board) >= 29


def test_levels_with_one_picture_differ_in_place_kinds_and_oranges():
    boards = [make_level("classic", 6 + len(SHARED) * step) for step in range(12)]
    assert {picture_name(board) for board in boards} == {"fish"}
    for key in ("x", "y", "kind", "orange"):
        assert len({tuple(getattr(peg, key) for peg in board.pegs) for board in boards}) == 12
    assert {board.pegs[0].x < board.pegs[1].x for board in boards} == {True, False}  # Some are mirrored.
