"""Print the win rates that docs/levels.md gives, with 95% intervals. None depends on the machine."""

from typing import Annotated, Any

import typer

import pegenv
from pegenv.levels.campaign import LEVELS_A_BIOME
from pegenv.levels.siege.biomes import BIOMES

AGENTS = ("random", "aimer", "search:objective=score")
GENERATED = [
    ("Classic", "normal"),
    ("Siege", "easy"),
    ("Siege", "normal"),
    ("Siege", "hard"),
    ("Arcade", "normal"),
]


def print_row(label: str, env_id: str, games: int, **options: Any) -> None:
    rates = [pegenv.evaluate(agent, env_id, games, **options).win_rate for agent in AGENTS]
    cells = [f"{rate.value:.1%} ({100 * rate.low:.1f} to {100 * rate.high:.1f})" for rate in rates]
    print("|", " | ".join([label, *cells]), "|", flush=True)


def main(games: Annotated[int, typer.Option(help="For each agent in each row.")] = 4000) -> None:
    print("| levels |", " | ".join(f"`{agent}`" for agent in AGENTS), "|")
    print("|---" * (1 + len(AGENTS)) + "|")
    for family, preset in GENERATED:
        print_row(f"{family}, {preset}", f"pegenv/{family}-v0", games, preset=preset)
    for index, biome in enumerate(BIOMES):
        levels = {"start_level": index * LEVELS_A_BIOME, "num_levels": LEVELS_A_BIOME}
        print_row(f"Campaign, {biome}", "pegenv/Campaign-v0", games, **levels)


if __name__ == "__main__":
    typer.run(main)
