from itertools import pairwise

import numpy as np
import pygame
import pytest

from pegenv.game import Game
from pegenv.render.animation import game_scenes
from pegenv.viewer import synth
from pegenv.viewer.legend import legend_of
from pegenv.viewer.sound import SOUNDS, Speaker, sounds_between


def spectrum(wave):
    return np.fft.rfftfreq(len(wave), 1 / synth.RATE), np.abs(np.fft.rfft(wave)) ** 2


def heard(board, shot):
    return [
        name for pair in pairwise(game_scenes(Game(board), [shot])) for name in sorted(sounds_between(*pair))
    ]


def test_no_sound_clips_or_clicks():
    for name, make in SOUNDS.items():
        wave = make()
        assert 0.1 < np.abs(wave).max() <= 1, name
        assert wave[0] == wave[-1] == 0, name


def test_blips_climb_a_pentatonic_scale():
    spectra = [spectrum(synth.blip(step)) for step in range(6)]
    pitches = [frequencies[power.argmax()] for frequencies, power in spectra]
    assert pitches == pytest.approx([262, 294, 330, 392, 440, 523], abs=4)


def test_the_pluck_repeats_at_its_pitch_and_loses_its_treble():
    wave = synth.pluck(147)
    likeness = [np.dot(wave[:-lag], wave[lag:]) for lag in range(20, 250)]
    assert synth.RATE / (20 + np.argmax(likeness)) == pytest.approx(147, abs=1)
    early, late = (np.average(f, weights=power) for f, power in map(spectrum, np.array_split(wave, 2)))
    assert late < early / 2


def test_a_barrel_is_noise_without_treble():
    frequencies, power = spectrum(synth.crash())
    assert power[frequencies > 4000].sum() < 0.03 * power.sum()
    assert power.max() < 0.05 * power.sum()


def test_a_winning_shot_is_heard(board):
    assert heard(board, (32768, 0, 65536)) == ["shot", "blip 0", "win"]


def test_the_blips_follow_the_chain(board):
    field = board.replace(pegs=[], picture="\n".join(["o" * 12] * 8))
    blips = [name for name in heard(field, (30000, 5, 65536)) if name.startswith("blip")]
    assert blips[:4] == ["blip 0", "blip 1", "blip 2", "blip 3"]


@pytest.mark.parametrize("muted", [False, True])
def test_only_an_unmuted_speaker_opens_the_device(muted):
    speaker = Speaker(muted)
    speaker.play("win")
    assert bool(pygame.mixer.get_init() and pygame.mixer.get_busy()) != muted
    speaker.close()


def test_silence_without_complaint_where_there_is_no_device(monkeypatch, capfd):
    monkeypatch.setenv("SDL_AUDIODRIVER", "alsa")
    monkeypatch.setenv("AUDIODEV", "no-such-card")
    Speaker().play("shot")
    assert pygame.mixer.get_init() is None
    assert capfd.readouterr() == ("", "")


def test_a_portal_a_bumper_and_a_ball_for_a_high_score_are_heard(board):
    pegs, shot = [{"x": 300, "y": 500}, {"x": 800, "y": 60, "orange": True}], (32768, 0, 65536)
    portal = {"kind": "portal", "x": 450, "y": 200, "to_x": 305, "to_y": 400}
    plain = board.replace(pegs=pegs, fixtures=[portal], bucket_width=0)
    assert heard(plain, shot) == ["shot", "portal", "blip 0"]
    lively = plain.replace(pegs=[pegs[0] | {"bounce": 270}, pegs[1]], score_balls=[10])
    assert heard(lively, shot) == ["shot", "portal", "blip 0", "kick", "portal", "catch"]
    lines = [text.split(":")[0] for _, text in legend_of(lively)]
    assert {"Portal", "Red rim", "A shot wins a ball back at 10"} <= set(lines)
