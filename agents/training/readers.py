"""Each observation mode, laid out as a row of lanes for the lane network.

A reader returns `(lanes, scalars)`, shaped (boards, LANES, channels) and (boards, scalars).
"""

import torch
from gymnasium import spaces
from torch import Tensor, nn

from pegenv.toolkit import UserError

from ..policies.shapes import CHANNELS, FEATURES, LANES, SCALARS

# The usual value of each channel of `features`, and a gain that brings its spread near 1. Left as they are,
# the faint channels are learnt several times as slowly.
CENTRE = (0.0, 0.5, 0.0, 0.06, 0.25, 0.0, 0.0, 0.0, 0.0, 0.0)
GAIN = (1.5, 4.0, 1.5, 6.0, 6.0, 3.0, 4.0, 4.0, 4.0, 4.0)


class FeatureReader(nn.Module):
    """`features` is lanes already, and needs only scaling."""

    centre: Tensor
    gain: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.channels, self.scalars = CHANNELS, SCALARS
        self.register_buffer("centre", torch.tensor(CENTRE))
        self.register_buffer("gain", torch.tensor(GAIN))

    def forward(self, obs: Tensor) -> tuple[Tensor, Tensor]:
        lanes = obs[:, :-SCALARS].unflatten(1, (self.channels, LANES)).transpose(1, 2)
        return (lanes - self.centre) * self.gain, obs[:, -SCALARS:]


class ImageReader(nn.Module):
    """The image is LANES pixels wide, so each column of pixels becomes a lane."""

    def __init__(self, shape: tuple[int, ...]) -> None:
        super().__init__()
        colours, rows, _ = shape  # stable-baselines3 has moved the colours to the front.
        self.channels = 16
        self.scalars = 0
        self.column = nn.Linear(colours * rows, self.channels)

    def forward(self, obs: Tensor) -> tuple[Tensor, Tensor]:
        columns = obs.flatten(1, 2).transpose(1, 2) / 255
        return self.column(columns).relu(), columns.new_zeros(len(obs), 0)


class PegReader(nn.Module):
    """Encodes each row of the table, and adds it to the lane that it stands in."""

    def __init__(self, columns: int, scalars: int) -> None:
        super().__init__()
        self.channels = 16
        self.scalars = scalars
        self.body = nn.Sequential(nn.Linear(columns, self.channels), nn.ReLU())

    def forward(self, obs: dict[str, Tensor]) -> tuple[Tensor, Tensor]:
        boards = len(obs["mask"])
        board, row = obs["mask"].nonzero(as_tuple=True)
        bodies = obs["table"][board, row]
        lane = (bodies[:, 0] * (LANES - 1)).round().long().clamp(0, LANES - 1)
        lanes = bodies.new_zeros(boards * LANES, self.channels)
        lanes = lanes.index_add(0, board * LANES + lane, self.body(bodies))
        return lanes.unflatten(0, (boards, LANES)), obs["scalars"]


def reader_for(space: spaces.Space) -> FeatureReader | ImageReader | PegReader:
    if isinstance(space, spaces.Dict) and "table" in space.spaces:
        return PegReader(_shape(space["table"])[1], _shape(space["scalars"])[0])
    if len(_shape(space)) == 3 and _shape(space)[2] == LANES:
        return ImageReader(_shape(space))
    if _shape(space) == (FEATURES,):
        return FeatureReader()
    raise UserError(
        f'the lane network needs obs_mode="features", "pegs", or "image" with {LANES} columns and its '
        f"colours first; these observations are {space}"
    )


def _shape(space: spaces.Space) -> tuple[int, ...]:
    return space.shape or ()
