"""A panel: rows of widgets over the board, worked by mouse or keyboard."""

from collections.abc import Callable
from dataclasses import dataclass, field

import pygame

from pegenv.render.window import fit
from pegenv.viewer.widgets import SLATE, STEEL, Button, Label, Rows, Slider, Widget

PADDING, GAP = 20, 6
SLIDER_STEP = 0.025
ENTER_KEYS = (pygame.K_RETURN, pygame.K_KP_ENTER)
ARROWS = {pygame.K_LEFT: (-1, 0), pygame.K_RIGHT: (1, 0), pygame.K_UP: (0, -1), pygame.K_DOWN: (0, 1)}


@dataclass
class Panel:
    """`rows` is called for every frame, so that widgets hold no state of their own."""

    name: str
    rows: Callable[[], Rows]
    width: int = 440
    focus: int = 0  # among the buttons and sliders
    required: bool = False  # it cannot be dismissed, only answered
    aside: bool = False  # it stands in a corner, and play goes on beside it
    place: pygame.Rect = field(default_factory=pygame.Rect, init=False)
    # The buttons and sliders, each with the place on the screen where it was last drawn.
    controls: list[tuple[Button | Slider, pygame.Rect]] = field(default_factory=list, init=False)
    _dragging: bool = field(default=False, init=False)

    def draw(self, screen: pygame.Surface, area: pygame.Rect) -> None:
        layout = self._layout()
        sheet = pygame.Surface((self.width, layout[-1][1].bottom + PADDING), pygame.SRCALPHA)
        pygame.draw.rect(sheet, SLATE, sheet.get_rect(), border_radius=12)
        pygame.draw.rect(sheet, STEEL, sheet.get_rect(), 2, border_radius=12)
        controls = [(widget, place) for widget, place in layout if not isinstance(widget, Label)]
        for widget, place in layout:
            widget.draw(sheet, place, bool(controls) and widget is controls[self.focus][0])
        area = area.inflate(-16, -16)
        self.place = fit(sheet.size, (min(sheet.width, area.width), min(sheet.height, area.height)))
        if self.aside:
            self.place.bottomright = area.bottomright
        else:
            self.place.center = area.center
        screen.blit(pygame.transform.smoothscale(sheet, self.place.size), self.place)
        scale = self.place.width / self.width
        self.controls = [
            (widget, pygame.Rect([round(length * scale) for length in place]).move(self.place.topleft))
            for widget, place in controls
        ]

    def handle(self, event: pygame.Event) -> bool:
        """Act on an event, and say whether it was the panel's."""
        if event.type == pygame.KEYDOWN:
            return self._press(event.key)
        if event.type == pygame.MOUSEBUTTONUP:
            self._dragging = False
        elif event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN):
            return self._point(event.pos, event.type == pygame.MOUSEBUTTONDOWN and event.button == 1)
        return False

    def _point(self, position: tuple[int, int], clicked: bool) -> bool:
        for index, (widget, place) in enumerate(self.controls):
            if (index == self.focus) if self._dragging else place.collidepoint(position):
                self.focus = index
                if isinstance(widget, Slider) and (clicked or self._dragging):
                    self._dragging = True
                    widget.slide((position[0] - place.left) / place.width)
                elif isinstance(widget, Button) and clicked:
                    widget.press()
                return True
        return self.place.collidepoint(position)

    def _press(self, key: int) -> bool:
        if not self.controls or key not in (*ARROWS, *ENTER_KEYS):
            return False
        widget, _ = self.controls[self.focus]
        if isinstance(widget, Slider) and key in (pygame.K_LEFT, pygame.K_RIGHT):
            widget.slide(widget.share + ARROWS[key][0] * SLIDER_STEP)
        elif key in ARROWS:
            self._move_focus(pygame.Vector2(ARROWS[key]))
        elif isinstance(widget, Button):
            widget.press()
        return True

    def _move_focus(self, direction: pygame.Vector2) -> None:
        """Go to the next control in this row, or to the nearest in the next row."""
        here = self.controls[self.focus][1].center
        offsets = [pygame.Vector2(place.center) - here for _, place in self.controls]
        ahead = [
            (abs(offset.y), abs(offset.x), index)
            for index, offset in enumerate(offsets)
            if offset.dot(direction) > 0 and (direction.y or not offset.y)
        ]
        if ahead:
            self.focus = min(ahead)[2]

    def _layout(self) -> list[tuple[Widget, pygame.Rect]]:
        layout, top = [], PADDING
        for row in self.rows():
            pitch = (self.width - 2 * PADDING + GAP) / len(row)
            height = max(widget.height for widget in row)
            layout += [
                (widget, pygame.Rect(PADDING + round(column * pitch), top, pitch - GAP, height))
                for column, widget in enumerate(row)
            ]
            top += height + GAP
        return layout
