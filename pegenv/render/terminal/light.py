"""The lit scene. Light is linear here, a value a colour channel, and may pass 1."""

import math
from functools import lru_cache

import numpy as np

from pegenv.render.palette import Palette, mix, palette_of
from pegenv.render.scene import Scene, spaced
from pegenv.render.terminal.grid import Floats, Grid, Indices
from pegenv.render.terminal.solids import Solids, linear, solids_of
from pegenv.render.walls import inside, outlines_of

LAMP_COLOUR = np.array([1.0, 0.93, 0.8])
LAMP_HEIGHT = 0.22  # These two are shares of the board's longer side.
LAMP_SWING = 0.16
LAMP_PERIOD = 900  # Ticks. The lamp follows the board's clock, so a frame is a function of the scene.
FLOOR_ALBEDO = 0.085
# The floor fades out between these heights of a cell, in pixels: it would drown pegs of one glyph.
FLOOR_FADES = 26, 38
OUTLINE_LIGHT = 0.55
BRIGHTNESS = 4.0  # What a solid straight under the lamp receives, were it to face it.
AMBIENT = 0.2
HIGHLIGHT, SHININESS = 0.35, 24
PENUMBRA = 0.35  # A line to the lamp grazes a solid within this share of its radius, either way.
HALO_RADIUS = 70
PATH_LIGHT, WALL_LIGHT = 0.12, 0.1


def light_of(scene: Scene, grid: Grid) -> Floats:
    """The light that each cell shows, as (rows, columns, 3)."""
    board, palette = scene.board, palette_of(scene.board)
    solids = solids_of(scene, thinnest=0.58 * math.hypot(*grid.step))
    lamp = lamp_of(scene, solids)
    floor = _floor_albedo(palette, grid, board.width, board.height, board.drain)
    light = floor * (floor_light(grid, lamp) * visibility(grid, solids, lamp))[:, None] * LAMP_COLOUR
    for outline in outlines_of(board):
        filled = inside(grid.x, grid.y, outline.corners(scene.poses, board))
        light[filled] = OUTLINE_LIGHT * linear(palette.stone)
    _add_halos(light, grid, scene)
    shade_solids(light, grid, solids, lamp)
    cells = grid.averaged(light)
    cells[grid.walls(board.drain)] += WALL_LIGHT * linear(palette.trim)
    _add_paths(cells, grid, scene)
    return cells


def lamp_of(scene: Scene, solids: Solids) -> Floats:
    """The lamp's x, y and height. It swings in a slow circle, so that the shadows move."""
    board, phase = scene.board, math.tau * scene.clock / LAMP_PERIOD
    x = board.width * (0.5 - LAMP_SWING * math.cos(phase))
    y = board.height * (0.45 + LAMP_SWING * math.sin(phase))
    return np.array([x, y, max(LAMP_HEIGHT * max(board.width, board.height), 3 * solids.radius.max())])


def floor_light(grid: Grid, lamp: Floats) -> Floats:
    nearness = lamp[2] / np.sqrt((grid.x - lamp[0]) ** 2 + (grid.y - lamp[1]) ** 2 + lamp[2] ** 2)
    return nearness * nearness * nearness


def visibility(grid: Grid, solids: Solids, lamp: Floats) -> Floats:
    """How much of the lamp each floor sample sees, from 0 to 1."""
    owner, index, x, y = grid.samples_in(*_shadow_boxes(solids, lamp))
    radius = solids.radius[owner]
    to_x, to_y, to_z = lamp[0] - x, lamp[1] - y, lamp[2]
    # A long solid is a row of spheres. The one to ask is where the line passes the height of their centres.
    centre_x, centre_y = _nearest(solids, owner, x + to_x * radius / to_z, y + to_y * radius / to_z)
    dx, dy = centre_x - x, centre_y - y
    along = (dx * to_x + dy * to_y + radius * to_z) ** 2 / (to_x**2 + to_y**2 + to_z**2)
    miss = np.sqrt((dx**2 + dy**2 + radius**2 - along).clip(0)) / radius
    seen = np.ones(len(grid.x))
    np.minimum.at(seen, index, ((miss - 1 + PENUMBRA) / (2 * PENUMBRA)).clip(0, 1))
    return seen


def _shadow_boxes(solids: Solids, lamp: Floats) -> tuple[Floats, Floats]:
    """A shadow lies within the projections, from the lamp, of the bottom and top of the solid's box."""
    reach = solids.radius[:, None] * (1 + PENUMBRA)
    low, high = solids.boxes(reach)
    spread = lamp[2] / (lamp[2] - solids.radius[:, None] - reach)
    far_low, far_high = (lamp[:2] + (corner - lamp[:2]) * spread for corner in (low, high))
    return np.minimum(low, far_low), np.maximum(high, far_high)


def _nearest(solids: Solids, owner: Indices, x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """The point of each owner's core that is nearest to `(x, y)`."""
    (ax, ay), (dx, dy) = solids.a[owner].T, (solids.b - solids.a)[owner].T
    squared = dx * dx + dy * dy + 1e-12
    widest = solids.spread[owner] / np.sqrt(squared)
    along = (((x - ax) * dx + (y - ay) * dy) / squared).clip(0, 1)
    across = (((y - ay) * dx - (x - ax) * dy) / squared).clip(-widest, widest)
    return ax + along * dx - across * dy, ay + along * dy + across * dx


def shade_solids(light: Floats, grid: Grid, solids: Solids, lamp: Floats) -> None:
    owner, index, x, y = grid.samples_in(*solids.boxes(solids.radius[:, None]))
    offset = (np.array([x, y]) - _nearest(solids, owner, x, y)) / solids.radius[owner]
    rise_squared = 1 - (offset**2).sum(axis=0)
    inside = rise_squared > 0
    owner, index = owner[inside], index[inside]
    normal = np.vstack([offset[:, inside], np.sqrt(rise_squared[inside])])
    to_lamp = lamp[:, None] - [x[inside], y[inside], solids.radius[owner] * (1 + normal[2])]
    distance = np.linalg.norm(to_lamp, axis=0)
    to_lamp /= distance
    received = BRIGHTNESS * (lamp[2] / distance) ** 2
    halfway = to_lamp + np.array([[0], [0], [1]])
    highlight = ((normal * halfway).sum(axis=0) / np.linalg.norm(halfway, axis=0)).clip(0) ** SHININESS
    diffuse = (received * (normal * to_lamp).sum(axis=0).clip(0))[:, None] * LAMP_COLOUR
    own = AMBIENT + solids.glow[owner, None]
    light[index] = (
        solids.albedo[owner] * (diffuse + own) + (HIGHLIGHT * received * highlight)[:, None] * LAMP_COLOUR
    )


def _add_halos(light: Floats, grid: Grid, scene: Scene) -> None:
    """Balls and fresh sparks light the floor round them."""
    sources = [(ball.x, ball.y, 0.25) for ball in scene.balls]
    sources += [(x, y, 0.4 * (1 - age) ** 2) for look, x, y, age, _ in scene.sparks if look != "ghost"]
    table = np.array(sources).reshape(-1, 3)
    owner, index, x, y = grid.samples_in(table[:, :2] - HALO_RADIUS, table[:, :2] + HALO_RADIUS)
    nearness = (1 - np.hypot(x - table[owner, 0], y - table[owner, 1]) / HALO_RADIUS).clip(0)
    light += np.bincount(index, table[owner, 2] * nearness**3, len(light))[:, None] * LAMP_COLOUR


def _add_paths(cells: Floats, grid: Grid, scene: Scene) -> None:
    trail, preview = spaced(scene.trail, grid.cell.min()), spaced(scene.preview, 1.5 * grid.cell.max())
    fading = np.linspace(0 if scene.balls else 1, 1, len(trail))[:, None]
    for points, strength in ((trail, fading), (preview, 2)):
        places = grid.cells_at(points)
        cells[places] = np.maximum(cells[places], PATH_LIGHT * strength)


@lru_cache(maxsize=4)
def _floor_albedo(palette: Palette, grid: Grid, width: int, height: int, drain: str) -> Floats:
    """The biome's sky and land, the land toward the drain, all equally bright."""
    x, y = grid.x / width, grid.y / height
    down = {"north": 1 - y, "east": x, "south": y, "west": 1 - x}[drain][:, None].clip(0, 1)
    tint = linear(mix(palette.sky_top, palette.sky_bottom, 0.4)) * (1 - down) + linear(palette.far) * down
    on_board = (x >= 0) & (x <= 1) & (y >= 0) & (y <= 1)
    albedo = np.interp(grid.cell[1], FLOOR_FADES, (FLOOR_ALBEDO, 0))
    return albedo * on_board[:, None] * tint / tint.max(axis=1, keepdims=True)
