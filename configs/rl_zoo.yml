# Hyperparameters for RL Baselines3 Zoo:
#   python -m rl_zoo3.train --algo ppo --env pegenv/Classic-v0 --gym-packages pegenv --conf-file configs/rl_zoo.yml
pegenv/Classic-v0: &classic
  env_kwargs:
    action_mode: bins # Good shots are scattered, and one Gaussian fits them badly.
    action_bins: [48, 3, 2] # An MLP learns a coarse aim and power much sooner.
  normalize: "dict(norm_obs=False, norm_reward=True)"
  n_envs: 64
  n_timesteps: !!float 2e6
  policy: MlpPolicy
  policy_kwargs: "dict(net_arch=[128, 128])"
  n_steps: 128
  batch_size: 1024
  n_epochs: 3
  gamma: 0.9
  gae_lambda: 0.7
  learning_rate: 0.001

pegenv/Siege-v0: *classic
pegenv/Campaign-v0: *classic
