"""A player's campaign and banner, and the file that keeps them."""

import hashlib
import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal, Self, TypeVar

import platformdirs
from pydantic import Field, NonNegativeInt, PositiveInt, ValidationInfo, field_validator

from pegenv.levels.campaign import CAMPAIGN
from pegenv.levels.presets import Preset
from pegenv.render.banner import COLOURS, DEVICES, Banner
from pegenv.support.errors import UserError, quote, suggest
from pegenv.support.files import read_table, refuse_newer_format, write_atomically
from pegenv.support.tables import Table, validate, within

LEVELS = len(CAMPAIGN)

LevelNumber = Annotated[int, Field(ge=1, le=LEVELS)]


class Progress(Table):
    format: Literal[1] = 1
    preset: Preset | None = None
    level: LevelNumber = 1  # where play resumes
    won: dict[LevelNumber, NonNegativeInt] = Field(default_factory=dict)  # the best scores
    banner_colour: str | None = None
    banner_device: str | None = None

    @field_validator("preset", mode="before")
    @classmethod
    def _check_preset(cls, name: object) -> object:
        if name not in (None, *Preset):
            raise ValueError(f"cannot be {quote(name)}; {suggest(name, Preset)}")
        return name

    @field_validator("banner_colour", "banner_device")
    @classmethod
    def _check_name(cls, name: str | None, field: ValidationInfo) -> str | None:
        known = COLOURS if field.field_name == "banner_colour" else DEVICES
        if name is not None and name not in known:
            raise ValueError(f"unknown; {suggest(name, known)}")
        return name

    @property
    def banner(self) -> Banner | None:
        if self.banner_colour and self.banner_device:
            return Banner(self.banner_colour, self.banner_device)
        return None

    def is_open(self, level: int) -> bool:
        return level == 1 or level in self.won or level - 1 in self.won

    def at(self, level: int) -> Self:
        return self.model_copy(update={"level": level})

    def after_win(self, level: int, score: int, last: int = LEVELS) -> Self:
        won = self.won | {level: max(score, self.won.get(level, 0))}
        return self.model_copy(update={"won": dict(sorted(won.items())), "level": min(level + 1, last)})

    def restarted(self, preset: Preset, seen: "Progress | None" = None) -> Self:
        """Only what the player has `seen` is forgotten. Another window's campaign stays, or is joined."""
        seen = seen or self
        known = seen.won.items() if seen.preset == self.preset else ()
        won = dict(each for each in self.won.items() if each not in known)
        if self.preset != preset and (won or self.preset != seen.preset):
            return self
        return self.model_copy(update={"preset": preset, "level": 1, "won": won})

    def with_banner(self, banner: Banner) -> Self:
        return self.model_copy(update={"banner_colour": banner.colour, "banner_device": banner.device})

    def save(self, path: Path) -> None:
        write_atomically(path, json.dumps(self.model_dump(), indent=1) + "\n")


class FolderProgress(Progress):
    """Through a designer's boards. A win stays with its file's name, as others come and go."""

    preset: Preset | None = Preset.NORMAL
    level: PositiveInt = 1
    won: dict[PositiveInt, NonNegativeInt] = Field(default_factory=dict)
    boards: tuple[str, ...]  # the files that the numbers stand for

    def among(self, names: Sequence[str]) -> Self:
        """Numbered as `names` are. Won boards that are missing follow those, in case they come back."""
        old = dict(enumerate(self.boards, 1))
        won = {old[level]: score for level, score in self.won.items() if level in old}
        new = {name: level for level, name in enumerate(dict.fromkeys([*names, *won]), 1)}
        level = new[old[self.level]] if old.get(self.level) in names else min(self.level, len(names))
        return self.model_copy(
            update={"boards": tuple(new), "level": level, "won": {new[name]: won[name] for name in won}}
        )


P = TypeVar("P", bound=Progress)


def default_path(folder: Path | None = None) -> Path:
    """For the campaign, or for a folder of boards."""
    name = (
        f"folders/{hashlib.sha256(os.fsencode(folder.resolve())).hexdigest()[:16]}" if folder else "campaign"
    )
    return platformdirs.user_data_path("pegenv", appauthor=False) / f"{name}.json"


def load_progress(path: Path, blank: P = Progress()) -> P:  # type: ignore[assignment]  # noqa: B008
    """The saved progress, or `blank` if there is no file. A damaged file, or another kind, is an error."""
    if not path.exists():
        return blank
    table = read_table(path)
    try:
        refuse_newer_format(table)
        return validate(type(blank), table)
    except UserError as error:
        raise UserError(within(path, error)) from None
