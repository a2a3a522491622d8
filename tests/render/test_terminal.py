import io
import os
import re
import select
import signal
import sys
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from pegenv.game import Game
from pegenv.render.animation import game_scenes
from pegenv.render.art.fixtures import LOOKS
from pegenv.render.scene import scene_of
from pegenv.render.terminal import light, screen
from pegenv.render.terminal.ansi import coloured, frame_text
from pegenv.render.terminal.cells import ORANGE_SIGN, Cells, to_cells, tone_map
from pegenv.render.terminal.grid import Grid
from pegenv.render.terminal.ink import GLYPHS, measure_ink, shipped_ink
from pegenv.render.terminal.settings import RAMPS, AsciiSettings
from pegenv.render.terminal.solids import Solids
from pegenv.support.errors import UserError
from tests.render.gallery import gallery

ESCAPE = re.compile(r"\x1b\[[\d;]*m")
EVEN = AsciiSettings(cutoff=0, dither=0, exposure=1, gamma=1, tone_split=0)


@pytest.fixture(scope="module")
def scene():
    return scene_of(Game(gallery()))


def sphere(x, y, radius):
    centre = np.array([[x, y]], float)
    return Solids(centre, centre, np.array([radius], float), np.zeros(1), np.ones((1, 3)), np.zeros(1))


def grey(brightness):
    """The light that `EVEN` shows at this brightness."""
    return np.full((4, 4, 3), -np.log(1 - brightness))


@pytest.mark.parametrize("size", [(100, 50), (80, 24), (31, 70), (3, 2), (1, 1)])
@pytest.mark.parametrize("colour", [False, True])
def test_a_frame_has_exactly_the_size_asked_for(scene, size, colour):
    text = frame_text(scene, *size, colour=colour)
    assert ("\x1b" in text) == colour
    assert [len(line) for line in ESCAPE.sub("", text).split("\n")] == [size[0]] * size[1]


@pytest.mark.parametrize("rows", range(18, 26))
def test_the_three_walls_are_whole_and_one_cell_thick(rows):
    empty = gallery(pegs=[], fixtures=[], objective="quota", quota=1, bucket_width=0)
    lines = to_cells(scene_of(Game(empty)), 60, rows, AsciiSettings(ramp="#", tone_split=1)).lines()
    assert {len(line.strip()) for line in lines[:-1]} == {2 + np.ceil((rows - 2) * 2 * 900 / 1200)}
    assert not lines[-1].strip()


def test_a_circle_is_twice_as_many_cells_wide_as_tall():
    grid = Grid(1000, 1000, 102, 52, aspect=2)
    shaded = np.zeros((len(grid.x), 3))
    light.shade_solids(shaded, grid, sphere(500, 500, 200), np.array([500, 500, 900.0]))
    lit = grid.averaged(shaded).any(axis=2)
    assert (lit.any(axis=0).sum(), lit.any(axis=1).sum()) == (40, 20)


def test_a_sphere_is_tinted_by_its_albedo_and_its_highlight_by_the_lamp():
    grid = Grid(1000, 1000, 102, 52, aspect=2)
    red = sphere(500, 500, 100)._replace(albedo=np.array([[1.0, 0, 0]]))
    shaded = np.zeros((len(grid.x), 3))
    light.shade_solids(shaded, grid, red, np.array([0, 500, 600.0]))
    glint = shaded[:, 2].argmax()
    assert grid.x[glint] < 480
    assert shaded[glint, 1] / shaded[glint, 2] == pytest.approx(light.LAMP_COLOUR[1] / light.LAMP_COLOUR[2])
    assert shaded[grid.x < 500, 0].sum() > 2 * shaded[grid.x > 500, 0].sum()


def test_the_floor_s_light_falls_with_the_cube_of_distance():
    points = SimpleNamespace(x=np.array([0, 400]), y=np.array([0, 0]))
    assert light.floor_light(points, np.array([0, 0, 300])) == pytest.approx([1, 0.6**3])


@pytest.mark.parametrize("centre", [(500, 500), (850, 150), (130, 820)])
def test_shadows_are_those_of_a_line_to_the_lamp(centre):
    grid, lamp, radius = Grid(1000, 1000, 102, 52, aspect=2), np.array([200, 400, 250.0]), 50
    floor = np.column_stack([grid.x, grid.y, 0 * grid.x])
    miss = np.linalg.norm(np.cross(lamp - floor, [*centre, radius] - floor), axis=1)
    miss /= np.linalg.norm(lamp - floor, axis=1) * radius
    seen = light.visibility(grid, sphere(*centre, radius), lamp)
    assert seen == pytest.approx(np.interp(miss, [1 - light.PENUMBRA, 1 + light.PENUMBRA], [0, 1]), abs=1e-6)
    assert (seen == 0).sum() > 50


def test_a_brightness_gets_the_glyph_with_the_nearest_ink():
    ink, settings = {" ": 0, "a": 0.5, "b": 0.05, "c": 0.1}, replace(EVEN, ramp="abc")
    glyphs = [tone_map(grey(level), settings, ink).glyphs[0, 0] for level in (0.04, 0.06, 0.16, 0.59, 0.61)]
    assert glyphs == [" ", "b", "c", "c", "a"]


def test_the_tone_split_moves_brightness_from_glyph_to_colour():
    by_glyph, by_colour = (tone_map(grey(0.2), replace(EVEN, tone_split=s), shipped_ink()) for s in (0, 1))
    assert (by_glyph.glyphs[0, 0], by_glyph.colours[0, 0, 0]) == (":", 255)
    assert (by_colour.glyphs[0, 0], by_colour.colours[0, 0, 0]) == ("#", 51)


def test_the_cutoff_blanks_the_dark_and_stretches_the_rest():
    settings = replace(EVEN, cutoff=0.5, tone_split=1, dither=2)
    assert set(tone_map(grey(0.49), settings, shipped_ink()).glyphs.flat) == {" "}
    assert tone_map(grey(0.6), settings, shipped_ink()).colours[0, 0, 0] == 51


def test_dither_keeps_the_mean_brightness():
    cells = tone_map(grey(0.25), replace(EVEN, ramp="#", dither=1), shipped_ink())
    assert (cells.glyphs == "#").mean() == 0.25


def test_ink_is_the_share_of_lit_pixels():
    assert measure_ink(lambda glyph: [[255 * (glyph == "#"), 0], [0, 0]])["#"] == 0.25
    ink = shipped_ink()
    assert set(ink) == set(GLYPHS)
    assert 0 == ink[" "] < ink["."] < ink["+"] < ink["@"] < ink["█"] <= 1


def test_orange_pegs_and_perils_are_known_by_their_glyph_alone(scene):
    text = "".join(to_cells(scene, 100, 49).lines())
    assert text.count(ORANGE_SIGN) == scene.counters.orange_left
    assert [text.count(sign) for sign in "XU$"] == [1, 1, 1]
    assert not {ORANGE_SIGN, *(look.sign for look in LOOKS.values())} & set("".join(RAMPS.values()))


def test_an_escape_is_written_only_where_the_colour_changes():
    red, blue = (255, 0, 0), (0, 0, 255)
    cells = Cells(
        np.array([list("a b"), list("cd ")]), np.array([[red, blue, red], [red, blue, red]], np.uint8)
    )
    assert coloured(cells) == "\x1b[38;2;255;0;0ma b\nc\x1b[38;2;0;0;255md \x1b[0m"


@pytest.mark.parametrize(
    "bad", [{"gamma": 0}, {"cutoff": float("nan")}, {"exposure": "2"}, {"ramp": "  "}, {"ramp": ".\x1b"}]
)
def test_a_bad_setting_is_named(bad):
    with pytest.raises(UserError, match=next(iter(bad))):
        AsciiSettings(**bad)


class FakeClock:
    now = 0.0

    def monotonic(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds + 1e-9


@pytest.mark.parametrize(
    ("frame_seconds", "speed", "shown"),
    [
        (0.001, 1, [0, 1, 2, 3, 4, 5]),
        (5, 1, [0, 2, 4, 5]),
        (0.001, 3, [0, 3, 5]),
        (0.001, 0.5, [0, 1, 2, 3, 4, 5]),
    ],
)
def test_a_frame_never_advances_more_than_a_thirtieth_of_a_second(monkeypatch, frame_seconds, speed, shown):
    clock = FakeClock()
    monkeypatch.setattr(screen, "time", clock)
    times = {}
    for tick in screen.paced(range(6), speed):
        times[tick] = clock.now
        clock.now += frame_seconds
    assert list(times) == shown
    assert times[shown[1]] == pytest.approx(max(frame_seconds, shown[1] / speed / 60))


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize(
    ("number", "ending"), [(signal.SIGINT, KeyboardInterrupt), (signal.SIGTERM, SystemExit)]
)
@pytest.mark.parametrize("no_color", ["", "1"])
def test_the_terminal_is_restored_however_play_ends(monkeypatch, scene, number, ending, no_color):
    def scenes():
        yield from [scene] * 61
        signal.raise_signal(number)

    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("NO_COLOR", no_color)
    monkeypatch.setattr(sys, "stdout", terminal := Terminal())
    handler = signal.getsignal(signal.SIGTERM)
    with pytest.raises(ending):
        screen.animate(scenes(), speed=100)
    assert terminal.getvalue().startswith(screen.ENTER + screen.HOME)
    assert terminal.getvalue().endswith(screen.LEAVE)
    assert ("38;2" in terminal.getvalue()) == (not no_color)
    assert signal.getsignal(signal.SIGTERM) == handler


def test_the_terminal_is_untouched_while_the_first_shot_is_got_ready(monkeypatch):
    def shots():
        raise KeyboardInterrupt
        yield

    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys, "stdout", terminal := Terminal())
    with pytest.raises(KeyboardInterrupt):
        screen.animate(game_scenes(Game(gallery()), shots()))
    assert terminal.getvalue() == ""


def test_a_pipe_gets_a_plain_frame_before_each_shot_and_the_last(monkeypatch, capsys):
    monkeypatch.delenv("FORCE_COLOR", raising=False)
    screen.animate(game_scenes(Game(gallery(bucket_width=0)), [(5000, 0, 0), (9000, 0, 0)]))
    text = capsys.readouterr().out
    assert re.findall(r"balls (\d+)", text) == ["10", "9", "8"]
    assert "\x1b" not in text


@pytest.mark.skipif(sys.platform == "win32", reason="it needs a pseudo-terminal")
def test_q_quits_and_the_keyboard_is_left_as_it_was(monkeypatch, scene):
    import termios

    keys, terminal = os.openpty()
    as_found, shown = termios.tcgetattr(terminal), []

    def frames(scenes, speed):
        for number in range(50):
            shown.append(number)
            yield scene
            if number in (2, 4):
                os.write(keys, b"x" if number == 2 else b"q")
                select.select([terminal], [], [], 5)

    with os.fdopen(terminal) as stdin, os.fdopen(keys, "rb"):
        monkeypatch.setattr(sys, "stdin", stdin)
        monkeypatch.setattr(screen, "on_terminal", lambda: True)
        monkeypatch.setattr(screen, "paced", frames)
        screen.animate([scene])
        assert len(shown) == 6 and termios.tcgetattr(terminal) == as_found
