"""The ways of learning. Each trains one round at a time: `n_steps` shots on each of `num_envs` boards.

A round starts new games from its own seed, so nothing but the model passes from one round to the next.
That is what lets a resumed run end with the same weights as one that was never stopped.
"""

from collections.abc import Callable
from contextlib import closing
from typing import Any, cast

import numpy as np
import torch
from stable_baselines3.common.utils import set_random_seed, update_learning_rate
from stable_baselines3.common.vec_env import VecEnv

from pegenv import load_agent
from pegenv.sb3 import PegVecEnv
from pegenv.toolkit import PegVectorEnv, UserError, game_seeds

from ..policies.recipe import DQN, Distil, Recipe, Rehearse, Stage
from ..scripted.search import shot_values
from .actor_critic import ActorCritic
from .choices import Choice
from .models import Model

Statistics = dict[str, float]
LossFunction = Callable[[Choice, float], tuple[torch.Tensor, torch.Tensor]]
"""From the policy's distribution and the stage's progress to a loss, and the actions to play on with."""

MAX_GRAD_NORM = 1.0
POINTS_OF_A_GOOD_SHOT = 2000  # The unit of the objective `win`, so that `ent_coef` means the same in both.
LEAST_SPREAD = 0.3  # Of shots' values. On a board where they all do the same, there is little to learn.


class Trainer:
    """Trains `model` on one environment, by whichever of the recipe's stages is due."""

    def __init__(self, recipe: Recipe, model: Model, env: VecEnv) -> None:
        self.recipe, self.model, self.env = recipe, model, env
        self.envs = cast(PegVecEnv, env.unwrapped).envs
        self.losses: dict[str, LossFunction] = {}
        if recipe.distil:
            self.losses["distil"] = _imitation(recipe.distil, self.envs)
        if recipe.rehearse:
            self.losses["rehearse"] = _rehearsal(recipe.rehearse, self.envs)

    def train_round(self, steps: int) -> tuple[int, Statistics]:
        """Train the round that begins at `steps`. Returns the steps done after it, and its statistics."""
        name, progress = self.recipe.stage_at(steps)
        stage = self.recipe.stages[name]
        # Each round has a stream of seeds to itself; stream 0 is evaluation's.
        seeds = game_seeds(self.recipe.seed, self.envs.num_envs, stream=1 + steps)
        set_random_seed(int(seeds[0]) % 2**32)
        if name in self.losses:
            statistics = self._minimise(self.losses[name], stage, progress, seeds)
        else:
            statistics = self._learn_from_rewards(stage, progress, seeds)
        return steps + stage.n_steps * len(seeds), statistics

    def _learn_from_rewards(self, stage: Stage, progress: float, seeds: np.ndarray) -> Statistics:
        model: Any = self.model  # stable-baselines3 types as optional what `set_env` and `learn` fill in.
        model.lr_schedule = lambda _: stage.rate_at(progress)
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

    def _minimise(
        self, loss_of: LossFunction, stage: Stage, progress: float, seeds: np.ndarray
    ) -> Statistics:
        policy, network = self.model.policy, cast(ActorCritic, self.model.policy)
        learning_rate = stage.rate_at(progress)
        update_learning_rate(policy.optimizer, learning_rate)
        obs, _ = self.envs.reset(seed=seeds.tolist())
        losses = []
        for _ in range(stage.n_steps):
            loss, actions = loss_of(network.choice(policy.obs_to_tensor(obs)[0]), progress)
            policy.optimizer.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(policy.parameters(), MAX_GRAD_NORM, foreach=True)
            policy.optimizer.step()
            obs = self.envs.step(actions.cpu().numpy())[0]
            losses.append(loss.item())
        return {"learning_rate": learning_rate, "loss": float(np.mean(losses))}


def _imitation(settings: Distil, envs: PegVectorEnv) -> LossFunction:
    teacher = load_agent(settings.teacher)
    modes = getattr(teacher, "env_kwargs", None) or {}
    if modes.get("action_mode") != "integer":
        raise UserError("distil.teacher: it must be an agent that plays integer shots, as `search` does")

    def loss_of(choice: Choice, progress: float) -> tuple[torch.Tensor, torch.Tensor]:
        with closing(envs.fork(slice(None))) as copies:  # They take integer actions.
            shots = teacher.act(copies.observe(modes.get("obs_mode", "features")), copies)
        own = choice.sample(1)
        actions = torch.as_tensor(envs.encode(shots), device=own.device)
        return -choice.log_prob(actions[:, None]).mean(), own[:, 0]

    return loss_of


def _rehearsal(settings: Rehearse, envs: PegVectorEnv) -> LossFunction:
    """A policy gradient in which a board's other shots are each shot's baseline."""

    def loss_of(choice: Choice, progress: float) -> tuple[torch.Tensor, torch.Tensor]:
        actions = choice.sample(settings.shots)
        shots = envs.tremble(envs.decode(actions.cpu().numpy()))
        log_probs = choice.log_prob(actions)
        values = log_probs.new_tensor(shot_values(envs, shots, settings.objective))
        ent_coef = settings.ent_coef + progress * (settings.final_ent_coef - settings.ent_coef)
        if settings.objective == "score":
            values /= POINTS_OF_A_GOOD_SHOT
        advantages = values - ent_coef * log_probs.detach()
        advantages -= advantages.mean(1, keepdim=True)
        # Each board counts alike, or the few with a winning shot in reach would drown the rest.
        advantages /= advantages.std(1, keepdim=True) + LEAST_SPREAD
        return -(advantages * log_probs).mean(), actions[:, 0]

    return loss_of
