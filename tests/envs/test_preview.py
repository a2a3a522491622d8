"""The `preview` observation, and the actions that choose one of its shots."""

import copy
import hashlib
import itertools

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import pegenv
from pegenv.envs.task.observations.preview import CHANNELS, KNOBS, SCALARS
from tests.envs.helpers import Player, actions_for, assert_same, play

CLASSIC, SIEGE, ARCADE = "pegenv/Classic-v0", "pegenv/Siege-v0", "pegenv/Arcade-v0"
MODES = {"obs_mode": "preview", "action_mode": "preview"}
FIELD = [
    {"x": 90 * x + 45 * (y % 2), "y": 300 + 70 * y, "orange": (x + y) % 3 == 0, "hp": 1 + x % 3}
    for x in range(1, 9)
    for y in range(5)
]


def board_of(**keys):
    return pegenv.Board.from_dict({"pegs": FIELD} | keys)


def channels_of(board, **keywords):
    return dict(zip(CHANNELS, pegenv.Game(board).observe("preview", **keywords)["shots"], strict=True))


def moved(move):
    return [peg | dict(zip("xy", move(peg["x"], peg["y"]), strict=True)) for peg in FIELD]


BOARDS = {
    "plain": board_of(),
    "huge": board_of(width=4096, height=4096, pegs=moved(lambda x, y: (5 * x, y + 3400))),
    "heavy": board_of(gravity_accel=0.6),
    "light": board_of(gravity_accel=0.02),
    "from the side": board_of(launch_side="west"),
    "fixed cannon": board_of(rail_range=[0.5, 0.5], power_range=[1, 1], aim_steps=10, arc_rank=7),
    "siege": pegenv.make_level("siege", 5),
    "arcade": pegenv.make_level("arcade", 3),
}


@pytest.mark.parametrize("timing", [False, True])
@pytest.mark.parametrize("board", BOARDS.values(), ids=BOARDS)
def test_a_column_describes_the_preview_of_the_action_with_its_number(board, timing):
    envs = gym.make_vec(CLASSIC, 1, board=board, timing=timing, **MODES)
    envs.reset(seed=0)
    obs = envs.step([77])[0]
    assert obs in envs.observation_space
    seen = dict(zip(CHANNELS, obs["shots"][0], strict=True))
    shots = envs.decode(np.arange(256)[None])
    assert len(np.unique(shots[0], axis=0)) == 256
    ticks, body, _, orange = (field[0] for field in envs.preview(shots))
    peg = body >= len(board.fixtures)
    assert peg.any()
    assert seen["first_peg"].tolist() == peg.tolist()
    assert seen["first_fixture"].tolist() == ((body >= 0) & ~peg).tolist()
    assert seen["first_orange"].tolist() == orange.tolist()
    np.testing.assert_allclose(seen["ticks"], ticks / (ticks + 80), rtol=1e-6)
    positions = np.stack([seen[knob] for knob in KNOBS], 1)
    smooth = gym.make_vec(CLASSIC, 1, board=board, timing=timing)
    smooth.reset()
    assert_same(smooth.decode(positions[None, :, : 3 + timing]), shots)
    assert seen["wait"].any() == timing


@pytest.mark.parametrize("name", ["plain", "huge", "heavy", "from the side", "fixed cannon"])
def test_the_surroundings_are_in_pixels_on_any_board(name):
    envs = gym.make_vec(CLASSIC, 1, board=BOARDS[name], **MODES)
    seen = dict(zip(CHANNELS, envs.reset(seed=0)[0]["shots"][0], strict=True))
    first, bodies = envs.preview(envs.decode(np.arange(256)[None])).body[0], envs.bodies()
    places = bodies.x[0] + 1j * bodies.y[0]
    weights = np.maximum(0, 1 - abs(places[first, None] - places) ** 2 / 96**2) * (first >= 0)[:, None]
    orange, others = weights @ bodies.orange[0], weights @ ~bodies.orange[0]
    assert orange.any()
    np.testing.assert_allclose(seen["orange_first"], orange / (orange + 1), atol=1e-6)
    np.testing.assert_allclose(seen["pegs_first"], others / (others + 3), atol=1e-6)


def test_more_room_beside_the_pegs_changes_only_what_is_said_of_the_walls():
    cannon = {"rail_range": [0.5, 0.5], "bucket_width": 0}
    narrow = channels_of(board_of(**cannon))
    wide = channels_of(board_of(width=3900, pegs=moved(lambda x, y: (x + 1500, y)), **cannon))
    away_from_walls = (narrow["second_peg"] == 1) & (narrow["ticks"] < 60 / 140)
    assert away_from_walls.sum() > 100
    differing = [name for name in CHANNELS if (narrow[name] != wide[name])[away_from_walls].any()]
    assert differing == ["room_forward"]


@pytest.mark.parametrize(
    ("launch_side", "drain", "turn"),
    [
        ("south", "north", lambda x, y: (900 - x, 1200 - y)),
        ("east", "west", lambda x, y: (1200 - y, x)),
        ("west", "east", lambda x, y: (y, 900 - x)),
    ],
)
def test_a_board_that_is_turned_with_its_gravity_looks_the_same(launch_side, drain, turn):
    size = {} if launch_side == "south" else {"width": 1200, "height": 900}
    cannon = {"rail_range": [0.5, 0.5], "bucket_speed": 0}
    upright = channels_of(board_of(**cannon))
    turned = channels_of(board_of(pegs=moved(turn), launch_side=launch_side, drain=drain, **cannon, **size))
    # A ball that falls dead straight has no forward of its own.
    slanted = (upright["speed_forward"] > 0) | (upright["lost"] == 1)
    assert slanted.sum() > 240
    for name in CHANNELS:
        # A disc's centre is rounded down twice, so it is up to 2 px off along each reversed axis.
        slack = 2 * np.sqrt(2) * 2 / 64 if CHANNELS.index(name) >= CHANNELS.index("orange_first") else 0
        np.testing.assert_allclose(turned[name][slanted], upright[name][slanted], atol=slack, err_msg=name)


def test_the_scalars_tell_gravity_and_noise():
    env = gym.make(CLASSIC, board=BOARDS["heavy"], shot_noise=3, **MODES)
    obs, _ = env.reset(seed=0)
    expected = [10 / 15, 0.5, 0, 13 / 19, 0, 0, 0, 60 / 82, 0.75]
    assert dict(zip(SCALARS, obs["scalars"], strict=True)) == pytest.approx(
        dict(zip(SCALARS, expected, strict=True))
    )
    assert_same(env.unwrapped.game.observe("preview", shot_noise=3), obs)
    assert_same(
        env.unwrapped.simulate([[0, 0, 0]], observe=True).observation["scalars"][0, -1], np.float32(0.75)
    )


@pytest.mark.parametrize("mode", list(gym.vector.AutoresetMode)[:2])
def test_a_batch_shows_what_single_environments_do_at_a_games_end_too(mode):
    keywords = MODES | {"vary": {"balls": (1, 2), "stretch": (1, 1.5)}, "timing": True, "shot_noise": 1}
    native = gym.make_vec(SIEGE, 3, autoreset_mode=mode, **keywords)
    synced = gym.make_vec(SIEGE, 3, "sync", {"autoreset_mode": mode}, **keywords)
    assert_same(native.reset(seed=3), synced.reset(seed=3))
    twin, steps = copy.deepcopy(native), play(native, actions := actions_for(native, 6))
    assert_same((play(synced, actions), play(twin, actions)), (steps, steps))
    assert np.any([step[2] for step in steps])


def test_a_finished_game_has_no_previews_and_one_cut_short_has():
    for keywords, over in (
        ({"vary": {"balls": 1, "free_balls": 0}}, True),
        ({"max_episode_steps": 1}, False),
    ):
        venv = Player("sb3", **MODES, **keywords).env
        venv.seed(0)
        venv.reset()
        obs, _, _, infos = venv.step(np.array([100, 200]))
        last = infos[1]["terminal_observation"]
        assert last in venv.observation_space
        assert last["shots"][len(KNOBS) :].any() != over
        assert obs["shots"][1, len(KNOBS) :].any()


@pytest.mark.parametrize("timing", [False, True])
@pytest.mark.parametrize("count", [1, 63, 100, 256, 1024])
def test_any_number_of_columns_is_what_describe_says_of_their_shots(count, timing):
    envs = gym.make_vec(ARCADE, 3, preview_shots=count, timing=timing, **MODES)
    envs.reset(seed=0)
    obs = envs.step([0, count // 2, count - 1])[0]
    assert obs in envs.observation_space
    assert (obs["shots"].shape, envs.single_action_space.n) == ((3, len(CHANNELS), count), count)
    shots = envs.decode(np.tile(np.arange(count), (3, 1)))
    backwards = envs.describe(shots[:, ::-1])[..., ::-1]
    assert_same(backwards[:, len(KNOBS) :], obs["shots"][:, len(KNOBS) :])
    np.testing.assert_allclose(backwards[:, : len(KNOBS)], obs["shots"][:, : len(KNOBS)], atol=1 / 840)
    assert obs["shots"][:, CHANNELS.index("first_orange")].tolist() == envs.preview(shots).orange.tolist()
    assert_same(envs.game(1).observe("preview", preview_shots=count)["shots"][:3], obs["shots"][1, :3])


@pytest.mark.parametrize("count", [64, 256, 512, 1024])
def test_a_lattice_covers_each_knob_evenly_and_keeps_shots_apart_in_each_pair_of_knobs(count):
    knobs = gym.make(CLASSIC, preview_shots=count, timing=True, **MODES).reset()[0]["shots"][: len(KNOBS)]
    np.testing.assert_allclose(np.diff(np.sort(knobs)), 2 / count, atol=1e-6)
    for one, other in itertools.combinations(knobs, 2):
        points = one + 1j * other
        # On a square grid they would be 2 / sqrt(count) apart.
        assert abs(points[:, None] - points)[~np.eye(count, dtype=bool)].min() > 0.6 / count**0.5


@pytest.mark.parametrize("volley", [3, 9, 17, 40])
def test_a_volleys_columns_are_the_same_together_as_alone_however_many_lanes_it_needs(volley):
    envs = gym.make_vec(CLASSIC, 1, board=board_of(volley=volley))
    envs.reset(seed=0)
    shots = envs.decode(np.random.default_rng(0).uniform(-1, 1, (1, 20, 3)))
    assert_same(envs.describe(shots), np.dstack([envs.describe(shots[:, [k]]) for k in range(20)]))


def test_a_described_shots_knobs_are_its_action_in_any_obs_mode():
    envs = gym.make_vec(SIEGE, 2, timing=True)
    envs.reset(seed=0)
    shots = envs.random_shots(70)
    assert_same(envs.decode(envs.describe(shots)[:, : len(KNOBS)].transpose(0, 2, 1)), shots)
    assert (envs.describe(shots[..., :3])[:, KNOBS.index("wait")] == -1).all()
    assert envs.describe(shots[:, :0]).shape == (2, len(CHANNELS), 0)
    with pytest.raises(ValueError, match="aim must be from"):
        envs.describe([[[0, 999, 0]]] * 2)


def test_arcade_v1_shows_previews_and_takes_the_three_knobs():
    new, old = gym.make_vec("pegenv/Arcade-v1", 2), gym.make_vec(ARCADE, 2, obs_mode="preview", physics=2)
    assert new.single_action_space == gym.spaces.Box(-1, 1, (3,))
    assert_same(new.reset(seed=0), old.reset(seed=0))


def test_threads_change_nothing():
    one, two = (gym.make_vec(ARCADE, 40, num_threads=threads, **MODES) for threads in (1, 2))
    assert_same(one.reset(seed=0), two.reset(seed=0))


def test_gymnasiums_checks_pass():
    check_env(gym.make(ARCADE, timing=True, **MODES).unwrapped, skip_render_check=True)


@pytest.mark.parametrize("action", [-1, 256, 0.5, np.nan])
def test_an_action_that_is_no_column_is_refused(action):
    (env := gym.make(CLASSIC, **MODES).unwrapped).reset(seed=0)
    with pytest.raises(ValueError, match="from 0 to 255"):
        env.step(action)


def test_several_players_are_refused_at_once():
    with pytest.raises(ValueError, match="for one player"):
        pegenv.self_play_env(obs_mode="preview")
    with pytest.raises(ValueError, match="for one player"):
        pegenv.Game(BOARDS["plain"], 2).observe("preview")


@pytest.mark.parametrize(
    ("env_id", "timing", "expected"),
    [
        (CLASSIC, False, "c559790e07394876"),
        (SIEGE, False, "3ddb5e75955ccf3c"),
        (ARCADE, True, "d34b9373c2d2056e"),
    ],
)
def test_the_values_that_a_shipped_policy_was_trained_on_stay(env_id, timing, expected):
    envs, digest = gym.make_vec(env_id, 8, timing=timing, shot_noise=1, **MODES), hashlib.sha256()
    envs.reset(seed=0)
    for step in range(14):
        obs = envs.step((np.arange(8) * 31 + step * 17) % 256)[0]
        digest.update(obs["scalars"].astype("<f4").tobytes() + obs["shots"].astype("<f4").tobytes())
    assert digest.hexdigest()[:16] == expected
