"""The observation modes: their spaces, and the arrays that the kernel fills."""

from enum import IntEnum
from typing import Any

import numpy as np
from gymnasium import spaces

from pegenv.envs import features, raster, table
from pegenv.envs.features import write_features
from pegenv.envs.frame import SCALARS, write_scalars
from pegenv.envs.raster import write_image
from pegenv.envs.recycling import Recycler
from pegenv.envs.table import write_table
from pegenv.kernel.jit import compiled
from pegenv.kernel.layout import MAX_BODIES, Array, World


class ObsMode(IntEnum):
    FEATURES = 0
    PEGS = 1
    IMAGE = 2


_SIZES = {
    ObsMode.FEATURES: (features.SIZE, 0),
    ObsMode.PEGS: (table.SIZE, 0),
    ObsMode.IMAGE: (len(SCALARS), raster.SIZE),
}


def observation_space(mode: ObsMode) -> spaces.Space[Any]:
    if mode == ObsMode.FEATURES:
        return spaces.Box(-1, 1, (features.SIZE,), np.float32)
    if mode == ObsMode.IMAGE:
        return spaces.Box(0, 255, raster.SHAPE, np.uint8)
    columns = np.tile(np.array(list(table.COLUMNS.values()), np.float32), (MAX_BODIES, 1))
    settings = np.array(list(table.SETTINGS.values()), np.float32)
    return spaces.Dict(
        mask=spaces.Box(0, 1, (MAX_BODIES,), np.float32),
        scalars=spaces.Box(-1, 1, (len(SCALARS),), np.float32),
        settings=spaces.Box(-settings, settings),
        table=spaces.Box(-columns, columns),
    )


def bytes_per_observation(mode: ObsMode) -> int:
    floats, pixels = _SIZES[mode]
    return 4 * floats + pixels


def canvas_makers(mode: ObsMode, count: int) -> tuple[Recycler, Recycler]:
    """Of the floats and the pixels for so many observations."""
    floats, pixels = _SIZES[mode]
    return Recycler((count, floats), np.float32), Recycler((count, pixels), np.uint8)


def as_observations(mode: ObsMode, canvas: tuple[Array, Array], which: Any = slice(None)) -> Any:
    """The canvas in the shape of the space: all of it, some rows (copied), or the one at an index."""
    if mode is ObsMode.FEATURES:
        return canvas[0][which]
    if mode is ObsMode.IMAGE:
        return canvas[1].reshape(-1, *raster.SHAPE)[which]
    floats = canvas[0][which]
    return {
        "mask": floats[..., table.MASK_AT : table.SCALARS_AT],
        "scalars": floats[..., table.SCALARS_AT : table.SETTINGS_AT],
        "settings": floats[..., table.SETTINGS_AT :],
        "table": floats[..., : table.MASK_AT].reshape(*floats.shape[:-1], MAX_BODIES, len(table.COLUMNS)),
    }


def one_by_one(observations: Any) -> list[Any]:
    """A batch of observations as a list."""
    if isinstance(observations, dict):
        return [
            dict(zip(observations, parts, strict=True)) for parts in zip(*observations.values(), strict=True)
        ]
    return list(observations)


@compiled
def observe(world: World, player: int, mode: int, floats: Array, pixels: Array) -> None:
    if mode == ObsMode.FEATURES:
        write_features(world, player, floats)
    elif mode == ObsMode.PEGS:
        write_table(world, player, floats)
    else:
        write_scalars(world, player, floats, 0)
        write_image(world, player, floats, pixels)
