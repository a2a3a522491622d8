"""Record the `search` agent as a Minari data set, and load it again.

Needs `pip install "minari[create,hdf5]"`. Minari keeps it under ~/.minari, or MINARI_DATASETS_PATH.
"""

import gymnasium as gym
import minari

import pegenv

ENV_ID, DATASET = "pegenv/Classic-v0", "pegenv/classic/search-v0"

agent = pegenv.load_agent("search")
env = minari.DataCollector(gym.make(ENV_ID, **agent.env_kwargs), record_infos=True)
# Minari records a single environment and agents plan on a vector one, so a batch of one plays along.
twin = gym.make_vec(ENV_ID, num_envs=1, **agent.env_kwargs).unwrapped

for seed in range(20):
    env.reset(seed=seed)
    obs, _ = twin.reset(seed=seed)
    terminated = False
    while not terminated:
        actions = agent.act(obs, twin)
        obs, *_ = twin.step(actions)
        _, _, terminated, _, _ = env.step(actions[0])

env.create_dataset(DATASET, algorithm_name="search", description="The best of 32 simulated shots.")
env.close()

dataset = minari.load_dataset(DATASET)
game = dataset[0]
again = dataset.recover_environment()
again.reset(seed=0)
assert [again.step(action)[1] for action in game.actions] == game.rewards.tolist()
assert game.infos["score"][-1] == game.rewards.sum()
print(
    f"{dataset.total_episodes} games, {dataset.total_steps} shots; the first scored {game.rewards.sum():,.0f}"
)
