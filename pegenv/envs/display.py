"""An environment's link to the renderer, which is imported only when a frame is first asked for."""

from typing import Any

from pegenv.envs.batch import Batch
from pegenv.envs.options import RENDER_MODES, Options
from pegenv.kernel.layout import Array

METADATA = {"render_modes": list(RENDER_MODES), "render_fps": 2}  # A frame is a whole shot.


class Display:
    """Remembers the boards as they were before the last step, so that a frame can show the shot."""

    def __init__(self, options: Options) -> None:
        self._options, self.mode = options, options.render_mode
        self._before: tuple[Array, Array] | None = None
        self._renderer: Any = None

    def remember(self, batch: Batch) -> None:
        if self.mode is not None:
            self._before = batch.rows.copy(), batch.slots.copy()

    def forget(self) -> None:
        self._before = None

    def frames(self, batch: Batch) -> list[Any]:
        """A frame for each board. There is one window, which shows the first."""
        if self.mode is None:
            return [None] * batch.size
        if self._renderer is None:
            from pegenv.render.frames import Renderer

            self._renderer = Renderer(self.mode, self._options.ascii_settings)
        boards = range(1 if self.mode == "human" else batch.size)
        frames = [self._renderer.render(batch.game(board), self._last_shot(batch, board)) for board in boards]
        return frames + [None] * (batch.size - len(frames))

    def close(self) -> None:
        if self._renderer is not None:
            self._renderer.close()
            self._renderer = None

    def _last_shot(self, batch: Batch, board: int) -> Any:
        if self._before is None or batch.source.players > 1:
            return None
        rows, slots = self._before
        then, now = slots[board], batch.slots[board]
        if (then.games, then.turns + 1) != (now.games, now.turns):
            return None
        return batch.game(board, rows[board]), tuple(batch.last_shots[board, 0].tolist())

    def __reduce__(self) -> tuple[Any, ...]:
        return Display, (self._options.model_copy(update={"board": None}),)
