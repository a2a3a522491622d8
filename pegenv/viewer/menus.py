"""The panels: help, the ASCII view's settings, a game's result, and the campaign's choices."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any

from pegenv.game import Game
from pegenv.levels.presets import Preset
from pegenv.render.art.pen import Sprite
from pegenv.render.banner import COLOURS, DEVICES, Banner, banner_image
from pegenv.render.palette import BIOMES
from pegenv.render.terminal.settings import RAMPS, RANGES
from pegenv.viewer.board_view import BoardView
from pegenv.viewer.hud import Command
from pegenv.viewer.panel import Panel
from pegenv.viewer.playlist import Campaign
from pegenv.viewer.progress import LEVELS, FolderProgress, Progress
from pegenv.viewer.widgets import CHALK, GOLD, GREY, NIGHT, STEEL, Action, Button, Label, Rows, Slider

LEVELS_A_BIOME = LEVELS // len(BIOMES)
DEVICES_A_ROW = 5


def heading(text: str) -> list[Label]:
    return [Label(text, 26, CHALK)]


def help_panel(controls: Sequence[tuple[str, str]]) -> Panel:
    rows = [[Label(keys, 15, GOLD, False), Label(effect, 15, CHALK, False)] for keys, effect in controls]
    return Panel("help", lambda: [heading("Controls"), *rows], width=540)


def legend_panel(goal: str, entries: Iterable[tuple[Sprite, str]]) -> Panel:
    rows = [[Label(text, 16, CHALK, False, sprite.image)] for sprite, text in entries]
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


def result_panel(game: Game, choices: Sequence[Command]) -> Panel:
    buttons = [Button(choice.name.capitalize(), choice.run) for choice in choices]
    rows: Rows = [heading("Won!" if game.won else "Out of balls"), [Label(f"Score {game.score:,}")], buttons]
    return Panel("result", lambda: rows, width=400)


def preset_panel(progress: Progress, choose: Callable[[Preset], object]) -> Panel:
    note = f"This forgets your wins ({len(progress.won)}). Esc keeps them." if progress.won else ""
    question, choices = "How hard shall it be?", {f"{each.rank}: {each.summary}": each for each in Preset}
    if isinstance(progress, FolderProgress):
        question, choices = "Nothing is won yet.", {"Start again": Preset.NORMAL}
    rows: Rows = [
        heading("A new campaign"),
        [Label(note or question)],
        *([Button(text, partial(choose, each))] for text, each in choices.items()),
    ]
    return Panel("preset", lambda: rows, focus=len(choices) // 2, required=progress.preset is None)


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


def level_panel(campaign: Campaign, jump: Callable[[int], object], others: Mapping[str, Action]) -> Panel:
    """Of a long folder, it has the levels around the one in play."""
    progress, count = campaign.progress, campaign.count
    start = max(min(campaign.number - LEVELS // 2, count - LEVELS + 1), 1)
    shown = range(start, min(start + LEVELS, count + 1))

    def button(level: int) -> Button | Label:
        if level not in shown:
            return Label("")
        fill, ink = (STEEL, CHALK) if progress.is_open(level) else (NIGHT, GREY)
        if level in progress.won:
            fill, ink = GOLD, NIGHT
        return Button(str(level), partial(jump, level), fill=fill, ink=ink, height=34)

    won = sum(level <= count for level in progress.won)
    rows: list[Sequence[Label | Button]] = [heading(f"Levels won: {won} of {count}")]
    for first, biome in zip(shown[::LEVELS_A_BIOME], BIOMES, strict=False):
        if not isinstance(progress, FolderProgress):
            rows.append([Label(biome.capitalize(), 14, centred=False)])
        rows.append([button(level) for level in range(first, first + LEVELS_A_BIOME)])
    rows += [[Label("", 6)], [Button(text, action) for text, action in others.items()]]
    return Panel("levels", lambda: rows, focus=campaign.number - start)
