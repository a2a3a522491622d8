"""The keywords that every environment takes."""

from typing import Annotated, Any, Literal

from pydantic import Field

from pegenv.tables import NotTruthValue, Table, Word, validate

MAX_NOISE = 1000
RENDER_MODES = ("rgb_array", "human", "ansi")

_BinCount = Annotated[int, Field(ge=1, le=65537)]


class Options(Table):
    """`docs/environment.md` says what each means."""

    family: Word[Literal["classic", "siege", "campaign"]] = "classic"
    board: Any = None
    split: Word[Literal["train", "test", "validation"]] = "train"
    num_levels: Annotated[int, Field(ge=0), NotTruthValue] = 0
    start_level: Annotated[int, Field(ge=0), NotTruthValue] = 0
    preset: Word[Literal["easy", "normal", "hard"]] = "normal"
    action_mode: Word[Literal["continuous", "bins", "discrete", "integer"]] = "continuous"
    action_bins: tuple[_BinCount, _BinCount, _BinCount] | None = None
    obs_mode: Word[Literal["features", "pegs", "image"]] = "features"
    reward_mode: Word[Literal["score", "win"]] = "score"
    reward_scale: Annotated[float, Field(allow_inf_nan=False), NotTruthValue] = 1.0
    shot_noise: Annotated[float, Field(ge=0, le=MAX_NOISE), NotTruthValue] = 0.0
    render_mode: Literal["rgb_array", "human", "ansi"] | None = None
    ascii_settings: Any = None


def read_options(keywords: dict[str, Any]) -> Options:
    return validate(Options, keywords)
