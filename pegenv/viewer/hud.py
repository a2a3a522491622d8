"""The counters above the board, the keys below it, and notices over it."""

from collections.abc import Sequence
from typing import NamedTuple

import pygame

from pegenv.render.scene import Scene
from pegenv.render.status import has_pickups
from pegenv.viewer.widgets import CHALK, GOLD, GREY, NIGHT, SLATE, Action, lettering, wrap, write

TOP, BOTTOM = 94, 30  # the heights of the two bars
EDGE = 10
NOTICE_LINES = 8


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


def board_area(window: pygame.Rect) -> pygame.Rect:
    """What the bars leave for the board."""
    return pygame.Rect(0, TOP, window.width, window.height - TOP - BOTTOM)


def counter_texts(scene: Scene) -> dict[str, str]:
    now, board = scene.counters, scene.board
    shown = {
        "score": f"{now.score:,}",
        "combo": str(now.combo),
        "streak": str(now.streak),
        "balls": f"{now.balls_left} + {now.free_balls}" if now.free_balls else str(now.balls_left),
        "orange": str(now.orange_left),
    }
    if board.objective == "quota":
        shown["coins / quota"] = f"{now.coins:,} / {board.quota:,}"
    if has_pickups(board):
        shown["pickups"] = str(now.pickups_left)
    return shown


def draw_counters(screen: pygame.Surface, scene: Scene, title: str, status: str) -> None:
    screen.fill(NIGHT, (0, 0, screen.width, TOP))
    taken = write(screen, status, 14, GREY, topright=(screen.width - EDGE, 5))
    screen.blit(lettering(title, 15, GOLD), (EDGE, 4), (0, 0, max(0, taken.left - 2 * EDGE), TOP))
    shown = counter_texts(scene)
    name_size, size = (10, 22) if screen.width >= 80 * len(shown) else (8, 15)
    # Columns are as wide as their figures may grow, so that they stand still.
    shares = [{"score": 1.5, "coins / quota": 2.6, "balls": 1.2}.get(name, 1) for name in shown]
    unit = min(110, (screen.width - 2 * EDGE) / sum(shares))
    left = (screen.width - unit * sum(shares)) / 2
    for (name, figure), share in zip(shown.items(), shares, strict=True):
        middle = left + unit * share / 2
        write(screen, name.upper(), name_size, GREY, midtop=(middle, 28))
        write(screen, figure, size, CHALK, center=(middle, 55))
        left += unit * share


def draw_goal(screen: pygame.Surface, goal: str) -> None:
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
    parts = [part for line in text.splitlines() for part in wrap(line, 15, area.width - 6 * EDGE)]
    lines = [lettering(part, 15) for part in parts[:NOTICE_LINES]]
    plate = pygame.Rect(
        0, 0, max(line.width for line in lines) + 2 * EDGE, len(lines) * lines[0].height + EDGE
    )
    plate.midbottom = (area.centerx, area.bottom - 5 * EDGE)
    pygame.draw.rect(screen, NIGHT, plate, border_radius=8)
    for row, line in enumerate(lines):
        screen.blit(line, (plate.left + EDGE, plate.top + EDGE // 2 + row * line.height))
