"""A player's campaign and banner, and the file that keeps them."""

import json
from pathlib import Path
from typing import Annotated, Literal, Self

import platformdirs
from pydantic import Field, ValidationInfo, field_validator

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
    won: dict[LevelNumber, Annotated[int, Field(ge=0)]] = Field(default_factory=dict)  # the best scores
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

    def after_win(self, level: int, score: int) -> Self:
        won = self.won | {level: max(score, self.won.get(level, 0))}
        return self.model_copy(update={"won": dict(sorted(won.items())), "level": min(level + 1, LEVELS)})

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


def default_path() -> Path:
    return platformdirs.user_data_path("pegenv", appauthor=False) / "campaign.json"


def load_progress(path: Path) -> Progress:
    """The saved progress, or a blank if there is no file. A damaged file is an error."""
    if not path.exists():
        return Progress()
    table = read_table(path)
    try:
        refuse_newer_format(table)
        return validate(Progress, table)
    except UserError as error:
        raise UserError(within(path, error)) from None
