import copy
import operator
import pickle
import subprocess
import sys

import gymnasium as gym
import imageio_ffmpeg
import numpy as np
import pytest

import pegenv
from pegenv.render.frames import WIDE_WINDOW_SIZE
from pegenv.render.window import FrameWindow
from pegenv.support.errors import UserError
from tests.envs.helpers import assert_same
from tests.render.gallery import gallery

MODES = ("rgb_array", "ansi", "human")
SHOTS = np.array([(5000, -10, 65536), (30000, 12, 40000), (61000, 3, 20000)])
SMALL = pegenv.Board.from_dict(
    {
        "width": 200,
        "height": 160,
        "balls": 3,
        "free_balls": 0,
        "pegs": [{"x": 100, "y": 120, "orange": True, "hp": 99}],
    }
)


@pytest.fixture(autouse=True)
def shown(monkeypatch):
    """The frames sent to the window, which is real but offscreen, and not held to the speed of play."""
    frames, show = [], FrameWindow.show
    monkeypatch.setenv("SDL_VIDEODRIVER", "offscreen")
    monkeypatch.delenv("FORCE_COLOR", raising=False)
    monkeypatch.setattr(
        FrameWindow, "show", lambda self, frame, fps: frames.append(frame) or show(self, frame, 0)
    )
    return frames


def make(mode, board=SMALL, **options):
    return gym.make("pegenv/Classic-v0", board=board, action_mode="integer", render_mode=mode, **options)


def make_vec(mode, board=SMALL, **options):
    return gym.make_vec(
        "pegenv/Classic-v0", 2, board=board, action_mode="integer", render_mode=mode, **options
    )


def frames_in(folder):
    (film,) = folder.glob("*.mp4")
    return imageio_ffmpeg.count_frames_and_secs(film)[0]


@pytest.mark.parametrize("mode", MODES)
def test_rendering_changes_no_hash_and_leaves_an_env_fit_to_copy(mode):
    plain, drawn = make(None, shot_noise=1), make(mode, shot_noise=1)
    for env in (plain, drawn):
        env.reset(seed=4)
        env.step(SHOTS[0])
    drawn.render()
    twins = [drawn, copy.deepcopy(drawn), pickle.loads(pickle.dumps(drawn))]
    plain.step(SHOTS[1])
    for env in twins:
        env.step(SHOTS[1])
        assert np.array_equal(env.render(), drawn.render())
        assert env.unwrapped.game.hash() == plain.unwrapped.game.hash()
    for env in twins:
        env.close()


@pytest.mark.parametrize("mode", MODES)
def test_rendering_changes_no_hash_and_leaves_a_vector_env_fit_to_copy(mode):
    plain, drawn = make_vec(None, shot_noise=1), make_vec(mode, shot_noise=1)
    for envs in (plain, drawn):
        envs.reset(seed=4)
        envs.step(SHOTS[:2])
    drawn.render()
    plain.step(SHOTS[1:])
    for envs in [copy.deepcopy(drawn), pickle.loads(pickle.dumps(drawn)), drawn]:
        envs.step(SHOTS[1:])
        envs.render()
        assert [envs.game(i).hash() for i in (0, 1)] == [plain.game(i).hash() for i in (0, 1)]
        envs.close()


@pytest.mark.parametrize("mode", ["rgb_array", "ansi"])
def test_a_vector_env_draws_what_single_envs_would(mode):
    boards = [SMALL, gallery(biome="desert")]
    envs = make_vec(mode, boards)
    envs.reset(seed=0, options={"level": [0, 1]})
    envs.step(SHOTS[:2])
    for frame, board, shot in zip(envs.render(), boards, SHOTS, strict=False):
        env = make(mode, board)
        env.reset(seed=0)
        env.step(shot)
        assert np.array_equal(frame, env.render())


def test_a_frame_shows_the_last_shot_s_path_until_a_reset():
    env = make("rgb_array", gallery(bucket_width=0))
    env.reset(seed=0)
    before = env.render()
    env.step((2000, 0, 0))  # Straight down, past everything.
    after = env.render()
    assert (after.shape, after.dtype) == ((672, 480, 3), np.uint8)
    lane = np.s_[100:640, 36:45]
    assert (after[lane].min(axis=2) > before[lane].min(axis=2) + 40).any(axis=1).mean() > 0.3
    env.reset(seed=0)
    assert np.array_equal(env.render(), before)


def test_the_window_plays_each_flight_once(shown):
    env = make("human")
    env.reset(seed=0)
    assert [frame.size for frame in shown] == [WIDE_WINDOW_SIZE]
    ticks = env.step(SHOTS[0])[-1]["ticks"]
    count = len(shown)
    assert count > 1 + ticks / 2
    assert env.render() is None
    assert len(shown) == count + 1
    env.reset(seed=0)
    env.step(SHOTS[0])
    assert len(shown) == 2 * count + 1
    env.close()


def test_ansi_frames_follow_their_settings():
    env = make("ansi", ascii_settings=pegenv.AsciiSettings(ramp="x"))
    env.reset(seed=0)
    *picture, status = env.render().split("\n")
    assert (len(picture), set("".join(picture))) == (49, set(" xO"))
    assert "balls 3" in status
    again = gym.make(gym.envs.registration.EnvSpec.from_json(env.spec.to_json()))
    again.reset(seed=0)
    assert again.render() == env.render()
    for wrong in ("x", {"rmap": "x"}):
        with pytest.raises(UserError, match="AsciiSettings"):
            make("ansi", ascii_settings=wrong)


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
@pytest.mark.parametrize("render_mode", ["rgb_array_list", "ansi_list"])
def test_lists_of_frames_are_those_of_sync_vector_env(render_mode, mode):
    keywords = {"render_mode": render_mode, "max_episode_steps": 2, "board": gallery()}
    native = gym.make_vec("pegenv/Classic-v0", 2, autoreset_mode=mode, **keywords)
    sync = gym.make_vec("pegenv/Classic-v0", 2, "sync", {"autoreset_mode": mode}, **keywords)
    seen = []
    for envs in (native, sync):
        envs.reset(seed=0)
        envs.step(np.zeros((2, 3)))
        envs.reset(options={"reset_mask": np.array([False, True])})
        early, empty = envs.render(), envs.render()
        for _ in range(2):
            envs.step(np.zeros((2, 3)))
        seen.append((early, empty, envs.call("render")))
    assert [len(frames) for frames in seen[0][0] + seen[0][1]] == [2, 1, 0, 0]
    assert_same(*seen)


def test_a_copy_draws_the_last_shot_too():
    env = make("rgb_array")
    env.reset(seed=0)
    env.step(SHOTS[0])
    assert np.array_equal(pickle.loads(pickle.dumps(env)).render(), env.render())


def test_the_render_mode_can_be_changed():
    env = make("ansi").unwrapped
    env.reset(seed=0)
    env.render_mode = "rgb_array"
    assert env.render().shape == (672, 480, 3)


def test_a_vec_env_shows_every_flight_with_a_game_s_last(shown):
    keywords = {"render_mode": "human", "action_mode": "integer", "board": gallery(), "max_episode_steps": 1}
    venv = pegenv.sb3.make_vec_env(n_envs=2, seed=0, **keywords)
    venv.reset()
    assert len(shown) == 1
    ticks = venv.step(np.array([(2000, 0, 65536)] * 2))[3][0]["ticks"]
    assert len(shown) > 2 + ticks / 2
    venv.close()


@pytest.mark.parametrize(
    "calls", ["quit", "quit init", "display.quit", "display.quit display.init", "display.quit quit init"]
)
def test_the_window_outlives_another_environment_s_quit(calls):
    pygame = pytest.importorskip("pygame")
    env, closed_later = make("human"), make("human")
    for each in (env, closed_later):
        each.reset(seed=0)
    for name in calls.split():
        operator.attrgetter(name)(pygame)()
    env.reset(seed=1)
    closed_later.close()
    assert pygame.surfarray.array3d(env.unwrapped._display._renderer._window._window.get_surface()).any()
    env.close()


def test_gymnasium_records_a_frame_a_shot(tmp_path):
    env = gym.wrappers.RecordVideo(make("rgb_array"), tmp_path / "films")
    env.reset(seed=0)
    for shot in SHOTS:
        env.step(shot)
    env.close()
    assert frames_in(tmp_path / "films") == 4


def test_gymnasium_records_a_vector_env(tmp_path):
    envs = gym.wrappers.vector.RecordVideo(make_vec("rgb_array"), tmp_path / "films")
    envs.reset(seed=0)
    envs.step(SHOTS[:2])
    envs.close()
    assert frames_in(tmp_path / "films") == 2


def test_stable_baselines_records_a_frame_a_shot(tmp_path):
    from stable_baselines3.common.vec_env import VecVideoRecorder

    venv = pegenv.sb3.make_vec_env("pegenv/Classic-v0", n_envs=2, seed=0, render_mode="rgb_array")
    venv = VecVideoRecorder(venv, str(tmp_path), lambda step: step == 0, video_length=10)
    venv.reset()
    for _ in range(2):
        venv.step(np.zeros((2, 3), np.float32))
    venv.close()
    assert frames_in(tmp_path) == 3


def test_headless_drawing_never_imports_pygame(tmp_path):
    program = """if True:
        import sys, gymnasium, pegenv
        for mode in ("rgb_array", "ansi"):
            env = gymnasium.make("pegenv/Classic-v0", render_mode=mode)
            env.reset(seed=0)
            env.render()
        pegenv.record_video("film.gif", env.unwrapped.game, [], width=64)
        print({"pygame", "imageio", "matplotlib"} & set(sys.modules))
    """
    done = subprocess.run(
        [sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    assert done.stdout == "set()\n"
