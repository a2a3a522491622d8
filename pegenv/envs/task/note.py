"""The note of its task that an environment leaves on its action space, which a saved model keeps."""

from collections.abc import Mapping, Sequence
from typing import Any

import cloudpickle

from pegenv.boards import Board
from pegenv.envs.options import Options
from pegenv.support.errors import UserError

FORMAT = 1
MODES = ("obs_mode", "image_size", "peg_rows", "preview_shots", "action_mode", "action_bins", "timing")
GAMES = (
    "family", "board", "start_level", "num_levels", "preset", "physics", "vary", "shot_noise",
    "max_episode_steps",
)  # fmt: skip


class TaskNote(dict[str, Any]):
    """Pickles as plain data, whatever the user's code in it: a model must always save and load."""

    def __init__(self, options: Options, bins: Sequence[int], boards: Sequence[Board]) -> None:
        super().__init__({key: getattr(options, key, None) for key in (*MODES, *GAMES)}, format=FORMAT)
        self.update(board=boards or options.board, action_bins=tuple(bins) if len(bins) > 1 else None)

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, ({key: _stored(value) for key, value in self.items()},)


def _stored(value: Any) -> Any:
    if isinstance(value, list):
        return [each.to_dict() if isinstance(each, Board) else each for each in value]
    try:
        return cloudpickle.dumps(value) if callable(value) else value
    except Exception:  # Users' objects refuse in any way that they like.
        return b""


def recalled(note: Mapping[str, Any], keys: Sequence[str]) -> dict[str, Any]:
    """Some of a note's keywords, with the user's code as it was."""
    keywords = {key: note[key] for key in keys}
    for key, value in keywords.items():
        try:
            keywords[key] = cloudpickle.loads(value) if isinstance(value, bytes) else value
        except Exception as error:
            cause = f"cannot be loaded: {error}" if value else "could not be pickled with it"
            raise UserError(f"the model's {key} is code that {cause}") from error
    return keywords
