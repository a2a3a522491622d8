"""Every sound of the game, as mono samples in -1..1."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Wave = NDArray[np.float64]

RATE = 22050  # samples a second
ROOT = 261.63  # Hz: middle C
PENTATONIC = (0, 2, 4, 7, 9)  # semitones; no two of these clash when blips overlap
TOP_STEP = 15  # three octaves up; any higher is shrill


def pitch(step: int) -> float:
    """The frequency so many steps up the scale."""
    octave, degree = divmod(min(step, TOP_STEP), len(PENTATONIC))
    return ROOT * 2 ** (octave + PENTATONIC[degree] / 12)


def blip(step: int, seconds: float = 0.22) -> Wave:
    """A small bell, `step` notes up the scale."""
    phase = 2 * np.pi * pitch(step) * _times(seconds)
    return _fade(0.30 * np.sin(phase) + 0.08 * np.sin(2 * phase))


def thud(frequency: float = 120.0) -> Wave:
    """A dull knock that drops in pitch."""
    times = _times(0.09)
    return _fade(0.35 * np.sin(2 * np.pi * frequency * times * (1 - 2 * times)))


def crash(cutoff: float = 1400.0, seconds: float = 0.4) -> Wave:
    """Noise with its treble filtered away: splintering wood, or with a low cutoff a blast."""
    spectrum = np.fft.rfft(_noise(len(_times(seconds))))
    frequencies = np.linspace(0, RATE / 2, len(spectrum))
    rumble = np.fft.irfft(spectrum / (1 + (frequencies / cutoff) ** 2))
    return _fade(0.7 * rumble / np.abs(rumble).max())


def pluck(frequency: float = 147.0, seconds: float = 0.6) -> Wave:
    """A Karplus-Strong string: a burst of noise goes round a delay line that averages neighbours."""
    period = round(RATE / frequency - 0.5)  # the averaging itself delays by half a sample
    wave = np.zeros(len(_times(seconds)))
    burst = _noise(period)
    wave[1 : period + 1] = burst - burst.mean()
    for now in range(period + 1, len(wave)):
        wave[now] = (wave[now - period] + wave[now - period - 1]) / 2
    return _fade(0.45 * wave, decay=2)


def tune(steps: Sequence[int], beat: float = 0.09) -> Wave:
    """Blips one after another, each ringing into the next."""
    notes = [blip(step, 4 * beat) for step in steps]
    gap = round(beat * RATE)
    wave = np.zeros(gap * (len(notes) - 1) + len(notes[0]))
    for index, note in enumerate(notes):
        wave[index * gap : index * gap + len(note)] += note
    return wave


def _times(seconds: float) -> Wave:
    return np.arange(round(seconds * RATE), dtype=np.float64) / RATE


def _noise(samples: int) -> Wave:
    return np.random.default_rng(0).uniform(-1, 1, samples)


def _fade(wave: Wave, decay: float = 5) -> Wave:
    """Begin and end at silence, since a jump at either end clicks."""
    progress = np.linspace(0, 1, len(wave))
    attack = np.minimum(1, np.arange(len(wave)) / (0.002 * RATE))
    return wave * attack * np.exp(-decay * progress) * (1 - progress**8)
