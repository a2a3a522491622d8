"""A best-first search for a winning line of shots. One batch holds its open positions, of every depth."""

import gymnasium as gym
import numpy as np

import pegenv

EXPANDED, TRIES, KEPT = 16, 64, 256  # Positions a round; shots from each; positions that stay open.
SHOT_COST = 2  # A shot must clear more orange pegs than this to look like progress.


def winning_line(game: pegenv.Game, rounds: int = 100) -> list[list[int]] | None:
    envs = gym.make_vec("pegenv/Classic-v0").unwrapped  # It lends its observation and its randomness.
    envs.reset(seed=0)
    positions, lines = envs.fork([game]), [[]]
    for _ in range(rounds):
        costs = positions.status().orange_left + SHOT_COST * positions.conditions().turns
        best = np.argsort(np.where(positions.finished, np.inf, costs), kind="stable")[:KEPT]
        parents = best[:EXPANDED].repeat(TRIES)
        children = positions.fork(parents)
        shots = children.random_shots(1)[:, 0]
        won = children.step(shots)[-1]["is_success"]
        longer = [[*lines[parent], shot] for parent, shot in zip(parents, shots.tolist(), strict=True)]
        if won.any():
            return longer[won.argmax()]
        # The old positions stay open beside the new, so the search can go back on a shot.
        positions, lines = envs.fork([positions.view(best), children]), [lines[at] for at in best] + longer
    return None


if __name__ == "__main__":
    game = pegenv.Game(pegenv.make_level("arcade", 7))
    for shot in winning_line(game) or []:
        result = game.shoot(*shot)
        print(f"aim {shot[1]:6} clears {result.orange_cleared:2} orange pegs, and leaves {game.orange_left}")
    print("won" if game.won else "no win was found")
