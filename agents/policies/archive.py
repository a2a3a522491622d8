"""The file of a trained agent or a checkpoint: numpy's .npz, with a JSON header and no pickle."""

import json
import math
import zipfile
import zlib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from tokenize import TokenError
from typing import cast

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

    @property
    def training_cost(self) -> tuple[int | None, int | None]:
        """The shots played and simulated. Those of a teacher, or of a `start`, are unknown."""
        recipe, rehearse = self.recipe, self.recipe.rehearse
        if recipe.start or recipe.distil:
            return None if recipe.start else self.steps, None
        if recipe.plan:  # With those of the policy that proposes its shots.
            played, simulated = cast(tuple[int, int], shipped_archive("generalist").training_cost)
            return played + self.steps, simulated + self.steps * (recipe.plan.shots + recipe.plan.checks)
        if rehearse is None:
            return self.steps, 0
        share = rehearse.share / sum(stage.share for stage in recipe.stages.values())
        a_round = rehearse.n_steps * recipe.env.num_envs
        rehearsed = min(self.steps, math.ceil(share * recipe.steps / a_round) * a_round)
        return self.steps, rehearsed * rehearse.shots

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


@cache
def shipped_archive(name: str) -> Archive:
    return load_archive(Path(__file__).with_name(f"{name}.npz"))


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
