"""Run the tutorial at full length, and write its real output and its picture into it."""

import contextlib
import sys
import tempfile
from pathlib import Path

from PIL import Image

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from tests.manual import TUTORIAL, follow


def main() -> None:
    text = TUTORIAL.read_text(encoding="utf-8")
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for step in reversed(list(follow(TUTORIAL))):
            if step.shown_at:
                text = text[: step.shown_at.start] + step.output + text[step.shown_at.stop :]
        picture = Image.open("jellyfish.png").convert("RGB")
    picture.save(TUTORIAL.parent / "tutorial-jellyfish.jpg", optimize=True, quality=88, subsampling=0)
    TUTORIAL.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
