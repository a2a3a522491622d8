"""A GIF written as its frames come, each holding only the pixels that changed.

Pillow's own `save_all` keeps every frame in memory, and a game has thousands.
"""

from functools import lru_cache
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray
from PIL import GifImagePlugin, Image, ImageChops

from pegenv.render.dither import bayer

UNCHANGED = 255  # The transparent index; colours take the others.
GRAIN = 12  # Of 255: the dither that hides the bands in a sky of few colours.
TRAILER = b";"
KEEP_FRAME = 1  # The disposal method that leaves a frame under the next.


class GifWriter:
    def __init__(self, file: BinaryIO, fps: float) -> None:
        self._file, self._fps = file, fps
        self._count = 0
        self._colours = Image.new("P", (1, 1))
        self._own_colours = False
        self._shown: NDArray[np.uint8] | None = None

    def choose_colours(self, sample: Image.Image) -> None:
        """Fit the palette of the frames that follow to `sample`."""
        self._colours = sample.quantize(UNCHANGED, Image.Quantize.MAXCOVERAGE, kmeans=sample.width)
        self._own_colours, self._shown = self._count > 0, None

    def add(self, frame: Image.Image) -> None:
        frame = ImageChops.add(frame, _grain(frame.size), offset=-GRAIN // 2)
        indices = np.asarray(frame.quantize(palette=self._colours, dither=Image.Dither.NONE))
        patch, offset = self._changes(indices)
        patch.putpalette(bytes(self._colours.getpalette() or ()).ljust(3 * 256, b"\0"))
        if not self._count:
            self._file.writelines(GifImagePlugin.getheader(patch, info={"loop": 0})[0])
        self._file.writelines(
            GifImagePlugin.getdata(
                patch,
                offset,
                duration=self._next_duration(),
                transparency=UNCHANGED,
                disposal=KEEP_FRAME,
                include_color_table=self._own_colours,
            )
        )

    def finish(self) -> None:
        self._file.write(TRAILER)

    def _changes(self, indices: NDArray[np.uint8]) -> tuple[Image.Image, tuple[int, int]]:
        changed = np.ones_like(indices, dtype=bool) if self._shown is None else indices != self._shown
        self._shown = indices
        box = Image.fromarray(changed).getbbox() or (0, 0, 1, 1)
        return Image.fromarray(np.where(changed, indices, np.uint8(UNCHANGED))).crop(box), box[:2]

    def _next_duration(self) -> int:
        """In milliseconds. A GIF counts in hundredths, so 30 frames a second last 30, 40, 30, ..."""
        start, end = (round(100 * count / self._fps) for count in (self._count, self._count + 1))
        self._count += 1
        return 10 * (end - start)


@lru_cache(maxsize=1)
def _grain(size: tuple[int, int]) -> Image.Image:
    return Image.fromarray((GRAIN * (bayer(size[1], size[0]) + 0.5)).round().astype(np.uint8)).convert("RGB")
