"""A curriculum that edits boards: one that the agent wins gets a tougher peg, and one that it loses a weaker.

So the boards settle where the agent wins about half of its games.
"""

import gymnasium as gym
import numpy as np

import pegenv

START = pegenv.Board.from_dict({"picture": "#o#o#o#\n#######\n##o#o##", "balls": 10})


def mutated(board: pegenv.Board, won: bool, rng: np.random.Generator) -> pegenv.Board:
    change = 2 if won else -2
    choices = [index for index, peg in enumerate(board.pegs) if peg.orange and peg.hp + change > 0]
    if not choices:
        return board
    index = rng.choice(choices)
    return board.replace_peg(index, hp=board.pegs[index].hp + change)


def evolve(steps: int, num_envs: int = 32) -> tuple[list[pegenv.Board], list[bool]]:
    """The boards at the end, and whether each game on the way was won."""
    agent, rng = pegenv.load_agent("search:shots=8,objective=win"), np.random.default_rng(0)
    envs = gym.make_vec("pegenv/Classic-v0", num_envs, **agent.env_kwargs)
    boards, wins = [START] * num_envs, []
    envs.unwrapped.queue_levels(boards)
    obs, _ = envs.reset(seed=0)
    for _ in range(steps):
        obs, _, terminated, _, info = envs.step(agent.act(obs, envs.unwrapped))
        ended = np.flatnonzero(terminated)
        for index in ended:
            wins.append(bool(info["is_success"][index]))
            boards[index] = mutated(boards[index], wins[-1], rng)
        envs.unwrapped.queue_levels([boards[index] for index in ended], ended)
    envs.close()
    return boards, wins


if __name__ == "__main__":
    boards, wins = evolve(1000)
    print(f"won {np.mean(wins[:32]):.0%} of the first games, and {np.mean(wins[-200:]):.0%} of the last")
    print("the orange pegs of one board now have hp", [peg.hp for peg in boards[0].pegs if peg.orange])
