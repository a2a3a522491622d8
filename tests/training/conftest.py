import pytest
from pegenv_agents.training.recipe_files import load_recipe

from tests.cli.conftest import cli  # noqa: F401

# One ball and one orange peg, off to the side: about one random shot in eight wins.
ONE_PEG = """
balls = 1
free_balls = 0

[[pegs]]
x = 700
y = 300
radius = 40
orange = true
"""

TINY = """
steps = 2048

[env]
board = "one-peg.toml"
num_envs = 32
reward_mode = "win"
reward_scale = 1
action_mode = "{action_mode}"

[policy]
network = "{network}"
width = 16

[evaluation]
times = 2
games = 8
"""

STAGES = {
    "ppo": "[ppo]\nn_steps = 8\nbatch_size = 64\nn_epochs = 4\nlearning_rate = 0.02\n",
    "rehearse": "[rehearse]\nn_steps = 8\nlearning_rate = 0.01\n",
    "distil": "[distil]\nn_steps = 8\nlearning_rate = 0.01\n",
    "plan": "[plan]\nshots = 8\npreviews = 128\nn_steps = 4\nlearning_rate = 0.02\n",
    "dqn": "[dqn]\nn_steps = 8\nbatch_size = 64\nbuffer_size = 4096\nlearning_rate = 0.01\n",
}


@pytest.fixture
def tiny_file(tmp_path):
    """Write a recipe that trains on the one-peg board by the named stages."""

    def write(*stages):
        (tmp_path / "one-peg.toml").write_text(ONE_PEG)
        path = tmp_path / "tiny.toml"
        own = {("dqn",): ("discrete", "stock"), ("plan",): ("continuous", "afterstates")}
        action_mode, network = own.get(stages, ("bins", "lanes"))
        head = TINY.format(action_mode=action_mode, network=network)
        path.write_text(head + "".join(STAGES[stage] for stage in stages))
        return path

    return write


@pytest.fixture
def tiny(tiny_file):
    """That recipe, loaded: `tiny("rehearse+ppo", "steps=512")`."""

    def load(stages, *settings):
        return load_recipe(tiny_file(*stages.split("+")), settings)

    return load
