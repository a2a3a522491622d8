import gymnasium as gym
import numpy as np
import pytest

import pegenv
from pegenv.boards.bodies import FIXTURE_DEFAULTS
from pegenv.envs.task.observations.features import CHANNELS
from pegenv.envs.task.observations.pegs import COLUMNS, SETTINGS
from tests.envs.helpers import OBS_MODES, actions_for, arrays_in, play

ORANGE = {"x": 30, "y": 614, "orange": True}
NEEDED_KEYS = {
    "portal": {"to_x": 700, "to_y": 600},
    "drawbridge": {"x2": 520, "y2": 400},
    "portcullis": {"width": 20, "height": 80},
    "cart": {"width": 80, "height": 20},
}


def observe(obs_mode="features", **board):
    env = gym.make("pegenv/Classic-v0", board=pegenv.Board.from_dict(board), obs_mode=obs_mode)
    return env.reset(seed=0)[0]


def flat(observation):
    return np.concatenate([array.ravel() for array in arrays_in(observation)])


def fixture(kind, **keys):
    return {"kind": kind, "x": 450, "y": 400, **NEEDED_KEYS.get(kind, {}), **keys}


def test_features_describe_each_lane():
    seen = observe(
        pegs=[ORANGE, {"x": 18, "y": 314, "kind": "sturdy"}], fixtures=[fixture("pickup", x=870, y=312)]
    )
    lanes = dict(zip(CHANNELS, seen[:480].reshape(10, 48), strict=True))
    between_bands = [0.25, 0.25 * (1 - 17.87 / 36), 0.25 * (1 - 35.74 / 36)]
    expected = {
        "colour": [0, 1, 0],
        "depth": [0.25, 0.5, 1],
        "offset": [-0.5, -17.87 / 24, 0],
        "toughness": [3 / 16, 1 / 16, 0],
        "pegs_near": [2 / 32] * 3,
        "pickup": [0, 0, 0],
        "orange_band_0": [0, 0, 0],
        "orange_band_3": [0, 0, 0],
        "orange_band_1": between_bands,
        "orange_band_2": between_bands,
    }
    for channel, values in expected.items():
        np.testing.assert_allclose(lanes[channel][:3], values, atol=1e-3, err_msg=channel)
    assert (lanes["pickup"][47], lanes["depth"][47]) == (0.75, 1)
    np.testing.assert_allclose(seen[480:], [10 / 15, 0.5, 0, 1 / 7, 0, 0.5, 0, 1], rtol=1e-6)


def test_the_table_lists_each_body_and_the_settings():
    seen = observe("pegs", pegs=[ORANGE | {"kind": "gate"}], fixtures=[fixture("barrel")], volley=3)
    barrel, peg = (dict(zip(COLUMNS, row.tolist(), strict=True)) for row in seen["table"][:2])
    assert [peg[key] for key in ("along", "depth", "hp", "value", "orange")] == pytest.approx(
        [0.03, 0.614, 0.6, 0.9, 1]
    )
    assert [barrel[key] for key in ("kind", "hp", "value")] == pytest.approx([7, 0.2, 1])
    assert (seen["mask"].sum(), np.abs(seen["table"][2:]).sum()) == (2, 0)
    assert seen["settings"][list(SETTINGS).index("volley")] == 3


@pytest.mark.parametrize("obs_mode", OBS_MODES)
def test_every_fixture_shows_and_movers_show_their_phase(obs_mode):
    scenes = [[], *([fixture(kind)] for kind in FIXTURE_DEFAULTS)]
    # At these two phases a cart stands in the same place, going opposite ways.
    scenes += [[fixture("cart", phase=phase)] for phase in (60, 180)]
    seen = {flat(observe(obs_mode, pegs=[ORANGE], fixtures=fixtures)).tobytes() for fixtures in scenes}
    assert len(seen) == len(scenes)


@pytest.mark.parametrize("obs_mode", ["features", "image"])
@pytest.mark.parametrize(
    ("launch_side", "drain", "turn"),
    [
        ("south", "north", lambda x, y: (x, 1200 - y)),
        ("west", "east", lambda x, y: (y, x)),
        ("east", "west", lambda x, y: (1200 - y, x)),
    ],
)
def test_a_board_looks_the_same_from_any_launch_side(obs_mode, launch_side, drain, turn):
    pegs = pegenv.make_level("classic", 3).to_dict()["pegs"]
    turned = [peg | dict(zip("xy", turn(peg["x"], peg["y"]), strict=True)) for peg in pegs]
    size = {} if launch_side == "south" else {"width": 1200, "height": 900}
    np.testing.assert_array_equal(
        observe(obs_mode, pegs=turned, launch_side=launch_side, drain=drain, **size),
        observe(obs_mode, pegs=pegs),
    )


@pytest.mark.parametrize("obs_mode", OBS_MODES)
def test_extreme_boards_stay_in_the_space(obs_mode):
    crowd = [{"x": 4096, "y": 8 * row, "radius": 4096, "hp": 30000, "orange": True} for row in range(510)]
    giants = [fixture("cog", orbit=4096, period=30000), fixture("gargoyle", kick_x=40, kick_y=-40)]
    boards = [
        {
            "width": 4096,
            "height": 4096,
            "pegs": crowd,
            "fixtures": giants,
            "balls": 1000,
            "volley": 64,
            "bucket_speed": 4096,
            "objective": "quota",
            "quota": 10**9,
            "gravity_accel": 40,
            "max_speed": 40,
        },
        {
            "width": 100,
            "height": 100,
            "bucket_width": 100,
            "pegs": [{"x": 0, "y": 0, "radius": 0.01, "orange": True}],
        },
    ]
    envs = gym.make_vec(
        "pegenv/Classic-v0", 2, board=list(map(pegenv.Board.from_dict, boards)), obs_mode=obs_mode
    )
    outcomes = [envs.reset(seed=0, options={"level": [0, 1]}), *play(envs, actions_for(envs, 3))]
    assert all(outcome[0] in envs.observation_space for outcome in outcomes)


def test_every_shade_of_a_round_peg_is_what_doubles_give():
    """Pegs at whole distances from pixels' centres give shades that are whole, or very nearly."""
    dice, pixel = np.random.default_rng(0), 2000
    places = dice.integers((100, 100), (860, 1000), (400, 2)) + dice.choice([0, 0, 0.01, 0.37], (400, 2))
    pegs = [
        {"x": x, "y": y, "radius": int(dice.integers(10, 60)), "orange": True} for x, y in places.tolist()
    ]
    boards = [pegenv.Board.from_dict({"width": 960, "height": 1280, "pegs": [peg]}) for peg in pegs]
    envs = gym.make_vec("pegenv/Classic-v0", len(boards), board=boards, obs_mode="image")
    images, _ = envs.reset(options={"level": list(range(len(boards)))})
    y, x = np.mgrid[1:63, :48] * pixel + pixel // 2
    for image, peg in zip(images, pegs, strict=True):
        away = np.sqrt((x - round(100 * peg["x"])) ** 2 + (y - round(100 * peg["y"])) ** 2)
        cover = np.clip(0.5 + (100 * peg["radius"] - away) / pixel, 0, 1)
        assert np.array_equal(image[1:63], (cover[..., None] * [123, 255, 0]).astype(np.uint8))
