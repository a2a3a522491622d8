"""Run the tutorials at full length, and write their real output and pictures into them."""

import argparse
import contextlib
import shutil
import sys
import tempfile
from pathlib import Path

from PIL import Image

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from tests.manual import ROOT, TUTORIALS, follow

# Each picture in docs/, and the file that a step makes.
PICTURES = {
    "tutorial-curve.png": "runs/first/curve.png",
    "tutorial-jellyfish.jpg": "jellyfish.png",
    "tutorial-aims.png": "aims.png",
    "tutorial-frame.jpg": "frame.png",
}


def refresh(page: Path) -> None:
    text = page.read_text(encoding="utf-8")
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        shutil.copytree(ROOT / "configs", "configs")
        for step in reversed(list(follow(page))):
            if step.shown_at:
                text = text[: step.shown_at.start] + step.output + text[step.shown_at.stop :]
        for name, made in PICTURES.items():
            if name in text:
                Image.open(made).convert("RGB").save(
                    page.parent / name, optimize=True, quality=88, subsampling=0
                )
    page.write_text(text, encoding="utf-8")


def main() -> None:
    pages = {page.stem.removeprefix("tutorial-"): page for page in TUTORIALS}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=pages, help="one tutorial")
    only = parser.parse_args().only
    for page in [pages[only]] if only else TUTORIALS:
        refresh(page)


if __name__ == "__main__":
    main()
