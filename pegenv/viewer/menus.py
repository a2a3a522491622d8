"""The panels: help, the ASCII view's settings, a game's result, and the campaign's choices."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any

from PIL import Image

from pegenv.levels.presets import Preset
from pegenv.render.banner import COLOURS, DEVICES, Banner, banner_image
from pegenv.render.palette import BIOMES
from pegenv.render.scene import Scene
from pegenv.render.terminal.settings import RAMPS, RANGES
from pegenv.viewer.board_view import BoardView
from pegenv.viewer.hud import Command
from pegenv.viewer.panel import Panel
from pegenv.viewer.progress import LEVELS, Progress
from pegenv.viewer.widgets import (
    CHALK,
    GOLD,
    GREY,
    NIGHT,
    STEEL,
    Action,
    Button,
    Caption,
    Label,
    Rows,
    Slider,
)

LEVELS_A_BIOME = LEVELS // len(BIOMES)
DEVICES_A_ROW = 5


def heading(text: str) -> list[Label]:
    return [Label(text, 26, CHALK)]


def help_panel(controls: Sequence[tuple[str, str]]) -> Panel:
    rows = [[Label(keys, 15, GOLD, False), Label(effect, 15, CHALK, False)] for keys, effect in controls]
    return Panel("help", lambda: [heading("Controls"), *rows], width=540)


def legend_panel(goal: str, entries: Sequence[tuple[Image.Image, str]]) -> Panel:
    rows = [[Caption(text, 16, CHALK, picture=picture)] for picture, text in entries]
    return Panel("legend", lambda: [heading("Legend"), [Label(goal, 16, GOLD)], *rows], width=520)


def ascii_panel(view: BoardView) -> Panel:
    def change(name: str, value: Any) -> None:
        view.ascii_settings = replace(view.ascii_settings, **{name: value})

    def rows() -> Rows:
        now = view.ascii_settings
        ramps = [
            Button(name, partial(change, "ramp", name), now.ramp in (name, glyphs), height=28)
            for name, glyphs in RAMPS.items()
        ]
        sliders = [
            [Slider(name.replace("_", " "), getattr(now, name), low, high, partial(change, name))]
            for name, (low, high) in RANGES.items()
        ]
        return [*(ramps[start : start + 2] for start in range(0, len(ramps), 2)), *sliders]

    return Panel("ascii", rows, width=240, aside=True)


def result_panel(scene: Scene, choices: Sequence[Command]) -> Panel:
    now = scene.counters
    lines = [f"Score {now.score:,}", "" if now.won else _shortfall(scene)]
    rows: Rows = [
        heading("Won!" if now.won else "Out of balls"),
        *([Label(line)] for line in lines if line),
        [Button(choice.name.capitalize(), choice.run) for choice in choices],
    ]
    return Panel("result", lambda: rows, width=400)


def _shortfall(scene: Scene) -> str:
    now, board = scene.counters, scene.board
    if board.objective == "clear":
        return f"Orange pegs left: {now.orange_left}"
    missing = {"coins": board.quota - now.coins, "pickups": now.pickups_left}
    return "Missing " + ", ".join(f"{name}: {count:,}" for name, count in missing.items() if count > 0)


def preset_panel(progress: Progress, choose: Callable[[Preset], object]) -> Panel:
    note = f"This forgets your wins ({len(progress.won)}). Esc keeps them." if progress.won else ""
    rows: Rows = [
        heading("A new campaign"),
        [Label(note or "How hard shall it be?")],
        *([Button(f"{each.rank}: {each.summary}", partial(choose, each))] for each in Preset),
    ]
    return Panel("preset", lambda: rows, focus=1, required=progress.preset is None)


def banner_panel(progress: Progress, choose: Callable[[Banner], object]) -> Panel:
    banner = progress.banner or Banner(next(iter(COLOURS)), next(iter(DEVICES)))
    picture = cache(partial(banner_image, height=52))

    def pick(colour: str, device: str) -> None:
        nonlocal banner
        banner = Banner(colour, device)

    def rows() -> Rows:
        colour, device = banner.colour, banner.device
        swatches = [
            Button("", partial(pick, name, device), name == colour, rgb) for name, rgb in COLOURS.items()
        ]
        flags = [
            Button(name, partial(pick, colour, name), name == device, picture=picture(flag), height=64)
            for name in DEVICES
            for flag in [Banner(colour, name)]
        ]
        return [
            heading("Choose your banner"),
            swatches,
            *(flags[start : start + DEVICES_A_ROW] for start in range(0, len(flags), DEVICES_A_ROW)),
            [Button(f"Fly the {colour} {device}", lambda: choose(banner))],
        ]

    return Panel("banner", rows, 520, len(COLOURS) + len(DEVICES), required=progress.banner is None)


def level_panel(
    progress: Progress, current: int, jump: Callable[[int], object], others: Mapping[str, Action]
) -> Panel:
    def button(level: int) -> Button:
        if level in progress.won:
            fill, ink = GOLD, NIGHT
        else:
            fill, ink = (STEEL, CHALK) if progress.is_open(level) else (NIGHT, GREY)
        return Button(str(level), partial(jump, level), fill=fill, ink=ink, height=34)

    rows: list[Sequence[Label | Button]] = [heading(f"Levels won: {len(progress.won)} of {LEVELS}")]
    for first, biome in zip(range(1, LEVELS, LEVELS_A_BIOME), BIOMES, strict=True):
        rows.append([Label(biome.capitalize(), 14, centred=False)])
        rows.append([button(level) for level in range(first, first + LEVELS_A_BIOME)])
    rows += [[Label("", 6)], [Button(text, action) for text, action in others.items()]]
    return Panel("levels", lambda: rows, focus=current - 1)
