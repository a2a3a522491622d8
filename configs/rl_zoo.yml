# Hyperparameters for RL Baselines3 Zoo:
#   python -m rl_zoo3.train --algo ppo --env pegenv/Classic-v0 --gym-packages pegenv --conf-file configs/rl_zoo.yml
pegenv/Classic-v0: &classic
  env_kwargs:
    action_mode: bins # They learn about twice as soon as continuous actions.
  normalize: "dict(norm_obs=False, norm_reward=True)"
  n_envs: 64
  n_timesteps: !!float 6e5
  policy: pegenv_agents.LanePolicy # What it learns at one place on the rail serves at all of them.
  n_steps: 64
  batch_size: 256
  n_epochs: 2
  gamma: 0.7
  gae_lambda: 0.5
  ent_coef: 0.005
  learning_rate: lin_0.004

pegenv/Siege-v0: *classic
pegenv/Campaign-v0: *classic
