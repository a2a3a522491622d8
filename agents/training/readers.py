"""Each observation mode, laid out as a row of lanes for the lane network.

A reader returns `(lanes, scalars)`, shaped (boards, LANES, channels) and (boards, scalars).
"""

import torch
from gymnasium import spaces
from torch import Tensor, nn

from pegenv.envs.observations.features import CHANNELS
from pegenv.errors import UserError

from ..shapes import FEATURES, LANES, SCALARS

# The usual value of a channel of `features`, and a gain that brings its spread near 1. Left as they are,
# the faint channels are learnt several times as slowly.
CENTRE_AND_GAIN = {
    "colour": (0.0, 1.5),
    "depth": (0.5, 4.0),
    "offset": (0.0, 1.5),
    "toughness": (0.06, 6.0),
    "pegs_near": (0.25, 6.0),
    "pickup": (0.0, 3.0),
    **{channel: (0.0, 4.0) for channel in CHANNELS if channel.startswith("orange_band")},
}


class FeatureReader(nn.Module):
    """`features` is lanes already, and needs only scaling."""

    centre: Tensor
    gain: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.channels, self.scalars = len(CHANNELS), SCALARS
        self.register_buffer("centre", torch.tensor([CENTRE_AND_GAIN[channel][0] for channel in CHANNELS]))
        self.register_buffer("gain", torch.tensor([CENTRE_AND_GAIN[channel][1] for channel in CHANNELS]))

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
