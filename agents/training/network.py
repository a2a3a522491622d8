"""The lane network: a convolution along the rail, so what is learnt in one lane serves in all."""

from collections.abc import Sequence

import torch
from llvmlite.binding import get_host_cpu_features
from torch import Tensor, nn

from ..shapes import LANES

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
        place = torch.linspace(-1, 1, LANES).expand(len(lanes), LANES)
        # An image one pixel high with its channels last takes the CPU's fastest convolution.
        row = torch.cat([lanes, place[..., None]], dim=2)[:, None].permute(0, 3, 1, 2)
        with torch.autocast("cpu", torch.bfloat16, enabled=NATIVE_BFLOAT16):
            hidden = (self.first(row) + self.context(summary)[..., None, None]).relu()
            for block in self.blocks:
                hidden = hidden + block(hidden).relu()
        return hidden.permute(0, 2, 3, 1).squeeze(1).float()


def _along_rail(inputs: int, outputs: int, taps: int, dilation: int) -> nn.Conv2d:
    return nn.Conv2d(inputs, outputs, (1, taps), dilation=(1, dilation), padding=(0, taps // 2 * dilation))
