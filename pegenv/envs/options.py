"""The keywords that every environment takes, and the options of `reset`."""

import dataclasses
import difflib
import warnings
from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from pegenv.envs.task.actions import ACTIONS, DEFAULT_BINS, previewed
from pegenv.envs.task.observations import OBSERVATIONS, image, pegs
from pegenv.envs.task.plug_ins import is_import_path
from pegenv.envs.task.rewards import REWARDS
from pegenv.envs.task.vary import read_ranges
from pegenv.kernel.rules.constants import PHYSICS
from pegenv.levels.build import Family
from pegenv.levels.generator import SPLITS
from pegenv.levels.presets import Preset, preset_name
from pegenv.support.errors import UnknownKeyword, UserError, quote, suggest
from pegenv.support.tables import (
    NotTruthValue,
    Table,
    checked_integer,
    one_of,
    plain,
    validate,
)

MAX_NOISE = 1000
RENDER_MODES = ("rgb_array", "human", "ansi")

_BinCount = Annotated[int, Field(ge=1, le=65537)]
_Bins = Annotated[tuple[_BinCount, ...], Field(min_length=3, max_length=4)]
_ImageSide = Annotated[int, Field(ge=8, le=image.MAX_SIDE), NotTruthValue]
_ImageSize = Annotated[tuple[_ImageSide, ...], Field(min_length=2, max_length=2)]


def _one_of(table: Iterable[str], or_own: bool = False) -> BeforeValidator:
    def check(given: Any) -> Any:
        if or_own and (callable(given) or is_import_path(given)):
            return given
        if or_own and hasattr(given, "space"):
            raise UserError(f"{type(given).__name__} cannot be called; give it a method __call__(self, envs)")
        return one_of(list(map(str, table)), given, "cannot be")

    return BeforeValidator(check)


def _as_ascii_settings(given: Any) -> Any:
    if given is None:
        return None
    from pegenv.render.terminal.settings import AsciiSettings

    fields = {field.name for field in dataclasses.fields(AsciiSettings)}
    if isinstance(given, Mapping) and given.keys() <= fields:  # As a spec's JSON has them.
        return AsciiSettings(**given)
    if not isinstance(given, AsciiSettings):
        raise UserError(f"must be a pegenv.AsciiSettings or a table of its fields, not {quote(given)}")
    return given


class Options(Table):
    """`docs/environment.md` says what each means."""

    family: Annotated[str, _one_of(Family)] = Family.CLASSIC.value
    board: Any = None
    split: Annotated[str, _one_of(SPLITS)] = "train"
    num_levels: Annotated[int, Field(ge=0), NotTruthValue] = 0
    start_level: Annotated[int, Field(ge=0), NotTruthValue] = 0
    preset: Annotated[str, BeforeValidator(preset_name)] = Preset.NORMAL.value
    physics: Annotated[int, Field(ge=1, le=PHYSICS), NotTruthValue] = 1
    vary: Annotated[Any, BeforeValidator(read_ranges)] = None
    action_mode: Annotated[str, _one_of(ACTIONS)] = "continuous"
    action_bins: Annotated[_Bins | None, BeforeValidator(plain)] = None
    timing: bool = False
    obs_mode: Annotated[Any, _one_of(OBSERVATIONS, or_own=True)] = "features"
    image_size: Annotated[_ImageSize, BeforeValidator(plain)] = image.SIZE
    peg_rows: Annotated[int, Field(ge=1, le=pegs.ROWS), NotTruthValue] = pegs.ROWS
    preview_shots: Annotated[int, Field(ge=1, le=previewed.MAX_SHOTS), NotTruthValue] = previewed.SHOTS
    reward_mode: Annotated[Any, _one_of(REWARDS, or_own=True)] = "score"
    reward_scale: Annotated[float, Field(allow_inf_nan=False), NotTruthValue] = 1.0
    shot_noise: Annotated[float, Field(ge=0, le=MAX_NOISE), NotTruthValue] = 0.0
    render_mode: Literal["rgb_array", "human", "ansi", "rgb_array_list", "ansi_list"] | None = None
    ascii_settings: Annotated[Any, BeforeValidator(_as_ascii_settings)] = None


def read_options(keywords: Mapping[str, Any]) -> Options:
    return validate(Options, keywords)


def read_keywords(keywords: Mapping[str, Any], own: Sequence[str] = ()) -> Options:
    """The options for a new environment, whose class takes the keywords `own` as well."""
    known = [*Options.model_fields, *own]
    for key in keywords:
        if key not in known:  # In Python's words, which libraries look for.
            raise UnknownKeyword(f"got an unexpected keyword argument {quote(key)}; {suggest(key, known)}")
    options = read_options(keywords)
    if len(options.action_bins or ()) == 4 and not options.timing:
        raise UserError("action_bins: a fourth count is for the wait; pass timing=True, or give three")
    if options.action_bins and options.action_mode not in DEFAULT_BINS:
        modes = " or ".join(map(repr, DEFAULT_BINS))
        warnings.warn(f"action_bins has no effect unless action_mode is {modes}", stacklevel=3)
    if options.ascii_settings and options.render_mode not in ("ansi", "ansi_list"):
        warnings.warn("ascii_settings has no effect unless render_mode is 'ansi'", stacklevel=3)
    return options


def read_step_limit(limit: Any) -> int | None:
    """`max_episode_steps`, for which -1 is Gymnasium's other way to say none."""
    return None if plain(limit) in (None, -1) else checked_integer("max_episode_steps", limit, 1, 2**62)


def read_reset_options(options: Any, known: Sequence[str] = ("level",)) -> Mapping[str, Any]:
    """An unknown option that is no slip only warns, since wrappers pass their own on."""
    if not options:
        return {}
    if not isinstance(options, Mapping):
        raise UserError(f"options must be a dict such as {{'level': 3}}, not {quote(options)}")
    for key in options:
        if key in known:
            continue
        if difflib.get_close_matches(str(key).lower(), known, 1, 0.8):
            raise UserError(f"reset has no option {quote(key)}; {suggest(key, known)}")
        warnings.warn(f"reset ignores the option {quote(key)}; {suggest(key, known)}", stacklevel=3)
    return options
