"""A training recipe: the environment, the policy, and the stages that teach it."""

import math
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar, cast

from pydantic import AfterValidator, BeforeValidator, Field, PlainSerializer, WrapValidator, model_validator

from pegenv.toolkit import (
    NotTruthValue,
    Table,
    Word,
    is_import_path,
    preset_name,
    quote,
    read_ranges,
    resolve_boards,
)

from ..modes import Modes, with_bins
from ..scripted.search import Objective
from .shapes import LANES

FORMAT = 2
SHIPPED = ("generalist", "planner", "ppo")  # The built-in agents that a run can start from.
MAX_ACTIONS = 2**17
# For each network: the stages that can teach it, and the actions that it can take.
NETWORKS = {
    "lanes": (("distil", "rehearse", "ppo"), ("bins", "continuous")),
    "previews": (("rehearse", "ppo"), ("continuous", "preview")),
    "afterstates": (("plan",), ("continuous",)),
    "stock": (("ppo", "dqn"), ("bins", "continuous", "discrete", "preview")),
}

Count = Annotated[int, Field(ge=1, le=2**16), NotTruthValue]
Size = Annotated[int, Field(ge=1, le=1024), NotTruthValue]
Previews = Annotated[int, Field(ge=1, le=2**14), NotTruthValue]
LevelNumber = Annotated[int, Field(ge=0, le=2**30), NotTruthValue]
Fraction = Annotated[float, Field(ge=0, le=1), NotTruthValue]
Positive = Annotated[float, Field(gt=0, le=1000), NotTruthValue]
Weight = Annotated[float, Field(ge=0, le=1000), NotTruthValue]
Vary = Annotated[Mapping[str, tuple[float, float]] | None, BeforeValidator(read_ranges)]
T = TypeVar("T")
# A built-in name, or the user's own code as `module:attribute`.
OrOwn = Annotated[
    T,
    WrapValidator(lambda given, check: given if is_import_path(given) else check(given)),
    PlainSerializer(str),
]


def _import_path(given: str) -> str:
    if not is_import_path(given):
        raise ValueError(f"must be written module:function, not {quote(given)}")
    return given


def _boards_in(entry: str) -> Sequence[object]:
    """A recipe's paths are absolute. Anything else names levels as a command does, such as `arcade:4`."""
    return [entry] if Path(entry).is_absolute() else [each.board for each in resolve_boards([entry])]


def _either(words: Iterable[str]) -> str:
    return " or ".join(f'"{word}"' for word in words)


class OtherEnv(Table):
    """An environment that takes turns with the recipe's own, from which it has what it leaves out."""

    id: str | None = None
    shot_noise: Weight | None = None
    vary: Vary = None


class Env(Table):
    """The environment's id and keywords."""

    id: str = "pegenv/Classic-v0"
    more: tuple[OtherEnv, ...] | None = Field(default=None, max_length=32)
    num_envs: Annotated[int, Field(ge=2, le=4096), NotTruthValue] = 256
    obs_mode: OrOwn[Word[Literal["features", "pegs", "image", "preview"]]] = "features"
    image_size: tuple[Size, Size] | None = None
    peg_rows: Size | None = None
    preview_shots: Previews | None = None
    action_mode: Word[Literal["bins", "continuous", "discrete", "preview"]] = "bins"
    action_bins: tuple[Size, Size, Size] | None = None
    timing: bool | None = None
    reward_mode: OrOwn[Word[Literal["score", "win"]]] = "score"
    reward_scale: Positive = 0.0005
    shot_noise: Weight = 0.0
    vary: Vary = None
    preset: Annotated[str, BeforeValidator(preset_name)] | None = None
    num_levels: LevelNumber | None = None
    start_level: LevelNumber | None = None
    board: tuple[str, ...] | None = Field(default=None, min_length=1)
    generator: Annotated[str, AfterValidator(_import_path)] | None = None

    @property
    def from_north(self) -> bool:
        """Generated levels are all shot at from the north."""
        return self.board is None and self.generator is None

    def keywords(self) -> dict[str, Any]:
        own = {"id", "more", "num_envs", "generator"}
        return {**self.model_dump(exclude=own, exclude_none=True), **self.levels(), **self.modes()}

    def levels(self) -> dict[str, Any]:
        """The keywords that say what is played, in training and in its evaluations."""
        given = self.model_dump(include={"preset", "vary"}, exclude_none=True)
        if self.board:
            return given | {"board": [board for entry in self.board for board in _boards_in(entry)]}
        return given | ({"board": self.generator} if self.generator else {})

    def in_turn(self) -> list[Self]:
        """This one and the others, which get a round each."""
        changes = [other.model_dump(exclude_none=True) for other in self.more or ()]
        return [self, *(self.model_copy(update=change) for change in changes)]

    def modes(self) -> Modes:
        """The keywords that a trained agent needs in order to play."""
        return with_bins(cast(Modes, self.model_dump(include=set(Modes.__annotations__), exclude_none=True)))


class Policy(Table):
    """The network. `stock` is stable-baselines3's own, and `afterstates` values games for the planner."""

    network: Word[Literal["lanes", "previews", "afterstates", "stock"]] = "lanes"
    width: Size = 32
    dilations: tuple[Annotated[int, Field(ge=1, lt=LANES), NotTruthValue], ...] = Field(
        default=(3,), max_length=16
    )
    second_look: Annotated[int, Field(ge=0, le=2**14), NotTruthValue] = 0


def rate_at(highest: float, progress: float) -> float:
    """Up quickly, then down to zero. At full rate, the first updates can collapse a policy for good."""
    return highest * max(0, min(0.1 + 20 * progress, 1 - progress))


class Stage(Table):
    """What every way of learning has."""

    share: Positive = 1.0
    learning_rate: Annotated[float, Field(gt=0, le=0.1), NotTruthValue] = 0.001
    n_steps: Count = 32


class Distil(Stage):
    """Imitate another agent's shots."""

    teacher: str = "search"


class Rehearse(Stage):
    """Simulate several of the policy's own shots on each board, and favour the better ones."""

    shots: Annotated[int, Field(ge=2, le=256), NotTruthValue] = 16
    objective: Word[Objective] = "win"
    ent_coef: Weight = 0.1
    final_ent_coef: Weight = 0.02


class Plan(Stage):
    """Learn what a game is worth to a planner with these options, from `checks` samples of each shot."""

    shots: Annotated[int, Field(ge=8, le=4096), NotTruthValue] = 64
    previews: Annotated[Previews, Field(ge=128)] = 512
    objective: Word[Objective] = "score"
    checks: Size = 16


class PPO(Stage):
    """The keys are those of `stable_baselines3.PPO`."""

    batch_size: Annotated[int, Field(ge=2, le=2**16), NotTruthValue] = 1024
    n_epochs: Size = 3
    gamma: Fraction = 0.9
    gae_lambda: Fraction = 0.7
    clip_range: Positive = 0.2
    ent_coef: Weight = 0.0
    vf_coef: Weight = 0.5
    max_grad_norm: Positive = 0.5


class DQN(Stage):
    """The keys are those of `stable_baselines3.DQN`. The target network is renewed once a round."""

    buffer_size: Annotated[int, Field(ge=1, le=10**7), NotTruthValue] = 50_000
    batch_size: Count = 256
    gradient_steps: Count = 16
    gamma: Fraction = 0.5
    exploration_fraction: Annotated[float, Field(gt=0, le=1), NotTruthValue] = 0.5
    exploration_final_eps: Fraction = 0.05


class Evaluation(Table):
    """How many times in a run, and on how many validation levels, the agent is measured and saved."""

    times: Size = 10
    games: Count = 500


class Recipe(Table):
    """All that decides the result of a training run."""

    format: Annotated[int, Field(ge=1, le=FORMAT), NotTruthValue, AfterValidator(lambda _: FORMAT)] = FORMAT
    seed: Annotated[int, Field(ge=0, le=2**64 - 1), NotTruthValue] = 0
    steps: Annotated[int, Field(ge=1, le=10**12), NotTruthValue] = 1_000_000
    threads: Annotated[int, Field(ge=1, le=256), NotTruthValue] = 1
    start: str | None = None
    env: Env = Field(default_factory=Env)
    policy: Policy = Field(default_factory=Policy)
    distil: Distil | None = None
    rehearse: Rehearse | None = None
    plan: Plan | None = None
    ppo: PPO | None = None
    dqn: DQN | None = None
    evaluation: Evaluation = Field(default_factory=Evaluation)

    @property
    def stages(self) -> Mapping[str, Stage]:
        """By name, in the order in which they run."""
        return {name: value for name, value in self if isinstance(value, Stage)}

    def stage_at(self, steps: int) -> tuple[str, float]:
        """The stage that is due after so many steps, and the fraction of it that is done."""
        done = steps / self.steps * sum(stage.share for stage in self.stages.values())
        for name, stage in self.stages.items():
            if done < stage.share:
                return name, done / stage.share
            done -= stage.share
        return name, 1.0

    def round_at(self, steps: int) -> int:
        """A number that grows by one with each round of a stage."""
        return steps // (self.stages[self.stage_at(steps)[0]].n_steps * self.env.num_envs)

    def to_dict(self) -> dict[str, object]:
        return self.model_dump(mode="json", exclude_none=True)

    @model_validator(mode="after")
    def _check_parts_agree(self) -> Self:
        env, network = self.env, self.policy.network
        lanes, previews, (stages, actions) = network == "lanes", network == "previews", NETWORKS[network]
        faults = {
            "env.board and env.generator both say what is played; remove one": env.board and env.generator,
            'env.obs_mode of your own, env.image_size and env.peg_rows need policy.network = "stock"': (
                lanes and (is_import_path(env.obs_mode) or env.image_size or env.peg_rows)
            ),
            f"env.action_bins: their product must be at most {MAX_ACTIONS:,}": (
                math.prod(env.action_bins or ()) > MAX_ACTIONS
            ),
            f"there is nothing to train; add [{'] or ['.join(stages)}]": not self.stages,
            "[dqn] cannot share a recipe with another stage": self.dqn and len(self.stages) > 1,
            '[dqn] needs env.action_mode = "discrete"': self.dqn and env.action_mode != "discrete",
            '[dqn] needs env.obs_mode = "features" or "image"': (
                self.dqn and env.obs_mode in ("pegs", "preview")
            ),
            f'policy.network = "{network}" needs env.action_mode = {_either(actions)}': (
                env.action_mode not in actions
            ),
            'policy.network = "previews" needs env.obs_mode = "preview"': (
                previews and env.obs_mode != "preview"
            ),
            'policy.second_look needs policy.network = "previews" and env.action_mode = "continuous"': (
                self.policy.second_look and not (previews and env.action_mode == "continuous")
            ),
            'env.preview_shots needs env.obs_mode or env.action_mode = "preview"': (
                env.preview_shots and "preview" not in (env.obs_mode, env.action_mode)
            ),
            'policy.network = "lanes" cannot use env.timing; choose "previews"': lanes and env.timing,
            f'policy.network = "{network}" needs a policy.width of 2 or more, and takes no dilations': (
                network in ("previews", "afterstates")
                and (self.policy.width < 2 or self.policy.dilations != Policy().dilations)
            ),
            'policy.network = "lanes" cannot read env.obs_mode = "preview"; choose "previews"': (
                lanes and env.obs_mode == "preview"
            ),
            f'policy.network = "lanes" needs {LANES} rail bins, the first of env.action_bins': (
                lanes and env.action_bins and env.action_bins[0] != LANES
            ),
        }
        for message, found in faults.items():
            if found:
                raise ValueError(message)
        for stage in self.stages:
            if stage not in stages:
                suited = (name for name, (taught_by, _) in NETWORKS.items() if stage in taught_by)
                raise ValueError(f"[{stage}] needs policy.network = {_either(suited)}")
        return self
