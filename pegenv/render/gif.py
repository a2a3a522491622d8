"""A GIF written as its frames come, each holding only the pixels that changed.

Pillow's own `save_all` keeps every frame in memory, and a game has thousands.
"""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
from PIL import GifImagePlugin, Image, ImageChops

from pegenv.render.dither import bayer
from pegenv.render.pictures import Size

UNCHANGED = 255  # The transparent index; colours take the others.
GRAIN = 12  # Of 255: the dither that hides the bands in a sky of few colours.
TRAILER = b";"
KEEP_FRAME = 1  # The disposal method that leaves a frame under the next.


def write_gif(path: Path, frames: Iterable[Image.Image], size: Size, fps: int, sample: Image.Image) -> None:
    """The palette is fitted to `sample`."""
    colours = sample.quantize(UNCHANGED, Image.Quantize.MAXCOVERAGE, kmeans=sample.width)
    grain = Image.fromarray((GRAIN * (bayer(*size[::-1]) + 0.5)).round().astype(np.uint8)).convert("RGB")
    shown, canvas = np.asarray(UNCHANGED), Image.new("P", size)
    canvas.putpalette(bytes(colours.getpalette() or ()).ljust(3 * 256, b"\0"))
    with path.open("wb") as file:
        file.writelines(GifImagePlugin.getheader(canvas, info={"loop": 0})[0])
        for count, frame in enumerate(frames):
            grainy = ImageChops.add(frame, grain, offset=-GRAIN // 2)
            indices = np.asarray(grainy.quantize(palette=colours, dither=Image.Dither.NONE))
            changed, shown = indices != shown, indices
            box = Image.fromarray(changed).getbbox() or (0, 0, 1, 1)
            patch = Image.fromarray(np.where(changed, indices, np.uint8(UNCHANGED))).crop(box)
            # In milliseconds. A GIF counts in hundredths, so 30 frames a second last 30, 40, 30, ...
            duration = 10 * (round(100 * (count + 1) / fps) - round(100 * count / fps))
            file.writelines(
                GifImagePlugin.getdata(
                    patch, box[:2], duration=duration, transparency=UNCHANGED, disposal=KEEP_FRAME
                )
            )
        file.write(TRAILER)
