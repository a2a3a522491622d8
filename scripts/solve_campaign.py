"""Find a winning sequence of shots for every campaign level on `hard`, for the tests to replay."""

import json
from pathlib import Path

import pegenv
from pegenv.levels.campaign import CAMPAIGN
from pegenv.support.saving import write_atomically

WINS = Path(__file__).parent.parent / "tests" / "data" / "campaign_wins.json"
SOLVER = "search:shots=512,objective=win"


def winning_shots(number: int) -> list[list[int]]:
    board = pegenv.make_level("campaign", number, preset="hard")
    games = pegenv.evaluate(SOLVER, games=4, board=board, num_threads=1).games
    if not games.won.any():
        raise SystemExit(f"no win was found on level {number}")
    return games.shots_of(int(games.won.argmax())).tolist()


def main() -> None:
    lines = [f'"{number}": {json.dumps(winning_shots(number))}' for number in range(1, len(CAMPAIGN) + 1)]
    write_atomically(WINS, "{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main()
