"""Each way of learning must solve the one-peg board, in a second or so."""

import numpy as np
import pytest
from pegenv_agents.policies.afterstates import Prospects, inputs_of, prospects_of
from pegenv_agents.policies.archive import load_archive
from pegenv_agents.training.run import train

from pegenv import load_agent
from pegenv.envs.task.observations.features import CHANNELS
from pegenv.evaluation.evaluate import evaluate
from pegenv.evaluation.games import make_envs
from pegenv.support.errors import UserError
from tests.difficulty.specimens import Plumb

MORE_IDS = 'env.more=[{id="pegenv/Siege-v0"}]'
PREVIEWS = ("policy.network=previews", "env.obs_mode=preview", "env.preview_shots=50")


class Modeless(Plumb):
    env_kwargs = None


def on_levels(recipe):
    return recipe.model_copy(update={"env": recipe.env.model_copy(update={"board": None})})


@pytest.mark.parametrize(
    "recipe",
    [
        ("ppo",),
        ("ppo", "env.action_mode=continuous"),
        ("ppo", "env.obs_mode=pegs"),
        ("ppo", "env.obs_mode=image"),
        ("ppo", "policy.network=stock"),
        ("ppo", *PREVIEWS, "env.action_mode=continuous"),
        ("ppo", *PREVIEWS, "env.action_mode=preview", "env.timing=true"),
        ("rehearse", *PREVIEWS, "env.action_mode=continuous", "env.timing=true", "policy.second_look=9"),
        ("dqn",),
        ("dqn", "env.timing=true", "env.action_bins=[24,1,1]"),
        ("distil",),
        ("distil", "env.action_mode=continuous"),
        ("rehearse", "rehearse.objective=score"),
        ("rehearse+ppo", "env.shot_noise=1"),
    ],
    ids=" ".join,
)
def test_the_saved_agent_has_learnt_the_board(tiny, tmp_path, recipe):
    recipe = tiny(*recipe, "evaluation.times=1")
    train(recipe, tmp_path / "run")
    assert evaluate(tmp_path / "run", games=4, board=recipe.env.board).win_rate.value == 1


def test_the_board_is_not_won_by_luck(tiny):
    assert evaluate("random", games=500, board=tiny("ppo").env.board).win_rate.value < 0.2


def test_the_seed_alone_decides_the_agent(tiny, tmp_path):
    def trained(name, seed):
        train(tiny("rehearse+ppo", "steps=512", "evaluation.times=1", f"seed={seed}"), tmp_path / name)
        return (tmp_path / name / "agent.npz").read_bytes()

    assert trained("first", 2**64 - 1) == trained("again", 2**64 - 1)
    trained("other", 1)
    first, other = (load_archive(tmp_path / name / "agent.npz").weights for name in ("first", "other"))
    assert not np.array_equal(first["lane.weight"], other["lane.weight"])


@pytest.mark.parametrize("stage", ["ppo", "rehearse"])
def test_more_ids_take_turns(tiny, tmp_path, stage):
    rounds = []
    train(
        on_levels(tiny(stage, "steps=512", "evaluation.times=1", MORE_IDS)), tmp_path, on_round=rounds.append
    )
    # Adam's second moment for the first layer: only Siege has pickups to give their channel a gradient.
    moments = [state.optimizer["0/exp_avg_sq"][:, CHANNELS.index("pickup")] for state in rounds]
    assert [each.any() for each in moments] == [False, True]


@pytest.mark.parametrize("stages", ["ppo", "rehearse", "dqn"])
def test_a_stopped_run_resumes_to_the_same_agent(tiny, tmp_path, stages):
    recipe = on_levels(tiny(stages, "steps=512", "evaluation.times=1", MORE_IDS))

    def stop(state):
        if state.steps == 256:
            raise KeyboardInterrupt

    train(recipe, tmp_path / "whole")
    with pytest.raises(KeyboardInterrupt):
        train(recipe, tmp_path / "stopped", on_round=stop)
    checkpoint = load_archive(tmp_path / "stopped" / "checkpoint.npz")
    assert checkpoint.steps == 256
    train(recipe, tmp_path / "stopped", checkpoint)
    assert (tmp_path / "stopped" / "agent.npz").read_bytes() == (
        tmp_path / "whole" / "agent.npz"
    ).read_bytes()


@pytest.mark.parametrize(
    ("recipe", "message"),
    [
        (("distil", "distil.teacher=ppo"), "plays integer shots"),
        (("distil", f"distil.teacher={__name__}:Modeless"), "plays integer shots"),
        (("ppo", "ppo.n_steps=65536"), "lower ppo.n_steps"),
        (("dqn", "dqn.buffer_size=10000000"), "lower dqn.buffer_size"),
        (("ppo", "env.id=pegenv/Classik-v0"), "Did you mean.*Classic"),
        (("ppo", "env.board=nowhere.toml"), r"nowhere\.toml"),
    ],
)
def test_a_recipe_that_cannot_train_leaves_no_folder(tiny, tmp_path, recipe, message):
    with pytest.raises(UserError, match=message):
        train(tiny(*recipe), tmp_path / "run")
    assert not (tmp_path / "run").exists()


@pytest.mark.filterwarnings("error:split has no effect")
def test_validation_asks_for_no_split_where_there_is_none(tiny, tmp_path):
    own = tiny("ppo", "steps=256", "env.preset=Easy")
    campaign = on_levels(tiny("ppo", "steps=256", "env.id=pegenv/Campaign-v0"))
    assert [len(train(each, tmp_path / each.env.id).history) for each in (own, campaign)] == [1, 1]


def test_planning_learns_the_chance_of_winning_and_the_run_plays_by_it(tiny, tmp_path):
    """The planner hits the one peg nearly always with a steady hand, and seldom with a wild one."""
    recipe = tiny("plan", "env.more=[{shot_noise=100}]", "evaluation.times=1")
    train(recipe, tmp_path / "run")
    agent = load_agent(tmp_path / "run")
    for noise, (low, high) in {0: (0.8, 1), 100: (0, 0.35)}.items():
        envs = make_envs(agent, 1, board=recipe.env.board, noise=noise)
        envs.reset(seed=0)
        chance, _ = prospects_of(inputs_of(Prospects(envs, agent.weights).now), agent.weights)
        assert low < chance.item() < high
