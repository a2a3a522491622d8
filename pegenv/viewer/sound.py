"""What a scene sounds like, and the speaker that plays it."""

from collections.abc import Callable
from functools import cached_property, partial

import numpy as np
import pygame

from pegenv.kernel.rules.events import Event
from pegenv.render.scene import Scene
from pegenv.render.window import stderr_discarded
from pegenv.viewer import synth

BUFFER = 256  # samples: 12 ms of delay
CHANNELS = 16
SOFTEST_KNOCK = 150  # sub-units a tick; a rolling ball hits every tick and would buzz

SOUNDS: dict[str, Callable[[], synth.Wave]] = {
    "shot": synth.pluck,
    "knock": synth.thud,
    "kick": partial(synth.pluck, 73.0, 0.3),
    "splinter": synth.crash,
    "blast": partial(synth.crash, 300.0),
    "coin": partial(synth.tune, (10, 13), 0.06),
    "portal": partial(synth.tune, (14, 11, 8, 12), 0.025),
    "catch": partial(synth.tune, (5, 8, 10), 0.07),
    "win": partial(synth.tune, (5, 7, 8, 10, 12, 13, 15)),
    "loss": partial(synth.tune, (4, 3, 1, 0), 0.16),
    **{f"blip {step}": partial(synth.blip, step) for step in range(synth.TOP_STEP + 1)},
}
EVENT_SOUNDS = {
    Event.KICK: "kick",
    Event.SHATTER: "splinter",
    Event.BLOW_UP: "blast",
    Event.SPIKE: "blast",
    Event.CRUSH: "blast",
    Event.SWALLOW: "coin",
    Event.COLLECT: "coin",
    Event.PORTAL: "portal",
    Event.CATCH: "catch",
}


def sounds_between(before: Scene, now: Scene) -> set[str]:
    """The names of the sounds that begin in the tick between two scenes."""
    if now is before:
        return set()
    names = set()
    if now.counters.terminated and not before.counters.terminated:
        names.add("win" if now.counters.won else "loss")
    if any(now.counters.score - before.counters.score >= score for score in now.board.score_balls):
        names.add("catch")
    if now.events is None:
        return names
    if now.counters.balls_left < before.counters.balls_left:
        names.add("shot")
    kinds = now.events["kind"]
    names.update(name for event, name in EVENT_SOUNDS.items() if event in kinds)
    knocked = now.events["body"][(kinds == Event.HIT) & (now.events["value"] >= SOFTEST_KNOCK)]
    if any(now.board.bodies[index].is_bumper for index in knocked):
        names.add("kick")
    if Event.MARK in kinds:
        names.add(f"blip {min(now.counters.combo - 1, synth.TOP_STEP)}")
    elif knocked.size:
        names.add("knock")
    return names


class Speaker:
    """Opens the audio device at the first sound, and stays silent where there is none."""

    def __init__(self, muted: bool = False) -> None:
        self.muted = muted

    def toggle(self) -> None:
        self.muted = not self.muted

    def play(self, *names: str) -> None:
        for name in names:
            if not self.muted and self._sounds:
                self._sounds[name].play()

    def close(self) -> None:
        if vars(self).pop("_sounds", None):
            pygame.mixer.quit()

    @cached_property
    def _sounds(self) -> dict[str, "pygame.mixer.Sound"]:
        try:
            with stderr_discarded():
                pygame.mixer.init(synth.RATE, -16, 1, BUFFER, allowedchanges=0)
        except (pygame.error, NotImplementedError):
            return {}
        pygame.mixer.set_num_channels(CHANNELS)
        samples = {name: (make() * 32767).astype(np.int16) for name, make in SOUNDS.items()}
        return {name: pygame.mixer.Sound(buffer=wave.tobytes()) for name, wave in samples.items()}
