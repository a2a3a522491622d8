"""What a package that adds agents or commands to pegenv may use."""

from pegenv.cli.common import JsonFlag, print_json, progress_bar, say, tell
from pegenv.cli.sources import resolve_boards
from pegenv.envs.planning import BatchView
from pegenv.envs.task.plug_ins import is_import_path
from pegenv.envs.task.vary import read_ranges
from pegenv.envs.vector import PegVectorEnv
from pegenv.evaluation.evaluate import env_id_for, has_splits
from pegenv.evaluation.games import game_seeds
from pegenv.evaluation.halving import keep_best
from pegenv.levels.presets import preset_name
from pegenv.sb3_agent import ModelAgent
from pegenv.support.errors import UserError, command_line, quote, require_extra, suggest
from pegenv.support.reading import read_table, refuse_newer_format
from pegenv.support.saving import atomic_path, saving, write_atomically
from pegenv.support.tables import NotTruthValue, Table, Word, validate, within

__all__ = [
    "BatchView",
    "JsonFlag",
    "ModelAgent",
    "NotTruthValue",
    "PegVectorEnv",
    "Table",
    "UserError",
    "Word",
    "atomic_path",
    "command_line",
    "env_id_for",
    "game_seeds",
    "has_splits",
    "is_import_path",
    "keep_best",
    "preset_name",
    "print_json",
    "progress_bar",
    "quote",
    "read_ranges",
    "read_table",
    "refuse_newer_format",
    "require_extra",
    "resolve_boards",
    "saving",
    "say",
    "suggest",
    "tell",
    "validate",
    "within",
    "write_atomically",
]
