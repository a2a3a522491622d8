"""An environment's link to the renderer, which is imported only when a frame is first asked for."""

from typing import Any

import numpy as np

from pegenv.envs.batch import Batch
from pegenv.envs.options import RENDER_MODES, Options
from pegenv.kernel.state.records import Array

METADATA = {"render_modes": list(RENDER_MODES), "render_fps": 2}  # A frame is a whole shot.


class Display:
    """Remembers the boards as they were before the last step, so that a frame can show the shot."""

    def __init__(self, options: Options) -> None:
        self._options, self.mode = options, options.render_mode
        self._before: Batch | None = None
        self._collected: dict[int, list[Any]] = {}
        self._renderer: Any = None

    @property
    def collects(self) -> bool:
        return self.mode is not None and self.mode.endswith("_list")

    def remember(self, batch: Batch) -> None:
        if self.mode is not None:
            self._before = batch.some()

    def forget(self) -> None:
        self._before, self._collected = None, {}

    def update(self, batch: Batch, boards: Array | None = None) -> None:
        """Follows a step or a reset, of all boards or a mask of them, in the modes that draw unasked."""
        if self.mode == "human":
            self._draw(batch, 0)
        elif self.collects:
            for board in range(batch.size) if boards is None else np.flatnonzero(boards).tolist():
                # A new game starts a new list, as under Gymnasium's RenderCollection.
                earlier = self._collected.get(board, []) if batch.counters["turns"][board] else []
                self._collected[board] = [*earlier, self._draw(batch, board)]

    def show_last_shot(self, batch: Batch, ended: Array) -> None:
        """Plays a game's end in the window, before a new game takes its place within the step."""
        if self.mode == "human" and ended[0]:
            self._draw(batch, 0)

    def frames(self, batch: Batch) -> list[Any]:
        """What `render` gives for each board. There is one window, which shows the first."""
        if self.collects:
            return [self._collected.pop(board, []) for board in range(batch.size)]
        if self.mode in (None, "human"):
            self.update(batch)
            return [None] * batch.size
        return [self._draw(batch, board) for board in range(batch.size)]

    def close(self) -> None:
        if self._renderer is not None:
            self._renderer.close()
            self._renderer = None

    def _draw(self, batch: Batch, board: int) -> Any:
        if self._renderer is None:
            from pegenv.render.frames import Renderer

            mode, wide = str(self.mode).removesuffix("_list"), self._options.family == "arcade"
            self._renderer = Renderer(mode, self._options.ascii_settings, wide=wide)
        return self._renderer.render(batch.game(board), self._last_shot(batch, board))

    def _last_shot(self, batch: Batch, board: int) -> Any:
        if self._before is None or batch.levels.players > 1:
            return None
        then, now = self._before.counters[board], batch.counters[board]
        if (then.games, then.turns + 1) != (now.games, now.turns):
            return None
        return self._before.game(board), tuple(batch.last_shots[board, 0].tolist())

    def __reduce__(self) -> tuple[Any, ...]:
        kept = {"_before": self._before, "_collected": self._collected}
        return Display, (self._options.model_copy(update={"board": None}),), kept
