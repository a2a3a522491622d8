"""Text, buttons and sliders, and the colours of the window."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import pygame
from PIL import Image, ImageDraw

from pegenv.render.lettering import font
from pegenv.render.palette import Colour
from pegenv.render.window import to_surface

Action = Callable[[], object]

NIGHT, SLATE, STEEL = (18, 16, 30), (34, 36, 48), (58, 62, 80)  # NIGHT matches the strip of counters.
CHALK, GREY, GOLD = (238, 236, 228), (152, 156, 172), (255, 204, 92)
LONGEST_TEXT = 300
OVERSAMPLING = 3  # At small sizes, hinting closes the gaps between words.


@lru_cache(maxsize=512)
def lettering(text: str, size: int, colour: Colour = CHALK) -> pygame.Surface:
    line, face = " ".join(text[:LONGEST_TEXT].split()), font(size * OVERSAMPLING)
    picture = Image.new(
        "RGBA", (round(face.getlength(line)) + 1, round(size * 1.3) * OVERSAMPLING), (*colour, 0)
    )
    ImageDraw.Draw(picture).text((0, picture.height / 2), line, colour, face, anchor="lm")
    return to_surface(picture.reduce(OVERSAMPLING))


def write(screen: pygame.Surface, text: str, size: int, colour: Colour, **anchor: object) -> pygame.Rect:
    """Draw text, placed by a keyword of `pygame.Rect` such as `center`."""
    letters = lettering(text, size, colour)
    return screen.blit(letters, letters.get_rect(**anchor))


@dataclass
class Label:
    text: str
    size: int = 16
    colour: Colour = GREY
    centred: bool = True
    picture: Image.Image | None = None  # a small one, to its left

    @property
    def height(self) -> int:
        return 32 if self.picture else round(self.size * 1.2)

    def draw(self, screen: pygame.Surface, place: pygame.Rect, focused: bool) -> None:
        if self.picture:
            picture = to_surface(self.picture)
            screen.blit(picture, picture.get_rect(center=(place.left + 24, place.centery)))
            place = place.move(64, 0)
        anchor = {"center": place.center} if self.centred else {"midleft": place.midleft}
        write(screen, self.text, self.size, self.colour, **anchor)


@dataclass
class Button:
    text: str
    press: Action
    chosen: bool = False
    fill: Colour = STEEL
    ink: Colour = CHALK
    picture: Image.Image | None = None
    height: int = 38

    def draw(self, screen: pygame.Surface, place: pygame.Rect, focused: bool) -> None:
        pygame.draw.rect(screen, self.fill, place, border_radius=6)
        pygame.draw.rect(screen, STEEL, place, 1, border_radius=6)
        if self.picture is None:
            write(screen, self.text, 16, self.ink, center=place.center)
        else:
            picture = to_surface(self.picture)
            screen.blit(picture, picture.get_rect(center=place.center))
        if self.chosen:
            pygame.draw.rect(screen, GOLD, place, 3, border_radius=6)
        if focused:
            pygame.draw.rect(screen, CHALK, place.inflate(4, 4), 2, border_radius=8)


@dataclass
class Slider:
    text: str
    value: float
    low: float
    high: float
    change: Callable[[float], object]
    height: int = 36

    def slide(self, share: float) -> None:
        """Move the knob to a share of its travel."""
        self.change(min(self.high, max(self.low, round(self.low + share * (self.high - self.low), 2))))

    @property
    def share(self) -> float:
        return (self.value - self.low) / (self.high - self.low)

    def draw(self, screen: pygame.Surface, place: pygame.Rect, focused: bool) -> None:
        write(screen, self.text, 15, CHALK if focused else GREY, topleft=place.topleft)
        write(screen, f"{self.value:.2f}", 15, CHALK, topright=place.topright)
        track = pygame.Rect(place.left, place.bottom - 12, place.width, 4)
        pygame.draw.rect(screen, STEEL, track, border_radius=2)
        knob = (track.left + self.share * track.width, track.centery)
        pygame.draw.aacircle(screen, CHALK if focused else GOLD, knob, 7)


Widget = Label | Button | Slider
Rows = Sequence[Sequence[Widget]]
