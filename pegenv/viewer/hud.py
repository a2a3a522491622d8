"""The counters above the board, the keys below it, and notices over it."""

import textwrap
from collections.abc import Sequence
from typing import NamedTuple

import pygame

from pegenv.render.pictures import Size, counter_strip
from pegenv.render.scene import Scene, readings
from pegenv.render.window import to_surface
from pegenv.viewer.widgets import CHALK, GOLD, GREY, NIGHT, SLATE, Action, lettering, write

TOP, BOTTOM = 94, 30  # the heights of the two bars
EDGE = 10
WIDEST_COUNTERS = 580
NOTICE_LINES = 8
LETTER_WIDTH = 8  # pixels; a little over the mean of a notice's letters


class Command(NamedTuple):
    """Something that a key does, or a click on its name. `key` is as `pygame.key.name` gives it."""

    key: str
    name: str
    help: str
    run: Action
    on: bool = False

    @property
    def key_label(self) -> str:
        return {"`": "Backtick", "escape": "Esc"}.get(self.key, self.key.capitalize())


def board_area(window: Size) -> pygame.Rect:
    """What the bars leave for the board."""
    return pygame.Rect(0, TOP, window[0], window[1] - TOP - BOTTOM)


def counter_texts(scene: Scene) -> dict[str, str]:
    """A picture's counters, with the free balls and the combo."""
    shown, now = readings(scene), scene.counters
    if now.free_balls and not now.terminated:
        shown["balls"] += f" + {now.free_balls}"
    return shown | {"combo": str(now.combo)}


def draw_top(screen: pygame.Surface, scene: Scene, title: str, status: str, goal: str) -> None:
    screen.fill(NIGHT, (0, 0, screen.width, TOP))
    taken = write(screen, status, 14, GREY, topright=(screen.width - EDGE, 5))
    screen.blit(lettering(title, 15, GOLD), (EDGE, 4), (0, 0, max(0, taken.left - 2 * EDGE), TOP))
    strip = to_surface(counter_strip(min(screen.width, WIDEST_COUNTERS), *counter_texts(scene).items()))
    screen.blit(strip, strip.get_rect(center=(screen.width / 2, TOP / 2 + 1)))
    size = next((size for size in (14, 12) if lettering(goal, size, GOLD).width < screen.width - EDGE), 10)
    write(screen, goal, size, GOLD, center=(screen.width / 2, TOP - 13))


def draw_keys(screen: pygame.Surface, commands: Sequence[Command]) -> list[tuple[pygame.Rect, Command]]:
    """List as many commands as there is room for, and say where each one is."""
    bar = screen.fill(NIGHT, (0, screen.height - BOTTOM, screen.width, BOTTOM))
    places, left = [], EDGE
    for command in commands:
        key, name = lettering(command.key_label, 13, GOLD), lettering(command.name, 13, CHALK)
        place = pygame.Rect(left, bar.top + 3, key.width + name.width + 16, BOTTOM - 6)
        if place.right > bar.right:
            break
        pygame.draw.rect(screen, SLATE, place, border_radius=5)
        if command.on:
            pygame.draw.rect(screen, GOLD, place, 1, border_radius=5)
        screen.blit(key, key.get_rect(midleft=(place.left + 6, place.centery)))
        screen.blit(name, name.get_rect(midright=(place.right - 6, place.centery)))
        places.append((place, command))
        left = place.right + 4
    return places


def draw_notice(screen: pygame.Surface, area: pygame.Rect, text: str) -> None:
    letters = (area.width - 4 * EDGE) // LETTER_WIDTH
    parts = [part for line in text.splitlines() for part in textwrap.wrap(line, letters)]
    lines = [lettering(part, 15) for part in parts[:NOTICE_LINES]]
    widest = max(line.width for line in lines)
    plate = pygame.Rect(0, 0, widest + 2 * EDGE, len(lines) * lines[0].height + EDGE)
    plate.midbottom = (area.centerx, area.bottom - 5 * EDGE)
    pygame.draw.rect(screen, NIGHT, plate, border_radius=8)
    for row, line in enumerate(lines):
        screen.blit(line, (plate.left + EDGE, plate.top + EDGE // 2 + row * line.height))
