"""The files of a run's folder, and who may write there."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import tomlkit

from pegenv.toolkit import UserError, require_extra

from ..policies.archive import load_archive
from ..policies.recipe import Recipe

AGENT_FILE = "agent.npz"
CHECKPOINT_FILE = "checkpoint.npz"
RECIPE_FILE = "recipe.toml"
PROGRESS_FILE = "progress.csv"
CURVE_FILE = "curve.png"
LOCK_FILE = ".train.lock"


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keep other runs out of the folder. The lock is the operating system's, so a killed run leaves none.

    Folders that were made only to hold the lock are removed again.
    """
    filelock = require_extra("filelock", "train")
    if folder.is_file():
        raise UserError(f"{folder} is a file; --out names a folder")
    with ExitStack() as undo:
        for place in reversed((folder, *folder.parents)):
            if not place.exists():
                place.mkdir(exist_ok=True)
                undo.callback(_try_to, place.rmdir)
        try:
            undo.enter_context(filelock.FileLock(folder / LOCK_FILE, timeout=0))
        except filelock.Timeout:
            raise UserError(f"{folder} is in use by another run; stop it, or choose another --out") from None
        undo.callback(_try_to, (folder / LOCK_FILE).unlink)  # On Windows, filelock removes it.
        for draft in folder.glob(".draft-*.npz"):  # A kill in the middle of a save leaves one.
            draft.unlink()
        yield


def _try_to(remove: Callable[[], None]) -> None:
    with suppress(OSError):
        remove()


def recipe_text(recipe: Recipe) -> str:
    return tomlkit.dumps(recipe.to_dict())


def check_unused(folder: Path, recipe: Recipe) -> None:
    """Refuse a new run that would replace a user's work. A run that never finished a round is none."""
    recipes = [recipe]
    if (folder / CHECKPOINT_FILE).exists():
        earlier = load_archive(folder / CHECKPOINT_FILE)
        if earlier.steps:
            raise UserError(
                f"{folder} already holds a run; add --resume to go on with it, or choose another --out"
            )
        recipes.append(earlier.recipe)
    elif (folder / AGENT_FILE).exists():
        raise _in_the_way(folder / AGENT_FILE)
    path = folder / RECIPE_FILE
    if path.exists() and path.read_bytes() not in [recipe_text(each).encode() for each in recipes]:
        raise _in_the_way(path)


def _in_the_way(path: Path) -> UserError:
    return UserError(f"the run would replace {path}; move that file, or choose another --out")


def check_inputs_are_safe(folder: Path, recipe: Recipe, recipe_file: Path | None) -> None:
    """Refuse a run that would write over its recipe or a board, or into a folder of its boards."""
    names = [AGENT_FILE, CHECKPOINT_FILE, PROGRESS_FILE, CURVE_FILE, LOCK_FILE]
    if not same_file(recipe_file, folder / RECIPE_FILE):  # As an input, that one is left as it is.
        names.append(RECIPE_FILE)
    for path in (recipe_file, *(recipe.env.board or ())):
        if any(same_file(path, output) for output in (folder, *(folder / name for name in names))):
            raise UserError(f"the run reads {path}, and would write to it; choose another --out")


def same_file(path: str | Path | None, other: Path) -> bool:
    return path is not None and Path(path).exists() and other.exists() and other.samefile(path)
