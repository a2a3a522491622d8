"""Write docs/board.schema.json: keys and ranges from the models, and their meanings from docs/boards.md."""

import json
import re
from pathlib import Path
from typing import Any

from pegenv.boards.document import Document
from pegenv.support.saving import write_atomically

DOCS = Path(__file__).resolve().parent.parent / "docs"
# The sections of the page that describe each model's keys. A later one overrides an earlier one.
SECTIONS = {
    "Document": ["Settings"],
    "MirroredPeg": ["Pegs"],
    "PegStyle": ["Pegs"],
    "PegCurve": ["Pegs", "Rails"],
    "BlockCurve": ["Pegs", "Rails"],
    "MirroredFixture": ["Pegs", "Fixtures"],
    "PegLayout": ["Pegs", "Layouts"],
    "FixtureLayout": ["Pegs", "Fixtures", "Layouts"],
    "Motion": ["Motion"],
    "BallSpec": ["Balls"],
    "HeavyBallSpec": ["Balls"],
    "FoamBallSpec": ["Balls"],
    "SteelBallSpec": ["Balls"],
}


def meanings(section: str) -> dict[str, str]:
    """The last column of the section's table, by key."""
    page = (DOCS / "boards.md").read_text(encoding="utf-8")
    text = page.split(f"\n## {section}\n")[1].split("\n## ")[0]
    rows = re.findall(r"^\| (`[^|]+) \|.*\| ([^|]+) \|$", text, re.MULTILINE)
    return {key: meaning for keys, meaning in rows for key in re.findall(r"`(\w+)`", keys)}


def board_schema() -> dict[str, Any]:
    schema = Document.model_json_schema()
    models = {"Document": schema, **schema["$defs"]}
    for name, sections in SECTIONS.items():
        described = {key: meaning for section in sections for key, meaning in meanings(section).items()}
        for key, field in models[name]["properties"].items():
            field["description"] = described[key]
            field.pop("title", None)

    # What the models do in code, and pydantic therefore cannot see.
    for name in ("MirroredFixture", "BlockCurve", "FixtureLayout"):
        models[name]["properties"]["kind"]["description"] = "What the fixture is."
    del models["MirroredPeg"]["properties"]["hp"]["default"]
    del models["MirroredFixture"]["properties"]["shape"]["default"]
    for model in models.values():
        model["properties"].get("mirror", {}).get("anyOf", []).append({"type": "boolean"})
    legend, kinds = schema["properties"]["legend"], models["MirroredPeg"]["properties"]["kind"]["enum"]
    legend["additionalProperties"] = {"anyOf": [{"enum": kinds}, legend["additionalProperties"]]}
    schema["properties"]["picture"]["anyOf"].append({"type": "array", "items": {"type": "string"}})
    schema["properties"]["$schema"] = {"type": "string"}
    schema["anyOf"] = [{"required": ["pegs"]}, {"required": ["picture"]}]
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema, "title": "pegenv board"}


if __name__ == "__main__":
    write_atomically(DOCS / "board.schema.json", json.dumps(board_schema(), indent=1) + "\n")
