"""How many ticks of play a frame is worth."""

from dataclasses import dataclass

from pegenv.render.scene import TICKS_A_SECOND
from pegenv.render.terminal.screen import LONGEST_STEP

SLOW, NORMAL, FAST = 0.2, 1.0, 4.0


@dataclass
class Pace:
    speed: float = NORMAL
    paused: bool = False
    _owed: float = 0.0

    def ticks(self, seconds: float) -> int:
        if self.paused:
            return 0
        self._owed += min(seconds, LONGEST_STEP) * TICKS_A_SECOND * self.speed
        # Rounding, unlike truncating, does not stutter when a frame lasts almost exactly a tick.
        due = round(self._owed)
        self._owed -= due
        return due

    def toggle_pause(self) -> None:
        self.paused = not self.paused

    def toggle_speed(self, speed: float) -> None:
        self.speed = NORMAL if self.speed == speed else speed
