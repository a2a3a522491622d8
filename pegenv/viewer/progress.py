"""A player's campaign and banner, and the file that keeps them."""

import hashlib
import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, Self

import platformdirs
from pydantic import Field, NonNegativeInt, PositiveInt

from pegenv.levels.campaign import CAMPAIGN
from pegenv.levels.presets import Preset
from pegenv.render.banner import COLOURS, DEVICES, Banner
from pegenv.support.reading import read_table, refuse_newer_format
from pegenv.support.saving import write_atomically
from pegenv.support.tables import Table, validate

LEVELS = len(CAMPAIGN)

LevelNumber = Annotated[int, Field(ge=1, le=LEVELS)]
if TYPE_CHECKING:  # A type checker cannot read a computed Literal.
    BannerColour = str
    BannerDevice = str
else:
    BannerColour, BannerDevice = Literal[*COLOURS], Literal[*DEVICES]


class Progress(Table):
    format: Literal[1] = 1
    preset: Preset | None = None
    level: LevelNumber = 1  # where play resumes
    won: dict[LevelNumber, NonNegativeInt] = Field(default_factory=dict)  # the best scores
    banner_colour: BannerColour | None = None
    banner_device: BannerDevice | None = None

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


def default_path(folder: Path | None = None) -> Path:
    """For the campaign, or for a folder of boards."""
    home = platformdirs.user_data_path("pegenv", appauthor=False)
    if folder is None:
        return home / "campaign.json"
    return home / "folders" / f"{hashlib.sha256(os.fsencode(folder.resolve())).hexdigest()[:16]}.json"


def load_progress(path: Path, boards: Sequence[str] | None = None) -> Progress:
    """Of the campaign, or of a folder of these boards. A damaged file, or another kind, is an error."""
    if not path.exists():
        return Progress() if boards is None else FolderProgress(boards=tuple(boards))
    table = read_table(path)
    refuse_newer_format(table, source=path)
    if boards is None:
        return validate(Progress, table, path)
    return validate(FolderProgress, table, path).among(boards)
