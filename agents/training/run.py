"""A training run: rounds of learning, with an evaluation and a checkpoint now and then."""

import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path

import gymnasium as gym
import numpy as np
import torch
from torch.utils.tensorboard import SummaryWriter

from pegenv import evaluate
from pegenv.toolkit import UserError, env_id_for, has_splits, saving, write_atomically

from ..policies.archive import Archive, Row
from ..policies.recipe import Recipe
from ..policies.trained import agent_of, archive_of
from .folder import save_checkpoint, save_logs
from .models import Model, build_model, captured, explaining_memory, restore, training_env, usable_device
from .run_folder import RECIPE_FILE, recipe_text
from .stages import Statistics, Trainer

MEASURES = ("win_rate", "ci_low", "ci_high", "mean_score", "score_low", "score_high")


@explaining_memory("lower env.num_envs, policy.width, or the stage's batch_size, n_steps or buffer_size")
def train(
    recipe: Recipe,
    folder: Path,
    checkpoint: Archive | None = None,
    on_round: Callable[[Archive], None] = lambda state: None,
    keep_recipe_file: bool = False,
    device: str = "cpu",
) -> Archive:
    """Train to `recipe.steps`, from the start or from a checkpoint, and return the final state.

    However the run stops, `folder` is left holding its last whole round. Its recipe.toml is written
    unless `keep_recipe_file` is set. To keep other runs out, call this inside `run_folder.locked`.
    """
    with ExitStack() as cleanup:
        cleanup.callback(torch.set_num_threads, torch.get_num_threads())
        torch.set_num_threads(recipe.threads)
        torch.manual_seed(recipe.seed)
        envs = [cleanup.enter_context(closing(training_env(env))) for env in recipe.env.in_turn()]
        model = build_model(recipe, envs[0], usable_device(device))
        trainers = [Trainer(recipe, model, env) for env in envs]
        if checkpoint:
            restore(model, checkpoint)
        elif recipe.start:
            _start_from(recipe.start, model)
        state = captured(model, replace(checkpoint, recipe=recipe) if checkpoint else Archive(recipe, 0, {}))
        with saving():
            save_checkpoint(folder, state)
            if not keep_recipe_file:
                write_atomically(folder / RECIPE_FILE, recipe_text(recipe))
            if checkpoint:
                save_logs(folder, checkpoint)  # A kill may have come between the checkpoint and its logs.
        log = cleanup.enter_context(SummaryWriter(folder / "tensorboard", purge_step=state.steps + 1))
        began = time.process_time() - state.cpu_seconds
        saved = state
        try:
            while state.steps < recipe.steps:
                trainer = trainers[recipe.round_at(state.steps) % len(trainers)]
                state = _after_round(state, trainer, log, began)
                if state.just_evaluated:
                    with saving():
                        saved = state  # Set first, so that a save which the user quits is not begun again.
                        save_checkpoint(folder, state)
                        save_logs(folder, state)
                on_round(state)
        finally:
            if state is not saved:
                save_checkpoint(folder, state)
    return state


def _start_from(agent: str, model: Model) -> None:
    archive = archive_of(agent).agent_only()
    try:
        restore(model, archive)
    except RuntimeError:
        raise UserError(f"{agent}: its weights do not fit this recipe's policy and modes") from None


def _after_round(before: Archive, trainer: Trainer, log: SummaryWriter, began: float) -> Archive:
    recipe = before.recipe
    steps, statistics = trainer.train_round(before.steps)
    state = captured(trainer.model, replace(before, steps=steps, cpu_seconds=time.process_time() - began))
    if not all(np.isfinite(array).all() for array in state.weights.values()):
        raise UserError(f"training diverged after {before.steps:,} steps; lower the learning_rate")
    for name, value in statistics.items():
        log.add_scalar(f"train/{name}", value, steps)
    if _evaluations_due(recipe, steps) > _evaluations_due(recipe, before.steps):
        state = _evaluated(state, recipe.stage_at(before.steps)[0], statistics)
        for name in ("win_rate", "mean_score"):
            log.add_scalar(f"validation/{name}", state.history[-1][name], steps)
    return state


def _evaluations_due(recipe: Recipe, steps: int) -> int:
    return steps * recipe.evaluation.times // recipe.steps


def _evaluated(state: Archive, stage: str, statistics: Statistics) -> Archive:
    """The state with a row added to its history. Every run is measured on the same validation levels."""
    env = state.recipe.env
    options = env.levels()
    games = state.recipe.evaluation.games
    split = "validation" if has_splits(gym.spec(env_id_for(None, env.id)).kwargs | options) else None
    result = evaluate(agent_of(state), env.id, games, split=split, noise=env.shot_noise, **options)
    measures = {name: value for name, value in result.to_dict().items() if name in MEASURES}
    figures = {"cpu_seconds": state.cpu_seconds, **measures, **statistics}
    row: Row = {
        "steps": state.steps,
        "stage": stage,
        **{name: float(f"{x:.6g}") for name, x in figures.items()},
    }
    return replace(state, history=(*state.history, row))
