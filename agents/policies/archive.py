"""The file of a trained agent or a checkpoint: numpy's .npz, with a JSON header and no pickle."""

import json
import zipfile
import zlib
from dataclasses import dataclass, field
from pathlib import Path
from tokenize import TokenError

import numpy as np

from pegenv.toolkit import UserError, atomic_path, refuse_newer_format, saving, within

from ..training.recipe_files import recipe_from
from .recipe import Recipe

FORMAT = 1
MAX_BYTES = 2**32  # Unpacked. Only a replay buffer comes anywhere near.

Arrays = dict[str, np.ndarray]
Row = dict[str, float | str]

_PARTS = ("weights", "optimizer", "memory")
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, TokenError, RuntimeError)


@dataclass(frozen=True)
class Archive:
    """An agent is the first three fields. A checkpoint adds what is needed to go on training."""

    recipe: Recipe
    steps: int
    weights: Arrays
    optimizer: Arrays = field(default_factory=dict)
    memory: Arrays = field(default_factory=dict)
    cpu_seconds: float = 0.0
    history: tuple[Row, ...] = ()

    @property
    def just_evaluated(self) -> bool:
        return bool(self.history) and self.history[-1]["steps"] == self.steps

    def agent_only(self) -> "Archive":
        return Archive(self.recipe, self.steps, self.weights)

    def save(self, path: Path) -> None:
        header = {
            "format": FORMAT,
            "recipe": self.recipe.to_dict(),
            "steps": self.steps,
            "cpu_seconds": self.cpu_seconds,
            "history": self.history,
        }
        arrays = {f"{part}/{name}": array for part in _PARTS for name, array in getattr(self, part).items()}
        with saving(), atomic_path(path) as draft:
            np.savez(draft, header=np.bytes_(json.dumps(header)), **arrays)


def load_archive(path: Path) -> Archive:
    try:
        return _read(path)
    except UserError as error:
        raise UserError(within(path, error)) from None
    except OSError as error:
        raise UserError(f"{path}: cannot be read: {error.strerror}") from None
    except MemoryError:
        raise UserError(f"{path}: there is not enough memory to read it, or it is damaged") from None
    except (ValueError, KeyError, TypeError, AttributeError, *_DAMAGE):
        raise UserError(f"{path}: this file is damaged, or was not written by `pegenv train`") from None


def _read(path: Path) -> Archive:
    with zipfile.ZipFile(path) as packed:
        if sum(member.file_size for member in packed.infolist()) > MAX_BYTES:
            raise UserError(f"it unpacks to more than the limit of {MAX_BYTES:,} bytes")
    with np.load(path, allow_pickle=False) as file:
        header = json.loads(file["header"].item())
        refuse_newer_format(header, FORMAT)
        parts = {
            part: {name.removeprefix(f"{part}/"): file[name] for name in file if name.startswith(f"{part}/")}
            for part in _PARTS
        }
    if not all(np.isfinite(array).all() for array in parts["weights"].values()):
        raise UserError("some of its weights are not finite numbers")
    return Archive(
        recipe=recipe_from(header["recipe"], "recipe"),
        steps=int(header["steps"]),
        cpu_seconds=float(header["cpu_seconds"]),
        history=tuple(map(dict, header["history"])),
        **parts,
    )
