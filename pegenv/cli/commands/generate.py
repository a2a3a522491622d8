"""`pegenv generate`: a graded set of boards."""

from pathlib import Path
from typing import Annotated

import typer

from pegenv.boards import BOARD_SUFFIXES
from pegenv.cli.common import ForceFlag, JsonFlag, print_json, progress_bar, refuse_unwritable, tell
from pegenv.cli.measuring import SeedOption, ThreadsOption, print_table
from pegenv.difficulty.report.reasons import points
from pegenv.difficulty.sampling import Sampling
from pegenv.difficulty.tuning.curriculum import FAMILIES, grade
from pegenv.support.errors import UserError, quote
from pegenv.support.saving import claimed, saving


def generate(
    difficulty: Annotated[str, typer.Option(metavar="LOW:HIGH", help="A range of the scale, such as 30:60.")],
    count: Annotated[int, typer.Option(metavar="N", help="How many boards.")] = 10,
    out: Annotated[Path, typer.Option(metavar="DIR", help="A folder with no boards in it yet.")] = Path(
        "graded"
    ),
    family: Annotated[str, typer.Option(metavar="TEXT", help=f"One of {', '.join(FAMILIES)}.")] = "classic",
    seed: SeedOption = 0,
    force: ForceFlag = False,
    as_json: JsonFlag = False,
    threads: ThreadsOption = None,
) -> None:
    """Write boards that rise evenly in difficulty, for a curriculum or a campaign.

    Examples:
      # Ten boards, from easy to hard.
      pegenv generate --difficulty 30:60 --out levels
    """
    low, high = parse_range(difficulty)
    refuse_mixing(out, force)
    with progress_bar("Generating", count) as advance:
        graded = grade(low, high, count, family, Sampling(seed=seed, num_threads=threads), advance)
    files = dict(zip(numbered(out, [f"{family}.toml"] * count), graded, strict=True))
    with saving():
        for path, each in files.items():
            with claimed(path, force):
                each.board.save(path)
    if as_json:
        print_json([{"board": str(path), **each.to_dict()} for path, each in files.items()])
    else:
        rows = [
            (path, each.board.name, each.board.balls, points(each.difficulty)) for path, each in files.items()
        ]
        print_table(("board", "name", "balls", "difficulty (95%)"), rows)
    tell(f"Wrote {out}")


def refuse_mixing(out: Path, force: bool) -> None:
    refuse_unwritable(folder=out)
    if not force and out.exists() and any(path.suffix.lower() in BOARD_SUFFIXES for path in out.iterdir()):
        raise UserError(
            f"{out} already holds boards, which would mix with these; give another --out, or --force"
        )


def numbered(folder: Path, names: list[str]) -> list[Path]:
    """Files that sort in this order."""
    return [folder / f"{number:0{len(str(len(names)))}}-{name}" for number, name in enumerate(names, 1)]


def parse_range(text: str) -> tuple[float, float]:
    try:
        low, high = map(float, text.split(":"))
    except ValueError:
        raise UserError(f"write the difficulty as LOW:HIGH, such as 30:60, not {quote(text)}") from None
    return low, high
