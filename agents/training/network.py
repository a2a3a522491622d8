"""The bodies of the networks. Each shares its weights, so what is learnt of one shot serves for all."""

from collections.abc import Sequence

import torch
from llvmlite.binding import get_host_cpu_features
from torch import Tensor, nn

from ..policies.previews import GAIN
from ..policies.shapes import LANES

WINDOW = 7  # Lanes that the first layer sees: a peg and its nearest neighbours.
# Native bfloat16 makes the convolutions about 1.7 times as fast. Emulated, it is slower than float32.
NATIVE_BFLOAT16 = bool(get_host_cpu_features().get("avx512bf16"))


class LaneNetwork(nn.Module):
    """From (boards, LANES, channels) and a summary of the board to (boards, LANES, width).

    `LaneAgent` repeats this forward pass in numpy, to play without torch.
    """

    def __init__(self, channels: int, summary: int, width: int, dilations: Sequence[int]) -> None:
        super().__init__()
        self.first = _along_rail(channels + 1, width, WINDOW, 1)
        self.context = nn.Linear(summary, width)
        self.blocks = nn.ModuleList(_along_rail(width, width, 3, dilation) for dilation in dilations)

    def forward(self, lanes: Tensor, summary: Tensor) -> Tensor:
        place = torch.linspace(-1, 1, LANES, device=lanes.device).expand(len(lanes), LANES)
        # An image one pixel high with its channels last takes the CPU's fastest convolution.
        row = torch.cat([lanes, place[..., None]], dim=2)[:, None].permute(0, 3, 1, 2)
        with torch.autocast("cpu", torch.bfloat16, enabled=NATIVE_BFLOAT16):
            hidden = (self.first(row) + self.context(summary)[..., None, None]).relu()
            for block in self.blocks:
                hidden = hidden + block(hidden).relu()
        return hidden.permute(0, 2, 3, 1).squeeze(1).float()


class PreviewNetwork(nn.Module):
    """From (boards, channels, shots) and a summary of the board to (boards, width / 2, shots).

    `PreviewAgent` repeats this forward pass in numpy.
    """

    def __init__(self, channels: int, summary: int, width: int) -> None:
        super().__init__()
        self.first = nn.Linear(channels, width, bias=False)
        self.context = nn.Linear(summary, width)
        self.second = nn.Linear(width, width // 2)

    def forward(self, shots: Tensor, summary: Tensor) -> Tensor:
        first = (self.first.weight * GAIN).expand(len(shots), -1, -1)
        hidden = self.context(summary * GAIN)[..., None].baddbmm(first, shots)
        return for_each_column(self.second, hidden.relu_()).relu_()


def for_each_column(layer: nn.Linear, columns: Tensor) -> Tensor:
    """A layer on (boards, channels, shots) as it lies. Moving the channels last costs more than the layer."""
    return layer.bias[:, None].baddbmm(layer.weight.expand(len(columns), -1, -1), columns)


def _along_rail(inputs: int, outputs: int, taps: int, dilation: int) -> nn.Conv2d:
    return nn.Conv2d(inputs, outputs, (1, taps), dilation=(1, dilation), padding=(0, taps // 2 * dilation))
