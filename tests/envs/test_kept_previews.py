"""Previews that are kept from one look to the next are those that would be played afresh."""

from types import SimpleNamespace

import gymnasium as gym
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pegenv
from pegenv.envs.task.observations import kept_previews
from pegenv.envs.task.observations.preview import KNOBS
from pegenv.game import effort
from pegenv.kernel.state.world import HEAD, LEVEL
from tests import nasty

CLASSIC, SHOTS, SIZE = "pegenv/Classic-v0", 96, 4
MODES = {"obs_mode": "preview", "action_mode": "preview", "preview_shots": SHOTS}
FIELD = [{"x": 90 * x + 45 * (y % 2), "y": 300 + 70 * y} for x in range(1, 9) for y in range(5)]
DEALT = pegenv.Board.from_dict({"pegs": FIELD, "random_orange": 12})
pytestmark = pytest.mark.filterwarnings("ignore::pegenv.support.errors.BoardWarning")


def started(env_id=CLASSIC, size=SIZE, **keywords):
    envs = gym.make_vec(env_id, size, **MODES, **keywords).unwrapped
    envs.reset(seed=0)
    return envs


def lattice_of(envs):
    return envs.decode(np.tile(np.arange(SHOTS), (envs.num_envs, 1)))


def assert_fresh(envs, seen=None, shots=None):
    fresh = envs.describe(lattice_of(envs) if shots is None else shots)
    seen = envs.observe() if seen is None else seen
    np.testing.assert_array_equal(seen["shots"][:, len(KNOBS) :], fresh[:, len(KNOBS) :])


@pytest.fixture
def played(monkeypatch):
    """How many previews each call of the kernel plays."""
    counts, fill = [], kept_previews.fill_previews

    def counted(*args):
        counts.append(int((~args[-1]["known"]).sum()))
        fill(*args)

    monkeypatch.setattr(kept_previews, "fill_previews", counted)
    return counts


def nasty_boards(make, **fixed):
    seeds = st.lists(st.integers(0, 10**6), min_size=1, max_size=2)
    return seeds.map(lambda seeds: [pegenv.Board.from_dict(make(seed, **fixed)) for seed in seeds])


BOARDS = st.one_of(
    nasty_boards(nasty.drawn_board, volley=1, balls=6),
    nasty_boards(nasty.full_board, volley=1, balls=6),
    nasty_boards(nasty.drawn_board),
    nasty_boards(nasty.lively_board, volley=1, balls=6),
    st.just([DEALT]),
)
TASKS = st.one_of(
    BOARDS.map(lambda boards: {"board": boards[0]}),
    st.sampled_from(["pegenv/Siege-v0", "pegenv/Arcade-v1"]).map(lambda env_id: {"env_id": env_id}),
)
VARY = st.sampled_from([None, None, {"gravity_accel": (0.21, 0.22)}, {"volley": (1, 2), "grip": (0, 1)}])
RESETS = st.sampled_from(["next_step", "same_step"])


@settings(max_examples=50)
@given(TASKS, st.booleans(), VARY, RESETS, BOARDS, st.integers(0, 10**6))
def test_whatever_happens_to_the_boards(task, timing, vary, resets, others, seed):
    envs, rng = started(**task, timing=timing, vary=vary, autoreset_mode=resets), np.random.default_rng(seed)
    state = envs.get_state()
    for event in rng.integers(12, size=16):
        assert_fresh(envs, envs.step(rng.integers(SHOTS, size=SIZE))[0])
        some = rng.integers(SIZE, size=3)
        if event == 0:
            assert_fresh(envs, envs.reset(options={"reset_mask": np.arange(SIZE) == some[0]})[0])
        elif event == 1:
            envs.queue_levels(others[-1], some[:1])
        elif event == 2:
            state = envs.get_state()
        elif event == 3:
            envs.set_state(state)
            assert_fresh(envs)
        elif event == 4:
            assert_fresh(envs.view(some), shots=lattice_of(envs)[some])
        elif event == 5:
            fork, shots = envs.fork(some), lattice_of(envs)[some]
            for column in some:
                assert_fresh(fork, fork.step(shots[:, column])[0], shots)


def test_the_other_balls_of_a_volley_count_too():
    """They wear pegs down, collect and are caught while the first is still on its way."""
    pegs = [peg | {"hp": 5, "orange": True, "y": peg["y"] + 500} for peg in FIELD[::3]]
    pickups = [{"kind": "pickup", "x": 100 * x, "y": 400} for x in range(1, 9)]
    envs = started(board=pegenv.Board.from_dict({"pegs": pegs, "fixtures": pickups, "volley": 7}))
    for actions in np.random.default_rng(0).integers(SHOTS, size=(8, SIZE)):
        assert_fresh(envs, envs.step(actions)[0])


@pytest.mark.parametrize("ticks_ago", range(7))
def test_a_cooldown_that_runs_out_counts_as_a_change(ticks_ago):
    under_the_cannon = [{"x": 30 * x, "y": 56, "radius": 14, "hp": 90, "orange": True} for x in range(1, 30)]
    envs = started(board=pegenv.Board.from_dict({"pegs": under_the_cannon}))
    rows, at_ease = envs._batch.rows, envs.observe()["shots"]
    envs._batch.counters["turns"] = 1
    states = rows.body_states()
    states["damaged_at"] = -ticks_ago
    rows.set_bodies(states, rows.bodies_present())
    assert_fresh(envs)
    assert (envs.observe()["shots"] != at_ease).any() == (ticks_ago < 5)
    rows.heads["progress"]["clock"] += 2
    assert_fresh(envs)


# These concern only the score and the deal, or follow from the others.
IRRELEVANT = {
    "score_balls",
    "quota",
    "balls",
    "free_balls",
    "random_orange",
    "players",
    "coins",
    "money",
    "never_orange",
}
DERIVED = {
    "up_x",
    "up_y",
    "motions",
    "movers_end",
    "cell_shift",
    "has_conveyors",
    "drag_age",
    "drag_rate",
    "bounces",
}


def test_the_fingerprint_has_every_field_of_the_rules_and_the_level():
    """A field that is added to them has to be put there, or named above."""
    level, head = (np.zeros(1, kind).view(np.recarray)[0] for kind in (LEVEL, HEAD))
    parts = {
        name: level[name].view(np.recarray)
        for name in ("bodies", "fixtures", "motions", "motion_of", "bounces")
    }
    world, rules = SimpleNamespace(**parts, rules=head.rules, progress=head.progress), head.rules
    rules.bodies = rules.fixtures = rules.movers_end = 1
    first, left_out = kept_previews._fingerprint(world), set()
    for record in (rules, rules.cannons[0], world.bodies[0], world.fixtures[0], world.motions[0]):
        for name in set(record.dtype.names) - {"cannons"}:
            before, record[name] = record[name], record[name] + 1
            if kept_previews._fingerprint(world) == first:
                left_out.add(name)
            record[name] = before
    assert left_out <= IRRELEVANT | DERIVED
    world.bounces[0] += 1
    assert kept_previews._fingerprint(world) != first


def test_a_shot_leaves_most_previews_as_they_were(played):
    envs = started(size=16)
    assert sum(played) == 16 * SHOTS
    for action in range(0, SHOTS, 20):
        envs.step([action] * 16)
    assert 0 < sum(played) - 16 * SHOTS < 5 * 16 * SHOTS / 3
    played.clear()
    envs.observe()
    assert sum(played) == 0


def test_games_on_one_level_share_their_first_previews_whatever_the_deal(played):
    envs = started(board=DEALT)
    envs.step([5] * SIZE)
    assert played[:2] == [SHOTS, 0]
    played.clear()
    seen = envs.reset(seed=9)[0]
    assert sum(played) == 0
    assert (seen["shots"][0] != seen["shots"][1]).any()
    assert_fresh(envs, seen)


def test_a_kept_preview_still_counts_as_look_ahead():
    envs = started(board=DEALT)
    with effort.counting() as counted:
        envs.reset(seed=0)
        envs.step([5] * SIZE)
        envs.observe()
    assert counted.previews == 3 * SIZE * SHOTS


def test_a_look_that_is_cut_short_leaves_nothing_wrong(monkeypatch, ctrl_c):
    envs = started(board=DEALT)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(kept_previews, "fill_previews", lambda *_: ctrl_c())
        envs.step([5] * SIZE)
    assert_fresh(envs)


def test_the_memory_is_as_the_manual_says_and_closing_frees_it():
    envs = started()
    for action in range(40):
        envs.step([action] * SIZE)
    held = sum(part.nbytes for part in vars(envs._batch.kept[0]).values())
    assert held == (SIZE + 64) * (4112 + 56 * SHOTS)
    envs.close()
    assert envs._batch.kept is None


def test_a_brick_that_has_gone_counts_for_the_ball_that_met_its_neighbour_beside_the_seam():
    """Its corner stood proud, and so set how far the ball was pushed out."""
    row = [
        {"shape": "bar", "x": x, "y": 300 + 0.1 * (x % 2), "width": 3, "height": 9}
        for x in range(300, 600, 3)
    ]
    envs = started(size=1, board={"pegs": row, "random_orange": 9, "rail_range": [0.5, 0.5], "arc_rank": 0})
    state = envs.get_state()
    for every in (2, 3):
        envs.set_state(state)
        assert_fresh(envs)
        envs.set_state(state | {"gone": (np.arange(len(row)) % every == 0)[None]})
        assert_fresh(envs)
