"""The ways of learning. Each trains one round at a time: `n_steps` shots on each of `num_envs` boards.

A round starts new games from its own seed, so nothing but the model passes from one round to the next.
That is what lets a resumed run end with the same weights as one that was never stopped.
"""

from contextlib import closing
from typing import Any, cast

import numpy as np
import torch
from stable_baselines3.common.utils import set_random_seed, update_learning_rate
from stable_baselines3.common.vec_env import VecEnv
from torch.nn.functional import binary_cross_entropy_with_logits

from pegenv import load_agent
from pegenv.sb3 import PegVecEnv
from pegenv.toolkit import UserError, game_seeds

from ..policies.afterstates import Prospects, inputs_of
from ..policies.recipe import DQN, Distil, Plan, Recipe, Rehearse, Stage, rate_at
from ..scripted.planner import Planner
from ..scripted.search import shot_values
from .choices import Choice
from .models import Model, copies_of

Statistics = dict[str, float]
Lesson = tuple[torch.Tensor, np.ndarray]
"""A loss, and the actions to play on with."""

MAX_GRAD_NORM = 1.0
POINTS_OF_A_GOOD_SHOT = 2000  # The unit of the objective `win`, so that `ent_coef` means the same in both.
LEAST_SPREAD = 0.3  # Of shots' values. On a board where they all do the same, there is little to learn.
FRESH_STREAM = 100  # The planner's own are lower.


class Trainer:
    """Trains `model` on one environment, by whichever of the recipe's stages is due."""

    def __init__(self, recipe: Recipe, model: Model, env: VecEnv) -> None:
        self.recipe, self.model, self.env = recipe, model, env
        self.envs = cast(PegVecEnv, env.unwrapped).envs
        self.policy: Any = model.policy
        self.teacher: Any = load_agent(recipe.distil.teacher) if recipe.distil else None
        modes = getattr(self.teacher, "env_kwargs", None) or {}
        if recipe.distil and modes.get("action_mode") != "integer":
            raise UserError("distil.teacher: it must be an agent that plays integer shots, as `search` does")

    def train_round(self, steps: int) -> tuple[int, Statistics]:
        """Train the round that begins at `steps`. Returns the steps done after it, and its statistics."""
        name, progress = self.recipe.stage_at(steps)
        stage = self.recipe.stages[name]
        # Each round has a stream of seeds to itself; stream 0 is evaluation's.
        seeds = game_seeds(self.recipe.seed, self.envs.num_envs, stream=1 + steps)
        set_random_seed(int(seeds[0]) % 2**32)
        learn = self._learn_from_rewards if name in ("ppo", "dqn") else self._learn_by_simulation
        return steps + stage.n_steps * len(seeds), learn(stage, progress, seeds)

    def _learn_from_rewards(self, stage: Stage, progress: float, seeds: np.ndarray) -> Statistics:
        model: Any = self.model  # stable-baselines3 types as optional what `set_env` and `learn` fill in.
        model.lr_schedule = lambda _: rate_at(stage.learning_rate, progress)
        if isinstance(stage, DQN):
            rate = np.interp(progress, [0, stage.exploration_fraction], [1, stage.exploration_final_eps])
            model.exploration_rate, model.exploration_schedule = rate, lambda _: rate
        model.set_env(self.env)
        model.set_random_seed(int(seeds[0]) % 2**32)
        model.env.seed(int(seeds[0]) // 2)
        model.learn(stage.n_steps * len(seeds), log_interval=None)
        logged = {name.rpartition("/")[2]: float(value) for name, value in model.logger.name_to_value.items()}
        if returns := [episode["r"] for episode in model.ep_info_buffer]:
            logged["episode_reward"] = float(np.mean(returns))
        return {name: value for name, value in logged.items() if name not in ("n_updates", "clip_range")}

    def _learn_by_simulation(self, stage: Stage, progress: float, seeds: np.ndarray) -> Statistics:
        lesson: Any = {Distil: self._imitate, Rehearse: self._rehearse, Plan: self._plan}[type(stage)]
        policy, learning_rate = self.policy, rate_at(stage.learning_rate, progress)
        update_learning_rate(policy.optimizer, learning_rate)
        obs, _ = self.envs.reset(seed=seeds.tolist())
        losses = []
        for _ in range(stage.n_steps):
            loss, actions = lesson(stage, obs, progress)
            policy.optimizer.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(policy.parameters(), MAX_GRAD_NORM, foreach=True)
            policy.optimizer.step()
            obs = self.envs.step(actions)[0]
            losses.append(loss.item())
        return {"learning_rate": learning_rate, "loss": float(np.mean(losses))}

    def _imitate(self, stage: Stage, obs: Any, progress: float) -> Lesson:
        with closing(self.envs.fork(slice(None))) as copies:  # They take integer actions.
            shots = self.teacher.act(
                copies.observe(self.teacher.env_kwargs.get("obs_mode", "features")), copies
            )
        choice = self._choice(obs)
        own = choice.sample(1)
        actions = torch.as_tensor(self.envs.encode(shots), device=own.device)
        return -choice.log_prob(actions[:, None]).mean(), own[:, 0].cpu().numpy()

    def _rehearse(self, stage: Rehearse, obs: Any, progress: float) -> Lesson:
        """A policy gradient in which a board's other shots are each shot's baseline."""
        choice = self._choice(obs)
        actions = choice.sample(stage.shots)
        shots = self.envs.tremble(self.envs.decode(actions.cpu().numpy()))
        log_probs = choice.log_prob(actions)
        values = log_probs.new_tensor(shot_values(self.envs, shots, stage.objective))
        ent_coef = stage.ent_coef + progress * (stage.final_ent_coef - stage.ent_coef)
        if stage.objective == "score":
            values /= POINTS_OF_A_GOOD_SHOT
        advantages = values - ent_coef * log_probs.detach()
        advantages -= advantages.mean(1, keepdim=True)
        # Each board counts alike, or the few with a winning shot in reach would drown the rest.
        advantages /= advantages.std(1, keepdim=True) + LEAST_SPREAD
        return -(advantages * log_probs).mean(), actions[:, 0].cpu().numpy()

    def _plan(self, stage: Plan, obs: Any, progress: float) -> Lesson:
        """Moves a game's prospects toward those after the planner's shot.

        That shot is sampled afresh, since the samples that it was chosen by flatter it.
        """
        planner = Planner(stage.shots, stage.objective, stage.previews)
        planner.weights = copies_of(self.policy.state_dict())
        shots, prospects = planner.choose(self.envs), Prospects(self.envs.view(slice(None)), planner.weights)
        samples = self.envs.tremble(shots[:, None].repeat(stage.checks, axis=1), FRESH_STREAM)
        logits = self.policy.critic(torch.tensor(inputs_of(prospects.now)[:, 0], device=self.policy.device))
        targets = logits.new_tensor(prospects.after(samples).mean(axis=1).clip(0, 1))
        return binary_cross_entropy_with_logits(logits, targets), self.envs.encode(shots)

    def _choice(self, obs: Any) -> Choice:
        return self.policy.choice(self.policy.obs_to_tensor(obs)[0])
